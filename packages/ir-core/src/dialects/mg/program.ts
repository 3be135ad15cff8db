// Where a program's values come from, and what it does besides computing them.
import { denseAttribute, optional, stringAttribute } from "../../define/attribute-specs.ts";
import { definedBy, defineOp } from "../../define/op.ts";
import { constantLike, pure } from "../../define/traits.ts";
import { derivedFrom, exactly, variadic } from "../../define/value-specs.ts";
import { floatAttr } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import { denseAttr } from "../../ir/dense.ts";
import { index } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { floatTensor, givenExtents, SIZES, scalarType, type Tensor } from "./shape-rule.ts";

/** On a function: a string, the name under which a library offers it through MLIR's C interface. */
export const EXPORT_ATTRIBUTE = "mg.export";

/** On a function with no body: a string, the NAME of the `_mlir_ciface_NAME` that linked C supplies. */
export const EXTERN_ATTRIBUTE = "mg.extern";

export const Constant = defineOp("mg.constant", {
  summary: "A tensor whose elements are known.",
  attributes: { value: denseAttribute },
  results: { result: derivedFrom("value", undefined, floatTensor) },
  traits: [pure, constantLike],
  format: "attr-dict $value",
});

/** The number, if the value is a constant whose elements are all equal. */
export function numberIn(value: Value): number | undefined {
  const splat = definedBy(value, Constant)?.value.splat;
  return splat && Number(splat.value);
}

export const scalarConstant = (builder: Builder, value: number): Tensor =>
  builder.create(Constant, { value: denseAttr(scalarType, [floatAttr(value)]) }).result;

export const Print = defineOp("mg.print", {
  summary: "Prints a tensor on a line of its own.",
  operands: { input: floatTensor },
  format: "$input attr-dict `:` type($input)",
});

export const PrintItem = defineOp("mg.print_item", {
  summary: "Adds a tensor to the line being printed.",
  operands: { input: floatTensor },
  format: "$input attr-dict `:` type($input)",
});

export const PrintText = defineOp("mg.print_text", {
  summary: "Adds a string to the line being printed.",
  attributes: { text: stringAttribute },
  format: "$text attr-dict",
});

export const PrintEnd = defineOp("mg.print_end", { summary: "Ends the line being printed.", format: "attr-dict" });

export const Input = defineOp("mg.input", {
  summary:
    "The program's argument of this name: a number, or the file at a path. Each `?` must be its entry of `sizes`, unless that is -1.",
  operands: { sizes: variadic(exactly(index)) },
  /** For the usage: the type as the program spells it, and what stands for the argument when it is not given. */
  attributes: { name: stringAttribute, spelling: optional(stringAttribute), fallback: optional(stringAttribute) },
  results: { result: floatTensor },
  format: `$name ${SIZES} attr-dict \`:\` type($result)`,
  verify({ result, sizes }) {
    const extents = givenExtents(result, sizes);
    return typeof extents === "string" ? extents : undefined;
  },
});

export const Output = defineOp("mg.output", {
  summary: "Writes a tensor to the path that the argument of this name gives, or else prints the name and the tensor.",
  operands: { input: floatTensor },
  attributes: { name: stringAttribute },
  format: "$name `,` $input attr-dict `:` type($input)",
});

export const Assert = defineOp("mg.assert", {
  summary: "Stops the program, with its location and the message, if any element is 0.",
  operands: { input: floatTensor },
  attributes: { message: stringAttribute },
  format: "$input `,` $message attr-dict `:` type($input)",
});

const sizeCheck = (name: string, condition: string) =>
  defineOp(`mg.${name}`, {
    summary: `Stops the program, with its location, the message and both sizes, unless ${condition}.`,
    operands: { first: exactly(index), second: exactly(index) },
    attributes: { message: stringAttribute },
    format: "$first `,` $second `,` $message attr-dict",
  });

export const CheckEqual = sizeCheck("check_equal", "they are equal");
export const CheckAtMost = sizeCheck("check_at_most", "the first is at most the second");
