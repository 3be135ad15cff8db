// Where a program's values come from, and what it does besides computing them.
import { denseAttribute, stringAttribute } from "../../define/attribute-specs.ts";
import { defineOp } from "../../define/op.ts";
import { constantLike, pure } from "../../define/traits.ts";
import { derivedFrom, exactly } from "../../define/value-specs.ts";
import { index } from "../../ir/types.ts";
import { floatTensor } from "./shape-rule.ts";

/** On a function: a string, the name under which a library offers it through MLIR's C interface. */
export const EXPORT_ATTRIBUTE = "mg.export";

export const Constant = defineOp("mg.constant", {
  summary: "A tensor whose elements are known.",
  attributes: { value: denseAttribute },
  results: { result: derivedFrom("value", undefined, floatTensor) },
  traits: [pure, constantLike],
  format: "attr-dict $value",
});

export const Print = defineOp("mg.print", {
  summary: "Prints a tensor on a line of its own.",
  operands: { input: floatTensor },
  format: "$input attr-dict `:` type($input)",
});

export const CheckEqual = defineOp("mg.check_equal", {
  summary: "Stops the program, with its location, the message and both sizes, unless they are equal.",
  operands: { first: exactly(index), second: exactly(index) },
  attributes: { message: stringAttribute },
  format: "$first `,` $second `,` $message attr-dict",
});
