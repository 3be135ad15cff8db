// C's `pow`. Before its one last rounding it is right to about 58 bits, so a result that a double can hold is exact.
import { f64, type Value } from "@mountain-goat/ir-core";
import { arith, math } from "@mountain-goat/ir-core/dialects";
import {
  LN2_HIGH,
  LN2_LOW,
  type MathEmitter,
  polynomial,
  scaledExp,
  splitExponent,
} from "../../kernels/vector-math.ts";
import { addPairs, exactProduct, exactSum, multiplyPairs, type Pair } from "./pairs.ts";

const INFINITY = Number.POSITIVE_INFINITY;

/** Taylor's series for 2 atanh(s) / s, in powers of s^2: the second and third terms, and then the rest. */
const TWO_THIRDS = { high: 2 / 3, low: 2 ** -53 / 3 };
const TWO_FIFTHS = { high: 2 / 5, low: -(2 ** -53) / 5 };
const ATANH_TAIL = Array.from({ length: 11 }, (_, i) => 2 / (2 * i + 7));

const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);

/** Taylor's series for (exp(r) - 1 - r - r^2 / 2) / r^3. */
const EXP_TAIL = Array.from({ length: 13 }, (_, i) => 1 / factorial(i + 3));

/** To about 68 bits, since an exponent of up to 745 magnifies the error. For a positive, finite x. */
function longLog(e: MathEmitter, x: Value): Pair {
  const f = e.float;
  const { k, u } = splitExponent(e, x);
  const divisor = exactSum(f, 2, u);
  const reciprocal = f.div(1, divisor.high);
  const high = f.mul(u, reciprocal);
  const left = f.fma(f.neg(high), divisor.low, f.fma(f.neg(high), divisor.high, u));
  const s = { high, low: f.mul(left, reciprocal) };
  const square = multiplyPairs(f, s, s);
  const series = [TWO_FIFTHS, TWO_THIRDS, { high: 2, low: 0 }].reduce<Pair>(
    (sum, coefficient) => addPairs(f, coefficient, multiplyPairs(f, sum, square)),
    { high: polynomial(e, square.high, ATANH_TAIL), low: f.constant(0) },
  );
  return addPairs(f, exactSum(f, f.mul(k, LN2_HIGH), f.mul(k, LN2_LOW)), multiplyPairs(f, s, series));
}

function expOfPair(e: MathEmitter, { high, low }: Pair): Value {
  const f = e.float;
  // Where the result is 0 or infinite, the low part may be anything.
  const excess = f.select(f.compare(f.apply(math.AbsF, high), "olt", 1000), low, 0);
  return scaledExp(e, high, (k, rest) => {
    const r = exactSum(f, rest, f.fma(k, -LN2_LOW, excess));
    const head = addPairs(f, exactSum(f, 1, r.high), exactProduct(f, r.high, f.mul(r.high, 0.5)));
    const tail = f.mul(f.mul(f.mul(r.high, r.high), r.high), polynomial(e, r.high, EXP_TAIL));
    return f.add(head.high, f.add(tail, f.fma(r.low, f.add(head.high, tail), head.low)));
  });
}

function anyPower(e: MathEmitter, x: Value, y: Value): Value {
  const f = e.float;
  const both = (a: Value, b: Value): Value => f.onBits(arith.AndI, a, b);
  const isWhole = (value: Value): Value => f.compare(f.apply(math.Trunc, value), "oeq", value);
  const size = f.apply(math.AbsF, x);
  const isBounded = f.compare(size, "olt", INFINITY);
  const log = longLog(e, size);
  const high = f.select(f.compare(size, "oeq", 0), -INFINITY, f.select(isBounded, log.high, size));
  const exponent = exactProduct(f, high, y);
  const usual = expOfPair(e, { high: exponent.high, low: f.fma(log.low, y, exponent.low) });
  const magnitude = f.select(both(f.compare(size, "oeq", 1), isWhole(y)), 1, usual);
  const ofWhole = f.select(isWhole(f.mul(y, 0.5)), magnitude, f.binary(math.CopySign, magnitude, x));
  const ofFraction = f.select(both(isBounded, f.compare(x, "olt", 0)), Number.NaN, magnitude);
  // These hold even if the other operand is NaN.
  const isOne = f.onBits(arith.OrI, f.compare(x, "oeq", 1), f.compare(y, "oeq", 0));
  return f.select(isOne, 1, f.select(isWhole(y), ofWhole, ofFraction));
}

export const power = (e: MathEmitter, x: Value, y: Value): Value =>
  e.choose(
    e.float.compare(y, "oeq", 2),
    [f64],
    () => [e.float.mul(x, x)],
    () => [anyPower(e, x, y)],
  )[0];
