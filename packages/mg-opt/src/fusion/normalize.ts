// Says each thing in the one way that fusion and the loop generator know.
import {
  type Builder,
  canonicalizationsOf,
  DYNAMIC,
  definedBy,
  definePass,
  denseAttr,
  elementCount,
  isStatic,
  named,
  type Pattern,
  rewriteGreedily,
  rule,
  sameElements,
  stringAttr,
} from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";
import { Algebra, numberOf } from "../autodiff/algebra.ts";
import { castTo, permute, reduce, resize } from "../tensors/build.ts";
import { checkSizes } from "../tensors/check-sizes.ts";
import { tensorFunctions } from "../tensors/tensor-code.ts";

const axesOf = (value: mg.Tensor): number[] => value.type.shape.map((_, axis) => axis);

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

/** Rows shorter than this are better taken all as one. */
const SHORT_ROW = 8;

/** A reduction of everything goes along the rows first, where it fuses with what made them and can use threads. */
const reduceRowsFirst = rule(mg.Reduce, ({ input, kind, result }, b) => {
  const source = input.type.rank === 1 ? definedBy(input, mg.Reshape)?.input : undefined;
  const width = source && source.type.rank > 1 ? source.type.shape.at(-1) : 0;
  if (!source || (width !== DYNAMIC && (width ?? 0) < SHORT_ROW)) return undefined;
  const totals = reduce(b, source, source.type.rank - 1, kind);
  return castTo(b, reduce(b, resize(b, mg.Reshape, totals, [mg.extentsOf(totals)]), 0, kind), result);
});

/** One element is read or written where it lies, with no kernel. */
const SINGLE_ELEMENTS: readonly Pattern[] = [
  rule(mg.Reshape, ({ input, result }, b) => {
    const slice = result.type.rank === 0 ? definedBy(input, mg.Slice) : undefined;
    return (
      slice &&
      b.value(mg.Read, {
        buffer: b.value(tensor.Extract, { tensor: slice.input, indices: slice.offsets }),
        result: result.type,
      })
    );
  }),
  rule(mg.Update, ({ op, part }) => {
    const scalar = definedBy(part, mg.Broadcast)?.input;
    if (scalar?.type.rank !== 0 || part.type.shape.some((size) => size !== 1)) return false;
    op.uses[1].set(scalar);
    return true;
  }),
];

/** With the checks written out, a reshape or a broadcast can skip another, whatever their sizes. */
const skipping = (definition: typeof mg.Reshape): Pattern =>
  rule(definition, ({ input, sizes, result }, b) => {
    const source = definedBy(input, definition)?.input;
    const keepsShape = input.type === result.type && definition === mg.Reshape && sizes.length <= 1;
    return keepsShape ? input : source && b.value(definition, { input: source, sizes, result: result.type });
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

const squared = (t: Algebra, x: mg.Tensor): mg.Tensor => t.mul(x, x);

/** Each is within 2 units in the last place, and is exact wherever the power itself can be. */
const POWERS = new Map<number | undefined, (t: Algebra, x: mg.Tensor) => mg.Tensor>([
  [-1, (t, x) => t.div(1, x)],
  [
    0.5,
    (t, x) =>
      t.where(
        t.apply(mg.Eq, x, Number.NEGATIVE_INFINITY),
        Number.POSITIVE_INFINITY,
        t.apply(mg.Abs, t.apply(mg.Sqrt, x)),
      ),
  ],
  [1, (_, x) => x],
  [2, squared],
  [3, (t, x) => t.mul(squared(t, x), x)],
  [4, (t, x) => squared(t, squared(t, x))],
]);

const commonPower = rule(mg.Pow, ({ lhs, rhs, result }, b) =>
  lhs.type === result.type ? POWERS.get(numberOf(rhs))?.(new Algebra(b), lhs) : undefined,
);

const NORMALIZATIONS: readonly Pattern[] = named({
  splatAsBroadcast: rule(mg.Constant, ({ value, result }, b) => {
    if (!value.splat || result.type.rank === 0) return undefined;
    return b.value(mg.Broadcast, {
      input: b.value(mg.Constant, { value: denseAttr(mg.scalarType, [value.splat]) }),
      result: result.type,
    });
  }),
  transposeAsPermute: rule(mg.Transpose, ({ input, result }, b) =>
    b.value(mg.Permute, { input, permutation: mg.swapLastTwo(axesOf(input)), result: result.type }),
  ),
  reshapeOfScalar: rule(mg.Reshape, ({ input, sizes, result }, b) =>
    input.type.rank === 0 && result.type.rank > 0 && !result.type.shape.includes(DYNAMIC)
      ? b.value(mg.Broadcast, { input, sizes, result: result.type })
      : undefined,
  ),
  commonPower,
  dropFactorOfOne: rule(
    mg.Scalar,
    ({ op, input, value, result }, b) =>
      value === 1 && op.attributes.op === stringAttr("mul") && castTo(b, input, result),
  ),
  skipReshape: skipping(mg.Reshape),
  skipBroadcast: skipping(mg.Broadcast),
  accessOneElement: SINGLE_ELEMENTS,
  reduceRowsFirst,
  outerProduct,
  productWithVector,
  sumOverRows,
  deepProduct,
  reduceOuterAxis,
  permuteInPlace,
});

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
