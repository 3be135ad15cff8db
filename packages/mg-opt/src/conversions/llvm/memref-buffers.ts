// Getting memory and giving it back.
import {
  Builder,
  DenseElementsAttr,
  ElementsAttr,
  isNumberType,
  type MemRefType,
  type Type,
  unitAttr,
  type Value,
} from "@mountain-goat/ir-core";
import { llvm, memref } from "@mountain-goat/ir-core/dialects";
import { ALLOCATED, denseDescriptor, denseLayout, pointerOf } from "./descriptor.ts";
import { type Emitter, type Lowering, lower } from "./emitter.ts";

const GENERIC_NAMES = {
  malloc: "_mlir_memref_to_llvm_alloc",
  aligned_alloc: "_mlir_memref_to_llvm_aligned_alloc",
  free: "_mlir_memref_to_llvm_free",
};

function callAllocator(e: Emitter, name: keyof typeof GENERIC_NAMES, args: readonly Value[]): Value {
  const callee = e.target.settings.useGenericFunctions ? GENERIC_NAMES[name] : name;
  return e.callLibrary(callee, args, name === "free" ? undefined : llvm.ptr);
}

const inAddressSpace = (e: Emitter, pointer: Value, type: Type): Value =>
  pointer.type === type ? pointer : e.op(llvm.AddrSpaceCast, [pointer], type);

/** A number, a vector or an array of them is aligned to the power of two that holds a number or a row. */
export function naturalAlignment(type: Type): number {
  if (type instanceof llvm.ArrayType) return naturalAlignment(type.elementType);
  const { scalar, count } = llvm.scalarsOf(type);
  const bits = isNumberType(scalar) ? scalar.width * count : 64;
  return 2 ** Math.ceil(Math.log2(Math.max(bits / 8, 1)));
}

function roundUp(e: Emitter, value: Value, multiple: Value): Value {
  const bumped = e.add(value, e.op(llvm.Sub, [multiple, e.index(1)]));
  return e.op(llvm.Sub, [bumped, e.op(llvm.URem, [bumped, multiple])]);
}

const LEAST_ALIGNED_ALLOC = 16;

/** The allocated and the aligned pointer. */
function allocate(e: Emitter, type: MemRefType, count: Value, requested: number | undefined): Value[] {
  const [element, pointer] = [e.target.convert(type.elementType), llvm.pointerInto(type)];
  const bytes = e.sizeOf(element, count);
  if (e.target.settings.useAlignedAlloc) {
    const alignment = e.index(requested || Math.max(LEAST_ALIGNED_ALLOC, naturalAlignment(element)));
    const buffer = inAddressSpace(
      e,
      callAllocator(e, "aligned_alloc", [alignment, roundUp(e, bytes, alignment)]),
      pointer,
    );
    return [buffer, buffer];
  }
  // malloc aligns well enough for any scalar.
  const alignment = requested ? e.index(requested) : isNumberType(element) ? undefined : e.sizeOf(element);
  const allocated = inAddressSpace(
    e,
    callAllocator(e, "malloc", [alignment ? e.add(bytes, alignment) : bytes]),
    pointer,
  );
  if (!alignment) return [allocated, allocated];
  const address = e.op(llvm.PtrToInt, [allocated], e.target.indexType);
  return [allocated, e.op(llvm.IntToPtr, [roundUp(e, address, alignment)], pointer)];
}

const contentsType = (e: Emitter, { shape, elementType }: MemRefType): Type =>
  shape.reduceRight((inner, size) => llvm.arrayType(size as number, inner), e.target.convert(elementType));

/** A global's `allocated` pointer, so that freeing one fails at once. */
const NOT_ALLOCATED = 0xdeadbeef;

export const BUFFER_LOWERINGS: readonly Lowering[] = [
  lower(memref.Alloc, ({ dynamicSizes, alignment, result: { type } }, e) => {
    if (type.layout) return false;
    const layout = denseLayout(e, type, e.operands(dynamicSizes));
    const [allocated, aligned] = allocate(e, type, layout.count, alignment);
    return denseDescriptor(e, type, allocated, aligned, layout);
  }),
  lower(memref.Alloca, ({ dynamicSizes, alignment, result: { type } }, e) => {
    if (type.layout) return false;
    const layout = denseLayout(e, type, e.operands(dynamicSizes));
    const buffer = e.builder.value(llvm.Alloca, {
      arraySize: layout.count,
      elem_type: e.target.convert(type.elementType),
      alignment: alignment || undefined,
      result: llvm.pointerInto(type),
    });
    return denseDescriptor(e, type, buffer, buffer, layout);
  }),
  lower(memref.Dealloc, (view, e) => {
    callAllocator(e, "free", [inAddressSpace(e, pointerOf(e, view.memref, ALLOCATED), llvm.ptr)]);
    return [];
  }),
  lower(memref.Global, ({ op, sym_name, sym_visibility = "public", type, initial_value, constant, alignment }, e) => {
    if (type.layout || !e.target.lower(type)) return false;
    const global_type = contentsType(e, type);
    const dense = initial_value instanceof ElementsAttr ? initial_value : undefined;
    const { initializer } = e.builder.create(llvm.Global, {
      sym_name,
      global_type,
      constant,
      alignment,
      linkage: sym_visibility === "public" ? "external" : "private",
      value: type.rank === 0 && dense instanceof DenseElementsAttr ? dense.splat : dense,
      addr_space: llvm.pointerInto(type).addressSpace,
    });
    if (initial_value === unitAttr) {
      const builder = Builder.atEnd(initializer.addBlock(), op.location);
      builder.create(llvm.Return, { arg: builder.value(llvm.Undef, { result: global_type }) });
    }
    return [];
  }),
  lower(memref.GetGlobal, ({ name, result: { type } }, e) => {
    if (type.layout) return false;
    const layout = denseLayout(e, type, []);
    const pointer = llvm.pointerInto(type);
    const global = e.builder.value(llvm.AddressOf, { global_name: name, result: pointer });
    const first = e.gep(global, contentsType(e, type), 0, ...type.shape.map(() => 0));
    return denseDescriptor(e, type, e.op(llvm.IntToPtr, [e.index(NOT_ALLOCATED)], pointer), first, layout);
  }),
];
