import { typedAttribute, typeOfAttribute } from "../../define/attribute-specs.ts";
import { defineOp } from "../../define/op.ts";
import { constantLike, pure } from "../../define/traits.ts";
import { derivedFrom } from "../../define/value-specs.ts";
import { IntegerAttr, integerAttr, type NumberAttr, type NumberType, numberAttr } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import { denseAttr } from "../../ir/dense.ts";
import type { Attribute, Type } from "../../ir/interned.ts";
import { elementTypeOf, IntegerType, i1, index, isStaticShape, ShapedType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";

function nameOfConstant(value: Attribute): string {
  if (!(value instanceof IntegerAttr)) return "cst";
  if (value.type === i1) return value.literal;
  return value.type === index ? `c${value.value}` : `c${value.value}_${value.type}`;
}

export const Constant = defineOp("arith.constant", {
  summary: "A number, or a vector or tensor of them.",
  results: { result: derivedFrom("value") },
  attributes: { value: typedAttribute },
  traits: [pure, constantLike],
  format: "attr-dict $value",
  resultNames: ({ value }) => [nameOfConstant(value)],
  verify: ({ result: { type } }) =>
    type instanceof IntegerType && type.signedness !== "i" ? "integer return type must be signless" : undefined,
});

export const constant = (builder: Builder, value: Attribute): Value => builder.value(Constant, { value });

export const indexConstant = (builder: Builder, value: number): Value => constant(builder, integerAttr(value, index));

/** A value as it is, or a constant for a number. */
export const asIndex = (builder: Builder, size: number | Value): Value =>
  typeof size === "number" ? indexConstant(builder, size) : size;

/** The number itself for a scalar type, and otherwise a splat. Undefined where the shape is not static. */
export function splatAttr(element: NumberAttr, type: Type): Attribute | undefined {
  if (type === element.type) return element;
  return type instanceof ShapedType && isStaticShape(type.shape) ? denseAttr(type, [element]) : undefined;
}

export const filledAttr = (value: number, type: Type): Attribute | undefined =>
  splatAttr(numberAttr(value, elementTypeOf(type) as NumberType), type);

/** An integer or a float, or a vector that is full of one. */
export function numberConstant(builder: Builder, value: number, type: Type): Value {
  const attribute = filledAttr(value, type);
  if (!attribute) throw new Error(`there are no constants of type ${type}`);
  return constant(builder, attribute);
}

/** For every dialect whose folds give numbers. */
export const materializeConstant = (builder: Builder, value: Attribute, type: Type): Value | undefined =>
  typeOfAttribute(value) === type ? constant(builder, value) : undefined;
