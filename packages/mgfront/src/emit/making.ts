// Tensors that are made from sizes alone.
import type { Builder } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { asTensor, type Datum } from "./datum.ts";
import { type BinaryName, binary, unary } from "./elementwise.ts";
import { type Length, product, sized } from "./lengths.ts";
import { broadcast, reshape } from "./structure.ts";

export const filled = (builder: Builder, value: number, lengths: readonly Length[]): mg.Tensor =>
  broadcast(builder, asTensor(builder, value), lengths);

export const iota = (builder: Builder, length: Length): mg.Tensor => builder.create(mg.Iota, sized([length])).result;

export function eye(builder: Builder, length: Length): Datum {
  const places = iota(builder, length);
  const [rows, columns] = [reshape(builder, places, [length, 1]), places].map((each) =>
    broadcast(builder, each, [length, length]),
  );
  return binary(builder, "eq", rows, columns);
}

/** Each element's place in row-major order. */
function counters(builder: Builder, lengths: readonly Length[]): mg.Tensor {
  const places = iota(builder, product(builder, lengths));
  return lengths.length === 1 ? places : reshape(builder, places, lengths);
}

function draw(builder: Builder, seed: mg.Tensor, counter: Datum): mg.Tensor {
  const rhs = asTensor(builder, counter);
  return builder.create(mg.Random, { lhs: seed, rhs, result: rhs.type }).result;
}

export const uniform = (builder: Builder, seed: mg.Tensor, lengths: readonly Length[]): Datum =>
  draw(builder, seed, counters(builder, lengths));

/** The Box-Muller transform of each two elements of the uniform stream. */
export function normal(builder: Builder, seed: mg.Tensor, lengths: readonly Length[]): Datum {
  const op = (name: BinaryName, a: Datum, b: Datum): Datum => binary(builder, name, a, b);
  const even = op("mul", 2, counters(builder, lengths));
  const logarithm = unary(builder, "log", op("sub", 1, draw(builder, seed, even)));
  const radius = unary(builder, "sqrt", op("mul", -2, logarithm));
  const angle = op("mul", 2 * Math.PI, draw(builder, seed, op("add", even, 1)));
  return op("mul", radius, unary(builder, "cos", angle));
}
