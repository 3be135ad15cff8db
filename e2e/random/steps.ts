/**
 * The ways to make a new value from `a`. Each gives `{ inputs, text, type, compute }`, or nothing if it does not suit.
 * `body` supplies any other operand. A type is a shape that may have "?" in it.
 */
import { aligned, axesOf, contract, contractedShape, count, largest, map, permute, reduce, zip } from "./reference.ts";

const sum = (line) => line.reduce((total, x) => total + x, 0);
export const REDUCTIONS = { sum, mean: (line) => sum(line) / line.length, max: (line) => Math.max(...line) };
const ARITHMETIC = { "+": (x, y) => x + y, "-": (x, y) => x - y, "*": (x, y) => x * y, "/": (x, y) => x / y };
const NUMBERS = [0, 1, -1, 2, 0.5, -0.25, 3, 0.1, -1.7];

const all = ({ exact }, holds) => exact.data.every((x) => holds(x));
const isClearOfZero = (a) => all(a, (x) => Math.abs(x) > 0.05);

export const mapping = (a, text, f) => ({ inputs: [a], text, type: a.type, compute: (t) => map(t, f) });

function unary(a, { chance }) {
  const [positive, lift] = all(a, (x) => x > 0.05)
    ? [a.name, (x) => x]
    : [`${a.name} * ${a.name} + 0.5`, (x) => x * x + 0.5];
  return chance.pick([
    mapping(a, `-${a.name}`, (x) => -x),
    mapping(a, `relu(${a.name})`, (x) => Math.max(x, 0)),
    mapping(a, `exp(${a.name})`, Math.exp),
    mapping(a, `sqrt(${positive})`, (x) => Math.sqrt(lift(x))),
    mapping(a, `log(${positive})`, (x) => Math.log(lift(x))),
  ]);
}

function withNumber(a, { chance }) {
  const [number, [sign, f]] = [chance.pick(NUMBERS), chance.pick(Object.entries(ARITHMETIC))];
  const canReverse = sign !== "/" || isClearOfZero(a);
  if (canReverse && chance.odds(0.5)) return mapping(a, `${number} ${sign} ${a.name}`, (x) => f(number, x));
  return mapping(a, `${a.name} ${sign} ${number}`, (x) => f(x, number));
}

/** `a` and an operand that goes with it, in either order. Either may stretch. */
export function elementwisePair(a, body) {
  const { chance } = body;
  const sizes = a.shape.map((size, axis) => (a.type[axis] === 1 && chance.odds(0.4) ? body.size() : size));
  const shape = sizes.map((size) => (chance.odds(0.2) ? 1 : size)).slice(chance.odds(0.1) ? -1 : 0);
  const fits = (b) =>
    aligned(a.type, b.type).every(
      ([x, y], axis) => x === 1 || y === 1 || new Set(aligned(a.shape, b.shape)[axis]).size === 1,
    );
  const b = body.existing(fits) ?? body.fresh(shape, { keepsOnes: true });
  const type = aligned(a.type, b.type).map(([x, y]) => (x === 1 || (x === "?" && y !== 1) ? y : x));
  return { inputs: chance.shuffled([a, b]), type };
}

function arithmetic(a, body) {
  const { inputs, type } = elementwisePair(a, body);
  const [sign, f] = body.chance.pick(Object.entries(ARITHMETIC));
  const [x, y] = inputs.map(({ name }) => name);
  const isSafe = sign !== "/" || isClearOfZero(inputs[1]);
  const [text, g] = isSafe ? [`${x} ${sign} ${y}`, f] : [`${x} / (relu(${y}) + 1)`, (p, q) => p / (Math.max(q, 0) + 1)];
  return { inputs, type, text, compute: (s, t) => zip(s, t, g) };
}

/** Only where rounding cannot change the answer. */
function comparison(a, body) {
  const bound = body.chance.pick(NUMBERS) / 4 + 0.00123;
  if (body.chance.odds(0.5)) {
    return (
      all(a, (x) => Math.abs(x - bound) > 1e-7) && mapping(a, `ge(${a.name}, ${bound})`, (x) => Number(x >= bound))
    );
  }
  const { inputs, type } = elementwisePair(a, body);
  const [x, y] = inputs;
  const isClose = largest(zip(x.exact, y.exact, (p, q) => Number(Math.abs(p - q - bound) < 1e-7))) > 0;
  const compute = (s, t) => zip(s, t, (p, q) => Number(p >= q + bound));
  return !isClose && { inputs, type, text: `ge(${x.name}, ${y.name} + ${bound})`, compute };
}

