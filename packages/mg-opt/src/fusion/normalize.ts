// Says each thing in the one way that fusion and the loop generator know.
import {
  type Builder,
  canonicalizationsOf,
  DYNAMIC,
  definePass,
  denseAttr,
  type Pattern,
  rewriteGreedily,
  rule,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, mg, tensor } from "@mountain-goat/ir-core/dialects";
import { checkSizes } from "../tensors/check-sizes.ts";
import { tensorFunctions } from "../tensors/tensor-code.ts";

const scalarType = mg.tensorOf([]);

const axesOf = (value: mg.Tensor): number[] => value.type.shape.map((_, axis) => axis);

/** A broadcast or a reshape of `input`, to a shape given by extents that are numbers or axes of tensors. */
function resize(b: Builder, definition: typeof mg.Broadcast, input: Value, extents: readonly mg.Extent[]): mg.Tensor {
  const sizes = extents.flatMap((extent) =>
    typeof extent === "object" && "tensor" in extent
      ? [b.value(tensor.Dim, { source: extent.tensor, index: arith.indexConstant(b, extent.axis) })]
      : [],
  );
  return b.create(definition, { input, sizes, result: mg.tensorOf(extents.map((extent) => mg.staticSize(extent))) })
    .result;
}

const permute = (b: Builder, input: mg.Tensor, permutation: readonly number[]): mg.Tensor =>
  b.create(mg.Permute, { input, permutation, result: mg.tensorOf(permutation.map((axis) => input.type.shape[axis])) })
    .result;

const reduce = (b: Builder, input: mg.Tensor, axis: number, kind: mg.Reduction): mg.Tensor =>
  b.create(mg.Reduce, { input, axis, kind, result: mg.tensorOf(input.type.shape.with(axis, 1)) }).result;

const castTo = (b: Builder, source: Value, { type }: Value): Value =>
  source.type === type ? source : b.value(tensor.Cast, { source, result: type });

/** The sum, along one axis of `matrix`, of its product with a row or a column. */
function weightedSum(b: Builder, matrix: mg.Tensor, weights: mg.Tensor, axis: number): mg.Tensor {
  const stretched = resize(b, mg.Broadcast, weights, mg.extentsOf(matrix));
  return reduce(b, b.create(mg.Mul, { lhs: matrix, rhs: stretched, result: matrix.type }).result, axis, "sum");
}

/** A product with a vector reads each element of the matrix once, so it is a reduction, and fuses like one. */
const productWithVector = rule(mg.Matmul, ({ lhs, rhs, result }, b) => {
  const flip = (vector: mg.Tensor): mg.Tensor => resize(b, mg.Reshape, vector, mg.extentsOf(vector).reverse());
  if (rhs.type.shape[1] === 1) return castTo(b, weightedSum(b, lhs, flip(rhs), 1), result);
  return lhs.type.shape[0] === 1 ? castTo(b, weightedSum(b, rhs, flip(lhs), 0), result) : undefined;
});

/** An outer product has nothing to add up. Adding 0 turns a -0 into the 0 that a sum would give. */
const outerProduct = rule(mg.Matmul, ({ lhs, rhs, result }, b) => {
  if (lhs.type.shape[1] !== 1 || rhs.type.shape[0] !== 1) return undefined;
  const extents = [mg.extentsOf(lhs)[0], mg.extentsOf(rhs)[1]];
  const [column, row] = [lhs, rhs].map((factor) => resize(b, mg.Broadcast, factor, extents));
  const product = b.value(mg.Mul, { lhs: column, rhs: row, result: column.type });
  return castTo(b, b.value(mg.Scalar, { input: product, op: "add", value: 0, result: column.type }), result);
});

/** Kernels reduce along rows, and down columns where there are several. */
const reduceOuterAxis = rule(mg.Reduce, ({ input, axis, kind, result }, b) => {
  const { rank, shape } = input.type;
  const isColumn = shape.slice(axis + 1).every((size) => size === 1);
  if (axis === rank - 1 || (axis === rank - 2 && !isColumn)) return undefined;
  const place = isColumn ? rank - 1 : rank - 2;
  const order = axesOf(input).toSpliced(axis, 1).toSpliced(place, 0, axis);
  const reduced = reduce(b, permute(b, input, order), place, kind);
  return castTo(b, resize(b, mg.Reshape, reduced, mg.extentsOf(input).with(axis, 1)), result);
});

/** A permutation that moves only axes of size 1 moves no element. */
const permuteInPlace = rule(mg.Permute, ({ input, permutation, result }, b) => {
  const moved = permutation.filter((axis) => input.type.shape[axis] !== 1);
  if (moved.some((axis, i) => axis < moved[i - 1])) return undefined;
  const extents = mg.extentsOf(input);
  return castTo(
    b,
    resize(
      b,
      mg.Reshape,
      input,
      permutation.map((axis) => extents[axis]),
    ),
    result,
  );
});

const NORMALIZATIONS: readonly Pattern[] = [
  rule(mg.Constant, ({ value, result }, b) => {
    if (!value.splat || result.type.rank === 0) return undefined;
    return b.value(mg.Broadcast, {
      input: b.value(mg.Constant, { value: denseAttr(scalarType, [value.splat]) }),
      result: result.type,
    });
  }),
  rule(mg.Transpose, ({ input, result }, b) =>
    b.value(mg.Permute, { input, permutation: mg.swapLastTwo(axesOf(input)), result: result.type }),
  ),
  rule(mg.Reshape, ({ input, sizes, result }, b) =>
    input.type.rank === 0 && result.type.rank > 0 && !result.type.shape.includes(DYNAMIC)
      ? b.value(mg.Broadcast, { input, sizes, result: result.type })
      : undefined,
  ),
  outerProduct,
  productWithVector,
  reduceOuterAxis,
  permuteInPlace,
];

export const normalizePass = definePass({
  name: "mg-normalize",
  summary: "Rewrite tensor ops into the few forms that kernels are made of",
  needsModule: true,
  run(module, _, { registry }) {
    checkSizes(module);
    const patterns = [...canonicalizationsOf(registry), ...NORMALIZATIONS];
    for (const func of tensorFunctions(module)) rewriteGreedily(func, patterns, registry);
  },
});
