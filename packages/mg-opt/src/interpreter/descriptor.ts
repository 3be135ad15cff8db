// A memref is held as the struct that LLVM would have for it, so a cast between the two changes nothing.
import { DYNAMIC, i8, type MemRefType, memrefType, type Operation, type Type } from "@mountain-goat/ir-core";
import type { Layout } from "./layout.ts";
import type { Machine } from "./machine.ts";
import type { Pointer } from "./memory.ts";
import { type Datum, denseStrides, Fault, forEachPlace, outsideAxis, product } from "./values.ts";

/** Also of an unranked memref. */
export type Descriptor = readonly [
  allocated: Pointer,
  aligned: Pointer,
  offset: number,
  sizes: readonly number[],
  strides: readonly number[],
];

export const denseDescriptor = (start: Pointer, sizes: readonly number[]): Descriptor => [
  start,
  start,
  0,
  sizes,
  denseStrides(sizes),
];

export const descriptorOfRank = (rank: number): Type => memrefType(new Array(rank).fill(DYNAMIC), i8);

/** From LLVM's form of an unranked memref. */
export const loadDescriptor = (
  { layouts }: Machine,
  rank: number,
  { block, offset }: Pointer,
  op: Operation,
): Descriptor => layouts.load(layouts.of(descriptorOfRank(rank)), block, offset, op);

export function outOfBounds([, { block }]: Descriptor, what: string): Fault {
  return new Fault(`out-of-bounds access: ${what}`, ...(block.madeBy ? [block.origin] : []));
}

/** Where, in its block, the element lies whose indices are in these slots. */
export function byteOffset(
  descriptor: Descriptor,
  element: Layout,
  slots: Datum[],
  indices: readonly number[],
): number {
  const sizes = descriptor[3];
  const strides = descriptor[4];
  let place = descriptor[2];
  for (let axis = 0; axis < indices.length; axis++) {
    const index = slots[indices[axis]];
    if (!(index >= 0 && index < sizes[axis])) throw outOfBounds(descriptor, outsideAxis(index, axis, sizes[axis]));
    place += index * strides[axis];
  }
  return descriptor[1].offset + place * element.size;
}

/** The start of its bytes, if they lie side by side in row-major order. */
export function denseStart([, aligned, offset, sizes, strides]: Descriptor, element: Layout): Pointer | undefined {
  const isDense = denseStrides(sizes).every((stride, axis) => sizes[axis] === 1 || stride === strides[axis]);
  return isDense ? aligned.plus(offset * element.size) : undefined;
}

export function forEachElement(
  [, aligned, offset, sizes, strides]: Descriptor,
  { size }: Layout,
  visit: (position: number, byte: number) => void,
): void {
  forEachPlace(sizes, strides, offset, (position, place) => visit(position, aligned.offset + place * size));
}

export function readElements({ layouts }: Machine, source: Descriptor, type: Type, op: Operation): Datum[] {
  const [elements, layout]: [Datum[], Layout] = [[], layouts.of(type)];
  forEachElement(source, layout, (_, byte) => elements.push(layouts.load(layout, source[1].block, byte, op)));
  return elements;
}

export function writeElements(
  { layouts }: Machine,
  target: Descriptor,
  type: Type,
  elements: ArrayLike<Datum>,
  op: Operation,
): void {
  const layout = layouts.of(type);
  forEachElement(target, layout, (i, byte) => layouts.store(layout, target[1].block, byte, elements[i], op));
}

export function copyElements(
  { memory }: Machine,
  source: Descriptor,
  target: Descriptor,
  element: Layout,
  op: Operation,
): void {
  if (String(source[3]) !== String(target[3]))
    throw outOfBounds(target, `a copy from shape ${source[3].join("x")} to shape ${target[3].join("x")}`);
  const [from, to] = [denseStart(source, element), denseStart(target, element)];
  if (from && to) {
    memory.copy(to, from, product(source[3]) * element.size, op);
    return;
  }
  const at = ([, aligned]: Descriptor, byte: number): Pointer => aligned.plus(byte - aligned.offset);
  const sources: number[] = [];
  forEachElement(source, element, (_, byte) => sources.push(byte));
  forEachElement(target, element, (i, byte) => memory.copy(at(target, byte), at(source, sources[i]), element.size, op));
}

export const elementTypeIn = ({ type }: { type: Type }): Type => (type as MemRefType).elementType;
