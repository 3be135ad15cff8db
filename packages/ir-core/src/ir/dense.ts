import { type NumberAttr, type NumberType, numberAttrFromBits } from "./attributes.ts";
import { Attribute, intern, type Show } from "./interned.ts";
import { hexDigits } from "./spelling.ts";
import { elementCount, i1, type Shape, type ShapedType } from "./types.ts";

/** MLIR prints a constant with more elements than this in hex. */
export const MOST_DECIMAL_ELEMENTS = 100;

export const byteWidth = (type: NumberType): number => Math.ceil(type.width / 8);

/** A constant tensor or vector. */
export abstract class ElementsAttr extends Attribute {
  readonly keyword: string = "dense";

  constructor(readonly type: ShapedType) {
    super();
  }

  get length(): number {
    return elementCount(this.type.shape) as number;
  }

  /** Whether it holds one element for all. */
  get isSplat(): boolean {
    return false;
  }

  /** How many elements its text has to list. */
  get listedLength(): number {
    return this.isSplat ? 0 : this.length;
  }

  /** The text between the angle brackets. */
  abstract get literal(): string;

  format(show: Show): string {
    return `${this.keyword}<${this.literal}> : ${show(this.type)}`;
  }
}

/** Puts the elements' texts in the brackets of their shape. */
export function nestLiterals(literals: readonly string[], shape: Shape): string {
  let parts = literals;
  for (const size of shape.toReversed() as number[]) {
    const inner = parts;
    const group = (start: number): string => `[${inner.slice(start, start + size).join(", ")}]`;
    parts = Array.from({ length: inner.length / size }, (_, i) => group(i * size));
  }
  return parts[0] ?? "";
}

/** Numbers, as little-endian bytes. When all its elements are equal, it holds just one. */
export class DenseElementsAttr extends ElementsAttr {
  constructor(
    type: ShapedType,
    readonly bytes: Uint8Array,
  ) {
    super(type);
  }

  get elementType(): NumberType {
    return this.type.elementType as NumberType;
  }

  override get isSplat(): boolean {
    return this.bytes.length === byteWidth(this.elementType);
  }

  /** The value of every element, if they are all equal. */
  get splat(): NumberAttr | undefined {
    return this.isSplat ? this.element(0) : undefined;
  }

  element(position: number): NumberAttr {
    const width = byteWidth(this.elementType);
    const start = (position * width) % this.bytes.length;
    let bits = 0n;
    for (let i = width - 1; i >= 0; i--) bits = (bits << 8n) | BigInt(this.bytes[start + i]);
    return numberAttrFromBits(bits, this.elementType);
  }

  elements(): NumberAttr[] {
    return Array.from({ length: this.length }, (_, position) => this.element(position));
  }

  /** The bytes of all the elements, a splat's repeated. */
  allBytes(): Uint8Array {
    const size = this.length * byteWidth(this.elementType);
    if (size === this.bytes.length) return this.bytes;
    return new Uint8Array(size).map((_, i) => this.bytes[i % this.bytes.length]);
  }

  get literal(): string {
    if (this.isSplat || this.length <= MOST_DECIMAL_ELEMENTS) return this.decimalLiteral;
    return `"0x${hexDigits(this.elementType === i1 ? packBits(this.bytes) : this.bytes)}"`;
  }

  get decimalLiteral(): string {
    const literals = (): string[] => this.elements().map((element) => element.literal);
    return this.splat?.literal ?? nestLiterals(literals(), this.type.shape);
  }
}

function packBits(booleans: Uint8Array): Uint8Array {
  const packed = new Uint8Array(Math.ceil(booleans.length / 8));
  for (let i = 0; i < booleans.length; i++) packed[i >> 3] |= booleans[i] << (i & 7);
  return packed;
}

function hash(bytes: Uint8Array): number {
  let state = 0;
  for (let i = 0; i < bytes.length; i++) state = Math.imul(state ^ bytes[i], 0x01000193);
  return state;
}

export const repeats = (bytes: Uint8Array, pattern: Uint8Array): boolean =>
  bytes.every((byte, i) => byte === pattern[i % pattern.length]);

/** `bytes` holds every element, or one for all. It is kept, not copied. */
export function denseAttrFromBytes(type: ShapedType, bytes: Uint8Array): DenseElementsAttr {
  const first = bytes.slice(0, byteWidth(type.elementType as NumberType));
  const stored = first.length === 0 || repeats(bytes, first) ? first : bytes;
  const candidate = new DenseElementsAttr(type, stored);
  for (let slot = hash(stored); ; slot++) {
    const known = intern(candidate, `dense ${type.id} ${stored.length} ${slot}`);
    if (known === candidate || repeats(known.bytes, stored)) return known;
  }
}

export function storeBits(bytes: Uint8Array, position: number, width: number, bits: bigint): void {
  for (let i = 0; i < width; i++) bytes[position * width + i] = Number((bits >> BigInt(8 * i)) & 0xffn);
}

/** From a typed array of the type's element type, or from attributes. A single element is repeated. */
export function denseAttr(type: ShapedType, elements: ArrayBufferView | readonly NumberAttr[]): DenseElementsAttr {
  if (ArrayBuffer.isView(elements)) {
    return denseAttrFromBytes(type, new Uint8Array(elements.buffer, elements.byteOffset, elements.byteLength));
  }
  const width = byteWidth(type.elementType as NumberType);
  const bytes = new Uint8Array(elements.length * width);
  for (const [position, element] of elements.entries()) storeBits(bytes, position, width, element.bits);
  return denseAttrFromBytes(type, bytes);
}
