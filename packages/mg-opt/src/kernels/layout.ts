// Reads a kernel as batches of rows, and finds where in memory each of its operands is.
import type { Operation, Value } from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";
import { isElementwise } from "../emit/arithmetic.ts";
import { reshapeBuffer, rowMajorStridesOf } from "../emit/buffers.ts";
import { betterKnown, type Index } from "../emit/index-math.ts";
import { isColumnReduction, isView } from "../fusion/kernel-ops.ts";
import { rankOf } from "../tensors/tensor-code.ts";
import { KernelSizes } from "./kernel-sizes.ts";
import type { Scratch } from "./scratch.ts";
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
  /** Where no column needs another, the one width of all the rows. */
  readonly commonWidth: Index | undefined;
  widthOf(value: Value): Index;
}

/** A tensor in memory, with a stride for each of its axes. */
interface Placement {
  readonly buffer: Value;
  readonly offset: Index;
  readonly strides: readonly Index[];
}

/** Where a view's result is, from where its input is. */
function viewed({ index }: VectorEmitter, op: Operation, placement: Placement): Placement {
  const { offset, strides } = placement;
  const [from, to] = [op.uses[0].value, op.results[0]].map((value) => (value as mg.Tensor).type.shape);
  if (mg.Transpose.is(op)) return { ...placement, strides: mg.swapLastTwo(strides) };
  if (mg.Permute.is(op)) return { ...placement, strides: mg.Permute.view(op).permutation.map((axis) => strides[axis]) };
  if (mg.Slice.is(op))
    return {
      ...placement,
      offset: index.add(offset, ...mg.Slice.view(op).offsets.map((start, axis) => index.mul(start, strides[axis]))),
    };
  if (!mg.Reshape.is(op))
    return { ...placement, strides: [...new Array<Index>(to.length - from.length).fill(0), ...strides] };
  const kept = strides.filter((_, axis) => from[axis] !== 1).reverse();
  return { ...placement, strides: to.map((size) => (size === 1 ? 0 : (kept.pop() ?? 0))) };
}

/** Sorts the values of a kernel into those in memory, those that are one number, and those that are computed. */
class Operands {
  readonly placements = new Map<Value, Placement>();
  readonly uniforms = new Map<Value, Value>();
  readonly written = new Map<Value, Placement>();
  readonly ops: Operation[] = [];

  constructor(
    private readonly e: VectorEmitter,
    private readonly sizes: KernelSizes,
    private readonly scratch: Scratch,
  ) {}

  add(op: Operation): void {
    const [[source, buffer], [result]] = [op.operands, op.results];
    const [placement, uniform] = isView(op) ? [this.placements.get(source), this.uniforms.get(source)] : [];
    if (mg.Constant.is(op))
      this.uniforms.set(result, this.e.float.constant(Number(mg.Constant.view(op).value.element(0).value)));
    else if (mg.Read.is(op) && rankOf(result) === 0) this.uniforms.set(result, source);
    else if (mg.Read.is(op)) this.placements.set(result, this.dense(source, result));
    else if (mg.Write.is(op)) this.written.set(source, this.dense(buffer, source));
    else if (uniform) this.uniforms.set(result, uniform);
    else if (placement) this.placements.set(result, this.placed(result, viewed(this.e, op, placement)));
    else this.ops.push(op);
    if (mg.Matmul.is(op)) for (const operand of op.operands) this.putInMemory(operand);
  }

  /** A product reads both its sides from memory, even one that is a single number. */
  private putInMemory(value: Value): void {
    const uniform = this.uniforms.get(value);
    if (!uniform) return;
    const cell = this.scratch.matrix(1, 1);
    this.e.store(uniform, cell, 0, this.e.chunk(0, 1));
    this.placements.set(value, { ...cell, strides: this.sizes.of(value).map(() => 0) });
  }

  private dense(buffer: Value, value: Value): Placement {
    const sizes = this.sizes.of(value);
    return this.placed(value, {
      buffer: reshapeBuffer(this.e, buffer, [this.e.index.mul(...sizes)]),
      offset: 0,
      strides: rowMajorStridesOf(this.e, sizes),
    });
  }

  /** An axis of size 1 gets stride 0, which is all that stretching it takes. */
  private placed(value: Value, placement: Placement): Placement {
    const sizes = this.sizes.of(value);
    return { ...placement, strides: placement.strides.map((stride, axis) => (sizes[axis] === 1 ? 0 : stride)) };
  }
}

/** Runs of neighbouring axes that every operand steps through as if they were one. Axes of size 1 are left out. */
function mergeAxes(
  e: VectorEmitter,
  sizes: readonly Index[],
  placements: readonly Placement[],
  keepsLast: boolean,
): number[][] {
  const runs: number[][] = [];
  for (const [axis, size] of sizes.entries()) {
    if (size === 1 && !(keepsLast && axis === sizes.length - 1)) continue;
    const previous = runs.at(-1)?.at(-1);
    const continues =
      previous !== undefined &&
      size !== 1 &&
      placements.every(({ strides }) => strides[previous] === e.index.mul(strides[axis], size));
    if (continues) runs[runs.length - 1].push(axis);
    else runs.push([axis]);
  }
  return runs;
}

const mapValues = <Key, From, To>(map: ReadonlyMap<Key, From>, change: (value: From) => To): Map<Key, To> =>
  new Map([...map].map(([key, value]) => [key, change(value)]));

export function readLayout(e: VectorEmitter, body: readonly Operation[], scratch: Scratch): Layout {
  const sizes = new KernelSizes(e, body);
  const operands = new Operands(e, sizes, scratch);
  for (const op of body) operands.add(op);
  const { ops, uniforms, written, placements } = operands;
  const byRows = [
    ...ops.flatMap((op) => (mg.Matmul.is(op) ? op.operands.slice(0, 1) : op.operands)),
    ...written.keys(),
  ];
  const inputs = new Map([...placements].filter(([value]) => byRows.includes(value)));
  const factors = new Map(
    ops.filter((op) => mg.Matmul.is(op)).map((op) => [op, placements.get(op.uses[1].value) as Placement]),
  );

  const isPointwise = (op: Operation): boolean => isElementwise(op) || tensor.Cast.is(op);
  const flattens = ops.every(isPointwise);
  const [first, ...others] = byRows
    .filter((value) => rankOf(value) > 0 && !isColumnReduction(value.definingOp))
    .map((value) => sizes.of(value));
  const space = others.reduce((known, each) => known.map((size, axis) => betterKnown(size, each[axis])), first);
  // The rows of a product's left side do not step through its right side.
  const acrossRows = [...factors.values()].map((factor) => ({ ...factor, strides: factor.strides.with(-2, 0) }));
  const all = [...inputs.values(), ...written.values(), ...acrossRows];
  const runs = mergeAxes(
    e,
    flattens ? space : space.slice(0, -1),
    all,
    factors.size > 0 || ops.some(isColumnReduction),
  );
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
    };
  };
  const commonWidth = ops.every((op) => isPointwise(op) || isColumnReduction(op)) ? sizeOf(columnRun) : undefined;
  return {
    batch: runs.map(sizeOf),
    rows: sizeOf(rowRun),
    ops,
    uniforms,
    inputs: mapValues(inputs, operandOf),
    outputs: mapValues(written, operandOf),
    factors: mapValues(factors, (placement) => operandOf(placement, [space.length - 2])),
    commonWidth,
    widthOf: (value) => commonWidth ?? sizes.of(value).at(-1) ?? 1,
  };
}
