// `arith`, and the dialects that are more of the same: `math`, `index` and `ub`.
import { bitsToFloat, type FloatType, floatToBits } from "@mountain-goat/ir-core";
import { arith, indexOps, math, ub } from "@mountain-goat/ir-core/dialects";
import { zeroOf } from "../constants.ts";
import { FLOAT_COMPARISONS, FLOAT_RULES, LIBM, rounding } from "../floats.ts";
import { INTEGER_RULES, integerComparison, truth, unsigned, wrapping } from "../integers.ts";
import { family, named, on, type Semantics, type Table } from "../translator.ts";
import type { Integer } from "../values.ts";
import {
  absolute,
  bitcast,
  CASTS,
  constant,
  fma,
  integerPower,
  lanewise,
  lifted,
  onFloats,
  onIntegers,
  rounded,
  scalarTypeOf,
  select,
} from "./lanewise.ts";

/** An op whose results are the low and the high bits of an exact one. */
const extended =
  (compute: (a: bigint, b: bigint) => bigint, isSigned = false): Semantics =>
  ({ operands, results }, t) => {
    const { width } = scalarTypeOf(operands[0]);
    const [a, b] = t.slots(operands);
    const widen = (value: Integer): bigint => BigInt(isSigned ? value : unsigned(value, width));
    for (const [half, result] of results.entries()) {
      const wrap = wrapping(scalarTypeOf(result).width);
      const part = lifted((x, y) => wrap(compute(widen(x), widen(y)) >> BigInt(half * width)), result.type, 2);
      t.define(result, (slots) => part(slots[a], slots[b]));
    }
  };

const truncateFloat = lanewise((_, to, op) => {
  const { roundingmode: mode = "to_nearest_even" } = arith.TruncF.view(op);
  const [round, { floatFormat }] = [rounding(to as FloatType), to as FloatType];
  if (mode === "to_nearest_even") return round;
  return (value: number) => {
    const near = round(value);
    if (near === value || Number.isNaN(value)) return near;
    const isAway = Math.abs(near) > Math.abs(value);
    const other = bitsToFloat(floatToBits(near, floatFormat) + (isAway ? -1n : 1n), floatFormat);
    if (mode === "to_nearest_away") return !isAway && other - value === value - near ? other : near;
    if (mode === "toward_zero") return isAway ? other : near;
    return mode === "upward" ? Math.max(near, other) : Math.min(near, other);
  };
});

export const ARITH: Table = [
  ...family("arith.", INTEGER_RULES, onIntegers),
  ...family("arith.", FLOAT_RULES, onFloats),
  ...named("arith.", {
    constant,
    select,
    bitcast,
    cmpi: lanewise(({ width }, _, op) => integerComparison(arith.CmpI.view(op).predicate, width)),
    cmpf: lanewise((_, __, op) => FLOAT_COMPARISONS[arith.CmpF.view(op).predicate]),
    index_cast: CASTS.signed,
    index_castui: CASTS.unsigned,
    extsi: CASTS.signed,
    extui: CASTS.unsigned,
    trunci: CASTS.signed,
    extf: CASTS.float,
    truncf: truncateFloat,
    sitofp: CASTS.signedToFloat,
    uitofp: CASTS.unsignedToFloat,
    fptosi: CASTS.floatToInteger,
    fptoui: CASTS.floatToInteger,
    addui_extended: extended((a, b) => a + b),
    mului_extended: extended((a, b) => a * b),
    mulsi_extended: extended((a, b) => a * b, true),
  }),
];

const LIKE_LIBM = new Set(math.dialect.ops.map(({ name }) => name));

export const MATH: Table = [
  ...family("math.", LIBM, onFloats).filter(([name]) => LIKE_LIBM.has(name)),
  ...named("math.", {
    fma,
    absf: onFloats(LIBM.fabs),
    powf: onFloats(LIBM.pow),
    absi: absolute,
    fpowi: lanewise(integerPower),
    rsqrt: lanewise((type) => {
      const root = rounded(Math.sqrt, type);
      return rounded((x) => 1 / root(x), type);
    }),
  }),
];

const inArith = new Map(ARITH);

export const INDEX: Table = [
  ...indexOps.LIKE_ARITH.map(([op, meaning]) => [op.name, inArith.get(meaning.name) as Semantics] as const),
  [indexOps.Constant.name, constant],
  on(indexOps.BoolConstant, ({ value, result }, t) => t.constant(result, truth(value))),
  on(indexOps.SizeOf, ({ result }, t) => t.constant(result, 64)),
  on(indexOps.Cmp, ({ pred, lhs, rhs }, t) => t.apply([lhs, rhs], integerComparison(pred, 64))),
];

export const UB: Table = [on(ub.Poison, ({ result }, t) => t.constant(result, zeroOf(result.type)))];
