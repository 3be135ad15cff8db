// The functions that linked C supplies. Each declaration gets a body that calls `_mlir_ciface_NAME`.
import {
  Builder,
  DYNAMIC,
  f64,
  fail,
  functionType,
  i64,
  index,
  integerAttr,
  MemRefType,
  type Operation,
  referencedSymbols,
  StringAttr,
  type Type,
  typesOf,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, builtin, func, llvm, memref, mg } from "@mountain-goat/ir-core/dialects";
import { allocate } from "../emit/buffers.ts";
import { Emitter } from "../emit/emitter.ts";
import type { Index } from "../emit/index-math.ts";
import { NestWriter } from "../plain/nest-writer.ts";
import { seal } from "../tensors/seal-symbols.ts";
import { asStorable, DESCRIPTOR } from "./c-interface.ts";
import { Checks } from "./checks.ts";
import type { RuntimeCalls } from "./runtime-calls.ts";

const stackSlot = (b: Builder, type: Type): Value =>
  b.value(llvm.Alloca, { arraySize: arith.constant(b, integerAttr(1)), elem_type: type, result: llvm.ptr });

function asArgument(b: Builder, value: Value): Value {
  if (!(value.type instanceof MemRefType)) return value;
  const descriptor = asStorable(b, value);
  const addr = stackSlot(b, descriptor.type);
  b.create(llvm.Store, { value: descriptor, addr });
  return addr;
}

/** Copies a result, whatever its offset and strides, into a dense buffer, and frees the callee's. */
function adopt(e: Emitter, checks: Checks, descriptor: Value, type: MemRefType, name: string): Value {
  const field = (...position: number[]): Value =>
    e.value(arith.IndexCast, { in: llvm.extractValue(e.builder, descriptor, position), result: index });
  const release = (): void => {
    e.create(memref.Dealloc, { memref: builtin.unrealizedCast(e.builder, descriptor, type) });
  };
  const sizes = type.shape.map((declared, axis): Index => {
    const actual = field(DESCRIPTOR.sizes, axis);
    const least = e.index.value(declared === DYNAMIC ? 0 : declared);
    const isWrong = e.value(arith.CmpI, { predicate: declared === DYNAMIC ? "slt" : "ne", lhs: actual, rhs: least });
    const message = `the result of '${name}' does not fit the type tensor[${type.shape.join("x")}] in dimension ${axis}`;
    e.when(isWrong, release); // a checked call survives the failure, and knows only of its own blocks
    checks.failIf(isWrong, "mg_fail_sizes", message, actual, least);
    return declared === DYNAMIC ? actual : declared;
  });
  const [offset, strides] = [field(DESCRIPTOR.offset), sizes.map((_, axis) => field(DESCRIPTOR.strides, axis))];
  const start = llvm.extractValue(e.builder, descriptor, [DESCRIPTOR.aligned]);
  const dense = allocate(e, sizes, type);
  new NestWriter(e).fill(dense, (indices) => {
    const place = e.index.value(e.index.add(offset, ...indices.map((i, axis) => e.index.mul(i, strides[axis]))));
    const addr = llvm.elementPointer(e.builder, start, f64, e.value(arith.IndexCast, { in: place, result: i64 }));
    return e.value(llvm.Load, { addr, result: f64 });
  });
  release();
  return dense;
}

function declareInterface(
  { symbols }: RuntimeCalls,
  user: Operation,
  name: string,
  inputs: readonly Type[],
  results: readonly Type[],
): string {
  const [sym_name, function_type] = [`_mlir_ciface_${name}`, functionType(inputs, results)];
  const existing = symbols.lookup(sym_name);
  if (!existing)
    symbols.insert(func.Func.make(user.location, { sym_name, function_type, sym_visibility: "private" }), user);
  else if (func.Func.match(existing)?.function_type !== function_type)
    fail(user.location, `'${sym_name}' is already declared with another type`);
  return sym_name;
}

function defineExtern(runtime: RuntimeCalls, op: Operation, name: string): void {
  const { inputs, results } = func.Func.view(op).function_type;
  if (results.length > 1) fail(op.location, `the extern function '${name}' may have only one result`);
  const body = op.regions[0].addBlock(inputs);
  const b = Builder.atEnd(body, op.location);
  const call = (args: readonly Value[], types: readonly Type[]): readonly Value[] =>
    b.create(func.Call, { callee: declareInterface(runtime, op, name, typesOf(args), types), args, results: types })
      .results;
  const args = body.arguments.map((value) => asArgument(b, value));
  const [type] = results;
  if (type instanceof MemRefType) {
    const [e, addr] = [new Emitter(b), stackSlot(b, llvm.descriptorType(type))];
    call([addr, ...args], []);
    const descriptor = b.value(llvm.Load, { addr, result: llvm.descriptorType(type) });
    b.create(func.Return, { values: [adopt(e, new Checks(e, runtime), descriptor, type, name)] });
  } else b.create(func.Return, { values: call(args, results) });
  op.setAttribute(mg.EXTERN_ATTRIBUTE, undefined);
  seal(op);
}

/** Runs on functions whose tensors have become buffers. A declaration that nothing calls is dropped. */
export function defineExterns(runtime: RuntimeCalls): void {
  const { module } = runtime.symbols;
  let used: ReadonlySet<string> | undefined;
  for (const op of module.regions[0].entry.ops) {
    const [declaration, name] = [func.Func.match(op), op.attributes[mg.EXTERN_ATTRIBUTE]];
    if (!declaration?.body.isEmpty || !(name instanceof StringAttr)) continue;
    used ??= new Set(
      module
        .descendants()
        .filter(({ regions }) => regions.length === 0)
        .flatMap(referencedSymbols),
    );
    if (used.has(declaration.sym_name)) defineExtern(runtime, op, name.value);
    else op.erase();
  }
}
