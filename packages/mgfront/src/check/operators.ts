import { type Builder, type Shape, type Size, sizesCompatible } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { asTensor, type Datum, shapeOf } from "../emit/datum.ts";
import { alignedSizes, type BinaryName, binary } from "../emit/elementwise.ts";
import { matmul } from "../emit/structure.ts";
import { hint, type Mark, reject } from "../errors.ts";
import type { Operator } from "../syntax/tree.ts";
import { described, type Operand, originNotes, transposeAdvice } from "./operand.ts";

/** Checks two operands, and emits what joins them. */
type BinaryRule = (builder: Builder, lhs: Operand, rhs: Operand, mark: Mark) => Datum;
type Fits = (a: Shape, b: Shape) => boolean;

const clash = ([a, b]: readonly [Size, Size]): boolean => a !== 1 && b !== 1 && !sizesCompatible(a, b);
const stretchesToFit: Fits = (a, b) => !alignedSizes(a, b).some(clash);
const multiplies: Fits = (a, b) => a.length === 2 && b.length === 2 && sizesCompatible(a[1], b[0]);

function whichToTranspose(lhs: Operand, rhs: Operand, fits: Fits): string | false {
  const [a, b] = [shapeOf(lhs.datum), shapeOf(rhs.datum)];
  const culprit = fits(a, mg.swapLastTwo(b)) ? rhs : fits(mg.swapLastTwo(a), b) && lhs;
  return culprit && transposeAdvice(culprit);
}

const VERBS: Record<BinaryName, string> = {
  add: "add",
  sub: "subtract",
  mul: "multiply",
  div: "divide",
  ge: "compare",
};

export const elementwise =
  (name: BinaryName): BinaryRule =>
  (builder, lhs, rhs, mark) => {
    const [a, b] = [shapeOf(lhs.datum), shapeOf(rhs.datum)];
    const sizes = alignedSizes(a, b);
    const axis = sizes.findIndex(clash);
    if (axis < 0) return binary(builder, name, lhs.datum, rhs.datum);
    const meantProduct = name === "mul" && multiplies(a, b) && "'*' is elementwise; did you mean '@'?";
    reject(
      mark,
      `cannot ${VERBS[name]} ${described(lhs)} and ${described(rhs)}: sizes differ in dimension ${axis} (${sizes[axis].join(" vs ")})`,
      ...originNotes(lhs, rhs),
      hint(meantProduct || whichToTranspose(lhs, rhs, stretchesToFit) || "only a size of 1 stretches to meet another"),
    );
  };

const matrixProduct: BinaryRule = (builder, lhs, rhs, mark) => {
  const [a, b] = [shapeOf(lhs.datum), shapeOf(rhs.datum)];
  if (multiplies(a, b)) return matmul(builder, asTensor(builder, lhs.datum), asTensor(builder, rhs.datum));
  const misfit = [lhs, rhs].find(({ datum }) => shapeOf(datum).length !== 2);
  if (misfit) {
    const advice = shapeOf(misfit.datum).length === 0 ? "scale with '*'" : "'contract' takes any rank";
    reject(mark, `'@' takes two matrices, but got ${described(misfit)}`, ...originNotes(misfit), hint(advice));
  }
  const meantElementwise = stretchesToFit(a, b) && "'*' multiplies element by element";
  reject(
    mark,
    `cannot multiply ${described(lhs)} by ${described(rhs)}: the left's columns and the right's rows differ (${a[1]} vs ${b[0]})`,
    ...originNotes(lhs, rhs),
    hint(whichToTranspose(lhs, rhs, multiplies)),
    hint(meantElementwise),
  );
};

export const OPERATORS: Partial<Record<Operator, BinaryRule>> = {
  "+": elementwise("add"),
  "-": elementwise("sub"),
  "*": elementwise("mul"),
  "/": elementwise("div"),
  "@": matrixProduct,
};
