// No fold here assumes that NaN, infinity or -0.0 is absent.
import { definedBy, defineOp } from "../../define/op.ts";
import type { Folded } from "../../define/op-spec.ts";
import { commutative, pure } from "../../define/traits.ts";
import { sameAs } from "../../define/value-specs.ts";
import { type FloatAttr, floatAttrFromBits } from "../../ir/attributes.ts";
import type { Value } from "../../ir/value.ts";
import { FASTMATH, fastMath, floatLike } from "./flags.ts";
import { foldElements, foldFloats, isFloat, signBitOf } from "./folding.ts";

/** What the float ops of `math` are too. */
const floatOp = { attributes: fastMath, traits: [pure] };

export const floatUnarySpec = {
  ...floatOp,
  operands: { operand: floatLike },
  results: { result: sameAs("operand") },
  format: `$operand ${FASTMATH} attr-dict \`:\` type($result)`,
};

export const floatBinarySpec = {
  ...floatOp,
  operands: { lhs: floatLike, rhs: sameAs("lhs") },
  results: { result: sameAs("lhs") },
  format: `$lhs \`,\` $rhs ${FASTMATH} attr-dict \`:\` type($result)`,
};

interface Laws {
  compute(lhs: number, rhs: number): number;
  readonly commutes?: boolean;
  /** The right operand that leaves any left one as it is. */
  readonly neutral?: number;
  /** Two equal operands give that operand. */
  readonly idempotent?: boolean;
}

const binary = (name: string, summary: string, { compute, commutes, neutral, idempotent }: Laws) =>
  defineOp(`arith.${name}`, {
    ...floatBinarySpec,
    summary,
    traits: commutes ? [pure, commutative] : [pure],
    fold({ lhs, rhs }) {
      const isLeft = (neutral !== undefined && isFloat(rhs, neutral)) || (idempotent && lhs === rhs);
      return isLeft ? lhs : foldFloats([lhs, rhs], compute);
    },
  });

export const AddF = binary("addf", "Adds floats.", { compute: (a, b) => a + b, commutes: true, neutral: -0 });
export const SubF = binary("subf", "Subtracts floats.", { compute: (a, b) => a - b, neutral: 0 });
export const MulF = binary("mulf", "Multiplies floats.", { compute: (a, b) => a * b, commutes: true, neutral: 1 });
export const DivF = binary("divf", "Divides floats.", { compute: (a, b) => a / b, neutral: 1 });
export const RemF = binary("remf", "The remainder, with the dividend's sign.", { compute: (a, b) => a % b });

const extremum = (name: string, summary: string, compute: Laws["compute"], neutral?: number) =>
  binary(name, summary, { compute, neutral, commutes: true, idempotent: true });

const skippingNaN = (choose: Laws["compute"]) => (a: number, b: number) =>
  Number.isNaN(a) ? b : Number.isNaN(b) ? a : choose(a, b);

export const MaximumF = extremum("maximumf", "The larger, or NaN if either is.", Math.max, -Infinity);
export const MinimumF = extremum("minimumf", "The smaller, or NaN if either is.", Math.min, Infinity);
export const MaxNumF = extremum("maxnumf", "The larger, or the one that is not NaN.", skippingNaN(Math.max));
export const MinNumF = extremum("minnumf", "The smaller, or the one that is not NaN.", skippingNaN(Math.min));

/** Works on the bits, so that it is right for a NaN too. */
export const foldSign = (operands: readonly Value[], isNegative: (...negative: boolean[]) => boolean): Folded =>
  foldElements<FloatAttr>(operands, operands[0].type, (...elements) => {
    const [{ bits, type }] = elements;
    const sign = signBitOf(elements[0]);
    const negative = isNegative(...elements.map((element) => element.bits >= sign));
    return floatAttrFromBits(negative ? bits | sign : bits & ~sign, type);
  });

export const NegF = defineOp("arith.negf", {
  ...floatUnarySpec,
  summary: "Flips the sign of a float.",
  fold: ({ operand }): Folded => definedBy(operand, NegF)?.operand ?? foldSign([operand], (negative) => !negative),
});
