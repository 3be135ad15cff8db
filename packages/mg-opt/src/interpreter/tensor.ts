// Tensors never change, and yet an update of a small part takes time in proportion to that part.
import { f64, type Type } from "@mountain-goat/ir-core";
import { LARGEST_BLOCK, OutOfMemory } from "./memory.ts";
import { blanks, product } from "./values.ts";

/** Roughly what the record of an update weighs besides its places, in elements. */
const UPDATE_WEIGHT = 16;

/**
 * One version of an array. An update takes the array for the new version, and leaves the old one a record of what was
 * overwritten, from which it is rebuilt if it is ever read again. So no analysis has to prove an update safe.
 */
class Version {
  private successor: { version: Version; places: readonly number[]; old: readonly number[] } | undefined;

  constructor(
    private array: Float64Array,
    /** The weight of the records that lead here. A copy is made once they outweigh it, which bounds their memory. */
    private history = 0,
  ) {}

  get elements(): Float64Array {
    if (!this.successor) return this.array;
    const updates = [];
    for (let next: Version["successor"] = this.successor; next; next = next.version.successor) updates.push(next);
    const array = updates[updates.length - 1].version.array.slice();
    for (const { places, old } of updates.reverse()) for (const [i, place] of places.entries()) array[place] = old[i];
    [this.array, this.successor, this.history] = [array, undefined, 0];
    return array;
  }

  /** A version whose elements at these places the caller may set. */
  opened(places: readonly number[]): Version {
    const { elements } = this;
    const history = this.history + places.length + UPDATE_WEIGHT;
    if (history > elements.length) return new Version(elements.slice());
    const version = new Version(elements, history);
    this.successor = { version, places, old: places.map((place) => elements[place]) };
    return version;
  }
}

export class Tensor {
  private constructor(
    readonly shape: readonly number[],
    private readonly version: Version,
  ) {}

  static of(shape: readonly number[], data: Float64Array): Tensor {
    return new Tensor(shape, new Version(data));
  }

  /** Over memory that is not the tensor's to update. */
  static borrowing(shape: readonly number[], data: Float64Array): Tensor {
    return new Tensor(shape, new Version(data, Infinity));
  }

  static scalar(value: number): Tensor {
    const data = new Float64Array(1);
    data[0] = value;
    return Tensor.of([], data);
  }

  /** Row-major. For elements other than f64 it is a plain array. It is valid until the next update of any tensor. */
  get data(): Float64Array {
    return this.version.elements;
  }

  reshaped(shape: readonly number[]): Tensor {
    return new Tensor(shape, this.version);
  }

  /** `change` must set no other places. */
  updated(places: readonly number[], change: (data: Float64Array) => void): Tensor {
    const version = this.version.opened(places);
    change(version.elements);
    return new Tensor(this.shape, version);
  }
}

/** Zeros, for a tensor of this shape. */
export function newElements(shape: readonly number[], type: Type = f64): Float64Array {
  const count = product(shape);
  if (!(count >= 0 && count * 8 <= LARGEST_BLOCK)) throw new OutOfMemory(count * 8);
  return type === f64 ? new Float64Array(count) : (blanks(count).fill(0) as unknown as Float64Array);
}
