// The `mg` dialect on whole tensors. It shares no code with the lowerings, so it can judge them.
import {
  describeLocation,
  f64,
  type OpDefinition,
  type Operation,
  type StringAttr,
  Value,
} from "@mountain-goat/ir-core";
import { type Mixed, mg } from "@mountain-goat/ir-core/dialects";
import { type Descriptor, denseStart, outOfBounds, readElements, writeElements } from "../descriptor.ts";
import { truth, wrapping } from "../integers.ts";
import type { Machine } from "../machine.ts";
import { newElements, Tensor } from "../tensor.ts";
import type { Slots } from "../thread.ts";
import { family, on, read, type Semantics, type Table, type Translator } from "../translator.ts";
import { type Datum, denseStrides, Fault, forEachPlace, type Integer, product, textOf } from "../values.ts";
import { constant, identity } from "./lanewise.ts";
import { argsort, cumsum, ELEMENTWISE, gather, mapElements, matmul, reduce } from "./mg-arrays.ts";
import { expectFit } from "./tensor.ts";

type Shape = readonly number[];
/** Is given the result's shape and the operands. */
type Compute = (shape: Shape, operands: Datum[]) => Tensor;

/** More elements than this are beyond any memory. */
const MOST_ELEMENTS = 2 ** 50;

const at = (op: Operation): string => describeLocation(op.location);

function measure(t: Translator, extent: mg.Extent): (slots: Slots) => number {
  if (typeof extent === "number") return () => extent;
  if (extent instanceof Value) {
    const slot = t.slot(extent);
    return (slots) => Number(slots[slot]);
  }
  if ("tensor" in extent) {
    const slot = t.slot(extent.tensor);
    return (slots) => slots[slot].shape[extent.axis];
  }
  const factors = extent.map((factor) => measure(t, factor));
  return (slots) => product(factors.map((factor) => factor(slots)));
}

/** Checks what the op's shape rule requires, and then computes. */
function tensorOp(op: Operation, t: Translator, compute: Compute): void {
  const { machine } = t;
  const { result, requires = [] } = mg.shapeRuleOf(op) as mg.ShapeRule;
  for (const { first, second, what, where } of requires) {
    if (mg.staticSize(first) !== "?" && mg.staticSize(first) === mg.staticSize(second)) continue;
    const [a, b] = [measure(t, first), measure(t, second)];
    const message = `${op.name}: ${what} differ at runtime${where ? ` ${where}` : ""}`;
    t.step((slots) => a(slots) === b(slots) || machine.runtime.mg_fail_sizes(at(op), message, a(slots), b(slots)));
  }
  const [sizes, operands] = [result.map((extent) => measure(t, extent)), t.slots(op.operands)];
  const isFree = mg.Reshape.is(op) || mg.Update.is(op) || mg.AddAt.is(op);
  t.define(op.results[0], (slots) => {
    const shape = sizes.map((size) => size(slots));
    const count = product(shape);
    expectFit(machine, op, shape);
    if (shape.some((size) => size < 0)) throw new Fault(`a tensor cannot have the sizes ${shape.join(", ")}`);
    if (count > MOST_ELEMENTS) machine.runtime.mg_fail_memory(at(op), count);
    const tensor = compute(shape, read(slots, operands));
    if (!isFree) machine.spend(count);
    return tensor;
  });
}

const computing = <View extends { op: Operation }, Named>(
  definition: OpDefinition<View, Named>,
  make: (view: View, machine: Machine) => Compute,
): [string, Semantics] => on(definition, (view, t) => tensorOp(view.op, t, make(view, t.machine)));

const wrapIndex = wrapping(64);

function wholeNumber({ runtime }: Machine, op: Operation, value: number, what: string): Integer {
  if (!Number.isInteger(value) || Math.abs(value) >= 2 ** 63)
    runtime.mg_fail_number(at(op), `${what} must be a whole number`, value);
  return wrapIndex(value);
}

function position({ runtime }: Machine, op: Operation, given: Integer, size: number, isBound = false): number {
  const place = given < 0 ? Number(given) + size : Number(given);
  if (place < 0 || place >= size + Number(isBound)) runtime.mg_fail_index(at(op), Number(given), size);
  return place;
}

/** The place of each element that `mg.take` takes. */
function takenPlaces(machine: Machine, op: Operation, { shape: [count, ...rest] }: Tensor, picks: Tensor): number[] {
  const [places, width]: [number[], number] = [[], product(rest)];
  for (const pick of picks.data) {
    const start = position(machine, op, wholeNumber(machine, op, pick, "an index"), count) * width;
    for (let i = 0; i < width; i++) places.push(start + i);
  }
  return places;
}

