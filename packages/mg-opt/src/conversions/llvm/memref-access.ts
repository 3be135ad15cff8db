// Reading and writing a memref's elements and its descriptor.
import {
  constantIntegerOf,
  i8,
  isStaticShape,
  MemRefType,
  memrefType,
  rowMajorStrides,
  sameElements,
  stridedLayoutOf,
  type UnrankedMemRefType,
  type Value,
} from "@mountain-goat/ir-core";
import { llvm, memref } from "@mountain-goat/ir-core/dialects";
import {
  ALIGNED,
  ALLOCATED,
  Descriptor,
  denseDescriptor,
  denseLayout,
  elementAddress,
  eraseRank,
  fieldPositions,
  OFFSET,
  packDescriptor,
  pointerOf,
  RANK,
  RANKED,
  SIZES,
} from "./descriptor.ts";
import { type Lowerer, type Lowering, lower } from "./emitter.ts";

type AnyMemRef = Value<MemRefType | UnrankedMemRefType>;

const isRanked = (value: AnyMemRef): value is Value<MemRefType> => value.type instanceof MemRefType;

function isContiguous(value: AnyMemRef): value is Value<MemRefType> {
  if (!isRanked(value)) return false;
  const { layout, shape } = value.type;
  return (
    !layout ||
    (isStaticShape(shape) && sameElements(stridedLayoutOf(value.type)?.strides ?? [], rowMajorStrides(shape)))
  );
}

const unranked = (e: Lowerer, value: AnyMemRef): Value =>
  isRanked(value) ? eraseRank(e, e.operand(value), value.type.rank) : e.operand(value);

function copyContiguous(e: Lowerer, source: Descriptor, target: Descriptor): void {
  const count = source.type.shape.reduce<Value>((product, _, axis) => e.mul(product, source.size(axis)), e.index(1));
  const bytes = e.mul(count, e.sizeOf(source.element));
  const from = source.address();
  e.memcpy(target.address(), from, bytes);
}

/** `memrefCopy` is a function of MLIR's runner library. */
function copyStrided(e: Lowerer, source: AnyMemRef, target: AnyMemRef): void {
  const ptr = e.op(llvm.StackSave, [], llvm.ptr);
  const pointers = [source, target].map((each) => unranked(e, each)).map((descriptor) => e.spill(descriptor));
  e.callLibrary("memrefCopy", [e.sizeOf(e.target.convert(source.type.elementType)), ...pointers]);
  e.builder.create(llvm.StackRestore, { ptr });
}

function sizeAt(e: Lowerer, source: AnyMemRef, axis: Value): Value {
  const [descriptor, { indexType }] = [e.operand(source), e.target];
  if (isRanked(source)) {
    const sizes = e.extract(descriptor, [SIZES]);
    return e.load(e.gep(e.spill(sizes), sizes.type, 0, axis), indexType);
  }
  // The sizes follow the offset, whatever the rank.
  const scalar = llvm.descriptorType(memrefType([], i8, undefined, source.type.memorySpace), indexType);
  const offset = e.gep(e.extract(descriptor, [RANKED]), scalar, 0, OFFSET);
  return e.load(e.gep(offset, indexType, e.add(e.index(1), axis)), indexType);
}

export const ACCESS_LOWERINGS: readonly Lowering[] = [
  lower(memref.Load, ({ memref, indices, nontemporal, result }, e) =>
    e.builder.value(llvm.Load, { addr: elementAddress(e, memref, indices), nontemporal, result: e.typeOf(result) }),
  ),
  lower(memref.Store, ({ value, memref, indices, nontemporal }, e) => {
    e.builder.create(llvm.Store, { value: e.operand(value), addr: elementAddress(e, memref, indices), nontemporal });
    return [];
  }),
  lower(memref.Prefetch, ({ memref, indices, isWrite, localityHint, isDataCache }, e) => {
    const addr = elementAddress(e, memref, indices);
    e.builder.create(llvm.Prefetch, { addr, rw: Number(isWrite), hint: localityHint, cache: Number(isDataCache) });
    return [];
  }),
  lower(memref.Copy, ({ source, target }, e) => {
    if (isContiguous(source) && isContiguous(target))
      copyContiguous(e, Descriptor.of(e, source), Descriptor.of(e, target));
    else copyStrided(e, source, target);
    return [];
  }),

  lower(memref.Dim, ({ source, index }, e) => {
    const axis = constantIntegerOf(index) ?? constantIntegerOf(e.operand(index)) ?? -1;
    const isKnown = isRanked(source) && axis in source.type.shape;
    return isKnown ? Descriptor.of(e, source).size(axis) : sizeAt(e, source, e.operand(index));
  }),
  lower(memref.Rank, ({ memref }, e) =>
    isRanked(memref) ? e.index(memref.type.rank) : e.extract(e.operand(memref), [RANK]),
  ),
  lower(memref.ExtractAlignedPointerAsIndex, ({ source }, e) =>
    e.op(llvm.PtrToInt, [pointerOf(e, source, ALIGNED)], e.target.indexType),
  ),
  lower(memref.ExtractStridedMetadata, ({ source, base_buffer }, e) => {
    const base = packDescriptor(e, e.typeOf(base_buffer), [
      pointerOf(e, source, ALLOCATED),
      pointerOf(e, source, ALIGNED),
      0,
    ]);
    const numbers = fieldPositions(e.typeOf(source)).slice(OFFSET);
    return [base, ...numbers.map((position) => e.extract(e.operand(source), position))];
  }),

  lower(memref.Cast, ({ source, result }, e) => {
    if (!isRanked(result)) return unranked(e, source);
    return isRanked(source) ? e.operand(source) : e.load(e.extract(e.operand(source), [RANKED]), e.typeOf(result));
  }),
  lower(memref.ReinterpretCast, (view, e) => {
    const { offsets, sizes, strides } = memref.windowOf(view);
    const numbers = [...offsets, ...sizes, ...strides].map((each) =>
      typeof each === "number" ? each : e.operand(each),
    );
    const pointers = [ALLOCATED, ALIGNED].map((field) => pointerOf(e, view.source, field));
    return packDescriptor(e, e.typeOf(view.result), [...pointers, ...numbers]);
  }),
  lower(memref.View, ({ source, byte_shift, sizes, result: { type } }, e) => {
    const allocated = pointerOf(e, source, ALLOCATED);
    const aligned = e.gep(pointerOf(e, source, ALIGNED), i8, e.operand(byte_shift));
    return denseDescriptor(e, type, allocated, aligned, denseLayout(e, type, e.operands(sizes)));
  }),
];
