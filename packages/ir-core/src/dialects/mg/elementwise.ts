import { boolAttribute, floatAttribute, stringChoiceAttribute, withDefault } from "../../define/attribute-specs.ts";
import { f64 } from "../../ir/types.ts";
import {
  defineTensorOp,
  type Extent,
  extentsOf,
  floatTensor,
  type Requirement,
  type ShapeRule,
  type Tensor,
} from "./shape-rule.ts";

export const UNARY_FORMAT = "$input attr-dict `:` type($input) `->` type($result)";
export const BINARY_FORMAT = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)";

/** Operands have one shape, except that a scalar goes with any. */
function commonShape(...operands: Tensor[]): ShapeRule | string {
  const [first = [], ...others] = operands.map(extentsOf).filter((extents) => extents.length > 0);
  if (others.some(({ length }) => length !== first.length)) return "expects operands of one rank, or a scalar";
  const requires = others.flatMap((other) =>
    other.map(
      (second, axis): Requirement => ({
        first: first[axis],
        second,
        what: "operand shapes",
        where: `in dimension ${axis}`,
      }),
    ),
  );
  const best = (extent: Extent, axis: number): Extent =>
    others.map((other) => other[axis]).find((each) => typeof each === "number") ?? extent;
  return { result: first.map(best), requires };
}

const unary = (name: string, summary: string) =>
  defineTensorOp(`mg.${name}`, {
    summary,
    operands: { input: floatTensor },
    format: UNARY_FORMAT,
    shape: ({ input }) => commonShape(input),
  });

const binary = (name: string, summary: string) =>
  defineTensorOp(`mg.${name}`, {
    summary,
    operands: { lhs: floatTensor, rhs: floatTensor },
    format: BINARY_FORMAT,
    shape: ({ lhs, rhs }) => commonShape(lhs, rhs),
  });

export const Neg = unary("neg", "Flips the sign of each element.");
export const Relu = unary("relu", "The larger of each element and 0. A NaN stays one.");
export const Exp = unary("exp", "e to the power of each element.");
export const Log = unary("log", "The natural logarithm of each element.");
export const Sqrt = unary("sqrt", "The square root of each element.");

export const Add = binary("add", "Adds element by element.");
export const Sub = binary("sub", "Subtracts element by element.");
export const Mul = binary("mul", "Multiplies element by element.");
export const Div = binary("div", "Divides element by element.");
export const Ge = binary("ge", "1 where `lhs >= rhs`, else 0.");

export const Scalar = defineTensorOp("mg.scalar", {
  summary: "`input OP value` for each element, or `value OP input` when reversed.",
  operands: { input: floatTensor },
  attributes: {
    op: stringChoiceAttribute("add", "sub", "mul", "div"),
    // Printed even when false.
    reversed: { ...withDefault(boolAttribute, false), usual: undefined },
    value: floatAttribute(f64),
  },
  format: UNARY_FORMAT,
  shape: ({ input }) => commonShape(input),
});
