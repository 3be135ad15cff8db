/** The language's operations on `{ shape, data }`, written for plainness. They share no code with the compiler. */

export const count = (shape) => shape.reduce((product, size) => product * size, 1);
export const axesOf = ({ shape }) => [...shape.keys()];
export const largest = ({ data }) => data.reduce((most, x) => Math.max(most, Math.abs(x)), 0);

export class TooLarge extends Error {}

/** Keeps the tests quick. */
export function bounded(shape) {
  if (count(shape) > 120_000) throw new TooLarge();
  return shape;
}

/** Where the elements are that these axes run over, in row-major order. An axis of size 1 can be given another size. */
function offsets({ shape }, axes, sizes = axes.map((axis) => shape[axis])) {
  let found = [0];
  for (const [position, axis] of axes.entries()) {
    const stride = (shape[axis] ?? 1) === 1 ? 0 : count(shape.slice(axis + 1));
    const outer = found;
    found = [];
    for (const start of outer) for (let i = 0; i < sizes[position]; i++) found.push(start + i * stride);
  }
  return found;
}

export const without = (axes, removed) => axes.filter((axis) => !removed.includes(axis));

/** Pairs of sizes, lined up at the last axis. */
export function aligned(a, b) {
  const rank = Math.max(a.length, b.length);
  return Array.from({ length: rank }, (_, axis) => [a.at(axis - rank) ?? 1, b.at(axis - rank) ?? 1]);
}

export const map = ({ shape, data }, f) => ({ shape, data: data.map((x) => f(x)) });

export function zip(a, b, f) {
  const shape = bounded(aligned(a.shape, b.shape).map(([x, y]) => Math.max(x, y)));
  const [left, right] = [a, b].map((t) =>
    offsets(
      t,
      axesOf({ shape }).map((axis) => axis - shape.length + t.shape.length),
      shape,
    ),
  );
  return { shape, data: left.map((offset, i) => f(a.data[offset], b.data[right[i]])) };
}

export const permute = (a, order) => ({
  shape: order.map((axis) => a.shape[axis]),
  data: offsets(a, order).map((offset) => a.data[offset]),
});

export function reduce(a, axis, f) {
  const along = offsets(a, [axis]);
  const line = (start) => along.map((offset) => a.data[start + offset]);
  return { shape: a.shape.with(axis, 1), data: offsets(a, without(axesOf(a), [axis])).map((start) => f(line(start))) };
}

/** The places along one axis, in the order given. */
export function select(a, axis, places) {
  const inner = count(a.shape.slice(axis + 1));
  const starts = offsets(a, axesOf(a).slice(0, axis)).flatMap((start) => places.map((place) => start + place * inner));
  const shape = bounded(a.shape.with(axis, places.length));
  return { shape, data: starts.flatMap((start) => a.data.slice(start, start + inner)) };
}

/** Each element is its own offset, so a part of this says where that part lies. */
export const numbered = (shape) => ({ shape, data: [...Array(count(shape)).keys()] });

export function concat(a, b, axis) {
  const [left, right] = [a, b].map(({ shape }) => count(shape.slice(axis)));
  const piece = (t, length, i) => t.data.slice(i * length, (i + 1) * length);
  const shape = bounded(a.shape.with(axis, a.shape[axis] + b.shape[axis]));
  return {
    shape,
    data: numbered(shape.slice(0, axis)).data.flatMap((i) => [...piece(a, left, i), ...piece(b, right, i)]),
  };
}

/** Of shapes or of types. */
export function contractedShape(a, pairedA, b, pairedB) {
  const shape = [...a.filter((_, axis) => !pairedA.includes(axis)), ...b.filter((_, axis) => !pairedB.includes(axis))];
  return shape.length === 0 ? [1, 1] : shape;
}

export function contract(a, pairedA, b, pairedB) {
  const shape = bounded(contractedShape(a.shape, pairedA, b.shape, pairedB));
  const [left, right] = [offsets(a, pairedA), offsets(b, pairedB)];
  const columns = offsets(b, without(axesOf(b), pairedB));
  const data = [];
  for (const row of offsets(a, without(axesOf(a), pairedA))) {
    for (const column of columns) {
      let sum = 0;
      for (let k = 0; k < left.length; k++) sum += a.data[row + left[k]] * b.data[column + right[k]];
      data.push(sum);
    }
  }
  return { shape, data };
}

/** As `MG_PRINT=json` nests it. */
export function nested({ shape, data }) {
  const group = (items, size) =>
    Array.from({ length: items.length / size }, (_, i) => items.slice(i * size, (i + 1) * size));
  return shape.reduceRight(group, data)[0];
}
