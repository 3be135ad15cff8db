/** An IEEE 754 binary format. Floats are kept as bits, because a JavaScript number loses a NaN's payload. */
export interface FloatFormat {
  readonly exponentBits: number;
  readonly fractionBits: number;
}

/** A finite float, exactly: `significand * 2 ** exponent`. */
export interface ExactFloat {
  readonly negative: boolean;
  readonly significand: bigint;
  readonly exponent: number;
}

export const DOUBLE: FloatFormat = { exponentBits: 11, fractionBits: 52 };

const scratch = new DataView(new ArrayBuffer(8));

const biasOf = (format: FloatFormat): number => 2 ** (format.exponentBits - 1) - 1;
const ones = (count: number): bigint => (1n << BigInt(count)) - 1n;
const signBit = (format: FloatFormat): bigint => 1n << BigInt(format.exponentBits + format.fractionBits);
const infinityBits = (format: FloatFormat): bigint => ones(format.exponentBits) << BigInt(format.fractionBits);

export const bitLength = (value: bigint): number => (value === 0n ? 0 : value.toString(2).length);

/** Undefined for infinities and NaNs. */
export function exactFloat(bits: bigint, format: FloatFormat): ExactFloat | undefined {
  if ((bits & infinityBits(format)) === infinityBits(format)) return undefined;
  const field = Number((bits >> BigInt(format.fractionBits)) & ones(format.exponentBits));
  const leadingOne = field === 0 ? 0n : 1n << BigInt(format.fractionBits);
  return {
    negative: (bits & signBit(format)) !== 0n,
    significand: leadingOne | (bits & ones(format.fractionBits)),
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
  if (!exact) {
    const quietNaN = (bits & ones(from.fractionBits)) === 0n ? 0n : 1n << BigInt(to.fractionBits - 1);
    return sign | infinityBits(to) | quietNaN;
  }
  if (exact.significand === 0n) return sign;
  const field = Math.max(exact.exponent + bitLength(exact.significand) - 1 + biasOf(to), 1);
  const significand = shiftRightToNearestEven(exact.significand, field - biasOf(to) - to.fractionBits - exact.exponent);
  // The significand's leading one, and any carry out of the rounding, add themselves to the exponent field.
  const magnitude = (BigInt(field - 1) << BigInt(to.fractionBits)) + significand;
  return sign | (magnitude < infinityBits(to) ? magnitude : infinityBits(to));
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
