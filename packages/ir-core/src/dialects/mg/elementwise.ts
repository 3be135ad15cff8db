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

/** For lists of one length that must be equal: that, and of each size the one that says most. */
export function commonExtents(first: readonly Extent[] = [], ...others: (readonly Extent[])[]): Required<ShapeRule> {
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

/** Operands have one shape, except that a scalar goes with any. */
function commonShape(...operands: Tensor[]): ShapeRule | string {
  const shapes = operands.map(extentsOf).filter((extents) => extents.length > 0);
  return shapes.some(({ length }) => length !== shapes[0].length)
    ? "expects operands of one rank, or a scalar"
    : commonExtents(...shapes);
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
export const Abs = unary("abs", "The magnitude of each element.");
export const Sign = unary("sign", "-1, 0 or 1 for each element. A NaN stays one.");
export const Floor = unary("floor", "Rounds each element down.");
export const Round = unary("round", "Rounds each element to the nearest whole number, halves to even.");
export const Tanh = unary("tanh", "The hyperbolic tangent of each element.");
export const Sin = unary("sin", "The sine of each element.");
export const Cos = unary("cos", "The cosine of each element.");
export const Erf = unary("erf", "The error function of each element.");

export const Add = binary("add", "Adds element by element.");
export const Sub = binary("sub", "Subtracts element by element.");
export const Mul = binary("mul", "Multiplies element by element.");
export const Div = binary("div", "Divides element by element.");
export const Pow = binary("pow", "`lhs` to the power of `rhs`, as C's `pow`.");
export const Mod = binary("mod", "The remainder, which has the sign of `rhs`.");
export const Atan2 = binary("atan2", "The angle of the point whose y is `lhs` and whose x is `rhs`.");
export const Maximum = binary("maximum", "The larger of the two, or NaN if either is.");
export const Minimum = binary("minimum", "The smaller of the two, or NaN if either is.");
export const Random = binary(
  "random",
  "Element number `rhs` of the uniform stream whose seed is `lhs`. Both must be whole.",
);
export const And = binary("and", "1 where neither is 0, else 0.");
export const Or = binary("or", "1 where either is not 0, else 0.");
export const Eq = binary("eq", "1 where `lhs == rhs`, else 0.");
export const Ne = binary("ne", "1 where `lhs != rhs`, as for a NaN, else 0.");
export const Lt = binary("lt", "1 where `lhs < rhs`, else 0.");
export const Le = binary("le", "1 where `lhs <= rhs`, else 0.");
export const Gt = binary("gt", "1 where `lhs > rhs`, else 0.");
export const Ge = binary("ge", "1 where `lhs >= rhs`, else 0.");

export const Where = defineTensorOp("mg.where", {
  summary: "`lhs` where the condition is not 0, else `rhs`.",
  operands: { condition: floatTensor, lhs: floatTensor, rhs: floatTensor },
  format: "operands attr-dict `:` type(operands) `->` type($result)",
  shape: ({ condition, lhs, rhs }) => commonShape(condition, lhs, rhs),
});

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