/** Where a part starts, which must lie inside the whole. */
function startOfPart(whole: Shape, strides: Shape, part: Shape, offsets: readonly number[]): number {
  return whole.reduce((start, size, axis) => {
    const [from, to] = [Number(offsets[axis]), Number(offsets[axis]) + part[axis]];
    if (from < 0 || to > size)
      throw new Fault(`out-of-bounds access: ${from}..${to} is outside dimension ${axis}, of size ${size}`);
    return start + from * strides[axis];
  }, 0);
}

const permuted = (input: Tensor, shape: Shape, axes: Shape): Tensor => {
  const strides = denseStrides(input.shape);
  return gather(
    input,
    shape,
    axes.map((axis) => strides[axis]),
  );
};

function readBuffer(machine: Machine, source: Descriptor, op: Operation): Tensor {
  const [shape, start] = [source[3], denseStart(source, machine.layouts.of(f64))];
  const count = product(shape);
  if (!start || count === 0 || start.offset % 8 !== 0)
    return Tensor.of(shape, Float64Array.from(readElements(machine, source, f64, op)));
  machine.memory.check(start.block, start.offset, 8 * count, "read", op);
  start.block.expectSet(start.offset, 8 * count);
  return Tensor.borrowing(shape, new Float64Array(start.block.view.buffer, start.offset, count));
}

function writeBuffer(machine: Machine, { shape, data }: Tensor, target: Descriptor, op: Operation): void {
  if (String(shape) !== String(target[3]))
    throw outOfBounds(target, `a tensor[${shape.join("x")}] is written to a buffer of sizes ${target[3].join("x")}`);
  const start = denseStart(target, machine.layouts.of(f64));
  if (!start) writeElements(machine, target, f64, data.slice(), op);
  else
    machine.memory
      .overwrite(start, data.byteLength, op)
      .set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
}

const sizeCheck = (definition: typeof mg.CheckEqual, holds: (first: Integer, second: Integer) => boolean) =>
  on(definition, ({ op, message }, t) =>
    t.apply(
      op.operands,
      (a, b) => holds(a, b) || t.machine.runtime.mg_fail_sizes(at(op), textOf(message), Number(a), Number(b)),
    ),
  );

