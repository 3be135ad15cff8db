// The functions that C calls: `main`, and a library's `_mlir_ciface_` and `mg_checked_` functions.
import {
  Builder,
  definePass,
  f64,
  fail,
  functionType,
  i32,
  i64,
  index,
  integerAttr,
  MemRefType,
  type Operation,
  StringAttr,
  SymbolTable,
  sameElements,
  signlessIntegerOrIndex,
  symbolNameOf,
  type Type,
  typesOf,
  utf8Bytes,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, builtin, func, llvm, mg } from "@mountain-goat/ir-core/dialects";
import { addOwnFunction, ownName, seal } from "../tensors/seal-symbols.ts";
import type { RuntimeCalls } from "./runtime-calls.ts";

/** Fields of a memref's descriptor. */
export const DESCRIPTOR = { aligned: 1, offset: 2, sizes: 3, strides: 4 } as const;

const withField = (b: Builder, container: Value, value: Value, field: number): Value =>
  b.value(llvm.InsertValue, { container, value, position: [field] });

/** Our memrefs start at their aligned pointer, so a caller's offset is folded into that. */
function loadMemRef(b: Builder, addr: Value, type: MemRefType): Value {
  const given = b.value(llvm.Load, { addr, result: llvm.descriptorType(type) });
  const start = llvm.elementPointer(
    b,
    llvm.extractValue(b, given, [DESCRIPTOR.aligned]),
    f64,
    llvm.extractValue(b, given, [DESCRIPTOR.offset]),
  );
  const moved = withField(b, given, start, DESCRIPTOR.aligned);
  return builtin.unrealizedCast(
    b,
    withField(b, moved, arith.constant(b, integerAttr(0, i64)), DESCRIPTOR.offset),
    type,
  );
}

/** A value in a type that `llvm.store` takes. */
export const asStorable = (b: Builder, value: Value): Value =>
  value.type instanceof MemRefType ? builtin.unrealizedCast(b, value, llvm.descriptorType(value.type)) : value;

export function packStruct(b: Builder, fields: readonly Value[]): Value {
  const empty = b.value(llvm.Undef, { result: llvm.structType(typesOf(fields)) });
  return fields.reduce((struct, field, position) => withField(b, struct, field, position), empty);
}

function addPublicFunction(
  symbols: SymbolTable,
  name: string,
  beside: Operation,
  inputs: readonly Type[],
  results: readonly Type[],
) {
  if (symbols.lookup(name))
    fail(beside.location, `cannot export '${name}': the module already has a symbol of that name`);
  const op = func.Func.make(beside.location, { sym_name: name, function_type: functionType(inputs, results) });
  symbols.insert(op, beside.next);
  return op.regions[0].addBlock(inputs);
}

const returnsByPointer = (results: readonly Type[]): boolean => results.length > 1 || results[0] instanceof MemRefType;

/** A memref is passed by the address of its descriptor. Any result but a lone number goes through a first parameter. */
function exportFunction(symbols: SymbolTable, entryPoint: Operation, name: string): void {
  const {
    sym_name: callee,
    function_type: { inputs, results },
  } = func.Func.view(entryPoint);
  const usesPointer = returnsByPointer(results);
  const parameters = inputs.map((type) => (type instanceof MemRefType ? llvm.ptr : type));
  const body = addPublicFunction(
    symbols,
    `_mlir_ciface_${name}`,
    entryPoint,
    usesPointer ? [llvm.ptr, ...parameters] : parameters,
    usesPointer ? [] : results,
  );
  const b = Builder.atEnd(body);
  const given = body.arguments.slice(usesPointer ? 1 : 0);
  const args = inputs.map((type, i) => (type instanceof MemRefType ? loadMemRef(b, given[i], type) : given[i]));
  const values = b.create(func.Call, { callee, args, results }).results;
  if (usesPointer) {
    const fields = values.map((value) => asStorable(b, value));
    b.create(llvm.Store, { value: fields.length === 1 ? fields[0] : packStruct(b, fields), addr: body.arguments[0] });
  }
  b.create(func.Return, { values: usesPointer ? [] : values });
  entryPoint.setAttribute(mg.EXPORT_ATTRIBUTE, undefined);
  seal(entryPoint);
}

/** What the runtime's tensors can hold. Only hand-written IR has any other type. */
const isCheckable = (type: Type): boolean =>
  type === f64 || (type instanceof MemRefType && type.elementType === f64 && type.rank >= 1 && type.rank <= 8);

