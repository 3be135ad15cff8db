import { definedBy } from "../../define/op.ts";
import { stridedLayoutOf } from "../../ir/attributes.ts";
import type { MemRefType } from "../../ir/types.ts";
import { sameElements, type Value } from "../../ir/value.ts";
import { constantIntegerOf } from "../../rewrite/fold.ts";
import { named, rule } from "../../rewrite/pattern.ts";
import { uniformIntegerOf } from "../arith/folding.ts";
import { seeThroughCasts } from "../memref/canonicalize.ts";
import { Load, MaskedLoad, MaskedStore, Store } from "./memory.ts";
import { Extract, positionFields, positionOf } from "./positions.ts";
import { Broadcast, ConstantMask, CreateMask, maskShape, ShapeCast, Transpose } from "./values.ts";

const maskOfConstants = rule(CreateMask, ({ operands, result }, rewriter) => {
  const sizes = operands.map(constantIntegerOf);
  if (!sizes.every((size) => size !== undefined) || result.type.scalableAxes.length > 0) return undefined;
  const isEmpty = sizes.some((size) => size <= 0);
  const clamped = maskShape(result).map((most, axis) => (isEmpty ? 0 : Math.min(sizes[axis], most)));
  return rewriter.value(ConstantMask, { mask_dim_sizes: clamped, result: result.type });
});

/** What every lane of the mask is, if they are known to agree. */
function everyLane(mask: Value): boolean | undefined {
  const [uniform, sized] = [uniformIntegerOf(mask), definedBy(mask, ConstantMask)];
  if (!sized) return uniform && uniform.value !== 0n;
  if (sized.mask_dim_sizes.includes(0)) return false;
  return sameElements(sized.mask_dim_sizes, maskShape(sized.result)) || undefined;
}

const isContiguous = (type: MemRefType): boolean => stridedLayoutOf(type)?.strides.at(-1) === 1;

const unmaskLoad = rule(MaskedLoad, ({ base, indices, mask, pass_thru, result }, rewriter) => {
  const lanes = everyLane(mask);
  if (lanes === false) return pass_thru;
  return lanes && isContiguous(base.type) && rewriter.value(Load, { base, indices, result: result.type });
});

const unmaskStore = rule(MaskedStore, ({ base, indices, mask, valueToStore }, rewriter) => {
  const lanes = everyLane(mask);
  if (lanes === false) return [];
  return lanes && isContiguous(base.type) && rewriter.create(Store, { base, indices, valueToStore }).op.results;
});

const mergeRepeats = [Broadcast, ShapeCast].map((definition: typeof Broadcast) =>
  rule(definition, ({ source, result }, rewriter) => {
    const original = definedBy(source, definition)?.source;
    return original && rewriter.value(definition, { source: original, result: result.type });
  }),
);

const mergeTransposes = rule(Transpose, ({ vector, permutation }, rewriter) => {
  const inner = definedBy(vector, Transpose);
  return (
    inner &&
    rewriter.value(Transpose, { vector: inner.vector, permutation: permutation.map((axis) => inner.permutation[axis]) })
  );
});

const mergeExtracts = rule(Extract, (outer, rewriter) => {
  const inner = definedBy(outer.vector, Extract);
  // A scalar that was extracted as a vector of one element has an axis that its source lacks.
  if (!inner || inner.static_position.length >= inner.vector.type.rank) return undefined;
  const position = positionFields([...positionOf(inner), ...positionOf(outer)]);
  return rewriter.value(Extract, { vector: inner.vector, ...position, result: outer.result.type });
});

export const canonicalizations = named({
  seeThroughCasts: [Load, Store, MaskedLoad, MaskedStore].map((definition) =>
    seeThroughCasts(definition, isContiguous),
  ),
  maskOfConstants,
  unmaskLoad,
  unmaskStore,
  mergeRepeats,
  mergeTransposes,
  mergeExtracts,
});
