// `sin` and `cos`, for scalars and vectors alike, on a target with FMA.
import { i1, type Value, VectorType } from "@mountain-goat/ir-core";
import { arith, math, vector } from "@mountain-goat/ir-core/dialects";
import { type MathEmitter, polynomial } from "./vector-math.ts";

/** pi / 2, as a sum. */
export const QUARTER_TURN = [Math.PI / 2, 6.123233995736766e-17, -1.4973849048591698e-33];
/** Beyond this an angle needs more digits of pi. */
const LARGEST_ANGLE = 2 ** 30;

/** (sin(r) - r) / r^3 and (cos(r) - 1 + r^2 / 2) / r^4, in powers of r^2, for |r| <= pi / 4. */
const SIN_TAIL = [
  -0.1666666666666663, 0.00833333333332219, -0.00019841269829658418, 2.7557313646758078e-6, -2.5050751771849595e-8,
  1.5896459077902098e-10,
];
const COS_TAIL = [
  0.041666666666666595, -0.001388888888887358, 2.4801587289181135e-5, -2.7557314273558495e-7, 2.0875713424453997e-9,
  -1.1359173319247092e-11,
];

/** sin(x + turns * pi / 2), where x = k pi / 2 + r + rest. */
function shiftedSine(e: MathEmitter, x: Value, turns: number): Value {
  const f = e.float;
  const rounder = 1.5 * 2 ** 52 + turns;
  const shifted = f.fma(x, 2 / Math.PI, rounder);
  const k = f.sub(shifted, rounder);
  const exact = f.fma(k, -QUARTER_TURN[0], x);
  const excess = f.mul(k, QUARTER_TURN[1]);
  const r = f.sub(exact, excess);
  const roundings = f.add(f.sub(f.sub(exact, r), excess), f.fma(k, -QUARTER_TURN[1], excess));
  const rest = f.fma(k, -QUARTER_TURN[2], roundings);
  return sineInQuadrant(e, f.bits(shifted), r, rest);
}

/** sin(quadrant * pi / 2 + r + rest). The last bits of the integer `quadrant` pick the function and the sign. */
export function sineInQuadrant(e: MathEmitter, quadrant: Value, r: Value, rest: Value): Value {
  const f = e.float;
  const square = f.mul(r, r);
  const sine = f.add(r, f.fma(f.mul(r, square), polynomial(e, square, SIN_TAIL), rest));
  const fall = f.fma(square, f.fma(square, polynomial(e, square, COS_TAIL), -0.5), f.mul(f.neg(r), rest));
  const odd = f.onBits(arith.AndI, quadrant, 1n);
  const isOdd = e.value(arith.CmpI, { predicate: "ne", lhs: odd, rhs: f.bits(f.constant(0, r.type)) });
  const sign = f.onBits(arith.ShLI, f.onBits(arith.AndI, quadrant, 2n), 62n);
  return f.fromBits(f.onBits(arith.XOrI, f.bits(f.select(isOdd, f.add(fall, 1), sine)), sign));
}

/** A lane's result never depends on the lanes beside it. */
function unlessLarge(e: MathEmitter, x: Value, usual: Value, ofLarge: () => Value): Value {
  const f = e.float;
  const isLarge = f.compare(f.apply(math.AbsF, x), "ogt", LARGEST_ANGLE);
  const isAnyLarge =
    x.type instanceof VectorType ? e.value(vector.Reduction, { kind: "or", vector: isLarge, result: i1 }) : isLarge;
  const mended = (): Value[] => [f.select(isLarge, ofLarge(), usual)];
  return e.choose(isAnyLarge, [x.type], mended, () => [usual])[0];
}

/** `ofLarge` gives the result for a large angle, which is otherwise left to the C library. */
export const sin = (e: MathEmitter, x: Value, ofLarge = () => e.float.apply(math.Sin, x)): Value =>
  unlessLarge(e, x, e.float.select(e.float.compare(x, "oeq", 0), x, shiftedSine(e, x, 0)), ofLarge);

export const cos = (e: MathEmitter, x: Value, ofLarge = () => e.float.apply(math.Cos, x)): Value =>
  unlessLarge(e, x, shiftedSine(e, x, 1), ofLarge);