/** Alone, or stretched back over its input, as in a softmax. */
function reduction(a, { chance }) {
  const [side, axis] =
    a.shape.length > 1 && chance.odds(0.35) ? ["col", a.shape.length - 2] : ["row", a.shape.length - 1];
  const [kind, f] = chance.pick(Object.entries(REDUCTIONS));
  const [text, compute] = [`${side}_${kind}(${a.name})`, (t) => reduce(t, axis, f)];
  if (chance.odds(0.5)) return { inputs: [a], type: a.type.with(axis, 1), text, compute };
  const [sign, g] = chance.pick(Object.entries(ARITHMETIC));
  return { inputs: [a], type: a.type, text: `${a.name} ${sign} ${text}`, compute: (t) => zip(t, compute(t), g) };
}

const permuted = (a, order, text) => ({
  inputs: [a],
  text,
  type: order.map((axis) => a.type[axis]),
  compute: (t) => permute(t, order),
});

function transposition(a) {
  const axes = axesOf(a);
  return axes.length > 1 && permuted(a, [...axes.slice(0, -2), axes.at(-1), axes.at(-2)], `transpose(${a.name})`);
}

function permutation(a, { chance }) {
  const order = chance.shuffled(axesOf(a));
  return permuted(a, order, `permute(${a.name}, ${order.join(", ")})`);
}

function reshaping(a, { chance }) {
  const shape = Array(chance.pick([1, 2, 2, 2, 3, 3, 4])).fill(1);
  for (let rest = count(a.shape), prime = 2; rest > 1; prime++) {
    for (; rest % prime === 0; rest /= prime) shape[chance.between(0, shape.length - 1)] *= prime;
  }
  return {
    inputs: [a],
    type: shape,
    text: `reshape(${a.name}, ${shape.join(", ")})`,
    compute: ({ data }) => ({ shape, data }),
  };
}

const contracted = (a, left, b, right, text) => ({
  inputs: [a, b],
  text,
  type: contractedShape(a.type, left, b.type, right),
  compute: (s, t) => contract(s, left, t, right),
});

/** With `a` on either side, and either side transposed. */
function product(a, body) {
  if (a.shape.length !== 2) return undefined;
  const { chance } = body;
  const isFirst = chance.odds(0.7);
  const [i, k] = [chance.odds(0.25), chance.odds(0.25)].map((flipped, side) => Number(flipped === (side === 1)));
  const [own, other] = isFirst ? [i, k] : [k, i];
  const inner = a.shape[own];
  const fits = ({ shape }) => shape.length === 2 && shape[other] === inner;
  const b = body.existing(fits) ?? body.fresh([body.size(), body.size()].with(other, inner));
  const [x, y] = isFirst ? [a, b] : [b, a];
  const side = ({ name }, flipped) => (flipped ? `transpose(${name})` : name);
  return contracted(x, [i], y, [k], `${side(x, i === 0)} @ ${side(y, k === 1)}`);
}

function contraction(a, body) {
  const { chance } = body;
  const left = chance.shuffled(axesOf(a)).slice(0, chance.pick([0, 1, 1, 2, 2, 3]));
  const free = Array.from({ length: chance.between(left.length === 0 ? 1 : 0, 2) }, () => chance.between(1, 5));
  const sizes = [...left.map((axis) => a.shape[axis]), ...free];
  if (sizes.length > 4 || a.shape.length - left.length + free.length > 4) return undefined;
  const order = chance.shuffled([...sizes.keys()]);
  const b = body.fresh(order.map((position) => sizes[position]));
  const right = left.map((_, position) => order.indexOf(position));
  return contracted(a, left, b, right, `contract(${a.name}, (${left.join(", ")}), ${b.name}, (${right.join(", ")}))`);
}

/** Each as often as it should be tried. */
export const weighted = (steps) => steps.flatMap(([step, weight]) => Array(weight).fill(step));

export const STEPS = weighted([
  [unary, 5],
  [withNumber, 3],
  [arithmetic, 7],
  [comparison, 1],
  [reduction, 4],
  [transposition, 2],
  [product, 5],
  [permutation, 1],
  [reshaping, 1],
  [contraction, 1],
]);

/** Large tensors are there for the products, and what fuses into them. */
export const STEPS_WHEN_LARGE = [...STEPS, ...Array(12).fill(product)];
