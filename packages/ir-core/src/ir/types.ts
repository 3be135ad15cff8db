import { DOUBLE, type FloatFormat, floatWidth } from "./float-format.ts";
import { type Attribute, intern, type Show, Type } from "./interned.ts";

/** A size, stride or offset that is known only at run time. */
export const DYNAMIC = "?";
export type Size = number | typeof DYNAMIC;
export type Shape = readonly Size[];

export const isStatic = (size: Size): size is number => size !== DYNAMIC;
export const isStaticShape = (shape: Shape): shape is readonly number[] => shape.every(isStatic);
export const multiplySizes = (a: Size, b: Size): Size => (isStatic(a) && isStatic(b) ? a * b : DYNAMIC);
export const elementCount = (shape: Shape): Size => shape.reduce(multiplySizes, 1);
export const sizesCompatible = (a: Size, b: Size): boolean => a === b || a === DYNAMIC || b === DYNAMIC;
export const shapesCompatible = (a: Shape, b: Shape): boolean =>
  a.length === b.length && a.every((size, axis) => sizesCompatible(size, b[axis]));

/** A type that is only its name. */
export class KeywordType extends Type {
  constructor(readonly keyword: string) {
    super();
  }

  format(): string {
    return this.keyword;
  }
}

export type Signedness = "i" | "si" | "ui";

export class IntegerType extends KeywordType {
  constructor(
    readonly width: number,
    readonly signedness: Signedness,
  ) {
    super(`${signedness}${width}`);
  }
}

export class IndexType extends KeywordType {
  readonly width = 64;
}

export class FloatType extends KeywordType {
  constructor(
    keyword: string,
    readonly floatFormat: FloatFormat,
    readonly width: number = floatWidth(floatFormat),
  ) {
    super(keyword);
  }
}

export class ComplexType extends Type {
  constructor(readonly partType: IntegerType | FloatType) {
    super();
  }

  format(show: Show): string {
    return `complex<${show(this.partType)}>`;
  }
}

/** MLIR gives an alias to a tuple of more members than this. */
const LONGEST_INLINE_TUPLE = 16;

export class TupleType extends Type {
  constructor(readonly members: readonly Type[]) {
    super();
  }

  override get aliasPrefix(): string | undefined {
    return this.members.length > LONGEST_INLINE_TUPLE ? "tuple" : undefined;
  }

  format(show: Show): string {
    return `tuple<${this.members.map((type) => show(type)).join(", ")}>`;
  }
}

export class FunctionType extends Type {
  constructor(
    readonly inputs: readonly Type[],
    readonly results: readonly Type[],
  ) {
    super();
  }

  format(show: Show): string {
    return formatSignature(this.inputs, this.results, show);
  }
}

/** What follows an arrow: a lone type needs no parentheses, unless it has an arrow of its own. */
export function formatResults(results: readonly Type[], show: Show): string {
  const bare = results.length === 1 && !(results[0] instanceof FunctionType);
  return bare ? show(results[0]) : `(${results.map((type) => show(type)).join(", ")})`;
}

export function formatSignature(inputs: readonly Type[], results: readonly Type[], show: Show): string {
  return `(${inputs.map((type) => show(type)).join(", ")}) -> ${formatResults(results, show)}`;
}

/** A tensor, memref or vector of known rank. */
export abstract class ShapedType extends Type {
  constructor(
    readonly shape: Shape,
    readonly elementType: Type,
  ) {
    super();
  }

  get rank(): number {
    return this.shape.length;
  }

  /** The same kind of container, of another shape or element type. */
  abstract with(shape: Shape, elementType?: Type): ShapedType;
}

function formatShape(shape: readonly (Size | string)[]): string {
  let text = "";
  for (const size of shape) text += `${size}x`;
  return text;
}

/** A memory space is usually an `i64`, whose type is left out. */
const formatTail = (show: Show, ...parts: (Attribute | undefined)[]): string =>
  parts.reduce((text, part) => (part ? `${text}, ${show(part).replace(/^(\d+) : i64$/, "$1")}` : text), "");

export class TensorType extends ShapedType {
  constructor(
    shape: Shape,
    elementType: Type,
    readonly encoding: Attribute | undefined,
  ) {
    super(shape, elementType);
  }

  with(shape: Shape, elementType: Type = this.elementType): TensorType {
    return tensorType(shape, elementType, this.encoding);
  }

  format(show: Show): string {
    const encoding = this.encoding ? `, ${show(this.encoding)}` : "";
    return `tensor<${formatShape(this.shape)}${show(this.elementType)}${encoding}>`;
  }
}

export class MemRefType extends ShapedType {
  constructor(
    shape: Shape,
    elementType: Type,
    /** Undefined for dense and row-major. */
    readonly layout: Attribute | undefined,
    readonly memorySpace: Attribute | undefined,
  ) {
    super(shape, elementType);
  }

  with(shape: Shape, elementType: Type = this.elementType): MemRefType {
    return memrefType(shape, elementType, this.layout, this.memorySpace);
  }

  format(show: Show): string {
    const tail = formatTail(show, this.layout, this.memorySpace);
    return `memref<${formatShape(this.shape)}${show(this.elementType)}${tail}>`;
  }
}

