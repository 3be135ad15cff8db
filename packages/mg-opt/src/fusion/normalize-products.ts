// Products whose shapes make them something else: a reduction, an elementwise product, or a sum over rows.
import {
  type Builder,
  DYNAMIC,
  definedBy,
  elementCount,
  isStatic,
  named,
  type Pattern,
  rule,
  sameElements,
} from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { axesOf, castTo, permute, reduce, resize } from "../tensors/build.ts";

/** The sum, along one axis of `matrix`, of its product with a row or a column. */
function weightedSum(b: Builder, matrix: mg.Tensor, weights: mg.Tensor, axis: number): mg.Tensor {
  const stretched = resize(b, mg.Broadcast, weights, mg.extentsOf(matrix));
  return reduce(b, b.create(mg.Mul, { lhs: matrix, rhs: stretched, result: matrix.type }).result, axis, "sum");
}

/** A product with a vector reads each element of the matrix once, so it is a reduction, and fuses like one. */
const productWithVector = rule(mg.Matmul, ({ lhs, rhs, result }, b) => {
  const { rank } = result.type;
  const flip = (vector: mg.Tensor): mg.Tensor => resize(b, mg.Reshape, vector, mg.swapLastTwo(mg.extentsOf(vector)));
  const flipped = definedBy(lhs, mg.Permute);
  if (rhs.type.shape.at(-1) !== 1)
    return lhs.type.shape.at(-2) === 1 ? castTo(b, weightedSum(b, rhs, flip(lhs), rank - 2), result) : undefined;
  // Down the columns of a matrix, rather than along the rows of its transpose.
  if (flipped && sameElements(flipped.permutation, mg.swapLastTwo(axesOf(lhs))))
    return castTo(b, flip(weightedSum(b, flipped.input, rhs, rank - 2)), result);
  return castTo(b, weightedSum(b, lhs, flip(rhs), rank - 1), result);
});

/** A sum over this many rows, with a result of at most so many elements, is cut up by rows. */
const [LEAST_GRAM_ROWS, MOST_GRAM_ELEMENTS] = [512, 128 * 128];

/** A small result gives threads nothing to share, and the long sum behind it does. */
const sumOverRows = rule(mg.Matmul, ({ lhs, rhs, result }, b) => {
  const [source, count, depth] = [
    definedBy(lhs, mg.Permute)?.input,
    elementCount(result.type.shape),
    rhs.type.shape[0],
  ];
  const isWorthIt = count !== DYNAMIC && count <= MOST_GRAM_ELEMENTS && (depth === DYNAMIC || depth >= LEAST_GRAM_ROWS);
  const isTransposed = sameElements(definedBy(lhs, mg.Permute)?.permutation ?? [], [1, 0]);
  return source && isTransposed && isWorthIt ? b.value(mg.Gram, { lhs: source, rhs, result: result.type }) : undefined;
});

const [LEAST_DEEP_SUM, MOST_DEEP_SIDE] = [4096, 64];

/** The same, where the left side is no transpose. It can then fuse with nothing, so the sum has to be far longer. */
const deepProduct = rule(mg.Matmul, ({ lhs, rhs, result }, b) => {
  const [[depth], { shape }] = [rhs.type.shape, result.type];
  const isSmall = shape.length === 2 && shape.every((size) => isStatic(size) && size > 1 && size <= MOST_DEEP_SIDE);
  if (!isSmall || !isStatic(depth) || depth < LEAST_DEEP_SUM) return undefined;
  return b.value(mg.Gram, { lhs: permute(b, lhs, [1, 0]), rhs, result: result.type });
});

/** An outer product has nothing to add up. Adding 0 turns a -0 into the 0 that a sum would give. */
const outerProduct = rule(mg.Matmul, ({ lhs, rhs, result }, b) => {
  if (lhs.type.shape.at(-1) !== 1 || rhs.type.shape.at(-2) !== 1) return undefined;
  const extents = [...mg.extentsOf(lhs).slice(0, -1), ...mg.extentsOf(rhs).slice(-1)];
  const [column, row] = [lhs, rhs].map((factor) => resize(b, mg.Broadcast, factor, extents));
  const product = b.value(mg.Mul, { lhs: column, rhs: row, result: column.type });
  return castTo(b, b.value(mg.Scalar, { input: product, op: "add", value: 0, result: column.type }), result);
});

function untransposed(value: mg.Tensor): mg.Tensor | undefined {
  const permuted = definedBy(value, mg.Permute);
  const swaps = permuted && sameElements(permuted.permutation, mg.swapLastTwo(axesOf(value)));
  return swaps ? permuted.input : definedBy(value, mg.Transpose)?.input;
}

/** The derivative of a weight that a batch shares is one long product, and not a sum of many. */
const sumOfProducts = rule(mg.Reduce, ({ input, axis, kind, result }, b) => {
  const product = kind === "sum" && input.hasOneUse ? definedBy(input, mg.Matmul) : undefined;
  const [source, { shape, rank }] = [product && untransposed(product.lhs), input.type];
  if (!product || !source || axis >= rank - 2 || shape.slice(axis + 1, -2).some((size) => size !== 1)) return undefined;
  const [lhs, rhs] = [source, product.rhs].map((factor) => {
    const extents = mg.extentsOf(factor);
    return resize(b, mg.Reshape, factor, [...extents.slice(0, axis), extents.slice(axis, -1), extents[rank - 1]]);
  });
  const total = b.create(mg.Matmul, {
    lhs: permute(b, lhs, mg.swapLastTwo(axesOf(lhs))),
    rhs,
    result: mg.tensorOf([...lhs.type.shape.slice(0, -2), ...shape.slice(-2)]),
  }).result;
  const extents = mg.extentsOf(total).toSpliced(axis, 0, ...new Array<number>(rank - 2 - axis).fill(1));
  return castTo(b, resize(b, mg.Reshape, total, extents), result);
});

export const PRODUCT_NORMALIZATIONS: readonly Pattern[] = named({
  sumOfProducts,
  outerProduct,
  productWithVector,
  sumOverRows,
  deepProduct,
});
