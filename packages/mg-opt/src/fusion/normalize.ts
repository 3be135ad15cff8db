// Says each thing in the one way that fusion and the loop generator know.
import {
  canonicalizationsOf,
  DYNAMIC,
  definedBy,
  definePass,
  denseAttr,
  named,
  type Pattern,
  rewriteGreedily,
  rule,
  stringAttr,
} from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";
import { Algebra, numberOf } from "../autodiff/algebra.ts";
import { axesOf, castTo, permute, reduce, resize } from "../tensors/build.ts";
import { checkSizes } from "../tensors/check-sizes.ts";
import { tensorFunctions } from "../tensors/tensor-code.ts";
import { PRODUCT_NORMALIZATIONS } from "./normalize-products.ts";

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
  reduceOuterAxis,
  permuteInPlace,
});

export const normalizePass = definePass({
  name: "mg-normalize",
  summary: "Rewrite tensor ops into the few forms that kernels are made of",
  needsModule: true,
  run(module, _, { registry }) {
    checkSizes(module);
    const patterns = [...canonicalizationsOf(registry), ...PRODUCT_NORMALIZATIONS, ...NORMALIZATIONS];
    for (const func of tensorFunctions(module)) rewriteGreedily(func, patterns, registry);
  },
});
