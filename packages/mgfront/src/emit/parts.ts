// Reading and replacing parts of a tensor. The checker has made sure that they lie inside it.
import type { Builder, Value } from "@mountain-goat/ir-core";
import { arith, mg } from "@mountain-goat/ir-core/dialects";
import { asTensor, constant, type Datum } from "./datum.ts";
import { checkEqual, type Length, lengthsOf, plus, sized } from "./lengths.ts";
import { filled } from "./making.ts";
import { broadcast, dropAxes, reshape } from "./structure.ts";

/** What a subscript picks along one axis. With no length it is one place, and the axis is dropped. */
export interface Pick {
  readonly offset: Length;
  readonly length?: Length;
}

const indices = (builder: Builder, offsets: readonly Length[]): Value[] =>
  offsets.map((offset) => arith.asIndex(builder, offset));

const offsetsOf = (picks: readonly Pick[]): Length[] => picks.map(({ offset }) => offset);
const fullLengths = (picks: readonly Pick[]): Length[] => picks.map(({ length = 1 }) => length);
export const keptLengths = (picks: readonly Pick[]): Length[] => picks.flatMap(({ length }) => length ?? []);

export function slice(builder: Builder, input: mg.Tensor, picks: readonly Pick[]): mg.Tensor {
  const offsets = indices(builder, offsetsOf(picks));
  const part = builder.create(mg.Slice, { input, offsets, ...sized(fullLengths(picks)) }).result;
  return dropAxes(
    builder,
    part,
    picks.flatMap(({ length }, axis) => (length === undefined ? axis : [])),
  );
}

const place = (builder: Builder, input: mg.Tensor, part: mg.Tensor, offsets: readonly Length[]): mg.Tensor =>
  builder.create(mg.Update, { input, part, offsets: indices(builder, offsets), result: input.type }).result;

/** `value` is stretched to fit. Any axes that it has beyond the part's are leading ones, of size 1. */
export function update(builder: Builder, input: mg.Tensor, picks: readonly Pick[], value: mg.Tensor): mg.Tensor {
  const kept = keptLengths(picks);
  const extra = [...value.type.shape.keys()].slice(0, Math.max(value.type.rank - kept.length, 0));
  const stretched = broadcast(builder, dropAxes(builder, value, extra), kept);
  const isReady = kept.length === 0 || kept.length === picks.length;
  return place(builder, input, isReady ? stretched : reshape(builder, stretched, fullLengths(picks)), offsetsOf(picks));
}

/** A literal, from its entries in row-major order. */
export function assemble(builder: Builder, shape: readonly number[], entries: readonly Datum[]): mg.Tensor {
  let whole = constant(
    builder,
    shape,
    entries.map((entry) => (typeof entry === "number" ? entry : 0)),
  );
  const strides = shape.map((_, axis) => shape.slice(axis + 1).reduce((count, size) => count * size, 1));
  entries.forEach((entry, position) => {
    if (typeof entry === "number") return;
    const offsets = shape.map((size, axis) => Math.floor(position / strides[axis]) % size);
    whole = place(builder, whole, asTensor(builder, entry), offsets);
  });
  return whole;
}

export function concat(builder: Builder, parts: readonly mg.Tensor[], axis: number): mg.Tensor {
  const shapes = parts.map((part) => lengthsOf(builder, part));
  const starts: Length[] = [0];
  for (const lengths of shapes) starts.push(plus(builder, lengths[axis], starts[starts.length - 1]));
  const joined = shapes[0].map((first, other) => {
    if (other === axis) return starts[parts.length];
    const lengths = shapes.map((shape) => shape[other]);
    const common = lengths.find((length) => typeof length === "number") ?? first;
    const message = `concat: operand shapes differ at runtime in dimension ${other}`;
    for (const length of lengths) checkEqual(builder, common, length, message);
    return common;
  });
  const origin: Length[] = joined.map(() => 0);
  return parts.reduce(
    (whole, part, position) => place(builder, whole, part, origin.with(axis, starts[position])),
    filled(builder, 0, joined),
  );
}
