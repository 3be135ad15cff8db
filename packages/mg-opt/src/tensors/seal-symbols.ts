import {
  arrayAttr,
  Builder,
  DYNAMIC,
  definePass,
  functionType,
  isPrivate,
  type Operation,
  StringAttr,
  SymbolTable,
  stringAttr,
  TensorType,
  type Type,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, func, llvm, mg, tensor } from "@mountain-goat/ir-core/dialects";
import { tensorFunctions } from "./tensor-code.ts";

const LINKAGE = "llvm.linkage";

/** No C name has a dot in it. */
export const ownName = (stem: string): string => `mg.${stem}`;

/** Whether every caller of the function is in its module. */
export const isSealed = (op: Operation): boolean =>
  isPrivate(op) && op.attributes[LINKAGE] === llvm.linkageAttr("internal");

/** Being `private` is not enough: such a function is still an external symbol to LLVM. */
export function seal(op: Operation): void {
  op.setAttribute("sym_visibility", stringAttr("private"));
  op.setAttribute(LINKAGE, llvm.linkageAttr("internal"));
}

/** Inlined, such functions would make one huge one, which is slow to compile and says nothing in a profile. */
export const keepOutOfLine = (op: Operation): void =>
  op.setAttribute("passthrough", arrayAttr([stringAttr("noinline")]));

/** Adds a sealed function, with an empty body, at the top of the module. */
export function addOwnFunction(
  symbols: SymbolTable,
  stem: string,
  like: Operation,
  inputs: readonly Type[],
  results: readonly Type[] = [],
) {
  const op = func.Func.make(like.location, { sym_name: ownName(stem), function_type: functionType(inputs, results) });
  seal(op);
  const name = symbols.insert(op, like.ancestorIn(symbols.module.regions[0].entry));
  return { op, name, body: op.regions[0].addBlock(inputs) };
}

/** The checks are written here, since an earlier pass may already have checked the rest of the module's sizes. */
function checkedCast(builder: Builder, source: Value, type: TensorType, subject: string): Value {
  for (const [axis, size] of type.shape.entries()) {
    if (size === DYNAMIC) continue;
    builder.create(mg.CheckEqual, {
      first: builder.value(tensor.Dim, { source, index: arith.indexConstant(builder, axis) }),
      second: arith.indexConstant(builder, size),
      message: `${subject} does not fit the type tensor[${type.shape.join("x")}] in dimension ${axis}`,
    });
  }
  return builder.value(tensor.Cast, { source, result: type });
}

/** A public function that takes tensors of any size, so that what a caller in C passes is checked like any argument. */
function addEntryPoint(symbols: SymbolTable, exported: Operation, name: StringAttr): void {
  const { sym_name, function_type } = func.Func.view(exported);
  const loose = function_type.inputs.map((type) =>
    type instanceof TensorType ? type.with(type.shape.map(() => DYNAMIC)) : type,
  );
  const entry = func.Func.make(
    exported.location,
    { sym_name: ownName(`export.${name.value}`), function_type: functionType(loose, function_type.results) },
    { [mg.EXPORT_ATTRIBUTE]: name },
  );
  symbols.insert(entry, exported.next);
  const body = entry.regions[0].addBlock(loose);
  const builder = Builder.atEnd(body);
  const args = body.arguments.map((source, i) => {
    const type = function_type.inputs[i];
    return source.type === type
      ? source
      : checkedCast(builder, source, type as TensorType, `argument ${i + 1} of '${name.value}'`);
  });
  builder.create(func.Return, {
    values: builder.create(func.Call, { callee: sym_name, args, results: function_type.results }).results,
  });
  exported.setAttribute(mg.EXPORT_ATTRIBUTE, undefined);
}

export function sealSymbols(module: Operation): void {
  const symbols = new SymbolTable(module);
  const names = new Map<Operation, string>();
  for (const op of tensorFunctions(module)) {
    const { sym_name, body } = func.Func.view(op);
    const exportName = op.attributes[mg.EXPORT_ATTRIBUTE];
    if (sym_name.startsWith(ownName(""))) continue;
    if (op.attributes[mg.EXTERN_ATTRIBUTE]) names.set(op, ownName(sym_name));
    if (body.isEmpty || !(exportName || isPrivate(op))) continue;
    if (exportName instanceof StringAttr) addEntryPoint(symbols, op, exportName);
    seal(op);
    names.set(op, ownName(sym_name));
  }
  symbols.rename(names);
}

export const sealSymbolsPass = definePass({
  name: "mg-seal-symbols",
  summary: "Move a program's own functions out of C's namespace, and give exported ones an entry point",
  needsModule: true,
  run: sealSymbols,
});
