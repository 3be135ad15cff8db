// A memref in LLVM: the struct {allocated, aligned, offset, sizes, strides}, or {rank, pointer to one} if unranked.
import {
  isStatic,
  type MemRefType,
  type Size,
  type StridedLayout,
  stridedLayoutOf,
  type Type,
  type UnrankedMemRefType,
  type Value,
} from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import type { Emitter, Lowerer } from "./emitter.ts";

export const [ALLOCATED, ALIGNED, OFFSET, SIZES, STRIDES] = [0, 1, 2, 3, 4];
export const [RANK, RANKED] = [0, 1];

/** The position of each number or pointer in a descriptor, in the order in which a call passes them. */
export function fieldPositions(descriptor: Type): number[][] {
  return (descriptor as llvm.StructType).fields.flatMap((field, i) =>
    field instanceof llvm.ArrayType ? Array.from({ length: field.length }, (_, axis) => [i, axis]) : [[i]],
  );
}

/** From what `fieldPositions` lists. A number becomes a constant. */
export const packDescriptor = (e: Emitter, type: Type, fields: readonly (Value | number)[]): Value =>
  fieldPositions(type).reduce((struct, position, i) => e.insert(struct, position, e.index(fields[i])), e.undef(type));

export const unpackDescriptor = (e: Emitter, descriptor: Value): Value[] =>
  fieldPositions(descriptor.type).map((position) => e.extract(descriptor, position));

/** Reads a ranked memref's descriptor. */
export class Descriptor {
  readonly layout: StridedLayout;
  readonly element: Type;

  constructor(
    private readonly e: Emitter,
    readonly struct: Value,
    readonly type: MemRefType,
  ) {
    this.layout = stridedLayoutOf(type) as StridedLayout;
    this.element = e.target.convert(type.elementType);
  }

  static of(e: Lowerer, memref: Value<MemRefType>): Descriptor {
    return new Descriptor(e, e.operand(memref), memref.type);
  }

  field(...position: number[]): Value {
    return this.e.extract(this.struct, position);
  }

  size(axis: number): Value {
    return this.knownOr(this.type.shape[axis], SIZES, axis);
  }

  /** The address of an element, or of the first if there are no indices. */
  address(indices: readonly Value[] = []): Value {
    const { e, element, layout } = this;
    const aligned = this.field(ALIGNED);
    const first = layout.offset === 0 ? aligned : e.gep(aligned, element, this.knownOr(layout.offset, OFFSET));
    let distance: Value | undefined;
    for (const [axis, index] of indices.entries()) {
      const stride = layout.strides[axis];
      const step = stride === 1 ? index : e.mul(index, this.knownOr(stride, STRIDES, axis));
      distance = distance ? e.add(distance, step) : step;
    }
    return distance ? e.gep(first, element, distance) : first;
  }

  private knownOr(known: Size, ...position: number[]): Value {
    return isStatic(known) ? this.e.index(known) : this.field(...position);
  }
}

export const elementAddress = (e: Lowerer, memref: Value<MemRefType>, indices: readonly Value[]): Value =>
  Descriptor.of(e, memref).address(e.operands(indices));

export interface DenseLayout {
  readonly sizes: readonly Value[];
  readonly strides: readonly Value[];
  /** How many elements there are. */
  readonly count: Value;
}

/** Of a row-major memref, given the sizes that its type leaves open. */
export function denseLayout(e: Emitter, { shape }: MemRefType, dynamicSizes: readonly Value[]): DenseLayout {
  let next = 0;
  const sizes = shape.map((size) => (isStatic(size) ? e.index(size) : dynamicSizes[next++]));
  const strides: Value[] = [];
  let count = e.index(1);
  let known: number | undefined = 1;
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    const size = shape[axis];
    strides.unshift(count);
    const isFirstFactor = known === 1;
    known = known !== undefined && isStatic(size) ? known * size : undefined;
    count = isFirstFactor ? sizes[axis] : known === undefined ? e.mul(count, sizes[axis]) : e.index(known);
  }
  return { sizes, strides, count };
}

/** The descriptor of a row-major memref at offset 0. */
export const denseDescriptor = (
  e: Emitter,
  type: MemRefType,
  allocated: Value,
  aligned: Value,
  { sizes, strides }: DenseLayout,
): Value => packDescriptor(e, e.target.convert(type), [allocated, aligned, 0, ...sizes, ...strides]);

/** The unranked descriptor for a ranked one, which is copied to the stack. */
export function eraseRank(e: Emitter, descriptor: Value, rank: number): Value {
  const ranked = e.spill(descriptor);
  return e.pack(llvm.structType([e.target.indexType, llvm.ptr]), [e.index(rank), ranked]);
}

/** `allocated` or `aligned`, of a memref of either kind. */
export function pointerOf(e: Lowerer, memref: Value<MemRefType | UnrankedMemRefType>, field: number): Value {
  const descriptor = e.operand(memref);
  if ("rank" in memref.type) return e.extract(descriptor, [field]);
  const pointer = llvm.pointerInto(memref.type);
  const ranked = e.extract(descriptor, [RANKED]);
  return e.load(field === ALLOCATED ? ranked : e.gep(ranked, pointer, field), pointer);
}
