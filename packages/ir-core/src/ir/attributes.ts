import { type AffineExpr, isAffineVariable, isSymbolic } from "./affine-expr.ts";
import { AffineMap } from "./affine-map.ts";
import { bitsToFloat, floatToBits } from "./float-format.ts";
import { Attribute, intern, type Show, type Type } from "./interned.ts";
import { floatLiteral, keywordOrString, quote, symbolName } from "./spelling.ts";
import {
  DYNAMIC,
  FloatType,
  f64,
  type IndexType,
  IntegerType,
  i1,
  i64,
  isStatic,
  type MemRefType,
  multiplySizes,
  type Shape,
  type Size,
} from "./types.ts";

export type Attributes = Readonly<Record<string, Attribute>>;
export type NumberType = IntegerType | IndexType | FloatType;

export class IntegerAttr extends Attribute {
  constructor(
    /** Sign-extended, unless the type is unsigned. So `true` is -1. */
    readonly value: bigint,
    readonly type: IntegerType | IndexType,
  ) {
    super();
  }

  /** The value read as unsigned. */
  get bits(): bigint {
    return BigInt.asUintN(this.type.width, this.value);
  }

  /** The text without the type. */
  get literal(): string {
    return String(this.type === i1 ? this.value !== 0n : this.value);
  }

  format(): string {
    return this.type === i1 ? this.literal : `${this.literal} : ${this.type}`;
  }
}

export class FloatAttr extends Attribute {
  private spelling: string | undefined;

  constructor(
    readonly bits: bigint,
    readonly type: FloatType,
  ) {
    super();
  }

  get value(): number {
    return bitsToFloat(this.bits, this.type.floatFormat);
  }

  /** The text without the type. */
  get literal(): string {
    this.spelling ??= floatLiteral(this.bits, this.type.floatFormat);
    return this.spelling;
  }

  format(): string {
    return `${this.literal} : ${this.type}`;
  }
}

export type NumberAttr = IntegerAttr | FloatAttr;

export class StringAttr extends Attribute {
  /** `value` has one character a byte: see `utf8Bytes`. */
  constructor(readonly value: string) {
    super();
  }

  format(): string {
    return quote(this.value);
  }
}

export class UnitAttr extends Attribute {
  format(): string {
    return "unit";
  }
}

export class TypeAttr extends Attribute {
  constructor(readonly value: Type) {
    super();
  }

  format(show: Show): string {
    return show(this.value);
  }
}

export class SymbolRefAttr extends Attribute {
  /** The outermost symbol first. */
  constructor(readonly path: readonly string[]) {
    super();
  }

  format(): string {
    return this.path.map(symbolName).join("::");
  }
}

/** Leaves out the type that a number has anyway when it is read without one. */
export function formatTersely(attribute: Attribute, show: Show): string {
  const implied =
    (attribute instanceof IntegerAttr && attribute.type === i64) ||
    (attribute instanceof FloatAttr && attribute.type === f64 && !attribute.literal.startsWith("0x"));
  return implied ? attribute.literal : show(attribute);
}

export class ArrayAttr extends Attribute {
  constructor(readonly elements: readonly Attribute[]) {
    super();
  }

  format(show: Show): string {
    return `[${this.elements.map((element) => formatTersely(element, show)).join(", ")}]`;
  }
}

export function formatDictionary(entries: Attributes, names: readonly string[], show: Show): string {
  const formatEntry = (name: string): string =>
    keywordOrString(name) + (entries[name] === unitAttr ? "" : ` = ${show(entries[name])}`);
  return `{${names.toSorted().map(formatEntry).join(", ")}}`;
}

export class DictionaryAttr extends Attribute {
  constructor(readonly entries: Attributes) {
    super();
  }

  format(show: Show): string {
    return formatDictionary(this.entries, Object.keys(this.entries), show);
  }
}

export class DenseArrayAttr extends Attribute {
  readonly numbers: readonly number[];

  constructor(
    readonly elementType: NumberType,
    readonly elements: readonly NumberAttr[],
  ) {
    super();
    this.numbers = elements.map((element) => Number(element.value));
  }

  format(): string {
    const literals = this.elements.map((element) => element.literal).join(", ");
    return `array<${this.elementType}${literals && `: ${literals}`}>`;
  }
}

export interface StridedLayout {
  readonly strides: readonly Size[];
  readonly offset: Size;
}

export class StridedLayoutAttr extends Attribute implements StridedLayout {
  constructor(
    readonly strides: readonly Size[],
    readonly offset: Size,
  ) {
    super();
  }

