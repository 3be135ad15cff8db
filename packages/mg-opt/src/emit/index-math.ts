import { DYNAMIC, index, integerAttr, type ShapedType, type Value } from "@mountain-goat/ir-core";
import { arith, memref } from "@mountain-goat/ir-core/dialects";
import type { Emitter } from "./emitter.ts";

/** A size or a position: a number where the compiler knows it, else a value of type `index`. */
export type Index = number | Value;

export const isKnown = (size: Index | undefined): size is number => typeof size === "number";

/** Of two sizes that are equal at run time, the one that says more. */
export const betterKnown = (a: Index, b: Index): Index => (isKnown(b) && !isKnown(a) ? b : a);

type Binary = typeof arith.MinSI;

/** Arithmetic on sizes, done at once where it can be. Only what is added may be negative. */
export class IndexMath {
  constructor(private readonly e: Emitter) {}

  value(size: Index): Value {
    return isKnown(size) ? this.e.value(arith.Constant, { value: integerAttr(size, index) }) : size;
  }

  /** The sizes of a memref. */
  sizesOf(buffer: Value): Index[] {
    const { shape } = buffer.type as ShapedType;
    return shape.map((size, axis) =>
      size === DYNAMIC ? this.e.value(memref.Dim, { source: buffer, index: this.value(axis) }) : size,
    );
  }

  add(...terms: Index[]): Index {
    const constant = terms.filter(isKnown).reduce((sum, term) => sum + term, 0);
    return this.chain(arith.AddI, terms, constant, 0);
  }

  mul(...factors: Index[]): Index {
    const constant = factors.filter(isKnown).reduce((product, factor) => product * factor, 1);
    return constant === 0 ? 0 : this.chain(arith.MulI, factors, constant, 1);
  }

  sub(a: Index, b: Index): Index {
    return a === b ? 0 : isKnown(b) ? this.add(a, -b) : this.apply(arith.SubI, a, b);
  }

  div(a: Index, b: Index): Index {
    if (b === 1 || a === 0) return a;
    return isKnown(a) && isKnown(b) ? Math.floor(a / b) : this.apply(arith.DivUI, a, b);
  }

  rem(a: Index, b: Index): Index {
    if (b === 1 || a === 0) return 0;
    return isKnown(a) && isKnown(b) ? a % b : this.apply(arith.RemUI, a, b);
  }

  min(a: Index, b: Index): Index {
    return isKnown(a) && isKnown(b) ? Math.min(a, b) : a === b ? a : this.apply(arith.MinSI, a, b);
  }

  max(a: Index, b: Index): Index {
    return isKnown(a) && isKnown(b) ? Math.max(a, b) : a === b ? a : this.apply(arith.MaxSI, a, b);
  }

  ceilDiv(a: Index, b: Index): Index {
    return this.div(this.add(a, b, -1), b);
  }

  roundDown(a: Index, multiple: Index): Index {
    return this.mul(this.div(a, multiple), multiple);
  }

  roundUp(a: Index, multiple: Index): Index {
    return this.mul(this.ceilDiv(a, multiple), multiple);
  }

  /** The least power of two that is at least `a`, or `most`, itself a power of two, if that is less. */
  powerOfTwo(a: Index, most: number): Index {
    let power: Index = 1;
    for (let half = 1; half < most; half *= 2) power = this.select(this.less(half, a), 2 * half, power);
    return power;
  }

  /** The indices of the element that comes at `flat` in row-major order. Past the end, only the first is too large. */
  unflatten(flat: Index, sizes: readonly Index[]): Index[] {
    const indices: Index[] = sizes.map(() => 0);
    const first = sizes.findIndex((size) => size !== 1);
    if (first < 0) return indices;
    let rest = flat;
    for (let axis = sizes.length - 1; axis > first; axis--) {
      const quotient = this.div(rest, sizes[axis]);
      indices[axis] = this.sub(rest, this.mul(quotient, sizes[axis]));
      rest = quotient;
    }
    return indices.with(first, rest);
  }

  /** The size of the piece at `start`, when `total` is cut into pieces of `size`. */
  pieceSize(total: Index, start: Index, size: Index): Index {
    const isEven = total === size || size === 1 || (isKnown(total) && isKnown(size) && total % size === 0);
    return isEven ? size : this.min(size, this.sub(total, start));
  }

  less(a: Index, b: Index): Value | boolean {
    if (a === b || (isKnown(a) && isKnown(b))) return (a as number) < (b as number) && a !== b;
    return this.e.value(arith.CmpI, { predicate: "slt", lhs: this.value(a), rhs: this.value(b) });
  }

  select(condition: Value | boolean, a: Index, b: Index): Index {
    if (typeof condition === "boolean" || a === b) return condition ? a : b;
    return this.e.value(arith.Select, { condition, true_value: this.value(a), false_value: this.value(b) });
  }

  private chain(definition: Binary, operands: Index[], constant: number, identity: number): Index {
    const rest: Index[] = operands.filter((operand) => !isKnown(operand));
    if (constant !== identity || rest.length === 0) rest.push(constant);
    return rest.reduce((a, b) => this.apply(definition, a, b));
  }

  private apply(definition: Binary, a: Index, b: Index): Value {
    return this.e.value(definition, { lhs: this.value(a), rhs: this.value(b) });
  }
}
