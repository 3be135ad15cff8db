import { defineOp } from "../../define/op.ts";
import type { Folded } from "../../define/op-spec.ts";
import { pure } from "../../define/traits.ts";
import { sameAs } from "../../define/value-specs.ts";
import { type IntegerAttr, integerAttr } from "../../ir/attributes.ts";
import { elementTypeOf, f64, withElementType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { FASTMATH, fastMath, floatLike, integerLike } from "../arith/flags.ts";
import { floatBinarySpec, floatUnarySpec, foldSign } from "../arith/float.ts";
import { foldElements, foldFloats } from "../arith/folding.ts";

type Fold = (operands: readonly Value[]) => Folded;
type Compute = (...numbers: number[]) => number;

/** The sign of a new NaN is the machine's to choose. */
const exact =
  (compute: Compute): Fold =>
  (operands) =>
    foldFloats(operands, (...numbers) => {
      const number = compute(...numbers);
      return Number.isNaN(number) ? undefined : number;
    });

/** JavaScript and libm can differ in the last bit of a double, so only narrower floats are folded. */
const approximate =
  (compute: Compute): Fold =>
  (operands) =>
    elementTypeOf(operands[0].type) === f64 ? undefined : exact(compute)(operands);

const unary = (name: string, summary: string, fold?: Fold) =>
  defineOp(`math.${name}`, { ...floatUnarySpec, summary, fold: ({ op }) => fold?.(op.operands) });

const binary = (name: string, summary: string, fold: Fold) =>
  defineOp(`math.${name}`, { ...floatBinarySpec, summary, fold: ({ op }) => fold(op.operands) });

const roundAway = (x: number): number => Math.sign(x) * Math.round(Math.abs(x));
const roundEven = (x: number): number => (Math.abs(x % 1) === 0.5 ? 2 * roundAway(x / 2) : roundAway(x));

export const AbsF = unary("absf", "The absolute value of a float.", (operands) => foldSign(operands, () => false));
export const Floor = unary("floor", "Rounds down.", exact(Math.floor));
export const Ceil = unary("ceil", "Rounds up.", exact(Math.ceil));
export const Round = unary("round", "Rounds to the nearest whole number, a tie away from zero.", exact(roundAway));
export const RoundEven = unary("roundeven", "Rounds to the nearest whole number, a tie to even.", exact(roundEven));
export const Trunc = unary("trunc", "Rounds toward zero.", exact(Math.trunc));
export const Sqrt = unary("sqrt", "The square root.", exact(Math.sqrt));
export const Rsqrt = unary("rsqrt", "1 over the square root.");
export const Exp = unary("exp", "e to a power.", approximate(Math.exp));
export const Log = unary("log", "The natural logarithm.", approximate(Math.log));
export const Log2 = unary("log2", "The logarithm to base 2.", approximate(Math.log2));
export const Sin = unary("sin", "The sine.", approximate(Math.sin));
export const Cos = unary("cos", "The cosine.", approximate(Math.cos));
export const Tan = unary("tan", "The tangent.", approximate(Math.tan));
export const Tanh = unary("tanh", "The hyperbolic tangent.", approximate(Math.tanh));
export const Erf = unary("erf", "The error function.");

export const PowF = binary("powf", "`lhs` to the power of `rhs`.", approximate(Math.pow));
export const Atan2 = binary("atan2", "The angle of the point (`rhs`, `lhs`).", approximate(Math.atan2));

export const CopySign = binary("copysign", "The magnitude of `lhs` with the sign of `rhs`.", (operands) =>
  foldSign(operands, (_, negative) => negative),
);

export const AbsI = defineOp("math.absi", {
  summary: "The absolute value of a signed integer.",
  operands: { operand: integerLike },
  results: { result: sameAs("operand") },
  traits: [pure],
  format: "$operand attr-dict `:` type($result)",
  fold: ({ operand }) =>
    foldElements<IntegerAttr>([operand], operand.type, ({ value, type }) =>
      integerAttr(value < 0n ? -value : value, type),
    ),
});

export const Fma = defineOp("math.fma", {
  summary: "`a * b + c`, rounded once.",
  operands: { a: floatLike, b: sameAs("a"), c: sameAs("a") },
  results: { result: sameAs("a") },
  attributes: fastMath,
  traits: [pure],
  format: `operands ${FASTMATH} attr-dict \`:\` type($result)`,
});

export const FPowI = defineOp("math.fpowi", {
  ...floatBinarySpec,
  summary: "A float to the power of a signed integer.",
  operands: { lhs: floatLike, rhs: integerLike },
  format: `operands ${FASTMATH} attr-dict \`:\` type(operands)`,
  verify: ({ lhs, rhs }) =>
    withElementType(lhs.type, elementTypeOf(rhs.type)) === rhs.type
      ? undefined
      : "requires the same shape for all operands and results",
});