  format(): string {
    return `strided<[${this.strides.join(", ")}]${this.offset === 0 ? "" : `, offset: ${this.offset}`}>`;
  }
}

export function rowMajorStrides(shape: Shape): Size[] {
  const strides: Size[] = shape.map(() => DYNAMIC);
  for (let axis = shape.length - 1, stride: Size = 1; axis >= 0; axis--) {
    strides[axis] = stride;
    stride = multiplySizes(stride, shape[axis]);
  }
  return strides;
}

/** Undefined unless the map is a sum of dimensions, each times something that is fixed, and an offset. */
function stridesOfMap({ dims, results }: AffineMap): StridedLayout | undefined {
  // The offset comes last.
  const totals: Size[] = new Array(dims + 1).fill(0);
  const add = (position: number, size: Size): boolean => {
    const total = totals[position];
    totals[position] = isStatic(total) && isStatic(size) ? total + size : DYNAMIC;
    return true;
  };
  const times = (factor: Size, fixed: AffineExpr): Size =>
    multiplySizes(factor, typeof fixed === "number" ? fixed : DYNAMIC);
  const collect = (expr: AffineExpr, factor: Size): boolean => {
    if (typeof expr === "number" || isSymbolic(expr)) return add(dims, times(factor, expr));
    if (isAffineVariable(expr)) return add(expr.position, factor);
    if (expr.kind === "+") return collect(expr.lhs, factor) && collect(expr.rhs, factor);
    return expr.kind === "*" && collect(expr.lhs, times(factor, expr.rhs));
  };
  return results.length === 1 && collect(results[0], 1)
    ? { strides: totals.slice(0, dims), offset: totals[dims] }
    : undefined;
}

/** Undefined for a layout that strides cannot express. */
export function stridedLayoutOf({ layout, shape }: MemRefType): StridedLayout | undefined {
  if (!layout) return { strides: rowMajorStrides(shape), offset: 0 };
  if (layout instanceof AffineMap) return stridesOfMap(layout);
  return layout instanceof StridedLayoutAttr ? layout : undefined;
}

/** Wraps the value to the type's width. */
export function integerAttr(value: bigint | number, type: IntegerType | IndexType = i64): IntegerAttr {
  const wrap = type instanceof IntegerType && type.signedness === "ui" ? BigInt.asUintN : BigInt.asIntN;
  return intern(new IntegerAttr(wrap(type.width, BigInt(value)), type));
}

export const floatAttrFromBits = (bits: bigint, type: FloatType): FloatAttr =>
  intern(new FloatAttr(bits, type), `${type} bits ${bits}`);

export const floatAttr = (value: number, type: FloatType = f64): FloatAttr =>
  floatAttrFromBits(floatToBits(value, type.floatFormat), type);

export const numberAttrFromBits = (bits: bigint, type: NumberType): NumberAttr =>
  type instanceof FloatType ? floatAttrFromBits(bits, type) : integerAttr(bits, type);

export const numberAttr = (value: number, type: NumberType): NumberAttr =>
  type instanceof FloatType ? floatAttr(value, type) : integerAttr(value, type);

export const unitAttr = intern(new UnitAttr());
export const boolAttr = (value: boolean): IntegerAttr => integerAttr(value ? 1 : 0, i1);
export const stringAttr = (bytes: string): StringAttr => intern(new StringAttr(bytes));
export const typeAttr = (type: Type): TypeAttr => intern(new TypeAttr(type));
export const symbolRefAttr = (...path: string[]): SymbolRefAttr => intern(new SymbolRefAttr(path));
export const arrayAttr = (elements: readonly Attribute[]): ArrayAttr => intern(new ArrayAttr(elements));
export const dictionaryAttr = (entries: Attributes): DictionaryAttr => intern(new DictionaryAttr(entries));

/** Positions and segment sizes are made very often, and this finds one without making its elements. */
const integerArrays = new Map<string, DenseArrayAttr>();

export function denseArrayAttr(type: NumberType, elements: readonly (NumberAttr | number)[]): DenseArrayAttr {
  const key = type instanceof FloatType ? undefined : `${type.id} ${elements.join()}`;
  const known = key && integerArrays.get(key);
  if (known) return known;
  const attributes = elements.map((element) => (typeof element === "number" ? numberAttr(element, type) : element));
  const array = intern(new DenseArrayAttr(type, attributes));
  if (key) integerArrays.set(key, array);
  return array;
}

export const stridedLayoutAttr = (strides: readonly Size[], offset: Size): StridedLayoutAttr =>
  intern(new StridedLayoutAttr(strides, offset));
