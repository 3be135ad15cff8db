// `exp`, `log`, `tanh` and `erf` as branch-free arithmetic, for scalars and vectors alike. Each polynomial interpolates its function
// at the Chebyshev points of the range given beside it.
import type { Value } from "@mountain-goat/ir-core";
import { arith, math } from "@mountain-goat/ir-core/dialects";
import type { Emitter } from "../emit/emitter.ts";
import type { Float } from "../emit/float-math.ts";

/** All that these functions need of a target. */
export interface MathEmitter extends Pick<Emitter, "float" | "create" | "value" | "choose"> {
  /** `a * b + c`, rounded once or twice. */
  multiplyAdd(a: Value, b: Float, c: Float): Value;
}

/** ln 2 in two parts. The first is so short that any exponent times it is exact. */
export const LN2_HIGH = Math.floor(Math.LN2 * 2 ** 32) / 2 ** 32;
export const LN2_LOW = 1.9082149292705877e-10;

const FRACTION_BITS = 52n;
const BIAS = 1023;
export const SMALLEST_NORMAL = 2 ** -1022;

/** (exp(r) - 1 - r) / r^2 for |r| <= ln(2) / 2. */
const EXP_TAIL = [
  0.5000000000000001, 0.16666666666666669, 0.04166666666662413, 0.008333333333330062, 0.0013888888917213717,
  0.00019841269863053618, 2.4801521295954376e-5, 2.7557268459997064e-6, 2.7620088445409746e-7, 2.510038549551032e-8,
];

/** (2 atanh(s) - 2s) / s^3, in powers of s^2, for s^2 <= 0.02944. */
const LOG_TAIL = [
  0.666666666666667, 0.3999999999989945, 0.28571428626001427, 0.22222211130560726, 0.18182889433757515,
  0.15331711346672997, 0.14616576421644387,
];

const TANH_SERIES_LIMIT = 0.625;

/** (tanh(x) - x) / x^3, in powers of x^2, up to that limit. */
const TANH_TAIL = [
  -0.3333333333333333, 0.13333333333333042, -0.05396825396789699, 0.021869488519008305, -0.008863235103240878,
  0.0035921217511549622, -0.0014557754120478055, 0.0005896606577757043, -0.0002375906496055562, 9.257116129556769e-5,
  -3.12011014257974e-5, 6.485163482793113e-6,
];

/** erf(x) / x - 1, in powers of x^2, up to 1. */
const ERF_TAIL = [
  0.12837916709551256, -0.37612638903183543, 0.11283791670945006, -0.02686617064323777, 0.0052239776071164225,
  -0.0008548325975389692, 0.00012055294904839707, -1.492473690741966e-5, 1.6447424703317362e-6, -1.6208483801871705e-7,
  1.3720064546777686e-8, -7.795898827002142e-10,
];

/** From here on, erf rounds to 1. */
const ERF_LIMIT = 6;

/** log(1 - erf(1 + t)) up to that limit. This one is a least-squares fit, weighted by what an error does to erf. */
const LOG_ERFC = [
  -1.8496055099332482, -2.6389675142347744, -0.8431072563594868, -0.04156109802356125, 0.010033825163216803,
  -0.001977901117529822, 0.00023731604488850123, 2.6297375124214334e-5, -2.720095113932413e-5, 9.67405896444351e-6,
  -2.134585285128484e-6, 2.0671940943277644e-7, 5.7010203325599016e-8, -3.3013941449174867e-8, 8.419664887250823e-9,
  -1.3019201033622317e-9, 1.1756291244225365e-10, -4.7841387941070134e-12,
];

/** The even and the odd powers go in separate chains, which halves the wait for the result. */
export function polynomial(e: MathEmitter, x: Value, coefficients: readonly number[]): Value {
  const square = e.float.mul(x, x);
  const chain = (parity: number): Value => {
    const [highest, ...lower] = coefficients.filter((_, power) => power % 2 === parity).reverse();
    return lower.reduce(
      (sum, coefficient) => e.multiplyAdd(sum, square, coefficient),
      e.float.constant(highest, x.type),
    );
  };
  return e.multiplyAdd(chain(1), x, chain(0));
}

/** Beyond these, the result is 0 or infinite. */
const [LEAST_EXP_ARGUMENT, MOST_EXP_ARGUMENT] = [-745.2, 710];

/**
 * exp(x) = 2^k exp(r), with 2^k in two halves, since it need not be a normal number itself. `expOfRest` is given k and
 * x - k LN2_HIGH, which is exact.
 */
