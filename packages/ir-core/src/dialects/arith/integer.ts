import { withDefault } from "../../define/attribute-specs.ts";
import { defineOp, type OpDefinition } from "../../define/op.ts";
import type { Folded } from "../../define/op-spec.ts";
import { commutative, pure } from "../../define/traits.ts";
import { derivedFrom, sameAs } from "../../define/value-specs.ts";
import { type IntegerAttr, integerAttr } from "../../ir/attributes.ts";
import { i1, withElementType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { filledAttr } from "./constant.ts";
import { boolLike, integerLike, overflowEnum } from "./flags.ts";
import { foldElements, signBitOf, uniformIntegerOf } from "./folding.ts";

type Test = (constant: IntegerAttr) => boolean;

/** The algebra of a binary op. The tests are of a constant on the right. */
interface Laws {
  /** Undefined where the op has no defined result. */
  compute(lhs: IntegerAttr, rhs: IntegerAttr): bigint | undefined;
  readonly commutes?: boolean;
  /** The result is the left operand. */
  readonly neutral?: Test;
  /** The result is that constant. */
  readonly absorbing?: Test;
  /** The result is 0. */
  readonly vanishing?: Test;
  /** What two equal operands give. */
  readonly twice?: "same" | "zero";
  /** It traps unless its right operand passes. */
  readonly safe?: Test;
  /** The value that is left where it undoes the op that gave an operand. */
  cancel?(lhs: Value, rhs: Value): Value | undefined;
}

const zero: Test = ({ value }) => value === 0n;
const one: Test = ({ bits }) => bits === 1n;
const allOnes: Test = ({ value }) => value === -1n;
const smallest: Test = (constant) => constant.value === -signBitOf(constant);
const largest: Test = (constant) => constant.value === signBitOf(constant) - 1n;

interface Binary {
  readonly lhs: Value;
  readonly rhs: Value;
}

function foldBinary(laws: Laws, { lhs, rhs }: Binary): Folded {
  const constant = uniformIntegerOf(rhs);
  if (constant && laws.neutral?.(constant)) return lhs;
  if (constant && laws.absorbing?.(constant)) return rhs;
  if (constant && laws.vanishing?.(constant)) return filledAttr(0, lhs.type);
  if (lhs === rhs && laws.twice) return laws.twice === "same" ? lhs : filledAttr(0, lhs.type);
  return (
    laws.cancel?.(lhs, rhs) ??
    (laws.commutes ? laws.cancel?.(rhs, lhs) : undefined) ??
    foldElements<IntegerAttr>([lhs, rhs], lhs.type, (a, b) => {
      const value = laws.compute(a, b);
      return value === undefined ? undefined : integerAttr(value, a.type);
    })
  );
}

const operands = { lhs: integerLike, rhs: sameAs("lhs") };

const binarySpec = (summary: string, laws: Laws) => ({
  summary,
  operands,
  results: { result: sameAs("lhs") },
  traits: laws.commutes ? [pure, commutative] : [pure],
  fold: (view: Binary) => foldBinary(laws, view),
  isSpeculatable({ rhs }: Binary): boolean {
    const constant = uniformIntegerOf(rhs);
    return !laws.safe || (constant !== undefined && laws.safe(constant));
  },
});

const binary = (name: string, summary: string, laws: Laws) =>
  defineOp(`arith.${name}`, { ...binarySpec(summary, laws), format: "$lhs `,` $rhs attr-dict `:` type($result)" });

const wrapping = (name: string, summary: string, laws: Laws) =>
  defineOp(`arith.${name}`, {
    ...binarySpec(summary, laws),
    attributes: { overflowFlags: withDefault(overflowEnum, []) },
    format: "$lhs `,` $rhs (`overflow` `` $overflowFlags^)? attr-dict `:` type($result)",
  });

/** `x`, where `value` is `x OP operand`, or `operand OP x` for an op that commutes. */
function otherOperand({ definingOp }: Value, definition: OpDefinition, operand: Value): Value | undefined {
  if (definingOp?.definition !== definition) return undefined;
  const [lhs, rhs] = definingOp.operands;
  return rhs === operand ? lhs : lhs === operand && definingOp.has(commutative) ? rhs : undefined;
}

export const AddI = wrapping("addi", "Adds integers.", {
  compute: (a, b) => a.value + b.value,
  commutes: true,
  neutral: zero,
  cancel: (lhs, rhs): Value | undefined => otherOperand(lhs, SubI, rhs),
});

export const SubI = wrapping("subi", "Subtracts integers.", {
  compute: (a, b) => a.value - b.value,
  neutral: zero,
  twice: "zero",
  cancel: (lhs, rhs): Value | undefined => otherOperand(lhs, AddI, rhs),
});

export const MulI = wrapping("muli", "Multiplies integers.", {
  compute: (a, b) => a.value * b.value,
  commutes: true,
  neutral: one,
  absorbing: zero,
});

const unsignedDivision = (divide: (a: bigint, b: bigint) => bigint): Laws => ({
  compute: (a, b) => (zero(b) ? undefined : divide(a.bits, b.bits)),
  safe: (divisor) => !zero(divisor),
});

const signedDivision = (divide: (a: bigint, b: bigint) => bigint): Laws => ({
  compute: (a, b) => (zero(b) || (smallest(a) && allOnes(b)) ? undefined : divide(a.value, b.value)),
  safe: (divisor) => !zero(divisor) && !allOnes(divisor),
});

const quotient = (name: string, summary: string, laws: Laws) => binary(name, summary, { ...laws, neutral: one });
const remainder = (name: string, summary: string, laws: Laws) => binary(name, summary, { ...laws, vanishing: one });

const truncated = (a: bigint, b: bigint): bigint => a / b;
const leftOver = (a: bigint, b: bigint): bigint => a % b;
const floored = (a: bigint, b: bigint): bigint => a / b - ((a % b) * b < 0n ? 1n : 0n);
const ceiled = (a: bigint, b: bigint): bigint => -floored(-a, b);

export const DivSI = quotient("divsi", "Divides signed integers, toward zero.", signedDivision(truncated));
export const DivUI = quotient("divui", "Divides unsigned integers.", unsignedDivision(truncated));
export const CeilDivSI = quotient("ceildivsi", "Divides signed integers, rounding up.", signedDivision(ceiled));
export const CeilDivUI = quotient("ceildivui", "Divides unsigned integers, rounding up.", unsignedDivision(ceiled));
export const FloorDivSI = quotient("floordivsi", "Divides signed integers, rounding down.", signedDivision(floored));
export const RemSI = remainder("remsi", "The remainder, with the dividend's sign.", signedDivision(leftOver));
export const RemUI = remainder("remui", "The remainder of unsigned integers.", unsignedDivision(leftOver));

const lattice = (name: string, summary: string, compute: Laws["compute"], neutral: Test, absorbing: Test) =>
  binary(name, summary, { compute, commutes: true, twice: "same", neutral, absorbing });

const larger = (a: bigint, b: bigint): bigint => (a > b ? a : b);
const smaller = (a: bigint, b: bigint): bigint => (a < b ? a : b);

export const AndI = lattice("andi", "Bitwise and.", (a, b) => a.value & b.value, allOnes, zero);
export const OrI = lattice("ori", "Bitwise or.", (a, b) => a.value | b.value, zero, allOnes);
export const MaxSI = lattice("maxsi", "The signed maximum.", (a, b) => larger(a.value, b.value), smallest, largest);
export const MinSI = lattice("minsi", "The signed minimum.", (a, b) => smaller(a.value, b.value), largest, smallest);
export const MaxUI = lattice("maxui", "The unsigned maximum.", (a, b) => larger(a.bits, b.bits), zero, allOnes);
export const MinUI = lattice("minui", "The unsigned minimum.", (a, b) => smaller(a.bits, b.bits), allOnes, zero);

export const XOrI = binary("xori", "Bitwise exclusive or.", {
  compute: (a, b) => a.value ^ b.value,
  commutes: true,
  neutral: zero,
  twice: "zero",
  cancel: (lhs, rhs): Value | undefined => otherOperand(lhs, XOrI, rhs),
});

const shift = (move: (a: IntegerAttr, count: bigint) => bigint): Laws => ({
  compute: (a, { bits }) => (bits < a.type.width ? move(a, bits) : undefined),
  neutral: zero,
});

export const ShLI = wrapping(
  "shli",
  "Shifts left.",
  shift((a, count) => a.value << count),
);
export const ShRSI = binary(
  "shrsi",
  "Shifts right, copying the sign.",
  shift((a, count) => a.value >> count),
);
export const ShRUI = binary(
  "shrui",
  "Shifts right, bringing in zeros.",
  shift((a, count) => a.bits >> count),
);

/** The low and the high part of a result that is wider than the operands. */
function foldWide({ lhs, rhs }: Binary, high: Value, compute: (a: IntegerAttr, b: IntegerAttr) => bigint): Folded {
  const isCarry = high.type !== lhs.type;
  const parts = [
    foldElements<IntegerAttr>([lhs, rhs], lhs.type, (a, b) => integerAttr(compute(a, b), a.type)),
    foldElements<IntegerAttr>([lhs, rhs], high.type, (a, b) =>
      integerAttr(compute(a, b) >> BigInt(a.type.width), isCarry ? i1 : a.type),
    ),
  ];
  return parts.every((part) => part !== undefined) ? parts : undefined;
}

export const AddUIExtended = defineOp("arith.addui_extended", {
  summary: "Adds unsigned integers, and says whether the sum overflowed.",
  operands,
  results: { sum: sameAs("lhs"), overflow: derivedFrom("lhs", (type) => withElementType(type, i1), boolLike) },
  traits: [pure, commutative],
  format: "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
  resultNames: () => ["sum", "overflow"],
  fold: (view) => foldWide(view, view.overflow, (a, b) => a.bits + b.bits),
});

const wideProduct = (name: string, summary: string, compute: (a: IntegerAttr, b: IntegerAttr) => bigint) =>
  defineOp(`arith.${name}`, {
    summary,
    operands,
    results: { low: sameAs("lhs"), high: sameAs("lhs") },
    traits: [pure, commutative],
    format: "$lhs `,` $rhs attr-dict `:` type($lhs)",
    resultNames: () => ["low", "high"],
    fold: (view) => foldWide(view, view.high, compute),
  });

export const MulSIExtended = wideProduct(
  "mulsi_extended",
  "Both halves of a signed product.",
  (a, b) => a.value * b.value,
);
export const MulUIExtended = wideProduct(
  "mului_extended",
  "Both halves of an unsigned product.",
  (a, b) => a.bits * b.bits,
);
