// How MLIR spells strings, names and floats.
import { bitLength, DOUBLE, type ExactFloat, exactFloat, type FloatFormat, floatToBits } from "./float-format.ts";

const NOT_ASCII = /[^\0-\x7f]/;
const NEEDS_ESCAPE = /[^ !#-[\]-~]/;
const HEX_BYTES = Array.from({ length: 256 }, (_, byte) => byte.toString(16).toUpperCase().padStart(2, "0"));

/** MLIR's strings are bytes. They are held as JavaScript strings of one character a byte; this makes one from text. */
export function utf8Bytes(text: string): string {
  if (!NOT_ASCII.test(text)) return text;
  return text.replace(/[^\0-\x7f]+/g, (run) =>
    Array.from(new TextEncoder().encode(run), (byte) => String.fromCharCode(byte)).join(""),
  );
}

export function utf8Text(bytes: string): string {
  if (!NOT_ASCII.test(bytes)) return bytes;
  return bytes.replace(/[\x80-\xff]+/g, (run) =>
    new TextDecoder().decode(Uint8Array.from(run, (byte) => byte.charCodeAt(0))),
  );
}

/** A string literal, which MLIR and LLVM IR escape alike. */
export function quote(bytes: string): string {
  if (!NEEDS_ESCAPE.test(bytes)) return `"${bytes}"`;
  const escaped = (byte: string): string => (byte === "\\" ? "\\\\" : `\\${HEX_BYTES[byte.charCodeAt(0)]}`);
  return `"${bytes.replace(/[^ !#-[\]-~]/g, escaped)}"`;
}

export const keywordOrString = (name: string): string => (/^[A-Za-z_][\w$.]*$/.test(name) ? name : quote(name));

export const symbolName = (name: string): string => `@${keywordOrString(name)}`;

export function hexDigits(bytes: Uint8Array): string {
  const digits = new Uint8Array(bytes.length * 2);
  for (let i = 0; i < bytes.length; i++) {
    digits[2 * i] = HEX_BYTES[bytes[i]].charCodeAt(0);
    digits[2 * i + 1] = HEX_BYTES[bytes[i]].charCodeAt(1);
  }
  return new TextDecoder().decode(digits);
}

const DIGIT_VALUES = new Uint8Array(128).map((_, code) => Number.parseInt(String.fromCharCode(code), 16));

export function bytesOfHex(digits: string): Uint8Array {
  const bytes = new Uint8Array(digits.length / 2);
  for (let i = 0; i < bytes.length; i++) {
    bytes[i] = (DIGIT_VALUES[digits.charCodeAt(2 * i)] << 4) | DIGIT_VALUES[digits.charCodeAt(2 * i + 1)];
  }
  return bytes;
}

/** `digits * 10 ** exponent`, with no zero at either end of the digits. */
interface Decimal {
  readonly digits: string;
  readonly exponent: number;
}

// LLVM's estimate of log10(2). It decides which digits are cut before rounding, so it shows in the last one.
const DIGITS_PER_BIT = 59 / 196;

function toDecimal(float: ExactFloat, precision: number): Decimal {
  const trailingZeros = bitLength(float.significand & -float.significand) - 1;
  const odd = float.significand >> BigInt(trailingZeros);
  const twos = float.exponent + trailingZeros;
  const whole = twos >= 0 ? odd << BigInt(twos) : odd * 5n ** BigInt(-twos);
  const spareBits = bitLength(whole) - Math.ceil(precision / DIGITS_PER_BIT);
  const cut = Math.max(Math.floor((spareBits * 59) / 196), 0);
  const uncut = (whole / 10n ** BigInt(cut)).toString();
  const dropped = Math.max(uncut.length - precision, 0);
  const rounded = (BigInt(uncut.slice(0, precision)) + (dropped > 0 && uncut[precision] >= "5" ? 1n : 0n)).toString();
  const digits = rounded.replace(/0+$/, "");
  return { digits, exponent: Math.min(twos, 0) + cut + dropped + rounded.length - digits.length };
}

function shortForm({ digits, exponent }: Decimal): string {
  const power = exponent + digits.length - 1;
  const magnitude = String(Math.abs(power)).padStart(2, "0");
  return `${digits[0]}.${digits.slice(1).padEnd(6, "0")}e${power < 0 ? "-" : "+"}${magnitude}`;
}

/** Undefined for a whole number that would have no point, which MLIR would read back as an integer. */
function fullForm({ digits, exponent }: Decimal, precision: number): string | undefined {
  const power = exponent + digits.length - 1;
  if (exponent > 3 || power >= precision || power < -3) {
    return `${digits[0]}.${digits.slice(1) || "0"}E${power < 0 ? "" : "+"}${power}`;
  }
  if (exponent >= 0) return undefined;
  return power >= 0
    ? `${digits.slice(0, power + 1)}.${digits.slice(power + 1)}`
    : `0.${"0".repeat(-power - 1)}${digits}`;
}

/** Whether the decimal is within half a unit of the float's last place. */
function isNearest(float: ExactFloat, { digits, exponent }: Decimal): boolean {
  const scale = (value: bigint, twos: number, tens: number): bigint =>
    (value << BigInt(Math.max(twos, 0))) * 10n ** BigInt(Math.max(tens, 0));
  const unit = scale(1n, float.exponent, -exponent);
  const error = 2n * (scale(BigInt(digits), -float.exponent, exponent) - float.significand * unit);
  return -unit <= error && error <= unit;
}

/** Six digits where they read back exactly, else all that the format needs, else the bits in hex. */
export function floatLiteral(bits: bigint, format: FloatFormat): string {
  const hex = `0x${bits.toString(16).toUpperCase()}`;
  const float = exactFloat(bits, format);
  if (!float) return hex;
  const sign = float.negative ? "-" : "";
  if (float.significand === 0n) return `${sign}0.000000e+00`;
  const decimal = toDecimal(float, 6);
  const short = sign + shortForm(decimal);
  const isWide = format.fractionBits > DOUBLE.fractionBits;
  if (isWide ? isNearest(float, decimal) : floatToBits(Number(short), format) === bits) return short;
  const precision = 2 + Math.floor((format.fractionBits + 1) * DIGITS_PER_BIT);
  const full = fullForm(toDecimal(float, precision), precision);
  return full === undefined ? hex : sign + full;
}