export const MG: Table = [
  [mg.Constant.name, constant],
  [mg.Variable.name, identity],
  [mg.StopGrad.name, identity],
  ...family(
    "mg.",
    ELEMENTWISE,
    (compute) => (op, t) => tensorOp(op, t, (shape, operands) => mapElements(compute, shape, operands)),
  ),
  computing(mg.Scalar, ({ op, reversed, value }) => {
    const [compute, number] = [ELEMENTWISE[(op.attributes.op as StringAttr).value], Tensor.scalar(value)];
    return (shape, [input]) => mapElements(compute, shape, reversed ? [number, input] : [input, number]);
  }),
  computing(mg.Broadcast, () => (shape, [input]) => {
    const from = [...shape.slice(input.shape.length).map(() => 1), ...input.shape];
    return gather(
      input,
      shape,
      denseStrides(from).map((stride, axis) => (from[axis] === 1 ? 0 : stride)),
    );
  }),
  computing(
    mg.Reshape,
    () =>
      (shape, [input]) =>
        input.reshaped(shape),
  ),
  computing(
    mg.Transpose,
    () =>
      (shape, [input]) =>
        permuted(input, shape, mg.swapLastTwo([...shape.keys()])),
  ),
  computing(
    mg.Permute,
    ({ permutation }) =>
      (shape, [input]) =>
        permuted(input, shape, permutation),
  ),
  computing(mg.Reduce, ({ op, axis, kind }, { runtime }) => (_, [input]) => {
    if (input.shape[axis] === 0 && kind !== "sum" && kind !== "mean")
      runtime.mg_fail_sizes(at(op), `${kind} needs at least one element`, 1, 0);
    return reduce(input, axis, kind);
  }),
  computing(
    mg.Cumsum,
    ({ axis, reverse }) =>
      (_, [input]) =>
        cumsum(input, axis, reverse),
  ),
  computing(
    mg.Argsort,
    () =>
      (_, [input]) =>
        argsort(input),
  ),
  computing(
    mg.Matmul,
    () =>
      (shape, [lhs, rhs]) =>
        matmul(shape, lhs, rhs),
  ),
  computing(
    mg.Gram,
    () =>
      (shape, [lhs, rhs]) =>
        matmul(shape, permuted(lhs, mg.swapLastTwo(lhs.shape), [1, 0]), rhs),
  ),
  computing(
    mg.Iota,
    () => (shape) =>
      Tensor.of(
        shape,
        newElements(shape).map((_, i) => i),
      ),
  ),
  computing(mg.Slice, () => (shape, [input, ...offsets]) => {
    const strides = denseStrides(input.shape);
    return gather(input, shape, strides, startOfPart(input.shape, strides, shape, offsets));
  }),
  computing(mg.Update, () => (shape, [input, part, ...offsets]) => {
    const [places, strides, { data: values }]: [number[], Shape, Tensor] = [[], denseStrides(shape), part];
    const sizes = part.shape.length > 0 ? part.shape : shape.map(() => 1);
    forEachPlace(sizes, strides, startOfPart(shape, strides, sizes, offsets), (_, place) => places.push(place));
    return (input as Tensor).updated(places, (data) => {
      for (let i = 0; i < places.length; i++) data[places[i]] = values[i];
    });
  }),
  computing(mg.Take, ({ op }, machine) => (shape, [input, picks]) => {
    const [out, { data }] = [newElements(shape), input];
    for (const [i, place] of takenPlaces(machine, op, input, picks).entries()) out[i] = data[place];
    return Tensor.of(shape, out);
  }),
  computing(mg.AddAt, ({ op }, machine) => (_, [input, picks, { data: values }]) => {
    const places = takenPlaces(machine, op, input, picks);
    return (input as Tensor).updated(places, (data) => {
      for (let i = 0; i < places.length; i++) data[places[i]] += values[i];
    });
  }),

  on(mg.FromIndex, ({ input }, t) => t.apply([input], (value) => Tensor.scalar(Number(value)))),
  on(mg.ToIndex, ({ op, input, what }, t) => {
    const subject = textOf(what);
    t.apply([input], ({ data }: Tensor) => wholeNumber(t.machine, op, data[0], subject));
  }),
  on(mg.Position, ({ op, bound }, t) =>
    t.apply(op.operands, (given, size) => position(t.machine, op, given, Number(size), bound)),
  ),
  on(mg.IsTrue, ({ input }, t) => t.apply([input], ({ data }: Tensor) => truth(data[0] !== 0))),
  sizeCheck(mg.CheckEqual, (first, second) => first === second),
  sizeCheck(mg.CheckAtMost, (first, second) => first <= second),
  on(mg.Assert, ({ op, input, message }, t) =>
    t.apply([input], ({ data }: Tensor) => data.includes(0) && t.machine.runtime.mg_fail(at(op), textOf(message))),
  ),

  on(mg.Read, ({ op, buffer, result }, t) =>
    t.apply([buffer], result.type.rank === 0 ? Tensor.scalar : (source) => readBuffer(t.machine, source, op)),
  ),
  on(mg.Write, ({ op }, t) => t.apply(op.operands, (input, target) => writeBuffer(t.machine, input, target, op))),
  on(mg.WritePart, ({ op }, t) =>
    t.apply(op.operands, (part: Tensor, [allocated, aligned, start, sizes, strides]: Descriptor, ...offsets) => {
      const offset = start + startOfPart(sizes, strides, part.shape, offsets);
      writeBuffer(t.machine, part, [allocated, aligned, offset, part.shape, strides], op);
    }),
  ),

  on(mg.Print, ({ input }, t) =>
    t.apply([input], (tensor) => {
      t.machine.runtime.mg_print_tensor(tensor);
      t.machine.runtime.mg_print_end();
    }),
  ),
  on(mg.PrintItem, ({ input }, t) => t.apply([input], (tensor) => t.machine.runtime.mg_print_tensor(tensor))),
  on(mg.PrintText, ({ text }, t) => t.step(() => t.machine.runtime.mg_print_text(textOf(text)))),
  on(mg.PrintEnd, (_, t) => t.step(() => t.machine.runtime.mg_print_end())),
  on(mg.Output, ({ name, input }, t) =>
    t.apply([input], (tensor) => t.machine.runtime.mg_write_output(textOf(name), tensor)),
  ),
  on(mg.Input, ({ name, result, sizes }, t) =>
    t.apply(mg.givenExtents(result, sizes) as Mixed[], (...wanted) => {
      const { runtime } = t.machine;
      const found = Float64Array.from(wanted, Number);
      if (wanted.length > 0) runtime.mg_open_input(textOf(name), { shape: [wanted.length], data: found });
      const filled = { shape: [...found], data: newElements([...found]) };
      if (wanted.length > 0) runtime.mg_read_input(filled);
      else runtime.mg_read_number(textOf(name), filled);
      return Tensor.of(filled.shape, filled.data);
    }),
  ),
];
