/** The steps of steps.ts, for what the full language adds. `one` is an input, so what is made from it is no constant. */
import { axesOf, concat, contract, count, numbered, reduce, select, zip } from "./reference.ts";
import { elementwisePair, mapping, REDUCTIONS, weighted } from "./steps.ts";

const FUNCTIONS = { abs: Math.abs, tanh: Math.tanh, sin: Math.sin, cos: Math.cos };
const reshaped = ({ data }, shape) => ({ shape, data });
const spelled = (axis, rank, chance) => (chance.odds(0.3) ? axis - rank : axis);

function unary(a, { chance }) {
  const [name, f] = chance.pick(Object.entries(FUNCTIONS));
  return chance.odds(0.8) ? mapping(a, `${name}(${a.name})`, f) : mapping(a, `${a.name} ** 2`, (x) => x * x);
}

function choice(a, body) {
  const { inputs, type } = elementwisePair(a, body);
  const [x, y] = inputs.map(({ name }) => name);
  const [text, f] = body.chance.pick([
    [`maximum(${x}, ${y})`, Math.max],
    [`minimum(${x}, ${y})`, Math.min],
    [`where(${x} > 0.0123, ${x}, ${y})`, (p, q) => (p > 0.0123 ? p : q)],
  ]);
  return { inputs, type, text, compute: (s, t) => zip(s, t, f) };
}

function reduction(a, { chance }) {
  const axis = chance.pick(axesOf(a));
  const [kind, f] = chance.pick(Object.entries({ ...REDUCTIONS, min: (line) => Math.min(...line) }));
  const text = `${kind}(${a.name}, ${spelled(axis, a.shape.length, chance)})`;
  const compute = (t) => reshaped(reduce(t, axis, f), a.shape.toSpliced(axis, 1));
  return a.shape.length > 1 && { inputs: [a], type: a.type.toSpliced(axis, 1), text, compute };
}

function runningSum(a, { chance }) {
  const axis = chance.pick(axesOf(a));
  const inner = count(a.shape.slice(axis + 1));
  const compute = (t) => {
    const data = [...t.data];
    for (const i of data.keys()) if (Math.floor(i / inner) % a.shape[axis] > 0) data[i] += data[i - inner];
    return { shape: t.shape, data };
  };
  return { inputs: [a], type: a.type, text: `cumsum(${a.name}, ${axis})`, compute };
}

function joining(a, body) {
  const axis = body.chance.pick(axesOf(a));
  const b = body.chance.odds(0.3) ? a : body.fresh(a.shape.with(axis, body.size()));
  const joined = (x, y) => (x === "?" || y === "?" ? "?" : x + y);
  const type = a.type.map((size, i) => (i === axis ? joined(size, b.type[i]) : size === "?" ? b.type[i] : size));
  return { inputs: [a, b], type, text: `concat(${a.name}, ${b.name}, ${axis})`, compute: (s, t) => concat(s, t, axis) };
}

function taking(a, body) {
  const places = Array.from({ length: body.size() }, () => body.chance.between(0, a.shape[0] - 1));
  const text = `take(${a.name}, [${places.join(", ")}])`;
  return { inputs: [a], type: a.type.with(0, places.length), text, compute: (t) => select(t, 0, places) };
}

/** A batch of matrices, times one matrix or a vector. */
function product(a, body) {
  const last = a.shape.length - 1;
  const b = body.fresh(last > 0 && body.chance.odds(0.4) ? [a.shape[last]] : [a.shape[last], body.size()]);
  const type = [...a.type.slice(0, -1), ...b.type.slice(1)];
  return { inputs: [a, b], type, text: `${a.name} @ ${b.name}`, compute: (s, t) => contract(s, [last], t, [0]) };
}

