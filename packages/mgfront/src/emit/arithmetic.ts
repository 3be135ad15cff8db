// Functions of constants that JavaScript lacks, or defines otherwise than C and NumPy.

export function roundToEven(a: number): number {
  const rounded = Math.round(a);
  return rounded - a === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

export const power = (a: number, b: number): number => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b);

/** It has the sign of `b`. */
export function remainder(a: number, b: number): number {
  const left = a % b;
  if (left === 0) return b < 0 ? -0 : 0;
  return left < 0 === b < 0 ? left : left + b;
}

/** By the Maclaurin series near 0, and elsewhere by Laplace's continued fraction for 1 - erf. */
export function erf(a: number): number {
  const x = Math.abs(a);
  let tail = 0;
  if (x < 1) {
    for (let n = 24; n > 0; n--) tail = ((-x * x) / n) * (1 / (2 * n + 1) + tail);
    return (2 / Math.sqrt(Math.PI)) * (a + a * tail);
  }
  for (let n = 400; n > 0; n--) tail = n / 2 / (x + tail);
  return Math.sign(a) * (1 - Math.exp(-x * x) / Math.sqrt(Math.PI) / (x + tail));
}
