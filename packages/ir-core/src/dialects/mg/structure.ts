// Ops that move or combine elements.
import {
  flagAttribute,
  integerArrayAttribute,
  integerAttribute,
  stringChoiceAttribute,
} from "../../define/attribute-specs.ts";
import { exactly, variadic } from "../../define/value-specs.ts";
import { i64, index } from "../../ir/types.ts";
import { BINARY_FORMAT, commonExtents, UNARY_FORMAT } from "./elementwise.ts";
import { defineTensorOp, extentsOf, floatTensor, givenExtents, type Requirement, SIZES } from "./shape-rule.ts";

const SIZED = {
  operands: { input: floatTensor, sizes: variadic(exactly(index)) },
  format: `$input ${SIZES} attr-dict \`:\` type($input) \`->\` type($result)`,
};

export const Broadcast = defineTensorOp("mg.broadcast", {
  summary: "Repeats the input along each axis whose type says 1, and along new leading axes.",
  ...SIZED,
  shape({ input, sizes, result }) {
    const extents = givenExtents(result, sizes);
    if (typeof extents === "string") return extents;
    const added = extents.length - input.type.rank;
    if (added < 0) return "cannot lower the rank";
    const requires = extentsOf(input).flatMap((first, axis): Requirement[] =>
      first === 1
        ? []
        : [{ first, second: extents[added + axis], what: "operand shapes", where: `in dimension ${added + axis}` }],
    );
    return { result: extents, requires };
  },
});

export const Reshape = defineTensorOp("mg.reshape", {
  summary: "The same elements, in row-major order, in another shape.",
  ...SIZED,
  shape({ input, sizes, result }) {
    const extents = givenExtents(result, sizes);
    if (typeof extents === "string") return extents;
    return { result: extents, requires: [{ first: extentsOf(input), second: extents, what: "element counts" }] };
  },
});

export const swapLastTwo = <T>(list: readonly T[]): T[] => [...list.slice(0, -2), ...list.slice(-2).reverse()];

export const Transpose = defineTensorOp("mg.transpose", {
  summary: "Swaps the last two axes.",
  operands: { input: floatTensor },
  format: "$input attr-dict `:` type($input) `to` type($result)",
  shape: ({ input }) => (input.type.rank < 2 ? "expects rank 2 or more" : { result: swapLastTwo(extentsOf(input)) }),
});

export const Permute = defineTensorOp("mg.permute", {
  summary: "Axis `i` of the result is axis `permutation[i]` of the input.",
  operands: { input: floatTensor },
  attributes: { permutation: integerArrayAttribute(i64) },
  format: UNARY_FORMAT,
  shape({ input, permutation }) {
    const extents = extentsOf(input);
    const isValid = permutation.length === extents.length && extents.every((_, axis) => permutation.includes(axis));
    return isValid ? { result: permutation.map((axis) => extents[axis]) } : "expects a permutation of its input's axes";
  },
});

export const REDUCTIONS = ["sum", "mean", "max", "min", "argmax", "argmin"] as const;
export type Reduction = (typeof REDUCTIONS)[number];

export const Reduce = defineTensorOp("mg.reduce", {
  summary: "Combines the elements along one axis, which stays, with size 1. Only a sum or a mean may be of nothing.",
  operands: { input: floatTensor },
  attributes: { axis: integerAttribute(i64), kind: stringChoiceAttribute(...REDUCTIONS) },
  format: UNARY_FORMAT,
  shape: ({ input, axis }) =>
    axis >= 0 && axis < input.type.rank ? { result: extentsOf(input).with(axis, 1) } : `has no axis ${axis} to reduce`,
});

export const Cumsum = defineTensorOp("mg.cumsum", {
  summary: "The running sums along one axis, from its end if `reverse`.",
  operands: { input: floatTensor },
  attributes: { axis: integerAttribute(i64), reverse: flagAttribute },
  format: UNARY_FORMAT,
  shape: ({ input, axis }) =>
    axis >= 0 && axis < input.type.rank ? { result: extentsOf(input) } : `has no axis ${axis}`,
});

export const Argsort = defineTensorOp("mg.argsort", {
  summary: "The places that put each row in ascending order: stable, with NaN last.",
  operands: { input: floatTensor },
  format: UNARY_FORMAT,
  shape: ({ input }) => (input.type.rank > 0 ? { result: extentsOf(input) } : "expects rank 1 or more"),
});

export const Matmul = defineTensorOp("mg.matmul", {
  summary: "The product of the matrices in the last two axes. Any other axes are a batch, the same on both sides.",
  operands: { lhs: floatTensor, rhs: floatTensor },
  format: BINARY_FORMAT,
  shape({ lhs, rhs }) {
    if (lhs.type.rank < 2 || lhs.type.rank !== rhs.type.rank) return "expects operands of one rank, 2 or more";
    const [left, right] = [extentsOf(lhs), extentsOf(rhs)];
    const [[rows, first], [second, columns]] = [left.slice(-2), right.slice(-2)];
    const { result: batch, requires } = commonExtents(left.slice(0, -2), right.slice(0, -2));
    return { result: [...batch, rows, columns], requires: [...requires, { first, second, what: "inner dimensions" }] };
  },
});

export const Gram = defineTensorOp("mg.gram", {
  summary: "`transpose(lhs) @ rhs` for two matrices, as a sum over their rows, which fuses with what makes those rows.",
  operands: { lhs: floatTensor, rhs: floatTensor },
  format: BINARY_FORMAT,
  shape({ lhs, rhs }) {
    if (lhs.type.rank !== 2 || rhs.type.rank !== 2) return "expects two matrices";
    const [[first, rows], [second, columns]] = [extentsOf(lhs), extentsOf(rhs)];
    return { result: [rows, columns], requires: [{ first, second, what: "row counts" }] };
  },
});