/** One entry of a subscript. `start` gives its first place, from the value of the loop's counter. */
function subscriptEntry(size, type, mayDrop, { chance, counter }) {
  const length = mayDrop && chance.odds(0.35) ? undefined : chance.between(1, size);
  const room = size - (length ?? 1) + 1;
  if (chance.odds(0.3)) return { text: ":", start: () => 0, length: size, type };
  if (counter && chance.odds(0.6)) {
    const lo = `${counter.name} % ${room}`;
    return { text: length ? `${lo}:${lo} + ${length}` : lo, start: (i) => i % room, length, type: length };
  }
  const lo = chance.between(0, room - 1);
  const entry = { start: () => lo, length, type: length };
  if (!length) return { ...entry, text: chance.pick([`${lo}`, `${lo - size}`, `${lo} * one`]) };
  if (chance.odds(0.3)) return { ...entry, text: `${lo}:${lo + length} * one`, type: "?" };
  return { ...entry, text: `${lo || ""}:${lo + length}` };
}

/** A part of `a`, which keeps at least one axis. */
function part(a, body) {
  const kept = body.chance.pick(axesOf(a));
  const entries = a.shape.map((size, axis) => subscriptEntry(size, a.type[axis], axis !== kept, body));
  const staying = entries.filter(({ length }) => length);
  const shape = staying.map(({ length }) => length);
  const of = (tensor, counter) => {
    const cut = (t, { start, length = 1 }, axis) =>
      select(
        t,
        axis,
        numbered([length]).data.map((i) => start(counter?.data[0]) + i),
      );
    return reshaped(entries.reduce(cut, tensor), shape);
  };
  const text = entries.map((entry) => entry.text).join(", ");
  return { text, shape, type: staying.map(({ type }) => type), of, inputs: body.counter ? [body.counter] : [] };
}

function slicing(a, body) {
  const { text, type, of, inputs } = part(a, body);
  return { inputs: [a, ...inputs], type, text: `${a.name}[${text}]`, compute: of };
}

/** The same value, with a size that is known only at run time. */
function hiding(a, { chance }) {
  const axis = chance.pick(axesOf(a));
  const text = `${a.name}[${":, ".repeat(axis)}:${a.shape[axis]} * one]`;
  return { ...mapping(a, text, (x) => x), type: a.type.with(axis, "?") };
}

/** The new part is a number, another tensor, or made from the old part. */
function update(a, body) {
  const { text, shape, of, inputs } = part(a, body);
  const name = body.newName();
  const b = body.fresh(shape.slice(body.chance.between(0, shape.length - 1)));
  const [right, f] = body.chance.pick([
    ["0.25", () => 0.25],
    [b.name, (_, y) => y],
    [`${name}[${text}] * 0.5 + 1`, (x) => x * 0.5 + 1],
  ]);
  const compute = (s, t, counter) => {
    const [data, values] = [[...s.data], zip(of(s, counter), t, f).data];
    for (const [i, offset] of of(numbered(s.shape), counter).data.entries()) data[offset] = values[i];
    return { shape: s.shape, data };
  };
  const before = [`let ${name} = ${a.name}`, `let ${name}[${text}] = ${right}`];
  return { inputs: [a, b, ...inputs], type: a.type, text: name, before, compute };
}

/** The source and the target overlap, which an update in place must allow for. */
function shifting(a, body) {
  const [size, name] = [a.shape[0], body.newName()];
  const [to, from] = body.chance.shuffled([0, 1]);
  const rows = (lo) => `${name}[${lo}:${lo + size - 1}]`;
  const places = numbered([size]).data.map((i) => (i >= to && i < to + size - 1 ? i - to + from : i));
  const before = [`let ${name} = ${a.name}`, `let ${rows(to)} = ${rows(from)}`];
  return size > 1 && { inputs: [a], type: a.type, text: name, before, compute: (t) => select(t, 0, places) };
}

export const FULL_STEPS = weighted([
  [unary, 4],
  [choice, 2],
  [reduction, 2],
  [runningSum, 1],
  [joining, 2],
  [taking, 1],
  [product, 2],
  [slicing, 5],
  [hiding, 3],
  [update, 7],
  [shifting, 1],
]);
