// Reads a kernel as batches of rows, and finds where in memory each of its operands is.
import { DYNAMIC, type Operation, type ShapedType, type Value } from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";
import { isElementwise } from "../emit/arithmetic.ts";
import { betterKnown, type Index } from "../emit/index-math.ts";
import { isColumnReduction, isProduct, spansRows } from "../fusion/kernel-ops.ts";
import { rankOf } from "../tensors/tensor-code.ts";
import { KernelSizes } from "./kernel-sizes.ts";
import { mergeAxes, Operands, type Placement } from "./operands.ts";
import type { Scratch } from "./scratch.ts";
import { outgrowsCache } from "./target.ts";
import type { Matrix, VectorEmitter } from "./vectors.ts";

/** One matrix for each point of the batch. */
export interface Operand extends Matrix {
  readonly batchStrides: readonly Index[];
}

export const atPoint = ({ index }: VectorEmitter, operand: Operand, point: readonly Index[]): Matrix => ({
  ...operand,
  offset: index.add(operand.offset, ...point.map((place, axis) => index.mul(place, operand.batchStrides[axis]))),
});

export interface Layout {
  readonly batch: readonly Index[];
  readonly rows: Index;
  /** The ops that compute something, in order. */
  readonly ops: readonly Operation[];
  /** Tensors whose elements are all one `f64`. */
  readonly uniforms: ReadonlyMap<Value, Value>;
  readonly inputs: ReadonlyMap<Value, Operand>;
  readonly outputs: ReadonlyMap<Value, Operand>;
  /** The right side of each product. */
  readonly factors: ReadonlyMap<Operation, Operand>;
  /** Where no column needs another, the one width of all the rows but those of left sides. */
  readonly commonWidth: Index | undefined;
  widthOf(value: Value): Index;
}

/** A product reads both its sides from memory, even one that is a single number. */
function putInMemory(e: VectorEmitter, uniform: Value, rank: number, scratch: Scratch): Placement {
  const cell = scratch.matrix(1, 1);
  e.store(uniform, cell, 0, e.chunk(0, 1));
  return { ...cell, strides: new Array<Index>(rank).fill(0) };
}

const mapValues = <Key, From, To>(map: ReadonlyMap<Key, From>, change: (value: From) => To): Map<Key, To> =>
  new Map([...map].map(([key, value]) => [key, change(value)]));

function isFar({ target }: VectorEmitter, buffer: Value): boolean {
  const [count] = (buffer.type as ShapedType).shape;
  return count === DYNAMIC || outgrowsCache(target, count);
}

const isPointwise = (op: Operation): boolean => isElementwise(op) || tensor.Cast.is(op);

/** Whether the only thing that looks along a row is a product whose left side is there for it alone. */
function hasIndependentColumns({ ops, placements, written }: Operands): boolean {
  const isLeftSideOnly = (value: Value): boolean =>
    placements.has(value) && !written.has(value) && ops.every((op) => mg.Matmul.is(op) || !op.operands.includes(value));
  return ops.every(
    (op) => isPointwise(op) || isColumnReduction(op) || (mg.Matmul.is(op) && isLeftSideOnly(op.uses[0].value)),
  );
}

export function readLayout(e: VectorEmitter, body: readonly Operation[], scratch: Scratch): Layout {
  const sizes = new KernelSizes(e, body);
  const operands = new Operands(e, sizes);
  for (const op of body) operands.add(op);
  const { ops, uniforms, written, placements } = operands;
  for (const side of ops.filter(isProduct).flatMap((op) => op.operands)) {
    const uniform = uniforms.get(side);
    if (uniform) placements.set(side, putInMemory(e, uniform, rankOf(side), scratch));
  }
  const products = ops.filter((op) => mg.Matmul.is(op));
  const leftSides = products.map((op) => op.uses[0].value);
  const alongRows = [...ops.filter((op) => !products.includes(op)).flatMap((op) => op.operands), ...written.keys()];
  const inputs = new Map([...placements].filter(([value]) => alongRows.includes(value) || leftSides.includes(value)));
  const factors = new Map(products.map((op) => [op, placements.get(op.uses[1].value) as Placement]));

  const [first, ...others] = alongRows
    .filter((value) => rankOf(value) > 0 && !spansRows(value.definingOp))
    .map((value) => sizes.of(value));
  const space = others.reduce((known, each) => known.map((size, axis) => betterKnown(size, each[axis])), first);
  // The rows of a product's left side do not step through its right side.
  const acrossRows = [...factors.values()].map((factor) => ({ ...factor, strides: factor.strides.with(-2, 0) }));
  const all = [...inputs.values(), ...written.values(), ...acrossRows];
  // Rows that are stored must be contiguous, which a column of a larger tensor is not.
  const innermost = space.findLastIndex((size) => size !== 1);
  const flattens =
    ops.every(isPointwise) && [...written.values()].every(({ strides }) => (strides[innermost] ?? 1) === 1);
  const runs = mergeAxes(e, flattens ? space : space.slice(0, -1), all, products.length > 0 || ops.some(spansRows));
  const columnRun = flattens ? (runs.pop() ?? []) : [space.length - 1];
  const rowRun = runs.pop() ?? [];

  const sizeOf = (run: readonly number[]): Index => e.index.mul(...run.map((axis) => space[axis]));
  const operandOf = ({ buffer, offset, strides }: Placement, rows: readonly number[] = rowRun): Operand => {
    const strideOf = (run: readonly number[]): Index => strides[run[run.length - 1]] ?? 0;
    return {
      buffer,
      offset,
      rowStride: strideOf(rows),
      columnStride: strideOf(columnRun),
      batchStrides: runs.map(strideOf),
      isFar: isFar(e, buffer),
    };
  };
  const commonWidth = hasIndependentColumns(operands) ? sizeOf(columnRun) : undefined;
  return {
    batch: runs.map(sizeOf),
    rows: sizeOf(rowRun),
    ops,
    uniforms,
    inputs: mapValues(inputs, operandOf),
    outputs: mapValues(written, operandOf),
    factors: mapValues(factors, (placement) => operandOf(placement, [space.length - 2])),
    commonWidth,
    widthOf: (value) => (leftSides.includes(value) ? undefined : commonWidth) ?? sizes.of(value).at(-1) ?? 1,
  };
}
