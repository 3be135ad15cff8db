// Every view becomes a `memref.reinterpret_cast` of its source's buffer, with the arithmetic in `affine` ops.
import {
  type AffineExpr,
  affineAdd,
  affineMap,
  affineMul,
  affineSymbol,
  type Builder,
  constantIntegerOf,
  convert,
  definedBy,
  definePass,
  index,
  isAffineVariable,
  isStatic,
  lowering,
  type MemRefType,
  type Size,
  type StridedLayout,
  stridedLayoutOf,
  type Value,
} from "@mountain-goat/ir-core";
import { affine, arith, type Mixed, memref, mixedList } from "@mountain-goat/ir-core/dialects";

interface Metadata {
  readonly buffer: Value;
  readonly offset: Mixed;
  readonly sizes: readonly Mixed[];
  readonly strides: readonly Mixed[];
}

const knownOr = (known: Size, otherwise: () => Mixed): Mixed => (isStatic(known) ? known : otherwise());

/** A view of a view goes straight to the buffer under both. Undefined for a memref that has no strides. */
function metadataOf(builder: Builder, source: Value<MemRefType>): Metadata | undefined {
  const layout = stridedLayoutOf(source.type);
  if (!layout) return undefined;
  const cast = definedBy(source, memref.ReinterpretCast);
  if (cast) {
    const { offsets, sizes, strides } = memref.windowOf(cast);
    return { buffer: cast.source, offset: offsets[0], sizes, strides };
  }
  const { base_buffer, offset, sizes, strides } = builder.create(memref.ExtractStridedMetadata, {
    source,
    offset: index,
  });
  return {
    buffer: base_buffer,
    offset: knownOr(layout.offset, () => offset),
    sizes: source.type.shape.map((size, axis) => knownOr(size, () => sizes[axis])),
    strides: layout.strides.map((stride, axis) => knownOr(stride, () => strides[axis])),
  };
}

type Term = (value: Mixed) => AffineExpr;

/** The value of one expression, or the least of several. `term` lets a number or a value stand in them. */
function compute(builder: Builder, expressions: (term: Term) => AffineExpr[]): Mixed {
  const operands: Value[] = [];
  const results = expressions((value) => {
    const known = typeof value === "number" ? value : constantIntegerOf(value);
    if (known !== undefined && Number.isSafeInteger(known)) return known;
    if (!operands.includes(value as Value)) operands.push(value as Value);
    return affineSymbol(operands.indexOf(value as Value));
  });
  const [first] = results;
  if (results.length === 1 && typeof first === "number" && first >= 0) return first;
  if (results.length === 1 && isAffineVariable(first)) return operands[first.position];
  const parts = { operands, resultTypes: [index], attributes: { map: affineMap(0, operands.length, results) } };
  return builder.generic(results.length === 1 ? affine.Apply : affine.Min, parts).results[0];
}

const product = (builder: Builder, factors: readonly Mixed[]): Mixed =>
  compute(builder, (term) => [factors.map(term).reduce(affineMul, 1)]);

/** Each part is computed only if the result's type does not have it. */
interface Parts {
  offset(): Mixed;
  size(axis: number): Mixed;
  stride(axis: number): Mixed;
}

function reinterpret(builder: Builder, buffer: Value, { type }: Value<MemRefType>, parts: Parts): Value {
  const layout = stridedLayoutOf(type) as StridedLayout;
  // MLIR 21 wants an operand wherever the type has a `?`.
  const settle = (known: Size, otherwise: () => Mixed): Mixed =>
    knownOr(known, () => arith.asIndex(builder, otherwise()));
  const window = {
    offsets: [settle(layout.offset, parts.offset)],
    sizes: type.shape.map((size, axis) => settle(size, () => parts.size(axis))),
    strides: layout.strides.map((stride, axis) => settle(stride, () => parts.stride(axis))),
  };
  return memref.reinterpretCast(builder, buffer, window, type);
}

const expandSubView = lowering(memref.SubView, (view, builder) => {
  const source = metadataOf(builder, view.source);
  if (!source) return false;
  const { offsets, sizes, strides } = memref.windowOf(view);
  const kept = memref.keptAxes(view) as number[];
  return reinterpret(builder, source.buffer, view.result, {
    offset: () =>
      compute(builder, (term) => [
        offsets.reduce<AffineExpr>(
          (sum, offset, axis) => affineAdd(sum, affineMul(term(offset), term(source.strides[axis]))),
          term(source.offset),
        ),
      ]),
    size: (axis) => sizes[kept[axis]],
    stride: (axis) => product(builder, [strides[kept[axis]], source.strides[kept[axis]]]),
  });
});

const expandExpandShape = lowering(memref.ExpandShape, (view, builder) => {
  const source = metadataOf(builder, view.src);
  if (!source) return false;
  const sizes = mixedList(view.static_output_shape, view.output_shape);
  const groups = view.reassociation;
  return reinterpret(builder, source.buffer, view.result, {
    offset: () => source.offset,
    size: (axis) => sizes[axis],
    stride(axis) {
      const joined = groups.findIndex((group) => group.includes(axis));
      const inner = groups[joined].filter((each) => each > axis).map((each) => sizes[each]);
      return product(builder, [source.strides[joined], ...inner]);
    },
  });
});

const expandCollapseShape = lowering(memref.CollapseShape, ({ src, reassociation: groups, result }, builder) => {
  const source = metadataOf(builder, src);
  if (!source) return false;
  return reinterpret(builder, source.buffer, result, {
    offset: () => source.offset,
    size: (axis) =>
      product(
        builder,
        groups[axis].map((each) => source.sizes[each]),
      ),
    stride(axis) {
      // The stride of an axis of size 1 means nothing.
      const moving = groups[axis].filter((each) => source.sizes[each] !== 1);
      return compute(builder, (term) =>
        (moving.length > 0 ? moving : groups[axis]).map((each) => term(source.strides[each])),
      );
    },
  });
});

export const expandStridedMetadata = definePass({
  name: "expand-strided-metadata",
  summary: "Turns subviews and reshapes into casts with explicit offsets and strides",
  run: (module) => convert(module, { patterns: [expandSubView, expandExpandShape, expandCollapseShape] }),
});
