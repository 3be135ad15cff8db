import { type Builder, isStatic, type Shape, type Size, sizesCompatible } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { asTensor, type Datum, shapeOf } from "../emit/datum.ts";
import { alignedSizes, type BinaryName, binary } from "../emit/elementwise.ts";
import { matmul } from "../emit/structure.ts";
import { excerpt, hint, type Mark, reject } from "../errors.ts";
import type { Operator } from "../syntax/tree.ts";
import { described, type Operand, originNotes, transposeAdvice } from "./operand.ts";

/** Checks two operands, and emits what joins them. */
type BinaryRule = (builder: Builder, lhs: Operand, rhs: Operand, mark: Mark) => Datum;
type Fits = (a: Shape, b: Shape) => boolean;

/** The static sizes that cannot meet, if any two differ. */
function clash(sizes: readonly Size[]): Size[] | undefined {
  const fixed = sizes.filter((size) => size !== 1 && isStatic(size));
  return fixed.some((size) => size !== fixed[0]) ? fixed : undefined;
}

const stretchesToFit: Fits = (a, b) => !alignedSizes(a, b).some(clash);
const innerSizes = (a: Shape, b: Shape): [Size, Size] => [a[a.length - 1], b[Math.max(b.length - 2, 0)]];
const multiplies: Fits = (a, b) =>
  a.length > 0 &&
  b.length > 0 &&
  sizesCompatible(...innerSizes(a, b)) &&
  stretchesToFit(a.slice(0, -2), b.slice(0, -2));

function whichToTranspose(lhs: Operand, rhs: Operand, fits: Fits): string | false {
  const [a, b] = [shapeOf(lhs.datum), shapeOf(rhs.datum)];
  const culprit = fits(a, mg.swapLastTwo(b)) ? rhs : fits(mg.swapLastTwo(a), b) && lhs;
  return culprit && transposeAdvice(culprit);
}

/** Refuses operands whose shapes do not stretch to one. */
export function requireStretch(
  verb: string,
  operands: readonly Operand[],
  mark: Mark,
  advice?: () => string | false,
): void {
  const sizes = alignedSizes(...operands.map(({ datum }) => shapeOf(datum)));
  const axis = sizes.findIndex(clash);
  if (axis < 0) return;
  reject(
    mark,
    `cannot ${verb} ${operands.map(described).join(" and ")}: sizes differ in dimension ${axis} (${clash(sizes[axis])?.join(" vs ")})`,
    ...originNotes(...operands),
    hint(advice?.() || "only a size of 1 stretches to meet another"),
  );
}

function adviceForClash(name: BinaryName, lhs: Operand, rhs: Operand): string | false {
  const [a, b] = [shapeOf(lhs.datum), shapeOf(rhs.datum)];
  if (name === "mul" && multiplies(a, b)) return "'*' is elementwise; did you mean '@'?";
  const [vector, matrix] = a.length === 1 ? [lhs, b] : [rhs, a];
  if (a.length + b.length === 3 && shapeOf(vector.datum)[0] === matrix[0]) {
    return `shapes line up at the last axis; for one value in each row, write 'reshape(${excerpt(vector.span)}, -1, 1)'`;
  }
  return whichToTranspose(lhs, rhs, stretchesToFit);
}

export const elementwise =
  (name: BinaryName, verb: string = "combine"): BinaryRule =>
  (builder, lhs, rhs, mark) => {
    requireStretch(verb, [lhs, rhs], mark, () => adviceForClash(name, lhs, rhs));
    return binary(builder, name, lhs.datum, rhs.datum);
  };

const matrixProduct: BinaryRule = (builder, lhs, rhs, mark) => {
  const [a, b] = [shapeOf(lhs.datum), shapeOf(rhs.datum)];
  if (multiplies(a, b)) return matmul(builder, asTensor(builder, lhs.datum), asTensor(builder, rhs.datum));
  const scalar = [lhs, rhs].find(({ datum }) => shapeOf(datum).length === 0);
  if (scalar) {
    reject(mark, `'@' takes no scalars, but got ${described(scalar)}`, ...originNotes(scalar), hint("scale with '*'"));
  }
  const inner = innerSizes(a, b);
  const reason = sizesCompatible(...inner)
    ? `their batch axes differ (${a.slice(0, -2).join("x")} vs ${b.slice(0, -2).join("x")})`
    : `the left's columns and the right's rows differ (${inner.join(" vs ")})`;
  reject(
    mark,
    `cannot multiply ${described(lhs)} by ${described(rhs)}: ${reason}`,
    ...originNotes(lhs, rhs),
    hint(whichToTranspose(lhs, rhs, multiplies)),
    hint(stretchesToFit(a, b) && "'*' multiplies element by element"),
  );
};

export const OPERATORS: Record<Operator | "**", BinaryRule> = {
  "+": elementwise("add", "add"),
  "-": elementwise("sub", "subtract"),
  "*": elementwise("mul", "multiply"),
  "/": elementwise("div", "divide"),
  "%": elementwise("mod", "divide"),
  "**": elementwise("pow"),
  "@": matrixProduct,
  "<": elementwise("lt", "compare"),
  "<=": elementwise("le", "compare"),
  ">": elementwise("gt", "compare"),
  ">=": elementwise("ge", "compare"),
  "==": elementwise("eq", "compare"),
  "!=": elementwise("ne", "compare"),
  and: elementwise("and"),
  or: elementwise("or"),
};
