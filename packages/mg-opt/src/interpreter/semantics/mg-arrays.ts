// What the ops of `mg` compute, straight from the language's rules: each sum in index order, each operation rounded.
import type { mg } from "@mountain-goat/ir-core/dialects";
import { FLOAT_RULES, type FloatFunction, LIBM } from "../floats.ts";
import { newElements, Tensor } from "../tensor.ts";
import { forEachPlace, product } from "../values.ts";

type Shape = readonly number[];

const low64 = (value: bigint): bigint => BigInt.asUintN(64, value);
const whole = (value: number): bigint => (Number.isFinite(value) ? BigInt(Math.trunc(value)) : 0n);

/** SplitMix64's finaliser. */
function mix(seed: bigint): bigint {
  let z = low64(seed);
  z = low64((z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
  z = low64((z ^ (z >> 27n)) * 0x94d049bb133111ebn);
  return z ^ (z >> 31n);
}

const { exp, log, sqrt, floor, tanh, sin, cos, erf, pow, atan2 } = LIBM;

export const ELEMENTWISE: Readonly<Record<string, FloatFunction>> = {
  ...{ exp, log, sqrt, floor, tanh, sin, cos, erf, pow, atan2 },
  ...{ add: FLOAT_RULES.addf, sub: FLOAT_RULES.subf, mul: FLOAT_RULES.mulf, div: FLOAT_RULES.divf },
  ...{ neg: FLOAT_RULES.negf, abs: Math.abs, round: LIBM.roundeven, maximum: Math.max, minimum: Math.min },
  relu: (x) => Math.max(x, 0),
  sign: (x) => Math.sign(x) + 0,
  mod(a, b) {
    const rest = a % b;
    return rest === 0 ? LIBM.copysign(0, b) : rest < 0 !== b < 0 ? rest + b : rest;
  },
  random: (seed, k) => Number(mix(mix(whole(seed)) + (whole(k) + 1n) * 0x9e3779b97f4a7c15n) >> 11n) / 2 ** 53,
  and: (a, b) => Number(a !== 0 && b !== 0),
  or: (a, b) => Number(a !== 0 || b !== 0),
  eq: (a, b) => Number(a === b),
  ne: (a, b) => Number(a !== b),
  lt: (a, b) => Number(a < b),
  le: (a, b) => Number(a <= b),
  gt: (a, b) => Number(a > b),
  ge: (a, b) => Number(a >= b),
  where: (condition, a, b) => (condition !== 0 ? a : b),
};

/** An operand of rank 0 goes with every element. */
export function mapElements(compute: FloatFunction, shape: Shape, operands: readonly Tensor[]): Tensor {
  const out = newElements(shape);
  const [a, b, c] = operands.map(({ data }) => data);
  const [p, q, r] = operands.map((operand) => Math.min(operand.shape.length, 1));
  if (c) for (let i = 0; i < out.length; i++) out[i] = compute(a[i * p], b[i * q], c[i * r]);
  else if (b) for (let i = 0; i < out.length; i++) out[i] = compute(a[i * p], b[i * q]);
  else for (let i = 0; i < out.length; i++) out[i] = compute(a[i]);
  return Tensor.of(shape, out);
}

export function gather({ data }: Tensor, shape: Shape, strides: Shape, start = 0): Tensor {
  const out = newElements(shape);
  forEachPlace(shape, strides, start, (position, place) => {
    out[position] = data[place];
  });
  return Tensor.of(shape, out);
}

/** Visits each line of elements along an axis, with its number, its first place and its stride. */
function forEachLine(shape: Shape, axis: number, visit: (line: number, start: number, stride: number) => void): void {
  const [outer, inner] = [product(shape.slice(0, axis)), product(shape.slice(axis + 1))];
  for (let i = 0; i < outer; i++)
    for (let j = 0; j < inner; j++) visit(i * inner + j, i * shape[axis] * inner + j, inner);
}

type Reducer = (data: Float64Array, start: number, stride: number, count: number) => number;

const folding =
  (identity: number, combine: FloatFunction): Reducer =>
  (data, start, stride, count) => {
    let total = identity;
    for (let i = 0; i < count; i++) total = combine(total, data[start + i * stride]);
    return total;
  };

/** The first best place, or the first NaN. */
const placeOfBest =
  (sign: number): Reducer =>
  (data, start, stride, count) => {
    let best = 0;
    for (let i = 0; i < count; i++) {
      const element = data[start + i * stride];
      if (Number.isNaN(element)) return i;
      if (sign * element > sign * data[start + best * stride]) best = i;
    }
    return best;
  };

const sum = folding(0, FLOAT_RULES.addf);

const REDUCERS: Readonly<Record<mg.Reduction, Reducer>> = {
  sum,
  mean: (data, start, stride, count) => sum(data, start, stride, count) / count,
  max: folding(-Infinity, Math.max),
  min: folding(Infinity, Math.min),
  argmax: placeOfBest(1),
  argmin: placeOfBest(-1),
};

export function reduce({ shape, data }: Tensor, axis: number, kind: mg.Reduction): Tensor {
  const out = newElements(shape.with(axis, 1));
  forEachLine(shape, axis, (line, start, stride) => {
    out[line] = REDUCERS[kind](data, start, stride, shape[axis]);
  });
  return Tensor.of(shape.with(axis, 1), out);
}

export function cumsum({ shape, data }: Tensor, axis: number, reverse: boolean): Tensor {
  const [out, count] = [newElements(shape), shape[axis]];
  forEachLine(shape, axis, (_, start, stride) => {
    for (let i = 0, total = -0; i < count; i++) {
      const place = start + (reverse ? count - 1 - i : i) * stride;
      total += data[place];
      out[place] = total;
    }
  });
  return Tensor.of(shape, out);
}

export function argsort({ shape, data }: Tensor): Tensor {
  const [out, axis] = [newElements(shape), shape.length - 1];
  const order = (a: number, b: number): number =>
    a < b ? -1 : a > b ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  forEachLine(shape, axis, (_, start) => {
    const places = Array.from({ length: shape[axis] }, (_, i) => i);
    out.set(
      places.sort((i, j) => order(data[start + i], data[start + j])),
      start,
    );
  });
  return Tensor.of(shape, out);
}

export function matmul(shape: Shape, lhs: Tensor, rhs: Tensor): Tensor {
  const [out, a, b] = [newElements(shape), lhs.data, rhs.data];
  const [[rows, columns], depth] = [shape.slice(-2), lhs.shape[shape.length - 1]];
  for (let row = 0; row * columns < out.length; row++) {
    const matrix = Math.floor(row / rows) * depth * columns;
    for (let k = 0; k < depth; k++) {
      const factor = a[row * depth + k];
      for (let j = 0, to = row * columns, from = matrix + k * columns; j < columns; j++)
        out[to + j] += factor * b[from + j];
    }
  }
  return Tensor.of(shape, out);
}
