// Numbers of about 100 bits, each held as the sum of two doubles.
import type { Value } from "@mountain-goat/ir-core";
import type { Float, FloatMath } from "../../emit/float-math.ts";

export interface Pair<Part = Value> {
  readonly high: Part;
  /** About as small as the last bit of `high`. */
  readonly low: Part;
}

export function exactSum(f: FloatMath, a: Float, b: Float): Pair {
  const high = f.add(a, b);
  const share = f.sub(high, a);
  return { high, low: f.add(f.sub(a, f.sub(high, share)), f.sub(b, share)) };
}

export function exactProduct(f: FloatMath, a: Float, b: Float): Pair {
  const high = f.mul(a, b);
  return { high, low: f.fma(a, b, f.neg(high)) };
}

/** For two that do not nearly cancel. */
export function addPairs(f: FloatMath, a: Pair<Float>, b: Pair<Float>): Pair {
  const { high, low } = exactSum(f, a.high, b.high);
  return { high, low: f.add(low, f.add(a.low, b.low)) };
}

export function multiplyPairs(f: FloatMath, a: Pair<Float>, b: Pair<Float>): Pair {
  const { high, low } = exactProduct(f, a.high, b.high);
  return { high, low: f.fma(a.high, b.low, f.fma(a.low, b.high, low)) };
}