/** `_mlir_ciface_NAME` as a function of two pointers, to a struct of its results and to one of its arguments. */
function addPackedFunction(symbols: SymbolTable, entryPoint: Operation, name: string): string {
  const { inputs, results } = func.Func.view(entryPoint).function_type;
  const packed = addOwnFunction(symbols, `packed.${name}`, entryPoint, [llvm.ptr, llvm.ptr]);
  const [resultsAddress, argumentsAddress] = packed.body.arguments;
  const b = Builder.atEnd(packed.body);
  let words = 0;
  const args = inputs.map((type) => {
    const addr = llvm.elementPointer(b, argumentsAddress, i64, words);
    words += type instanceof MemRefType ? DESCRIPTOR.sizes + 2 * type.rank : 1;
    return type instanceof MemRefType ? addr : b.value(llvm.Load, { addr, result: type });
  });
  const callee = `_mlir_ciface_${name}`;
  if (returnsByPointer(results)) b.create(func.Call, { callee, args: [resultsAddress, ...args], results: [] });
  else b.create(llvm.Store, { value: b.create(func.Call, { callee, args, results }).results[0], addr: resultsAddress });
  b.create(func.Return, {});
  return packed.name;
}

/** `int mg_checked_NAME(results, arguments, error)`. The runtime checks, copies what is not dense, and catches. */
function exportChecked(runtime: RuntimeCalls, entryPoint: Operation, name: string): void {
  const { symbols } = runtime;
  const { inputs, results } = func.Func.view(entryPoint).function_type;
  if (results.length === 0 || ![...inputs, ...results].every(isCheckable)) return;
  const body = addPublicFunction(symbols, `mg_checked_${name}`, entryPoint, [llvm.ptr, llvm.ptr, llvm.ptr], [i32]);
  const b = Builder.atEnd(body);
  const ranks = (types: readonly Type[]): string =>
    types.map((type) => (type instanceof MemRefType ? type.rank : 0)).join("");
  const value = addPackedFunction(symbols, entryPoint, name);
  const args = [
    b.value(func.Constant, { value, result: functionType([llvm.ptr, llvm.ptr], []) }),
    ...[utf8Bytes(name), ranks(results), ranks(inputs)].map((text) => runtime.string(b, text)),
    ...body.arguments,
  ];
  runtime.declare("mg_call_checked", functionType(typesOf(args), [i32]));
  b.create(func.Return, { values: b.create(func.Call, { callee: "mg_call_checked", args, results: [i32] }).results });
}

/** A lone integer is the exit status. Any other result says nothing of success. */
function exitStatus(b: Builder, results: readonly Value[]): Value {
  const [value] = results;
  if (results.length !== 1 || !signlessIntegerOrIndex.accepts(value.type))
    return arith.constant(b, integerAttr(0, i32));
  const cast = value.type === index ? arith.IndexCast : value.type.width > i32.width ? arith.TruncI : arith.ExtUI;
  return b.value(cast, { in: value, result: i32 });
}

/** The exit status of a `main` that returns no `i32` would be whatever a register held. */
function wrapMain(symbols: SymbolTable, main: Operation, { inputs, results }: func.Signature): void {
  symbols.rename(new Map([[main, ownName("main")]]));
  const body = addPublicFunction(symbols, "main", main, inputs, [i32]);
  const [b, callee, args] = [Builder.atEnd(body), symbolNameOf(main) as string, body.arguments];
  if (func.Func.is(main)) seal(main);
  const call = func.Func.is(main)
    ? b.create(func.Call, { callee, args, results })
    : b.create(llvm.Call, { callee, callee_operands: args, result: results[0] });
  b.create(func.Return, { values: [exitStatus(b, call.op.results)] });
}

/** Runs on functions whose tensors have become buffers. */
export function exportFunctions(runtime: RuntimeCalls): void {
  for (const op of runtime.symbols.module.regions[0].entry.ops) {
    const name = op.attributes[mg.EXPORT_ATTRIBUTE];
    if (!func.Func.is(op) || !(name instanceof StringAttr)) continue;
    exportChecked(runtime, op, name.value);
    exportFunction(runtime.symbols, op, name.value);
  }
}

export const wrapMainPass = definePass({
  name: "mg-wrap-main",
  summary: "Make a main that returns no i32 exit with status 0, or with the integer that it returns",
  needsModule: true,
  run(module) {
    const symbols = new SymbolTable(module);
    const op = symbols.lookup("main");
    const main = func.Func.match(op) ?? llvm.Func.match(op);
    if (!main || main.body.isEmpty || sameElements(main.function_type.results, [i32])) return;
    wrapMain(symbols, main.op, main.function_type);
  },
});
