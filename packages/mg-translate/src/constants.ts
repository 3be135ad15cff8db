import {
  ArrayAttr,
  type Attribute,
  bf16,
  byteWidth,
  DenseElementsAttr,
  DOUBLE,
  ElementsAttr,
  FloatAttr,
  f16,
  f32,
  f64,
  fail,
  failOp,
  floatToBits,
  type IntegerType,
  i1,
  isNumberType,
  type NumberAttr,
  type OpDefinition,
  type Operation,
  quote,
  StringAttr,
  type Type,
} from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import { asDense } from "./elements.ts";
import { globalName, structText, typeText } from "./spelling.ts";

const hex = (bits: bigint, digits: number): string => bits.toString(16).toUpperCase().padStart(digits, "0");

/** LLVM writes a `float` as the `double` of the same value, or of the same NaN payload. */
function doubleBits({ bits, type, value }: FloatAttr): bigint {
  if (type === f64) return bits;
  if (!Number.isNaN(value)) return floatToBits(value, DOUBLE);
  return ((bits >> 31n) << 63n) | (0x7ffn << 52n) | ((bits & 0x7fffffn) << 29n);
}

function floatText(float: FloatAttr): string {
  const { bits, type, literal } = float;
  if (type === f16 || type === bf16) return `0x${type === f16 ? "H" : "R"}${hex(bits, 4)}`;
  if (type !== f32 && type !== f64) {
    return type.width === 80 ? `0xK${hex(bits, 20)}` : `0xL${hex(BigInt.asUintN(64, bits), 16)}${hex(bits >> 64n, 16)}`;
  }
  const isExact = literal.includes("e") && Number(literal) === float.value;
  return isExact ? literal : `0x${hex(doubleBits(float), 16)}`;
}

export function numberText(number: NumberAttr, type: Type): string {
  if (number instanceof FloatAttr && number.type === type) return floatText(number);
  const value = BigInt.asIntN((type as IntegerType).width, number instanceof FloatAttr ? number.bits : number.value);
  return String(type === i1 ? value !== 0n : value);
}

/** A struct, array or vector, from its members with their types. */
export function aggregateText(type: Type, members: readonly string[]): string {
  if (type instanceof llvm.StructType) return structText(type, members);
  return type instanceof llvm.ArrayType ? `[${members.join(", ")}]` : `<${members.join(", ")}>`;
}

const isAllZero = ({ bytes }: DenseElementsAttr): boolean => bytes.every((byte) => byte === 0);

function denseText(dense: DenseElementsAttr, type: Type): string {
  if (isAllZero(dense)) return "zeroinitializer";
  const splat = dense.splat && numberText(dense.splat, llvm.scalarsOf(type).scalar);
  let next = 0;
  const spell = (part: Type): string => {
    const lanes = llvm.lanesOf(part);
    if (splat && lanes?.isScalable) return `splat (${typeText(lanes.elementType)} ${splat})`;
    const members = llvm.membersOf(part);
    if (!members) return splat ?? numberText(dense.element(next++), part);
    return aggregateText(
      part,
      members.map((member) => `${typeText(member)} ${spell(member)}`),
    );
  };
  return spell(type);
}

/** The value in a form that can be spelled with this type. */
export function expectFit(op: Operation, written: Attribute, type: Type): Attribute {
  const value = asDense(op, written);
  return llvm.fitsType(value, type) ? value : failOp(op, `has a value that cannot have type '${type}'`);
}

/** The attribute must fit the type. */
export function constantText(value: Attribute, type: Type): string {
  if (value instanceof ArrayAttr) {
    const members = llvm.membersOf(type) ?? [];
    return aggregateText(
      type,
      members.map((member, i) => `${typeText(member)} ${constantText(value.elements[i], member)}`),
    );
  }
  if (value instanceof StringAttr) return `c${quote(value.value)}`;
  if (value instanceof DenseElementsAttr) return denseText(value, type);
  if (value instanceof ElementsAttr)
    fail(undefined, `cannot translate a '${value.keyword}' constant of '${value.type}'`);
  return numberText(value as NumberAttr, type);
}

const INLINE_OPS = new Map<OpDefinition, (op: Operation, type: Type) => string>([
  [llvm.Constant, (op, type) => constantText(expectFit(op, op.attributes.value, type), type)],
  [llvm.AddressOf, (op) => globalName(llvm.AddressOf.view(op).global_name)],
  [llvm.Undef, () => "undef"],
  [llvm.Poison, () => "poison"],
  [llvm.Zero, (_, type) => (type instanceof llvm.PointerType ? "null" : "zeroinitializer")],
]);

/** For an op that is no instruction in LLVM: the text that stands wherever its result is used. */
export const inlineText = (op: Operation): string | undefined =>
  INLINE_OPS.get(op.definition)?.(op, op.results[0].type);

/** clang reads a byte string twenty times as fast as a list of numbers, which reads better while it is short. */
const MOST_LISTED_ELEMENTS = 100;

const HEX_DIGITS = new TextEncoder().encode("0123456789ABCDEF");
const BACKSLASH = 0x5c;

function byteStringText(bytes: Uint8Array): string {
  const text = new Uint8Array(bytes.length * 3);
  for (let i = 0; i < bytes.length; i++) {
    text[3 * i] = BACKSLASH;
    text[3 * i + 1] = HEX_DIGITS[bytes[i] >> 4];
    text[3 * i + 2] = HEX_DIGITS[bytes[i] & 15];
  }
  return `[${bytes.length} x i8] c"${new TextDecoder().decode(text)}"`;
}

/** A large array of numbers as its little-endian bytes, with their type, and the alignment that the numbers need. */
export function asByteString(value: Attribute, type: Type): { text: string; alignment: number } | undefined {
  if (!(value instanceof DenseElementsAttr) || value.length <= MOST_LISTED_ELEMENTS || isAllZero(value))
    return undefined;
  let scalar = type;
  while (scalar instanceof llvm.ArrayType) scalar = scalar.elementType;
  const { width } = value.elementType;
  if (!isNumberType(scalar) || scalar.width !== width || ![8, 16, 32, 64].includes(width)) return undefined;
  return { text: byteStringText(value.allBytes()), alignment: byteWidth(scalar) };
}
