// Ops of arith that not every target has, in terms of those that all do.
import {
  type Builder,
  bf16,
  booleanOption,
  convert,
  definePass,
  elementTypeOf,
  f32,
  integerType,
  lowering,
  type Type,
  type Value,
  withElementType,
} from "@mountain-goat/ir-core";
import { arith } from "@mountain-goat/ir-core/dialects";

type Division = typeof arith.CeilDivSI;

const select = (b: Builder, condition: Value, true_value: Value, false_value: Value): Value =>
  b.value(arith.Select, { condition, true_value, false_value });

/** Division rounds toward zero. Where that was the wrong way and something was left over, this steps by one. */
const roundedDivision =
  (rounding: "up" | "down", isSigned: boolean) =>
  (b: Builder, lhs: Value, rhs: Value): Value => {
    const quotient = b.value(isSigned ? arith.DivSI : arith.DivUI, { lhs, rhs });
    const remainder = b.value(isSigned ? arith.RemSI : arith.RemUI, { lhs, rhs });
    const zero = arith.numberConstant(b, 0, lhs.type);
    let steps = b.value(arith.CmpI, { predicate: "ne", lhs: remainder, rhs: zero });
    if (isSigned) {
      const signs = b.value(arith.XOrI, { lhs, rhs });
      const wrongWay = b.value(arith.CmpI, { predicate: rounding === "up" ? "sge" : "slt", lhs: signs, rhs: zero });
      steps = b.value(arith.AndI, { lhs: steps, rhs: wrongWay });
    }
    const step = arith.numberConstant(b, rounding === "up" ? 1 : -1, lhs.type);
    return select(b, steps, b.value(arith.AddI, { lhs: quotient, rhs: step }), quotient);
  };

export const ROUNDED_DIVISIONS: readonly [Division, (b: Builder, lhs: Value, rhs: Value) => Value][] = [
  [arith.CeilDivSI, roundedDivision("up", true)],
  [arith.CeilDivUI, roundedDivision("up", false)],
  [arith.FloorDivSI, roundedDivision("down", true)],
];

const integerExtreme = (from: typeof arith.MaxSI, predicate: arith.IntegerPredicate) =>
  lowering(from, ({ lhs, rhs }, b) => select(b, b.value(arith.CmpI, { predicate, lhs, rhs }), lhs, rhs));

const isNotANumber = (b: Builder, value: Value): Value =>
  b.value(arith.CmpF, { predicate: "uno", lhs: value, rhs: value });

/** The comparison picks a NaN on the left. Then `rhs` is taken if the side that `yieldsOn` names is a NaN. */
const floatExtreme = (from: typeof arith.MaximumF, predicate: arith.FloatPredicate, yieldsOn: "lhs" | "rhs") =>
  lowering(from, (view, b) => {
    const { lhs, rhs } = view;
    const picked = select(b, b.value(arith.CmpF, { predicate, lhs, rhs }), lhs, rhs);
    return select(b, isNotANumber(b, view[yieldsOn]), rhs, picked);
  });

const EXPANSIONS = [
  ...ROUNDED_DIVISIONS.map(([from, divide]) => lowering(from, ({ lhs, rhs }, b) => divide(b, lhs, rhs))),
  integerExtreme(arith.MaxSI, "sgt"),
  integerExtreme(arith.MaxUI, "ugt"),
  integerExtreme(arith.MinSI, "slt"),
  integerExtreme(arith.MinUI, "ult"),
  floatExtreme(arith.MaximumF, "ugt", "rhs"),
  floatExtreme(arith.MinimumF, "ult", "rhs"),
  floatExtreme(arith.MaxNumF, "ugt", "lhs"),
  floatExtreme(arith.MinNumF, "ult", "lhs"),
];

const bitsType = ({ type }: Value, width: number): Type => withElementType(type, integerType(width));
const bitsOf = (b: Builder, value: Value, width: number): Value =>
  b.value(arith.Bitcast, { in: value, result: bitsType(value, width) });

const withNumber = (b: Builder, op: typeof arith.ShRUI, lhs: Value, number: number): Value =>
  b.value(op, { lhs, rhs: arith.numberConstant(b, number, lhs.type) });

const QUIET_NAN = 0x7fc0;

/** A bf16 is the upper half of an f32. */
const BFLOAT_EXPANSIONS = [
  lowering(arith.ExtF, ({ in: input, result }, b) => {
    if (elementTypeOf(input.type) !== bf16 || elementTypeOf(result.type) !== f32) return false;
    const wide = b.value(arith.ExtUI, { in: bitsOf(b, input, 16), result: bitsType(input, 32) });
    const shifted = b.value(arith.ShLI, { lhs: wide, rhs: arith.numberConstant(b, 16, wide.type) });
    return b.value(arith.Bitcast, { in: shifted, result: result.type });
  }),
  lowering(arith.TruncF, ({ in: input, result, roundingmode }, b) => {
    if (elementTypeOf(input.type) !== f32 || elementTypeOf(result.type) !== bf16 || roundingmode) return false;
    const bits = bitsOf(b, input, 32);
    const isOdd = withNumber(b, arith.AndI, withNumber(b, arith.ShRUI, bits, 16), 1);
    const bias = b.value(arith.AddI, { lhs: isOdd, rhs: arith.numberConstant(b, 0x7fff, bits.type) });
    const upper = withNumber(b, arith.ShRUI, b.value(arith.AddI, { lhs: bits, rhs: bias }), 16);
    const rounded = b.value(arith.TruncI, { in: upper, result: bitsType(input, 16) });
    const chosen = select(b, isNotANumber(b, input), arith.numberConstant(b, QUIET_NAN, rounded.type), rounded);
    return b.value(arith.Bitcast, { in: chosen, result: result.type });
  }),
];

export const arithExpand = definePass({
  name: "arith-expand",
  summary: "Turns rounded divisions, maxima and minima into simpler arith ops",
  options: { includeBf16: booleanOption("Also converts between bf16 and f32 with integer ops") },
  run: (root, { includeBf16 }) =>
    convert(root, { patterns: [...EXPANSIONS, ...(includeBf16 ? BFLOAT_EXPANSIONS : [])] }),
});
