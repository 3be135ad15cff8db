// `vector.print` of a scalar, a string or punctuation, as calls to MLIR's runner functions.
import { bf16, f16, f32, f64, IntegerType, i16, i64, index, type Type, type Value } from "@mountain-goat/ir-core";
import { llvm, vector } from "@mountain-goat/ir-core/dialects";
import { type Emitter, type Lowering, lower } from "./emitter.ts";

const PUNCTUATION_PRINTERS: Readonly<Record<vector.Punctuation, string | undefined>> = {
  no_punctuation: undefined,
  newline: "printNewline",
  comma: "printComma",
  open: "printOpen",
  close: "printClose",
};

interface ScalarPrinter {
  readonly callee: string;
  /** Makes the function's argument, where that is not the value itself. */
  readonly argument?: (e: Emitter, value: Value) => Value;
}

const asBits = (e: Emitter, value: Value): Value => e.op(llvm.Bitcast, [value], i16);
const unsigned = (e: Emitter, value: Value): Value => (value.type === i64 ? value : e.op(llvm.ZExt, [value], i64));
const signed = (e: Emitter, value: Value): Value => (value.type === i64 ? value : e.op(llvm.SExt, [value], i64));

const PRINTERS = new Map<Type, ScalarPrinter>([
  [f16, { callee: "printF16", argument: asBits }],
  [bf16, { callee: "printBF16", argument: asBits }],
  [f32, { callee: "printF32" }],
  [f64, { callee: "printF64" }],
  [index, { callee: "printU64", argument: unsigned }],
]);

function printerFor(type: Type): ScalarPrinter | undefined {
  if (!(type instanceof IntegerType) || type.width > i64.width) return PRINTERS.get(type);
  if (type.signedness === "ui") return { callee: "printU64", argument: unsigned };
  // A true `i1` prints as 1, not as -1.
  return { callee: "printI64", argument: type.width === 1 ? unsigned : signed };
}

export const PRINT_LOWERING: Lowering = lower(vector.Print, ({ source, stringLiteral, punctuation }, e) => {
  if (stringLiteral !== undefined) {
    e.callLibrary("printString", [e.string("vector_print_str", stringLiteral)]);
    return [];
  }
  if (source) {
    const printer = printerFor(source.type);
    if (!printer) return false;
    const value = e.operand(source);
    e.callLibrary(printer.callee, [printer.argument?.(e, value) ?? value]);
  }
  const callee = PUNCTUATION_PRINTERS[punctuation];
  if (callee) e.callLibrary(callee, []);
  return [];
});
