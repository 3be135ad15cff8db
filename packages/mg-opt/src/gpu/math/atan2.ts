import type { Value } from "@mountain-goat/ir-core";
import { arith, math } from "@mountain-goat/ir-core/dialects";
import { type MathEmitter, polynomial } from "../../kernels/vector-math.ts";
import { QUARTER_TURN } from "../../kernels/vector-trig.ts";
import { exactSum } from "./pairs.ts";

/** (atan(t) - t) / t^3, in powers of t^2, interpolated at the Chebyshev points of t^2 <= 1. */
const ATAN_TAIL = [
  -0.3333333333333333, 0.19999999999999554, -0.14285714285648404, 0.11111111107234799, -0.09090908969557403,
  0.07692305354678655, -0.06666636435777692, 0.05882074956371294, -0.05261265735709454, 0.04752086773576656,
  -0.04308119655330471, 0.03872640214042632, -0.033750132001619734, 0.027567942297344678, -0.020238706986393514,
  0.012756172907694298, -0.006575683344151699, 0.002622977891906089, -0.0007518472526973822, 0.0001368724853148122,
  -1.1832505417555692e-5,
];

/** Some quarter turns, plus or minus the arctangent of the smaller size over the larger. */
export function atan2(e: MathEmitter, y: Value, x: Value): Value {
  const f = e.float;
  const [height, width] = [y, x].map((each) => f.apply(math.AbsF, each));
  const isSteep = f.compare(height, "ogt", width);
  const isLeft = f.compare(f.binary(math.CopySign, 1, x), "olt", 0);
  const [least, most] = [f.select(isSteep, width, height), f.select(isSteep, height, width)];
  // This keeps what the division leaves over from underflowing.
  const scale = f.select(f.compare(most, "olt", 1), 2 ** 200, 1);
  const [a, b] = [f.mul(least, scale), f.mul(most, scale)];
  // Two zeros lie on the axis, and two infinities on the diagonal.
  const t = f.select(f.compare(a, "oeq", b), f.select(f.compare(b, "oeq", 0), 0, 1), f.div(a, b));
  const lost = f.div(f.fma(f.neg(t), b, a), b);
  const square = f.mul(t, t);
  // The slope is 1 / (1 + t^2), of which a few bits are enough.
  const mend = f.select(f.compare(lost, "ord", 0), f.mul(lost, f.fma(square, -0.5, 1)), 0);
  // The largest term is added last, so that it is rounded only once.
  const series = f.fma(square, polynomial(e, square, ATAN_TAIL.slice(1)), ATAN_TAIL[0]);
  const tail = f.fma(f.mul(t, square), series, mend);
  const turns = f.select(isSteep, 1, f.select(isLeft, 2, 0));
  const sign = f.select(f.onBits(arith.XOrI, isSteep, isLeft), -1, 1);
  const { high, low } = exactSum(f, f.mul(turns, QUARTER_TURN[0]), f.mul(sign, t));
  return f.binary(math.CopySign, f.add(high, f.fma(sign, tail, f.fma(turns, QUARTER_TURN[1], low))), y);
}
