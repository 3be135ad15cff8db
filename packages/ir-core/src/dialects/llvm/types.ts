import { anyOf, instanceOf, typeWhere, type ValueSpec } from "../../define/value-specs.ts";
import { IntegerAttr } from "../../ir/attributes.ts";
import { intern, type Show, Type } from "../../ir/interned.ts";
import { quote } from "../../ir/spelling.ts";
import {
  FloatType,
  IndexType,
  IntegerType,
  i64,
  KeywordType,
  type MemRefType,
  type UnrankedMemRefType,
  VectorType,
  vectorType,
} from "../../ir/types.ts";

/** Inside one of the dialect's types, another needs no prefix. */
const nested = (show: Show, type: Type): string => show(type).replace(/^!llvm\./, "");

export class PointerType extends Type {
  constructor(readonly addressSpace: number) {
    super();
  }

  override inVector(length: number): Type {
    return vectorOf(length, this);
  }

  format(): string {
    return this.addressSpace === 0 ? "!llvm.ptr" : `!llvm.ptr<${this.addressSpace}>`;
  }
}

export class ArrayType extends Type {
  constructor(
    readonly length: number,
    readonly elementType: Type,
  ) {
    super();
  }

  format(show: Show): string {
    return `!llvm.array<${this.length} x ${nested(show, this.elementType)}>`;
  }
}

/** A builtin vector cannot hold pointers. */
export class PointerVectorType extends Type {
  constructor(
    readonly length: number,
    readonly elementType: PointerType,
    readonly isScalable: boolean,
  ) {
    super();
  }

  format(show: Show): string {
    // MLIR puts two spaces in the scalable form.
    return `!llvm.vec<${this.isScalable ? `? x ${this.length} x ` : `${this.length} x`} ${nested(show, this.elementType)}>`;
  }
}

export interface StructTraits {
  readonly name?: string;
  readonly isPacked?: boolean;
  /** Its fields are not known. */
  readonly isOpaque?: boolean;
  /** It stands, by its name alone, inside the struct of that name. */
  readonly isReference?: boolean;
}

export class StructType extends Type {
  constructor(
    readonly fields: readonly Type[],
    readonly traits: StructTraits,
  ) {
    super();
  }

  format(show: Show): string {
    const { name, isPacked, isOpaque, isReference } = this.traits;
    if (isReference) return `!llvm.struct<${quote(name ?? "")}>`;
    const fields = this.fields.map((field) => nested(show, field)).join(", ");
    const body = isOpaque ? "opaque" : `${isPacked ? "packed " : ""}(${fields})`;
    return `!llvm.struct<${name === undefined ? "" : `${quote(name)}, `}${body}>`;
  }
}

export class FuncType extends Type {
  constructor(
    readonly inputs: readonly Type[],
    /** One type, or none for `void`. */
    readonly results: readonly Type[],
    readonly isVariadic: boolean,
  ) {
    super();
  }

  format(show: Show): string {
    const parameters = [...this.inputs.map((type) => nested(show, type)), ...(this.isVariadic ? ["..."] : [])];
    return `!llvm.func<${nested(show, this.results[0] ?? voidType)} (${parameters.join(", ")})>`;
  }
}

export const pointerType = (addressSpace: number): PointerType => intern(new PointerType(addressSpace));
export const arrayType = (length: number, elementType: Type): ArrayType => intern(new ArrayType(length, elementType));

export const structType = (fields: readonly Type[], traits: StructTraits = {}): StructType =>
  intern(new StructType(fields, traits));

export const funcType = (inputs: readonly Type[], results: readonly Type[], isVariadic = false): FuncType =>
  intern(new FuncType(inputs, results, isVariadic));

export const ptr = pointerType(0);
export const voidType = intern(new KeywordType("!llvm.void"));

/** The types that only intrinsics and exotic targets have, by their keywords, which are LLVM's too. */
export const KEYWORD_TYPES: ReadonlyMap<string, Type> = new Map(
  ["token", "metadata", "label", "ppc_fp128", "x86_mmx"].map((name) => [
    name,
    intern(new KeywordType(`!llvm.${name}`)),
  ]),
);

export const vectorOf = (length: number, element: Type, isScalable = false): Type =>
  element instanceof PointerType
    ? intern(new PointerVectorType(length, element, isScalable))
    : vectorType([length], element, isScalable ? [0] : []);

