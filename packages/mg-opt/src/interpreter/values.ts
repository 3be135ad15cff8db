// What stands for a value while a program runs.
import { type Diagnostic, type Location, note } from "@mountain-goat/ir-core";

/**
 * By the value's type: a float is a number, an integer an `Integer`, a pointer or a function a `Pointer`, a memref a
 * `Descriptor`, a tensor a `Tensor`, a vector a flat array of lanes, and a struct or array an array. None ever changes.
 */
// biome-ignore lint/suspicious/noExplicitAny: the verifier has checked the types, where TypeScript cannot
export type Datum = any;

/** Sign-extended, so `true` is -1. It is a bigint only where a number would not be exact. */
export type Integer = number | bigint;

/** The program has done something that has no meaning. Whoever runs the op adds its location. */
export class Fault extends Error {
  readonly notes: readonly Diagnostic[];

  constructor(message: string, ...notes: Diagnostic[]) {
    super(message);
    this.notes = notes;
  }
}

/** A lane or a field that was loaded from unset memory. Padding is such, so only what depends on it is a fault. */
export class Unset {
  constructor(
    private readonly loadedAt: Location,
    private readonly origin: Diagnostic,
  ) {}

  get fault(): Fault {
    return new Fault("use of a value from unset memory", note(this.loadedAt, "read here"), this.origin);
  }
}

export function mustBeSet(datum: Datum): Datum {
  if (datum instanceof Unset) throw datum.fault;
  return datum;
}

/** To be copied and filled. An array that has held only numbers is stored unboxed, which can change a NaN's bits. */
export const blanks = (length: number): Datum[] => Array.from({ length });

export const product = (sizes: readonly number[]): number => sizes.reduce((a, b) => a * b, 1);

export function denseStrides(shape: readonly number[]): number[] {
  const strides = shape.map(() => 1);
  for (let axis = shape.length - 2; axis >= 0; axis--) strides[axis] = strides[axis + 1] * shape[axis + 1];
  return strides;
}

/** Visits a shape in row-major order, with each element's number and its place under the strides. */
export function forEachPlace(
  shape: readonly number[],
  strides: readonly number[],
  start: number,
  visit: (position: number, place: number) => void,
): void {
  const count = product(shape);
  const [width, step] = [shape.at(-1) ?? 1, strides.at(-1) ?? 0];
  const indices = shape.map(() => 0);
  for (let position = 0, row = start; position < count; ) {
    for (let i = 0; i < width; i++) visit(position++, row + i * step);
    for (let axis = shape.length - 2; axis >= 0; axis--) {
      row += strides[axis];
      if (++indices[axis] < shape[axis]) break;
      row -= strides[axis] * shape[axis];
      indices[axis] = 0;
    }
  }
}

export const outsideAxis = (index: Integer, axis: number, size: number): string =>
  `index ${index} is outside dimension ${axis}, of size ${size}`;

/** The row-major place of the element, or of the first of the part, that the indices name. */
export function placeIn(shape: readonly number[], indices: readonly number[]): number {
  return shape.reduce((place, size, axis) => {
    const index = indices[axis] ?? 0;
    if (!(index >= 0 && index < size)) throw new Fault(`out-of-bounds access: ${outsideAxis(index, axis, size)}`);
    return place * size + index;
  }, 0);
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const decodeText = (bytes: Uint8Array): string => decoder.decode(bytes);

/** An attribute's string has a character for each byte. */
export const textOf = (bytes: string): string => decodeText(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
