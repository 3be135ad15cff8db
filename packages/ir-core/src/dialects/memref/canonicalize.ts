import { definedBy, type OpDefinition } from "../../define/op.ts";
import { stridedLayoutOf } from "../../ir/attributes.ts";
import type { Operation } from "../../ir/operation.ts";
import { isStatic, MemRefType, type Shape } from "../../ir/types.ts";
import { sameElements, type Value } from "../../ir/value.ts";
import { named, type Pattern, rule } from "../../rewrite/pattern.ts";
import { indexConstant } from "../arith/constant.ts";
import { dynamicPart, staticPart, withConstants } from "../common/mixed-list.ts";
import { sizesOf } from "../common/shaped.ts";
import { Copy, Dim, Load, Prefetch, Store } from "./access.ts";
import { Alloc, Alloca, Dealloc } from "./buffers.ts";
import {
  Cast,
  canCast,
  ExtractStridedMetadata,
  keptAxes,
  ReinterpretCast,
  SubView,
  subview,
  subviewType,
  windowOf,
} from "./views.ts";

/** Gives the op the source of a `memref.cast` in place of its result, where that is ranked and `accepts` it. */
export const seeThroughCasts = (
  root: OpDefinition,
  accepts = (_source: MemRefType, _cast: Value): boolean => true,
): Pattern => ({
  root,
  apply(op) {
    // What a store stores comes first, and may be a memref too.
    for (const use of op.uses.slice(root.operands[0].name === "value" ? 1 : 0)) {
      const source = definedBy(use.value, Cast)?.source;
      if (!(source?.type instanceof MemRefType && accepts(source.type, use.value))) continue;
      use.set(source);
      return true;
    }
    return false;
  },
});

/** Neither the other operand of a copy nor a lowering may lose what the cast's type says. */
const losesNothing = (source: MemRefType, { type }: Value): boolean =>
  type instanceof MemRefType &&
  source.layout === type.layout &&
  type.shape.every((size, axis) => !isStatic(size) || size === source.shape[axis]);

const allocateConstantSizes = [Alloc, Alloca].map((definition) =>
  rule(definition, ({ dynamicSizes, symbolOperands, alignment, result }, rewriter) => {
    const sizes = withConstants(sizesOf(result, dynamicSizes));
    const type = result.type.with(staticPart(sizes));
    if (type === result.type) return undefined;
    const source = rewriter.value(definition, {
      dynamicSizes: dynamicPart(sizes),
      symbolOperands,
      alignment,
      result: type,
    });
    return rewriter.value(Cast, { source, result: result.type });
  }),
);

const neverReads = (user: Operation, memory: Value): boolean =>
  Dealloc.is(user) || (Store.is(user) && Store.view(user).value !== memory);

const dropUnreadMemory = [Alloc, Alloca].map((definition) =>
  rule(definition, ({ result }, rewriter) => {
    for (let use = result.firstUse; use; use = use.next) if (!neverReads(use.owner, result)) return undefined;
    for (const user of result.users) rewriter.erase(user);
    return [];
  }),
);

const dropIdleCopy = rule(Copy, ({ source, target }) =>
  source === target || (source.type instanceof MemRefType && source.type.shape.includes(0)) ? [] : undefined,
);

const mergeCasts = rule(Cast, ({ source, result }, rewriter) => {
  const original = definedBy(source, Cast)?.source;
  return (
    original?.type instanceof MemRefType &&
    canCast(original.type, result.type) &&
    rewriter.value(Cast, { source: original, result: result.type })
  );
});

/** Puts constant operands, and what a cast of the source hid, into the type. */
const sharpenSubView = rule(SubView, (view, rewriter) => {
  const { offsets, sizes, strides } = windowOf(view);
  const window = { offsets: withConstants(offsets), sizes: withConstants(sizes), strides: withConstants(strides) };
  const original = definedBy(view.source, Cast)?.source;
  const source =
    original?.type instanceof MemRefType && losesNothing(original.type, view.source) ? original : view.source;
  if (source === view.source && sameElements(Object.values(window).flat(), [...offsets, ...sizes, ...strides]))
    return undefined;
  const kept = keptAxes(view);
  if (!canCast(subviewType(source.type as MemRefType, window, kept), view.result.type)) return undefined;
  return rewriter.value(Cast, { source: subview(rewriter, source, window, kept), result: view.result.type });
});

/** It starts again from the buffer, so an earlier one changes nothing. */
const reinterpretOnce = rule(ReinterpretCast, ({ op, source }) => {
  const original = definedBy(source, ReinterpretCast)?.source;
  if (original) op.uses[0].set(original);
  return original !== undefined;
});

const useStaticMetadata = rule(ExtractStridedMetadata, ({ op, source: { type } }, rewriter) => {
  const layout = stridedLayoutOf(type);
  const known: Shape = layout ? [layout.offset, ...type.shape, ...layout.strides] : [];
  let changed = false;
  for (const [i, size] of known.entries()) {
    if (!isStatic(size) || !op.results[i + 1].isUsed) continue;
    rewriter.replaceUses(op.results[i + 1], indexConstant(rewriter, size));
    changed = true;
  }
  return changed;
});

export const canonicalizations = named({
  seeThroughCasts: [Load, Store, Prefetch, Dealloc, Dim, ReinterpretCast].map((definition) =>
    seeThroughCasts(definition),
  ),
  copyThroughCasts: seeThroughCasts(Copy, losesNothing),
  allocateConstantSizes,
  dropUnreadMemory,
  dropIdleCopy,
  mergeCasts,
  sharpenSubView,
  reinterpretOnce,
  useStaticMetadata,
});
