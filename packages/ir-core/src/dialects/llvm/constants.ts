import { anyAttribute } from "../../define/attribute-specs.ts";
import { defineOp } from "../../define/op.ts";
import { constantLike, pure } from "../../define/traits.ts";
import { ArrayAttr, FloatAttr, IntegerAttr, StringAttr } from "../../ir/attributes.ts";
import { DenseElementsAttr, ElementsAttr } from "../../ir/dense.ts";
import type { Attribute, Type } from "../../ir/interned.ts";
import { FloatType, IntegerType, i8, integerType } from "../../ir/types.ts";
import { ArrayType, anyValue, arrayType, lanesOf, StructType } from "./types.ts";

/** The innermost type of nested arrays, vectors and complex numbers, and how many of it they hold. */
export function scalarsOf(type: Type): { scalar: Type; count: number } {
  const [real, imaginary, extra] = type instanceof StructType ? type.fields : [];
  if (real && real === imaginary && !extra) return { scalar: real, count: 2 };
  const outer = type instanceof ArrayType ? type : lanesOf(type);
  if (!outer) return { scalar: type, count: 1 };
  const { scalar, count } = scalarsOf(outer.elementType);
  return { scalar, count: count * outer.length };
}

/** The type of each member of a struct, an array or a vector. */
export function membersOf(type: Type): readonly Type[] | undefined {
  if (type instanceof StructType) return type.fields;
  const outer = type instanceof ArrayType ? type : lanesOf(type);
  return outer && new Array(outer.length).fill(outer.elementType);
}

/** MLIR checks a list of elements only when it is translated. */
const isList = (value: Attribute): boolean =>
  ![StringAttr, IntegerAttr, FloatAttr].some((kind) => value instanceof kind);

/** Whether the attribute can give a value of the type. An integer takes the type's width. */
export function fitsType(value: Attribute, type: Type): boolean {
  if (value instanceof StringAttr) return type === arrayType(value.value.length, i8);
  if (value instanceof IntegerAttr) return type instanceof IntegerType;
  if (value instanceof FloatAttr) return type === value.type || type === integerType(value.type.width);
  if (value instanceof ArrayAttr) {
    const members = membersOf(type);
    return members?.length === value.elements.length && value.elements.every((each, i) => fitsType(each, members[i]));
  }
  if (!(value instanceof DenseElementsAttr)) return value instanceof ElementsAttr;
  const { scalar, count } = scalarsOf(type);
  const isOfKind =
    value.elementType instanceof FloatType ? scalar === value.elementType : scalar instanceof IntegerType;
  return isOfKind && count === value.length;
}

export const Constant = defineOp("llvm.mlir.constant", {
  summary: "A number, a string, or a vector or array of numbers.",
  results: { result: anyValue },
  attributes: { value: anyAttribute },
  traits: [pure, constantLike],
  format: "`(` $value `)` attr-dict `:` type($result)",
  verify: ({ value, result }) =>
    isList(value) || fitsType(value, result.type) ? undefined : `has a value that cannot have type '${result.type}'`,
});

const filler = (name: string, summary: string) =>
  defineOp(`llvm.mlir.${name}`, {
    summary,
    results: { result: anyValue },
    traits: [pure],
    format: "attr-dict `:` type($result)",
  });

export const Undef = filler("undef", "A value whose bits may be any.");
export const Poison = filler("poison", "A value that must not affect the program.");
export const Zero = filler("zero", "A value whose bits are all zero: for a pointer, null.");
