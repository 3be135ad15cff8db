// Doubles as C writes them. JavaScript's own methods round a tie up, where C rounds it to even.

const scratch = new DataView(new ArrayBuffer(8));

function bitsOf(value: number): bigint {
  scratch.setFloat64(0, value);
  return scratch.getBigUint64(0);
}

export const hasSignBit = (value: number): boolean => bitsOf(value) >> 63n === 1n;

const biasedExponent = (magnitude: number): number => Number(bitsOf(magnitude) >> 52n);

/** The digits of the whole number nearest to `magnitude * 10^scale`. */
function scaledDigits(magnitude: number, scale: number): string {
  const biased = biasedExponent(magnitude);
  const significand = BigInt.asUintN(52, bitsOf(magnitude)) + (biased > 0 ? 1n << 52n : 0n);
  const power = Math.max(biased, 1) - 1075;
  const factor = (twos: number, tens: number): bigint =>
    (10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  const [dividend, divisor] = [significand * factor(power, scale), factor(-power, -scale)];
  const quotient = dividend / divisor;
  const roundsUp = 2n * (dividend % divisor) + (quotient & 1n) > divisor;
  return String(roundsUp ? quotient + 1n : quotient);
}

function significantDigits(magnitude: number, count: number): { digits: string; exponent: number } {
  // Enough digits that the neighbour of a power of ten is not rounded up to it.
  const exponent = Number(magnitude.toExponential(25).split("e")[1]);
  const digits = scaledDigits(magnitude, count - 1 - exponent).padStart(count, "0");
  return { digits: digits.slice(0, count), exponent: exponent + digits.length - count };
}

/** `digits * 10^-places`, without an exponent. */
function withPoint(digits: string, places: number): string {
  if (places <= 0) return digits + "0".repeat(-places);
  const padded = digits.padStart(places + 1, "0");
  return `${padded.slice(0, -places)}.${padded.slice(-places)}`;
}

const exponentSuffix = (exponent: number): string =>
  `e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;

/** C's `%f`, `%e` and `%g` of a finite number without a sign. */
export const floatStyles = {
  f: (magnitude: number, precision: number): string => withPoint(scaledDigits(magnitude, precision), precision),
  e(magnitude: number, precision: number): string {
    const { digits, exponent } = significantDigits(magnitude, precision + 1);
    return withPoint(digits, precision) + exponentSuffix(exponent);
  },
  g(magnitude: number, precision: number, keepsZeros = false): string {
    const count = Math.max(precision, 1);
    const { digits, exponent } = significantDigits(magnitude, count);
    const isFixed = exponent >= -4 && exponent < count;
    const text = withPoint(digits, count - 1 - (isFixed ? exponent : 0));
    const trimmed = keepsZeros || !text.includes(".") ? text : text.replace(/\.?0*$/, "");
    return isFixed ? trimmed : trimmed + exponentSuffix(exponent);
  },
};

export const nonFiniteName = (value: number): string => (Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf");

/** C's `%g`. */
export function general(value: number, precision = 6): string {
  const magnitude = Math.abs(value);
  const text = Number.isFinite(value) ? floatStyles.g(magnitude, precision) : nonFiniteName(magnitude);
  return hasSignBit(value) ? `-${text}` : text;
}

/** From about 1e-10 to 1e15, where digits.c writes no exponent. */
function isEveryday(magnitude: number): boolean {
  const log2 = biasedExponent(magnitude) - 1023;
  const scale = 17 - ((log2 * 1233) >> 12);
  return scale >= 0 && scale <= 27 && log2 + scale <= 54;
}

function shortestDecimal(magnitude: number): string {
  const shortest = magnitude.toExponential();
  const tiesUp = magnitude.toExponential(Math.max(shortest.indexOf("e") - 2, 0));
  const [mantissa, exponent] = (Number(tiesUp) === magnitude ? tiesUp : shortest).split("e");
  const digits = mantissa.replace(".", "");
  return withPoint(digits, digits.length - 1 - Number(exponent));
}

/** Digits that read back as the same double. */
export function exactDigits(finite: number): string {
  if (finite === 0) return Object.is(finite, -0) ? "-0.0" : "0";
  if (isEveryday(Math.abs(finite))) return (finite < 0 ? "-" : "") + shortestDecimal(Math.abs(finite));
  for (let precision = 15; ; precision++) {
    const text = general(finite, precision);
    if (Number(text) === finite) return text;
  }
}
