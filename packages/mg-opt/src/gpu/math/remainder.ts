import type { Value } from "@mountain-goat/ir-core";
import { arith, math } from "@mountain-goat/ir-core/dialects";
import type { Emitter } from "../../emit/emitter.ts";
import { SMALLEST_NORMAL } from "../../kernels/vector-math.ts";

const EXPONENT_FIELD = 0x7ffn << 52n;

/**
 * C's `fmod`, which is exact: long division, 50 bits at a time. LLVM's own `frem` for this target is
 * `x - trunc(x / y) * y`, which is not.
 */
export function remainder(e: Emitter, x: Value, y: Value): Value {
  const f = e.float;
  const powerBelow = (value: Value): Value => f.fromBits(f.onBits(arith.AndI, f.bits(value), EXPONENT_FIELD));
  const [size, divisor] = [x, y].map((each) => f.apply(math.AbsF, each));
  const isDefined = f.onBits(
    arith.AndI,
    f.compare(size, "olt", Number.POSITIVE_INFINITY),
    f.compare(divisor, "ogt", 0),
  );
  const normal = f.mul(divisor, f.select(f.compare(divisor, "olt", SMALLEST_NORMAL), 2 ** 54, 1));
  const fraction = f.onBits(arith.AndI, f.bits(normal), (1n << 52n) - 1n);
  const significand = f.fromBits(f.onBits(arith.OrI, fraction, f.bits(f.constant(1))));
  const [result] = e.repeatWhile(
    [f.select(isDefined, size, Number.NaN)],
    ([left]) => f.compare(left, "oge", divisor),
    ([left]) => {
      // The divisor times a power of two, so large that a double holds the whole quotient.
      const raised = f.mul(significand, f.mul(powerBelow(left), 2 ** -51));
      const step = f.select(f.compare(raised, "ogt", divisor), raised, divisor);
      const rest = f.fma(f.neg(f.apply(math.Trunc, f.div(left, step))), step, left);
      // The division may have rounded up to a whole number.
      return [f.select(f.compare(rest, "olt", 0), f.add(rest, step), rest)];
    },
  );
  return f.binary(math.CopySign, result, x);
}
