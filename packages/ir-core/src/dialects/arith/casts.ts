import { optional } from "../../define/attribute-specs.ts";
import { integerEnum } from "../../define/enums.ts";
import { defineOp } from "../../define/op.ts";
import type { Folded } from "../../define/op-spec.ts";
import { pure } from "../../define/traits.ts";
import {
  anyFloat,
  anyOf,
  scalarOrContainerOf,
  signlessInteger,
  signlessIntegerOrIndex,
  typeWhere,
  type ValueSpec,
} from "../../define/value-specs.ts";
import { floatAttr, type NumberAttr, type NumberType, numberAttrFromBits } from "../../ir/attributes.ts";
import type { Type } from "../../ir/interned.ts";
import type { Operation } from "../../ir/operation.ts";
import { elementTypeOf, type FloatType, f64, i32, index, withElementType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { droppingOverflow, NEWER } from "../common/newer-text.ts";
import { FASTMATH, fastMathEnum, floatLike } from "./flags.ts";
import { foldElements } from "./folding.ts";

interface Conversion {
  readonly from: ValueSpec<Type, "one">;
  readonly to: ValueSpec<Type, "one">;
  /** Of element types. */
  allows?(from: NumberType, to: NumberType): boolean;
  /** Undefined where the result is poison, or is left to the machine. */
  compute(element: NumberAttr, to: NumberType): NumberAttr | undefined;
  /** The casts that this one takes back, where they lose nothing. */
  readonly undoes?: readonly string[];
}

interface CastView {
  readonly op: Operation;
  readonly in: Value;
  readonly result: Value;
}

const elementOf = ({ type }: Value): NumberType => elementTypeOf(type) as NumberType;

function foldCast({ compute, undoes }: Conversion, { in: input, result }: CastView): Folded {
  if (input.type === result.type) return input;
  const original = undoes?.includes(input.definingOp?.name ?? "") ? input.definingOp?.uses[0].value : undefined;
  if (original?.type === result.type && elementOf(input).width >= elementOf(result).width) return original;
  return foldElements([input], result.type, (element) => compute(element, elementOf(result)));
}

const castSpec = (summary: string, conversion: Conversion, flags = "") => ({
  summary,
  operands: { in: conversion.from },
  results: { result: conversion.to },
  traits: [pure],
  format: `$in ${flags} attr-dict \`:\` type($in) \`to\` type($result)`,
  verify({ in: input, result }: CastView): string | undefined {
    const hasOneShape = withElementType(input.type, elementOf(result)) === result.type;
    if (hasOneShape && (conversion.allows?.(elementOf(input), elementOf(result)) ?? true)) return undefined;
    return `operand type '${input.type}' and result type '${result.type}' are cast incompatible`;
  },
  fold: (view: CastView) => foldCast(conversion, view),
});

const cast = (name: string, summary: string, conversion: Conversion) =>
  defineOp(`arith.${name}`, castSpec(summary, conversion));

const fixedWidth = scalarOrContainerOf(signlessInteger, "signless-fixed-width-integer-like");
const orMemRefOf = (element: ValueSpec) =>
  typeWhere(`${element.summary}, or a container of it`, (type) => element.accepts(elementTypeOf(type)));

const between = (spec: ValueSpec<Type, "one">) => ({ from: spec, to: spec });
const widens = (from: NumberType, to: NumberType): boolean => from.width < to.width;
const narrows = (from: NumberType, to: NumberType): boolean => from.width > to.width;
const signed = ({ value }: NumberAttr, to: NumberType): NumberAttr => numberAttrFromBits(BigInt(value), to);
const sameBits = ({ bits }: NumberAttr, to: NumberType): NumberAttr => numberAttrFromBits(bits, to);

const indexCast = (name: string, summary: string, compute: Conversion["compute"]) =>
  cast(name, summary, {
    ...between(orMemRefOf(signlessIntegerOrIndex)),
    allows: (from, to) => (from === index) !== (to === index),
    compute,
    undoes: [`arith.${name}`],
  });

export const IndexCast = indexCast("index_cast", "To or from `index`, keeping the sign.", signed);
export const IndexCastUI = indexCast("index_castui", "To or from `index`, as unsigned.", sameBits);

const integers = between(fixedWidth);

export const ExtSI = cast("extsi", "Widens a signed integer.", { ...integers, allows: widens, compute: signed });
export const ExtUI = cast("extui", "Widens an unsigned integer.", { ...integers, allows: widens, compute: sameBits });

const truncation = { ...integers, allows: narrows, compute: sameBits, undoes: ["arith.extsi", "arith.extui"] };

export const TruncI = defineOp("arith.trunci", {
  ...castSpec("Drops an integer's high bits.", truncation, NEWER),
  ...droppingOverflow,
});

/** Folds only what is exact, which no rounding mode changes. */
function exactFloat({ value }: NumberAttr, to: NumberType): NumberAttr | undefined {
  const converted = floatAttr(Number(value), to as FloatType);
  return converted.value === value ? converted : undefined;
}

const floats = { ...between(floatLike), compute: exactFloat };
const ROUNDING_MODES = ["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"] as const;

export const ExtF = defineOp("arith.extf", {
  ...castSpec("Widens a float.", { ...floats, allows: widens }, FASTMATH),
  attributes: { fastmath: optional(fastMathEnum) },
});

export const TruncF = defineOp("arith.truncf", {
  ...castSpec("Rounds a float to a narrower one.", { ...floats, allows: narrows }, `($roundingmode^)? ${FASTMATH}`),
  attributes: { roundingmode: optional(integerEnum(i32, ROUNDING_MODES)), fastmath: optional(fastMathEnum) },
});

const toFloat = (reading: "value" | "bits"): Conversion => ({
  from: fixedWidth,
  to: floatLike,
  compute(element, to) {
    const number = Number(element[reading]);
    const roundsOnce = to === f64 || Number.isSafeInteger(number);
    return roundsOnce ? floatAttr(number, to as FloatType) : undefined;
  },
});

const toInteger = (wrap: (width: number, value: bigint) => bigint): Conversion => ({
  from: floatLike,
  to: fixedWidth,
  compute({ value }, to) {
    if (!Number.isFinite(value)) return undefined;
    const whole = BigInt(Math.trunc(Number(value)));
    return wrap(to.width, whole) === whole ? numberAttrFromBits(whole, to) : undefined;
  },
});

export const SIToFP = cast("sitofp", "A signed integer as the nearest float.", toFloat("value"));
export const UIToFP = cast("uitofp", "An unsigned integer as the nearest float.", toFloat("bits"));
export const FPToSI = cast("fptosi", "A float as a signed integer, toward zero.", toInteger(BigInt.asIntN));
export const FPToUI = cast("fptoui", "A float as an unsigned integer, toward zero.", toInteger(BigInt.asUintN));

export const Bitcast = cast("bitcast", "The same bits as another type.", {
  ...between(orMemRefOf(anyOf(signlessInteger, anyFloat))),
  allows: (from, to) => from.width === to.width,
  compute: sameBits,
  undoes: ["arith.bitcast"],
});
