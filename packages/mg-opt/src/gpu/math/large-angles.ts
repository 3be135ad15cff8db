// The sine of an angle of any size, by Payne and Hanek's reduction: only a few of the bits of 2 / pi matter to
// x * 2 / pi modulo 4, and the exponent of x says which.
import { i64, integerAttr, type Value } from "@mountain-goat/ir-core";
import { arith } from "@mountain-goat/ir-core/dialects";
import type { MathEmitter } from "../../kernels/vector-math.ts";
import { QUARTER_TURN, sineInQuadrant } from "../../kernels/vector-trig.ts";
import { exactSum, multiplyPairs } from "./pairs.ts";

/** How many words of 64 bits the largest double needs, and how many any one angle reads. */
const [WORDS, WINDOW] = [20, 4];

/** The words of 2 / pi, from its whole part on, by Machin's formula. */
function twoOverPi(): bigint[] {
  const one = 1n << BigInt(64 * (WORDS + 1));
  const arccot = (n: bigint): bigint => {
    let sum = 0n;
    for (let term = one / n, k = 1n; term !== 0n; term /= -n * n, k += 2n) sum += term / k;
    return sum;
  };
  const ratio = (2n * one * one) / (16n * arccot(5n) - 4n * arccot(239n));
  return Array.from({ length: WORDS }, (_, i) => BigInt.asIntN(64, ratio >> BigInt(64 * (WORDS + 1 - i))));
}

const lowBits = (count: bigint): bigint => (1n << count) - 1n;

/** sin(size + turns * pi / 2), for a size of 2^30 or more and an integer `turns`. */
export function sineOfLarge(e: MathEmitter, size: Value, turns: Value): Value {
  const f = e.float;
  const [add, subtract, multiply, and, or, left, right] = [
    arith.AddI,
    arith.SubI,
    arith.MulI,
    arith.AndI,
    arith.OrI,
    arith.ShLI,
    arith.ShRUI,
  ].map((definition) => (a: Value, b: Value | bigint) => f.onBits(definition, a, b));
  const integer = (value: bigint): Value => e.value(arith.Constant, { value: integerAttr(value) });
  const below = (lhs: Value, rhs: Value): Value => e.value(arith.CmpI, { predicate: "ult", lhs, rhs });

  // size = significand * 2^(position - 62), so the product's top word has two bits before the point.
  const significand = or(and(f.bits(size), lowBits(52n)), 1n << 52n);
  const position = subtract(right(f.bits(size), 52n), 1075n - 62n);
  const [first, shift] = [right(position, 6n), and(position, 63n)];
  // Selections, since an array that is indexed at run time would be put in a thread's slow local memory.
  const table = twoOverPi().map(integer);
  const words = Array.from({ length: WINDOW }, (_, i) =>
    table
      .slice(i, i + WORDS - WINDOW + 1)
      .reduce((earlier, word, j) => f.select(below(first, integer(BigInt(j))), earlier, word)),
  );
  const [most, middle, least] = words
    .slice(1)
    .map((next, i) => or(left(words[i], shift), right(right(next, 1n), subtract(integer(63n), shift))));

  const [inner, outer] = [middle, least].map((rhs) => e.create(arith.MulUIExtended, { lhs: significand, rhs }));
  const bottom = add(inner.low, outer.high);
  const carry = e.value(arith.ExtUI, { in: below(bottom, outer.high), result: i64 });
  const top = add(add(multiply(significand, most), inner.high), carry);

  const quadrant = right(add(top, 1n << 61n), 62n);
  const signed = subtract(top, left(quadrant, 62n));
  // The fraction of a quarter turn, in three pieces of 42 bits.
  const [a, b, c] = [
    f.onBits(arith.ShRSI, signed, 20n),
    or(left(and(signed, lowBits(20n)), 22n), right(bottom, 42n)),
    and(bottom, lowBits(42n)),
  ].map((piece, i) => f.mul(f.fromInteger(piece), 2 ** (-42 * (i + 1))));
  const head = exactSum(f, a, b);
  const fraction = exactSum(f, head.high, f.add(head.low, c));
  const { high, low } = multiplyPairs(f, fraction, { high: QUARTER_TURN[0], low: QUARTER_TURN[1] });
  const sine = sineInQuadrant(e, add(quadrant, turns), high, low);
  return f.select(f.compare(size, "olt", Number.POSITIVE_INFINITY), sine, Number.NaN);
}
