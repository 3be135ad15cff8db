// Float arithmetic. Every format is held as a double, and each result is rounded to its own.
import {
  bitLength,
  bitsToFloat,
  DOUBLE,
  type ExactFloat,
  exactFloat,
  type FloatType,
  f32,
  f64,
  floatToBits,
} from "@mountain-goat/ir-core";
import { truth, unsigned, wrapping } from "./integers.ts";
import { Fault, type Integer } from "./values.ts";

export type FloatFunction = (...operands: number[]) => number;

const scratch = new DataView(new ArrayBuffer(8));

export function rounding(type: FloatType): (value: number) => number {
  if (type.width > f64.width) throw new Fault(`the interpreter has no floats wider than f64, such as ${type}`);
  if (type === f64) return (value) => value;
  return type === f32 ? Math.fround : (value) => bitsToFloat(floatToBits(value, type.floatFormat), type.floatFormat);
}

export function toBits(type: FloatType): (value: number) => Integer {
  const wrap = wrapping(type.width);
  if (type !== f64 && type !== f32) return (value) => wrap(floatToBits(value, type.floatFormat));
  return (value) => {
    if (type === f32) scratch.setFloat32(0, value);
    else scratch.setFloat64(0, value);
    return type === f32 ? scratch.getInt32(0) : wrap(scratch.getBigInt64(0));
  };
}

export function fromBits(type: FloatType): (bits: Integer) => number {
  if (type !== f64 && type !== f32) return (bits) => bitsToFloat(BigInt(unsigned(bits, type.width)), type.floatFormat);
  return (bits) => {
    scratch.setBigInt64(0, BigInt(bits));
    return type === f32 ? scratch.getFloat32(4) : scratch.getFloat64(0);
  };
}

/** The neighbour of a finite double that is not 0, on the side of the sign of `direction`. */
function neighbour(value: number, direction: number): number {
  scratch.setFloat64(0, value);
  const change = value > 0 === direction > 0 ? 1 : -1;
  const low = scratch.getUint32(4) + change;
  scratch.setUint32(0, scratch.getUint32(0) + Math.floor(low / 2 ** 32));
  scratch.setUint32(4, low);
  return scratch.getFloat64(0);
}

/** What rounding took from `a + b` to give `sum`. */
function lostFromSum(a: number, b: number, sum: number): number {
  const share = sum - a;
  return a - (sum - share) + (b - share);
}

/** An inexact sum goes to the neighbour whose last bit is set, so that a second, coarser rounding does no harm. */
function addToOdd(a: number, b: number): number {
  const sum = a + b;
  const lost = lostFromSum(a, b, sum);
  if (!lost) return sum;
  scratch.setFloat64(0, sum);
  return scratch.getUint8(7) & 1 ? sum : neighbour(sum, lost);
}

export function integerToFloat(type: FloatType): (value: Integer) => number {
  const round = rounding(type);
  return (value) => {
    const near = Number(value);
    if (typeof value === "number" || type === f64 || !Number.isFinite(near)) return round(near);
    return round(addToOdd(near, Number(value - BigInt(near))));
  };
}

function fmaOfAnySize(a: number, b: number, c: number): number {
  const [x, y, z] = [a, b, c].map((each) => exactFloat(floatToBits(each, DOUBLE), DOUBLE) as ExactFloat);
  const signed = ({ negative, significand }: ExactFloat): bigint => (negative ? -significand : significand);
  const exponent = Math.min(x.exponent + y.exponent, z.exponent);
  const sum =
    ((signed(x) * signed(y)) << BigInt(x.exponent + y.exponent - exponent)) +
    (signed(z) << BigInt(z.exponent - exponent));
  const magnitude = sum < 0n ? -sum : sum;
  const dropped = BigInt(Math.max(bitLength(magnitude) - 53, -1074 - exponent, 0));
  const kept = magnitude >> dropped;
  const twiceLost = (magnitude - (kept << dropped)) * 2n;
  const rounded = twiceLost + (kept & 1n) > 1n << dropped ? kept + 1n : kept;
  const scale = exponent + Number(dropped);
  return Number(rounded) * (sum < 0n ? -1 : 1) * 2 ** Math.floor(scale / 2) * 2 ** Math.ceil(scale / 2);
}

const SPLITTER = 2 ** 27 + 1;
const isModerate = (x: number): boolean => Math.abs(x) > 1e-130 && Math.abs(x) < 1e130;