export class VectorType extends ShapedType {
  declare readonly shape: readonly number[];

  constructor(
    shape: readonly number[],
    elementType: Type,
    readonly scalableAxes: readonly number[],
  ) {
    super(shape, elementType);
  }

  with(shape: readonly number[], elementType: Type = this.elementType): VectorType {
    return vectorType(shape, elementType, this.scalableAxes);
  }

  format(show: Show): string {
    const sizes = this.shape.map((size, axis) => (this.scalableAxes.includes(axis) ? `[${size}]` : size));
    return `vector<${formatShape(sizes)}${show(this.elementType)}>`;
  }
}

export class UnrankedTensorType extends Type {
  constructor(readonly elementType: Type) {
    super();
  }

  format(show: Show): string {
    return `tensor<*x${show(this.elementType)}>`;
  }
}

export class UnrankedMemRefType extends Type {
  constructor(
    readonly elementType: Type,
    readonly memorySpace: Attribute | undefined,
  ) {
    super();
  }

  format(show: Show): string {
    return `memref<*x${show(this.elementType)}${formatTail(show, this.memorySpace)}>`;
  }
}

export const integerType = (width: number, signedness: Signedness = "i"): IntegerType =>
  intern(new IntegerType(width, signedness));

export const functionType = (inputs: readonly Type[], results: readonly Type[]): FunctionType =>
  intern(new FunctionType(inputs, results));

export const tensorType = (shape: Shape, elementType: Type, encoding?: Attribute): TensorType =>
  intern(new TensorType(shape, elementType, encoding));

export const memrefType = (shape: Shape, elementType: Type, layout?: Attribute, memorySpace?: Attribute): MemRefType =>
  intern(new MemRefType(shape, elementType, layout, memorySpace));

export const vectorType = (shape: readonly number[], elementType: Type, scalable: readonly number[] = []): VectorType =>
  intern(new VectorType(shape, elementType, scalable));

export const unrankedTensorType = (elementType: Type): UnrankedTensorType =>
  intern(new UnrankedTensorType(elementType));

export const unrankedMemRefType = (elementType: Type, memorySpace?: Attribute): UnrankedMemRefType =>
  intern(new UnrankedMemRefType(elementType, memorySpace));

export const i1 = integerType(1);
export const i8 = integerType(8);
export const i16 = integerType(16);
export const i32 = integerType(32);
export const i64 = integerType(64);
export const index = intern(new IndexType("index"));
export const none = intern(new KeywordType("none"));
export const bf16 = intern(new FloatType("bf16", { exponentBits: 8, fractionBits: 7 }));
export const f16 = intern(new FloatType("f16", { exponentBits: 5, fractionBits: 10 }));
export const f32 = intern(new FloatType("f32", { exponentBits: 8, fractionBits: 23 }));
export const f64 = intern(new FloatType("f64", DOUBLE));

const RARE_FLOATS = [
  new FloatType("f4E2M1FN", { exponentBits: 2, fractionBits: 1, onlyNaN: "none" }),
  new FloatType("f6E2M3FN", { exponentBits: 2, fractionBits: 3, onlyNaN: "none" }),
  new FloatType("f6E3M2FN", { exponentBits: 3, fractionBits: 2, onlyNaN: "none" }),
  new FloatType("f8E3M4", { exponentBits: 3, fractionBits: 4 }),
  new FloatType("f8E4M3", { exponentBits: 4, fractionBits: 3 }),
  new FloatType("f8E5M2", { exponentBits: 5, fractionBits: 2 }),
  new FloatType("f8E4M3FN", { exponentBits: 4, fractionBits: 3, onlyNaN: "all ones" }),
  new FloatType("f8E4M3FNUZ", { exponentBits: 4, fractionBits: 3, bias: 8, onlyNaN: "negative zero" }),
  new FloatType("f8E4M3B11FNUZ", { exponentBits: 4, fractionBits: 3, bias: 11, onlyNaN: "negative zero" }),
  new FloatType("f8E5M2FNUZ", { exponentBits: 5, fractionBits: 2, bias: 16, onlyNaN: "negative zero" }),
  new FloatType("tf32", { exponentBits: 8, fractionBits: 10 }, 32),
  new FloatType("f80", { exponentBits: 15, fractionBits: 63, storesLeadingBit: true }),
  new FloatType("f128", { exponentBits: 15, fractionBits: 112 }),
].map((type) => intern(type));

export const KEYWORD_TYPES: ReadonlyMap<string, Type> = new Map(
  [index, none, bf16, f16, f32, f64, ...RARE_FLOATS].map((type) => [type.keyword, type]),
);

/** The type itself, for a scalar. */
export function elementTypeOf(type: Type): Type {
  const isContainer =
    type instanceof ShapedType || type instanceof UnrankedTensorType || type instanceof UnrankedMemRefType;
  return isContainer ? type.elementType : type;
}

/** `element` in the container that `type` is, if it is one: the `i1`s that comparing two vectors gives. */
export function withElementType(type: Type, element: Type): Type {
  if (type instanceof UnrankedTensorType) return unrankedTensorType(element);
  return type instanceof ShapedType ? type.with(type.shape, element) : element;
}