export function scaledExp(e: MathEmitter, x: Value, expOfRest: (k: Value, rest: Value) => Value): Value {
  const f = e.float;
  // A result that underflows is slow to compute on some processors, and masks in a softmax ask for many.
  const vanishes = f.compare(x, "olt", LEAST_EXP_ARGUMENT);
  const bounded = f.select(vanishes, 0, f.select(f.compare(MOST_EXP_ARGUMENT, "olt", x), MOST_EXP_ARGUMENT, x));
  // Adding this rounds to a whole number, and leaves k, with a bias for each half, in the low bits.
  const rounder = 1.5 * 2 ** 52 + 2 * BIAS;
  const shifted = e.multiplyAdd(bounded, Math.LOG2E, rounder);
  const k = f.sub(shifted, rounder);
  const near = expOfRest(k, e.multiplyAdd(k, -LN2_HIGH, bounded));
  const half = f.onBits(arith.ShRUI, f.bits(shifted), 1n);
  const power = (biased: Value): Value => f.fromBits(f.onBits(arith.ShLI, biased, FRACTION_BITS));
  return f.select(vanishes, 0, f.mul(f.mul(near, power(half)), power(f.onBits(arith.SubI, f.bits(shifted), half))));
}

export function exp(e: MathEmitter, x: Value): Value {
  const f = e.float;
  return scaledExp(e, x, (k, rest) => {
    const r = e.multiplyAdd(k, -LN2_LOW, rest);
    return f.add(e.multiplyAdd(polynomial(e, r, EXP_TAIL), f.mul(r, r), r), 1);
  });
}

/** A positive, finite x as 2^k (1 + u), where 1 + u is within a factor sqrt 2 of 1. */
export function splitExponent(e: MathEmitter, x: Value): { k: Value; u: Value } {
  const f = e.float;
  const bitsOf = (value: number): Value => f.bits(f.constant(value, x.type));
  const isSubnormal = f.compare(x, "olt", SMALLEST_NORMAL);
  const normal = f.mul(x, f.select(isSubnormal, 2 ** 54, 1));
  // Moving the bits by this much makes the exponent change at sqrt(1/2) instead of at 1.
  const moved = f.onBits(arith.AddI, f.bits(normal), f.onBits(arith.SubI, bitsOf(1), bitsOf(Math.SQRT1_2)));
  const exponent = f.fromBits(f.onBits(arith.OrI, f.onBits(arith.ShRUI, moved, FRACTION_BITS), bitsOf(2 ** 52)));
  const k = f.sub(exponent, f.select(isSubnormal, 2 ** 52 + BIAS + 54, 2 ** 52 + BIAS));
  const fraction = f.onBits(arith.AndI, moved, (1n << FRACTION_BITS) - 1n);
  return { k, u: f.sub(f.fromBits(f.onBits(arith.AddI, fraction, bitsOf(Math.SQRT1_2))), 1) };
}

/** log(x) = k ln 2 + 2 atanh(s), where s = u / (2 + u). */
export function log(e: MathEmitter, x: Value): Value {
  const f = e.float;
  const { k, u } = splitExponent(e, x);
  const s = f.div(u, f.add(u, 2));
  const square = f.mul(s, s);
  // 2s = u - su, which keeps the leading term exact.
  const loss = f.mul(s, e.multiplyAdd(f.neg(square), polynomial(e, square, LOG_TAIL), u));
  const result = e.multiplyAdd(k, LN2_HIGH, f.add(u, e.multiplyAdd(k, LN2_LOW, f.neg(loss))));
  const finite = f.select(f.compare(x, "olt", Number.POSITIVE_INFINITY), result, x);
  return f.select(
    f.compare(x, "ole", 0),
    f.select(f.compare(x, "oeq", 0), Number.NEGATIVE_INFINITY, Number.NaN),
    finite,
  );
}

/** Near 0 the formula in `exp` would cancel, so a series takes over. */
export function tanh(e: MathEmitter, x: Value): Value {
  const f = e.float;
  const [size, square] = [f.apply(math.AbsF, x), f.mul(x, x)];
  const near = e.multiplyAdd(f.mul(size, square), polynomial(e, square, TANH_TAIL), size);
  const far = f.sub(1, f.div(2, f.add(exp(e, f.add(size, size)), 1)));
  return f.binary(math.CopySign, f.select(f.compare(size, "olt", TANH_SERIES_LIMIT), near, far), x);
}

export function erf(e: MathEmitter, x: Value): Value {
  const f = e.float;
  const size = f.apply(math.AbsF, x);
  const near = e.multiplyAdd(size, polynomial(e, f.mul(x, x), ERF_TAIL), size);
  const beyond = f.sub(f.select(f.compare(size, "ogt", ERF_LIMIT), ERF_LIMIT, size), 1);
  const far = f.sub(1, exp(e, polynomial(e, beyond, LOG_ERFC)));
  return f.binary(math.CopySign, f.select(f.compare(size, "olt", 1), near, far), x);
}

/** `x / divisor` as `x * scale * factor`, where the scale keeps the reciprocal from overflowing or underflowing. */
export function reciprocalOf(e: Pick<Emitter, "float">, divisor: Value): { scale: Value; factor: Value } {
  const f = e.float;
  const size = f.apply(math.AbsF, divisor);
  const scale = f.select(
    f.compare(size, "olt", 2 ** -1000),
    2 ** 100,
    f.select(f.compare(size, "ogt", 2 ** 1000), 2 ** -100, 1),
  );
  return { scale, factor: f.div(1, f.mul(divisor, scale)) };
}
