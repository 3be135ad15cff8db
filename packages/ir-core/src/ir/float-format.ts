/** A binary format in the manner of IEEE 754. Floats are kept as bits, because a JavaScript number loses a NaN's payload. */
export interface FloatFormat {
  readonly exponentBits: number;
  readonly fractionBits: number;
  /** Where it is not IEEE's. */
  readonly bias?: number;
  /** A format with no infinities says which bits, if any, are its NaN. */
  readonly onlyNaN?: "all ones" | "negative zero" | "none";
  /** x87 stores the leading bit of the significand, which other formats imply. */
  readonly storesLeadingBit?: boolean;
}

/** A finite float, exactly: `significand * 2 ** exponent`. */
export interface ExactFloat {
  readonly negative: boolean;
  readonly significand: bigint;
  readonly exponent: number;
}

export const DOUBLE: FloatFormat = { exponentBits: 11, fractionBits: 52 };

const scratch = new DataView(new ArrayBuffer(8));

const biasOf = (format: FloatFormat): number => format.bias ?? 2 ** (format.exponentBits - 1) - 1;
const ones = (count: number): bigint => (1n << BigInt(count)) - 1n;
const exponentShift = (format: FloatFormat): number => format.fractionBits + (format.storesLeadingBit ? 1 : 0);
export const floatWidth = (format: FloatFormat): number => 1 + format.exponentBits + exponentShift(format);
const signBit = (format: FloatFormat): bigint => 1n << BigInt(floatWidth(format) - 1);

/** The bits of an exponent field and a fraction that lie side by side in `magnitude`. */
function encodeMagnitude(magnitude: bigint, { fractionBits, storesLeadingBit }: FloatFormat): bigint {
  if (!storesLeadingBit) return magnitude;
  const field = magnitude >> BigInt(fractionBits);
  return ((2n * field + (field > 0n ? 1n : 0n)) << BigInt(fractionBits)) | (magnitude & ones(fractionBits));
}

/** The least magnitude that is not a finite number's. */
function firstNonFinite({ exponentBits, fractionBits, onlyNaN }: FloatFormat): bigint {
  if (!onlyNaN) return ones(exponentBits) << BigInt(fractionBits);
  return ones(exponentBits + fractionBits) + (onlyNaN === "all ones" ? 0n : 1n);
}

/** What an infinity or a NaN becomes. */
function nonFinite(sign: bigint, isNotANumber: boolean, format: FloatFormat): bigint {
  if (format.onlyNaN === "negative zero") return signBit(format);
  if (format.onlyNaN) return sign | (signBit(format) - 1n);
  const quiet = isNotANumber ? 1n << BigInt(format.fractionBits - 1) : 0n;
  return sign | encodeMagnitude(firstNonFinite(format) | quiet, format);
}

export const bitLength = (value: bigint): number => (value === 0n ? 0 : value.toString(2).length);

/** Undefined for infinities and NaNs. */
export function exactFloat(bits: bigint, format: FloatFormat): ExactFloat | undefined {
  const field = Number((bits >> BigInt(exponentShift(format))) & ones(format.exponentBits));
  const fraction = bits & ones(format.fractionBits);
  if (((BigInt(field) << BigInt(format.fractionBits)) | fraction) >= firstNonFinite(format)) return undefined;
  if (format.onlyNaN === "negative zero" && bits === signBit(format)) return undefined;
  const leadingOne = field === 0 ? 0n : 1n << BigInt(format.fractionBits);
  return {
    negative: (bits & signBit(format)) !== 0n,
    significand: leadingOne | fraction,
    exponent: Math.max(field, 1) - biasOf(format) - format.fractionBits,
  };
}

function shiftRightToNearestEven(value: bigint, count: number): bigint {
  if (count <= 0) return value << BigInt(-count);
  const kept = value >> BigInt(count);
  const lost = value & ones(count);
  const half = 1n << BigInt(count - 1);
  return lost > half || (lost === half && (kept & 1n) === 1n) ? kept + 1n : kept;
}

function convert(bits: bigint, from: FloatFormat, to: FloatFormat): bigint {
  if (from === to) return bits;
  const sign = (bits & signBit(from)) === 0n ? 0n : signBit(to);
  const exact = exactFloat(bits, from);
  if (!exact) return nonFinite(sign, from.onlyNaN !== undefined || (bits & ones(from.fractionBits)) !== 0n, to);
  const zero = to.onlyNaN === "negative zero" ? 0n : sign;
  if (exact.significand === 0n) return zero;
  const field = Math.max(exact.exponent + bitLength(exact.significand) - 1 + biasOf(to), 1);
  const significand = shiftRightToNearestEven(exact.significand, field - biasOf(to) - to.fractionBits - exact.exponent);
  // The significand's leading one, and any carry out of the rounding, add themselves to the exponent field.
  const magnitude = (BigInt(field - 1) << BigInt(to.fractionBits)) + significand;
  if (magnitude >= firstNonFinite(to)) return nonFinite(sign, false, to);
  return magnitude === 0n ? zero : sign | encodeMagnitude(magnitude, to);
}

/** The nearest value of the format, ties to even. */
export function floatToBits(value: number, format: FloatFormat): bigint {
  scratch.setFloat64(0, value);
  return convert(Number.isNaN(value) ? 0x7ff8000000000000n : scratch.getBigUint64(0), DOUBLE, format);
}

export function bitsToFloat(bits: bigint, format: FloatFormat): number {
  scratch.setBigUint64(0, convert(bits, format, DOUBLE));
  return scratch.getFloat64(0);
}