export interface Lanes {
  readonly length: number;
  readonly elementType: Type;
  /** Whether the length is to be multiplied by a number that the machine chooses. */
  readonly isScalable: boolean;
}

/** The length and element type of either kind of vector that LLVM has. */
export function lanesOf(type: Type): Lanes | undefined {
  if (type instanceof PointerVectorType) return type;
  if (!(type instanceof VectorType) || type.rank !== 1) return undefined;
  return { length: type.shape[0], elementType: type.elementType, isScalable: type.scalableAxes.length > 0 };
}

const OWN_KEYWORD_TYPES = new Set(KEYWORD_TYPES.values());
const OWN_TYPES = [PointerType, StructType, ArrayType, PointerVectorType];

const FLOAT_NAMES = ["bf16", "f16", "f32", "f64", "f80", "f128"];

/** Whether a value in LLVM IR can have this type. */
export function isValueType(type: Type): boolean {
  if (type instanceof IntegerType) return type.signedness === "i";
  if (type instanceof VectorType) return type.rank === 1 && isValueType(type.elementType);
  if (type instanceof FloatType) return FLOAT_NAMES.includes(type.keyword);
  return OWN_KEYWORD_TYPES.has(type) || OWN_TYPES.some((kind) => type instanceof kind);
}

/** The type at a position in nested structs and arrays, if there is one. */
export function memberType(container: Type, position: readonly number[]): Type | undefined {
  let type: Type | undefined = container;
  for (const place of position) {
    if (type instanceof StructType) type = type.fields[place];
    else type = type instanceof ArrayType && place >= 0 && place < type.length ? type.elementType : undefined;
  }
  return type;
}

/** The type that stands in LLVM for an integer, an index or a vector: nested arrays for all but its last axis. */
export function loweredNumberType(type: Type, indexType: IntegerType = i64): Type {
  if (type instanceof IndexType) return indexType;
  // LLVM has no float that is narrower than 16 bits: it holds the bits of one in an integer.
  if (type instanceof IntegerType || (type instanceof FloatType && type.width < 16)) {
    return intern(new IntegerType(type.width, "i"));
  }
  if (!(type instanceof VectorType)) return type;
  const scalable = type.scalableAxes.includes(type.rank - 1) ? [0] : [];
  const row = vectorType([type.shape.at(-1) ?? 1], loweredNumberType(type.elementType, indexType), scalable);
  return type.shape.slice(0, -1).reduceRight<Type>((inner, size) => arrayType(size, inner), row);
}

export const pointerInto = ({ memorySpace }: MemRefType | UnrankedMemRefType): PointerType =>
  memorySpace instanceof IntegerAttr ? pointerType(Number(memorySpace.value)) : ptr;

/** `{allocated, aligned, offset, sizes, strides}`. At rank 0 the last two are left out. */
export function descriptorType(type: MemRefType, indexType: IntegerType = i64): StructType {
  const pointer = pointerInto(type);
  const perAxis = arrayType(type.rank, indexType);
  return structType([pointer, pointer, indexType, ...(type.rank > 0 ? [perAxis, perAxis] : [])]);
}

const scalarOrVectorOf = (summary: string, accepts: (element: Type) => boolean): ValueSpec<Type, "one"> =>
  typeWhere(
    `${summary}, or a vector of them`,
    (type) => isValueType(type) && accepts(lanesOf(type)?.elementType ?? type),
  );

export const anyValue = typeWhere("LLVM dialect-compatible type", isValueType);
export const anyPointer = instanceOf(PointerType, "LLVM pointer type");
export const anyAggregate = anyOf(instanceOf(StructType, "LLVM struct"), instanceOf(ArrayType, "LLVM array"));
export const anyLanes = typeWhere("LLVM dialect-compatible vector", (type) => isValueType(type) && !!lanesOf(type));
export const integerLike = scalarOrVectorOf("a signless integer", (type) => type instanceof IntegerType);
export const booleanLike = scalarOrVectorOf("an i1", (type) => type instanceof IntegerType && type.width === 1);
export const floatLike = scalarOrVectorOf("a float", (type) => type instanceof FloatType);
export const pointerLike = scalarOrVectorOf("a pointer", (type) => type instanceof PointerType);
