import type { Value } from "@mountain-goat/ir-core";
import { arith } from "@mountain-goat/ir-core/dialects";
import { type Float, FloatMath } from "../emit/float-math.ts";

const ALL_BUT_THE_SIGN = 2n ** 63n - 1n;

/**
 * The same maximum and minimum in half the instructions that LLVM takes on x86. Its own instruction gives the second
 * operand for a NaN or for two zeros, so the answers for both orders are merged: a NaN survives an `or`.
 */
export class SelectingFloatMath extends FloatMath {
  override minimum(a: Float, b: Float): Value {
    return this.fromBits(this.onBits(arith.OrI, ...this.inBothOrders(a, "olt", b)));
  }

  override maximum(a: Float, b: Float): Value {
    const both = this.inBothOrders(a, "ogt", b);
    const sign = this.onBits(arith.OrI, this.onBits(arith.AndI, ...both), ALL_BUT_THE_SIGN);
    return this.fromBits(this.onBits(arith.AndI, this.onBits(arith.OrI, ...both), sign));
  }

  private inBothOrders(a: Float, predicate: "olt" | "ogt", b: Float): [Value, Value] {
    const pick = (x: Float, y: Float): Value => this.bits(this.select(this.compare(x, predicate, y), x, y));
    return [pick(a, b), pick(b, a)];
  }
}
