// Integer arithmetic of any width, on numbers for as long as they are exact.
import { bitLength } from "@mountain-goat/ir-core";
import { Fault, type Integer } from "./values.ts";

const [LEAST, MOST] = [BigInt(Number.MIN_SAFE_INTEGER), BigInt(Number.MAX_SAFE_INTEGER)];

const compact = (value: bigint): Integer => (value >= LEAST && value <= MOST ? Number(value) : value);

/** Keeps the low bits of a whole number. */
export function wrapping(width: number): (value: Integer) => Integer {
  const limit = Math.min(2 ** (width - 1), Number.MAX_SAFE_INTEGER);
  return (value) =>
    // Adding 0 turns -0 into 0.
    typeof value === "number" && value < limit && value >= -limit
      ? value + 0
      : compact(BigInt.asIntN(width, BigInt(value)));
}

export const unsigned = (value: Integer, width: number): Integer =>
  value >= 0 ? value : compact(BigInt.asUintN(width, BigInt(value)));

export const truth = (holds: boolean): number => (holds ? -1 : 0);

type Binary = (a: Integer, b: Integer) => Integer;
export type IntegerRule = (width: number) => Binary;

/** `quick` may give anything but a safe integer to decline. */
const binary =
  (quick: (a: number, b: number) => number, exact: (a: bigint, b: bigint) => bigint): IntegerRule =>
  (width) => {
    const wrap = wrapping(width);
    return (a, b) => {
      const result = typeof a === "number" && typeof b === "number" ? quick(a, b) : Number.NaN;
      return wrap(Number.isSafeInteger(result) ? result : exact(BigInt(a), BigInt(b)));
    };
  };

const asUnsigned =
  (rule: IntegerRule): IntegerRule =>
  (width) => {
    const apply = rule(width);
    return (a, b) => apply(unsigned(a, width), unsigned(b, width));
  };

const bitwise: typeof binary = (quick, exact) =>
  binary((a, b) => ((a | 0) === a && (b | 0) === b ? quick(a, b) : Number.NaN), exact);

const division: typeof binary = (quick, exact) =>
  binary(quick, (a, b) => {
    if (b === 0n) throw new Fault("integer division by zero");
    return exact(a, b);
  });

/** A shift by the width or more is poison, which may be anything. */
const shift =
  (rule: IntegerRule): IntegerRule =>
  (width) => {
    const apply = rule(width);
    return (a, count) => (count >= 0 && count < width ? apply(a, count) : 0);
  };

const floored = (a: bigint, b: bigint): bigint => a / b - ((a % b) * b < 0n ? 1n : 0n);

const divsi = division(
  (a, b) => Math.trunc(a / b),
  (a, b) => a / b,
);
const remsi = division(
  (a, b) => a % b,
  (a, b) => a % b,
);
const ceildivsi = division(
  (a, b) => Math.ceil(a / b),
  (a, b) => -floored(-a, b),
);
const shrsi = shift(
  binary(
    (a, count) => Math.floor(a / 2 ** count),
    (a, count) => a >> count,
  ),
);
const maxsi = binary(Math.max, (a, b) => (a - b > 0n ? a : b));
const minsi = binary(Math.min, (a, b) => (a - b < 0n ? a : b));

/** By their names in `arith`. */
export const INTEGER_RULES = {
  addi: binary(
    (a, b) => a + b,
    (a, b) => a + b,
  ),
  subi: binary(
    (a, b) => a - b,
    (a, b) => a - b,
  ),
  muli: binary(
    (a, b) => a * b,
    (a, b) => a * b,
  ),
  andi: bitwise(
    (a, b) => a & b,
    (a, b) => a & b,
  ),
  ori: bitwise(
    (a, b) => a | b,
    (a, b) => a | b,
  ),
  xori: bitwise(
    (a, b) => a ^ b,
    (a, b) => a ^ b,
  ),
  shli: shift(
    binary(
      (a, count) => a * 2 ** count,
      (a, count) => a << count,
    ),
  ),
  floordivsi: division((a, b) => Math.floor(a / b), floored),
  ...{ divsi, remsi, ceildivsi, shrsi, maxsi, minsi },
  divui: asUnsigned(divsi),
  remui: asUnsigned(remsi),
  ceildivui: asUnsigned(ceildivsi),
  shrui: asUnsigned(shrsi),
  maxui: asUnsigned(maxsi),
  minui: asUnsigned(minsi),
} satisfies Record<string, IntegerRule>;

const ORDERS: Readonly<Record<string, Binary>> = {
  eq: (a, b) => truth(a === b),
  ne: (a, b) => truth(a !== b),
  lt: (a, b) => truth(a < b),
  le: (a, b) => truth(a <= b),
  gt: (a, b) => truth(a > b),
  ge: (a, b) => truth(a >= b),
};

export function integerComparison(predicate: string, width: number): Binary {
  const compare = ORDERS[predicate.slice(-2)];
  return predicate.startsWith("u") ? asUnsigned(() => compare)(width) : compare;
}

const bitsOf = (value: Integer, width: number): bigint => BigInt(unsigned(value, width));

export const BIT_COUNTS = {
  ctpop: (value: Integer, width: number) => bitsOf(value, width).toString(2).replaceAll("0", "").length,
  ctlz: (value: Integer, width: number) => width - bitLength(bitsOf(value, width)),
  cttz: (value: Integer, width: number) => (value === 0 ? width : bitLength(BigInt(value) & -BigInt(value)) - 1),
};
