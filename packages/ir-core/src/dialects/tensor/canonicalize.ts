import { definedBy } from "../../define/op.ts";
import { DYNAMIC, TensorType } from "../../ir/types.ts";
import { named, rule } from "../../rewrite/pattern.ts";
import { dynamicPart, staticPart, withConstants } from "../common/mixed-list.ts";
import { knowsAsMuch, sizesOf } from "../common/shaped.ts";
import { Cast, canCast, Dim, Empty, Extract } from "./ops.ts";

/** The middle type can go if it claims no size that neither end does. */
const mergeCasts = rule(Cast, ({ source, result }, rewriter) => {
  const original = definedBy(source, Cast)?.source;
  if (!original || !canCast(original.type, result.type)) return undefined;
  const ends = [original.type, result.type].filter((type) => type instanceof TensorType);
  const isImplied = (size: unknown, axis: number): boolean =>
    size === DYNAMIC || ends.some(({ shape }) => shape[axis] === size);
  if (source.type instanceof TensorType && !(ends.length > 0 && source.type.shape.every(isImplied))) return undefined;
  return rewriter.value(Cast, { source: original, result: result.type });
});

const castOfEmpty = rule(Cast, ({ source, result: { type } }, rewriter) => {
  const empty = definedBy(source, Empty);
  if (!empty || !(type instanceof TensorType) || !knowsAsMuch(type, source.type)) return undefined;
  const open = sizesOf(empty.result, empty.dynamicSizes).filter((_, axis) => type.shape[axis] === DYNAMIC);
  return rewriter.value(Empty, { dynamicSizes: dynamicPart(open), result: type });
});

const emptyOfConstantSizes = rule(Empty, ({ dynamicSizes, result }, rewriter) => {
  const sizes = withConstants(sizesOf(result, dynamicSizes));
  const type = result.type.with(staticPart(sizes));
  if (type === result.type) return undefined;
  const source = rewriter.value(Empty, { dynamicSizes: dynamicPart(sizes), result: type });
  return rewriter.value(Cast, { source, result: result.type });
});

const dimOfCast = rule(Dim, ({ source, index }, rewriter) => {
  const original = definedBy(source, Cast)?.source;
  return original && rewriter.value(Dim, { source: original, index });
});

const extractOfCast = rule(Extract, ({ tensor, indices }, rewriter) => {
  const original = definedBy(tensor, Cast)?.source;
  return original?.type instanceof TensorType && rewriter.value(Extract, { tensor: original, indices });
});

export const canonicalizations = named({
  mergeCasts,
  castOfEmpty,
  emptyOfConstantSizes,
  dimOfCast,
  extractOfCast,
});
