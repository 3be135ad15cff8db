import type { Value } from "@mountain-goat/ir-core";
import { arith, math } from "@mountain-goat/ir-core/dialects";
import { type MathEmitter, polynomial } from "../../kernels/vector-math.ts";
import { QUARTER_TURN } from "../../kernels/vector-trig.ts";
import { exactSum } from "./pairs.ts";

/** (atan(t) - t) / t^3, in powers of t^2, interpolated at the Chebyshev points of t^2 <= 1 / 4. */
const ATAN_TAIL = [
  -0.3333333333333333, 0.19999999999999488, -0.14285714285599188, 0.11111111100917376, -0.09090908620322523,
  0.07692294712540285, -0.06666435677235948, 0.05879578429582425, -0.05240099507994713, 0.04628024868570153,
  -0.03806653672057366, 0.025006503566489507, -0.009215792047089858,
];

/** Some eighths of a turn, plus or minus the arctangent of a number no larger than a half. */
export function atan2(e: MathEmitter, y: Value, x: Value): Value {
  const f = e.float;
  const [height, width] = [y, x].map((each) => f.apply(math.AbsF, each));
  const isSteep = f.compare(height, "ogt", width);
  const isLeft = f.compare(f.binary(math.CopySign, 1, x), "olt", 0);
  const [least, most] = [f.select(isSteep, width, height), f.select(isSteep, height, width)];
  // This keeps their sum from overflowing, and what the division leaves over from underflowing.
  const scale = f.select(f.compare(most, "olt", 1), 2 ** 200, f.select(f.compare(most, "ogt", 2 ** 1000), 0.25, 1));
  const [a, b] = [f.mul(least, scale), f.mul(most, scale)];
  // atan(a / b) = pi / 4 + atan((a - b) / (a + b)), and near the diagonal that difference is exact.
  const isDiagonal = f.onBits(arith.AndI, f.compare(f.add(a, a), "oge", b), f.compare(b, "ogt", 0));
  const dividend = f.select(isDiagonal, f.sub(a, b), a);
  const divisor = exactSum(f, b, f.select(isDiagonal, a, 0));
  // Two zeros lie on the axis, and two infinities on the diagonal.
  const t = f.select(f.compare(a, "oeq", b), 0, f.div(dividend, divisor.high));
  const lost = f.div(f.fma(f.neg(t), divisor.low, f.fma(f.neg(t), divisor.high, dividend)), divisor.high);
  const square = f.mul(t, t);
  // The slope is 1 / (1 + t^2), of which a few bits are enough.
  const mend = f.select(f.compare(lost, "ord", 0), f.mul(lost, f.sub(1, square)), 0);
  const tail = f.fma(f.mul(t, square), polynomial(e, square, ATAN_TAIL), mend);
  const sign = f.select(f.onBits(arith.XOrI, isSteep, isLeft), -1, 1);
  const turns = f.fma(sign, f.select(isDiagonal, 0.5, 0), f.select(isSteep, 1, f.select(isLeft, 2, 0)));
  const { high, low } = exactSum(f, f.mul(turns, QUARTER_TURN[0]), f.mul(sign, t));
  return f.binary(math.CopySign, f.add(high, f.fma(sign, tail, f.fma(turns, QUARTER_TURN[1], low))), y);
}
