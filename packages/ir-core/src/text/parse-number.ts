import { floatAttr, floatAttrFromBits, integerAttr, type NumberAttr, type NumberType } from "../ir/attributes.ts";
import type { Type } from "../ir/interned.ts";
import { FloatType, IndexType, IntegerType, i1 } from "../ir/types.ts";
import type { Scanner } from "./scanner.ts";

/** A number or a boolean whose type may still be to come. */
export interface Literal {
  readonly text: string;
  readonly position: number;
}

export const isNumberType = (type: Type): type is NumberType =>
  type instanceof IntegerType || type instanceof IndexType || type instanceof FloatType;

export function parseLiteral(scanner: Scanner): Literal {
  const { position } = scanner;
  const text = scanner.accept("true") ? "true" : scanner.accept("false") ? "false" : scanner.numberLiteral();
  return { text, position };
}

function floatOf(scanner: Scanner, { text, position }: Literal, type: FloatType): NumberAttr {
  if (text.includes(".")) return floatAttr(Number(text), type);
  if (text.startsWith("-0x")) scanner.fail("hexadecimal float literal should not have a leading minus", position);
  if (!text.startsWith("0x")) {
    scanner.fail("unexpected decimal integer literal for a floating point value; add a trailing dot", position);
  }
  const bits = BigInt(text);
  if (bits >> BigInt(type.width)) scanner.fail("hexadecimal float constant out of range for type", position);
  return floatAttrFromBits(bits, type);
}

function integerOf(scanner: Scanner, { text, position }: Literal, type: IntegerType | IndexType): NumberAttr {
  if (text.includes(".")) scanner.fail("floating point value not valid for specified type", position);
  const value = text.startsWith("-") ? -BigInt(text.slice(1)) : BigInt(text);
  const signedness = type instanceof IntegerType ? type.signedness : "si";
  const fitsSigned = signedness !== "ui" && BigInt.asIntN(type.width, value) === value;
  const fitsUnsigned = signedness !== "si" && BigInt.asUintN(type.width, value) === value;
  if (!fitsSigned && !fitsUnsigned) scanner.fail(`integer constant out of range for '${type}'`, position);
  return integerAttr(value, type);
}

export function numberOf(scanner: Scanner, literal: Literal, type: Type): NumberAttr {
  const { text, position } = literal;
  if (text === "true" || text === "false") {
    if (type !== i1) scanner.fail("expected i1 type for 'true' or 'false' values", position);
    return integerAttr(Number(text === "true"), i1);
  }
  if (!isNumberType(type)) scanner.fail(`a number cannot have type '${type}'`, position);
  return type instanceof FloatType ? floatOf(scanner, literal, type) : integerOf(scanner, literal, type);
}