/** Boldo and Melquiond's method: the exact product and sum as pairs of doubles, whose small parts are rounded to odd. */
function fma(a: number, b: number, c: number): number {
  const high = a * b;
  if (!(isModerate(a) && isModerate(b) && Math.abs(c) < 1e290)) {
    if (a === 0 || b === 0 || !Number.isFinite(a) || !Number.isFinite(b)) return high + c;
    return Number.isFinite(c) ? fmaOfAnySize(a, b, c) : c;
  }
  const aHigh = SPLITTER * a - (SPLITTER * a - a);
  const bHigh = SPLITTER * b - (SPLITTER * b - b);
  const low = aHigh * bHigh - high + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
  const sum = c + high;
  return sum + addToOdd(lostFromSum(c, high, sum), low);
}

/** Of narrower floats, the product is exact. */
export const fusedMultiplyAdd = (type: FloatType): FloatFunction =>
  type === f64 ? fma : (a, b, c) => addToOdd(a * b, c);

/** Laplace's continued fraction, for `x` of 1 or more. */
function erfcOfLarge(x: number): number {
  if (x > 28) return 0;
  let denominator = x;
  for (let k = Math.ceil(12 + 200 / (x * x)); k > 0; k--) denominator = x + k / 2 / denominator;
  return Math.exp(-x * x) / (Math.sqrt(Math.PI) * denominator);
}

/** 2 / sqrt(pi) - 1 */
const ERF_SLOPE_EXCESS = 0.1283791670955126;

function erf(x: number): number {
  if (Math.abs(x) >= 1) return Math.sign(x) * (1 - erfcOfLarge(Math.abs(x)));
  let tail = 0;
  for (let n = 20; n > 0; n--) tail = (-(x * x) / n) * (1 / (2 * n + 1) + tail);
  return x + x * (ERF_SLOPE_EXCESS + tail + ERF_SLOPE_EXCESS * tail);
}

function copysign(magnitude: number, sign: number): number {
  scratch.setFloat64(0, sign);
  const signBit = scratch.getUint8(0) & 0x80;
  scratch.setFloat64(0, magnitude);
  scratch.setUint8(0, (scratch.getUint8(0) & 0x7f) | signBit);
  return scratch.getFloat64(0);
}

const round = (x: number): number => Math.sign(x) * Math.round(Math.abs(x));

const skippingNaN = (choose: FloatFunction) => (a: number, b: number) =>
  Number.isNaN(a) ? b : Number.isNaN(b) ? a : choose(a, b);

const { sqrt, cbrt, exp, expm1, log, log2, log10, log1p, floor, ceil, trunc, atan2, hypot } = Math;
const { sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh } = Math;

/** By their names in C. */
export const LIBM = {
  ...{ sqrt, cbrt, exp, expm1, log, log2, log10, log1p, floor, ceil, trunc, atan2, hypot, erf, copysign, round },
  ...{ sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh },
  fabs: Math.abs,
  exp2: (x) => 2 ** x,
  erfc: (x) => (x >= 1 ? erfcOfLarge(x) : 1 - erf(x)),
  roundeven: (x) => (Math.abs(x % 1) === 0.5 ? 2 * round(x / 2) : round(x)),
  // JavaScript makes NaN of these.
  pow: (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y),
  fmod: (a, b) => a % b,
  fmax: skippingNaN(Math.max),
  fmin: skippingNaN(Math.min),
} satisfies Record<string, FloatFunction>;

/** By their names in `arith`. */
export const FLOAT_RULES = {
  addf: (a, b) => a + b,
  subf: (a, b) => a - b,
  mulf: (a, b) => a * b,
  divf: (a, b) => a / b,
  negf: (a) => -a,
  remf: LIBM.fmod,
  maximumf: Math.max,
  minimumf: Math.min,
  maxnumf: LIBM.fmax,
  minnumf: LIBM.fmin,
} satisfies Record<string, FloatFunction>;

export const FLOAT_COMPARISONS: Readonly<Record<string, FloatFunction>> = {
  false: () => truth(false),
  oeq: (a, b) => truth(a === b),
  ogt: (a, b) => truth(a > b),
  oge: (a, b) => truth(a >= b),
  olt: (a, b) => truth(a < b),
  ole: (a, b) => truth(a <= b),
  one: (a, b) => truth(a < b || a > b),
  ord: (a, b) => truth(a <= b || a > b),
  ueq: (a, b) => truth(!(a < b || a > b)),
  ugt: (a, b) => truth(!(a <= b)),
  uge: (a, b) => truth(!(a < b)),
  ult: (a, b) => truth(!(a >= b)),
  ule: (a, b) => truth(!(a > b)),
  une: (a, b) => truth(a !== b),
  uno: (a, b) => truth(!(a <= b || a > b)),
  true: () => truth(true),
};
