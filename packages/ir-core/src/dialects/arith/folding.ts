// Computing with constants, be they scalars, splats or dense.
import { FloatAttr, floatAttr, IntegerAttr, type NumberAttr } from "../../ir/attributes.ts";
import { DenseElementsAttr, denseAttr } from "../../ir/dense.ts";
import type { Attribute, Type } from "../../ir/interned.ts";
import { isStaticShape, ShapedType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { constantOf } from "../../rewrite/fold.ts";
import { splatAttr } from "./constant.ts";

/** The number that a value is, or is full of. */
export function uniformOf(value: Value): NumberAttr | undefined {
  const constant = constantOf(value);
  if (constant instanceof DenseElementsAttr) return constant.splat;
  return constant instanceof IntegerAttr || constant instanceof FloatAttr ? constant : undefined;
}

export function uniformIntegerOf(value: Value): IntegerAttr | undefined {
  const uniform = uniformOf(value);
  return uniform instanceof IntegerAttr ? uniform : undefined;
}

/** Tells -0.0 from 0.0. */
export const isFloat = (value: Value, number: number): boolean => Object.is(uniformOf(value)?.value, number);

/** `compute` at each position, if all operands are constants and it declines nowhere. */
export function foldElements<Element extends NumberAttr>(
  operands: readonly Value[],
  type: Type,
  compute: (...elements: Element[]) => NumberAttr | undefined,
): Attribute | undefined {
  if (!operands.every(constantOf)) return undefined;
  const uniforms = operands.map(uniformOf);
  if (uniforms.every(Boolean)) {
    const element = compute(...(uniforms as Element[]));
    return element && splatAttr(element, type);
  }
  const constants = operands.map(constantOf);
  if (!constants.every((each) => each instanceof DenseElementsAttr)) return undefined;
  if (!(type instanceof ShapedType && isStaticShape(type.shape))) return undefined;
  const elements = Array.from({ length: constants[0].length }, (_, position) =>
    compute(...constants.map((each) => each.element(position) as Element)),
  );
  return elements.every((each) => each !== undefined) ? denseAttr(type, elements) : undefined;
}

/** Rounding a double again is exact for + - * / and sqrt in every narrower format. A NaN keeps its payload. */
export const foldFloats = (
  operands: readonly Value[],
  compute: (...numbers: number[]) => number | undefined,
): Attribute | undefined =>
  foldElements<FloatAttr>(operands, operands[0].type, (...elements) => {
    const number = compute(...elements.map(({ value }) => value));
    if (number === undefined) return undefined;
    const source = Number.isNaN(number) ? elements.find(({ value }) => Number.isNaN(value)) : undefined;
    return source ?? floatAttr(number, elements[0].type);
  });

export const signBitOf = ({ type }: NumberAttr): bigint => 1n << BigInt(type.width - 1);
