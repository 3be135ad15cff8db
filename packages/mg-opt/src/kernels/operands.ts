import type { Operation, Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { reshapeBuffer, rowMajorStridesOf } from "../emit/buffers.ts";
import type { Emitter } from "../emit/emitter.ts";
import type { Index } from "../emit/index-math.ts";
import { isView } from "../fusion/kernel-ops.ts";
import { rankOf } from "../tensors/tensor-code.ts";
import type { KernelSizes } from "./kernel-sizes.ts";

/** A tensor in memory, with a stride for each of its axes. */
export interface Placement {
  readonly buffer: Value;
  readonly offset: Index;
  readonly strides: readonly Index[];
}

const startingAt = ({ index }: Emitter, placement: Placement, offsets: readonly Value[]): Placement => ({
  ...placement,
  offset: index.add(placement.offset, ...offsets.map((start, axis) => index.mul(start, placement.strides[axis]))),
});

/** Where a view's result is, from where its input is. */
function viewed(e: Emitter, op: Operation, placement: Placement): Placement {
  const { strides } = placement;
  const [from, to] = [op.uses[0].value, op.results[0]].map((value) => (value as mg.Tensor).type.shape);
  if (mg.Transpose.is(op)) return { ...placement, strides: mg.swapLastTwo(strides) };
  if (mg.Permute.is(op)) return { ...placement, strides: mg.Permute.view(op).permutation.map((axis) => strides[axis]) };
  if (mg.Slice.is(op)) return startingAt(e, placement, mg.Slice.view(op).offsets);
  if (!mg.Reshape.is(op))
    return { ...placement, strides: [...new Array<Index>(to.length - from.length).fill(0), ...strides] };
  const kept = strides.filter((_, axis) => from[axis] !== 1).reverse();
  return { ...placement, strides: to.map((size) => (size === 1 ? 0 : (kept.pop() ?? 0))) };
}

/** Sorts the values of a kernel into those in memory, those that are one number, and those that are computed. */
export class Operands {
  readonly placements = new Map<Value, Placement>();
  readonly uniforms = new Map<Value, Value>();
  readonly written = new Map<Value, Placement>();
  readonly ops: Operation[] = [];

  constructor(
    private readonly e: Emitter,
    private readonly sizes: KernelSizes,
  ) {}

  add(op: Operation): void {
    const [[source, buffer], [result]] = [op.operands, op.results];
    const [placement, uniform] = isView(op) ? [this.placements.get(source), this.uniforms.get(source)] : [];
    if (mg.Constant.is(op))
      this.uniforms.set(result, this.e.float.constant(Number(mg.Constant.view(op).value.element(0).value)));
    else if (mg.Read.is(op) && rankOf(result) === 0) this.uniforms.set(result, source);
    else if (mg.Read.is(op)) this.placements.set(result, this.whole(source, result));
    else if (mg.Write.is(op)) this.written.set(source, this.whole(buffer, source));
    else if (mg.WritePart.is(op)) {
      const whole = this.dense(buffer, this.e.index.sizesOf(buffer));
      this.written.set(source, this.placed(source, startingAt(this.e, whole, mg.WritePart.view(op).offsets)));
    } else if (uniform) this.uniforms.set(result, uniform);
    else if (placement) this.placements.set(result, this.placed(result, viewed(this.e, op, placement)));
    else this.ops.push(op);
  }

  private dense(buffer: Value, sizes: readonly Index[]): Placement {
    return {
      buffer: reshapeBuffer(this.e, buffer, [this.e.index.mul(...sizes)]),
      offset: 0,
      strides: rowMajorStridesOf(this.e, sizes),
    };
  }

  private whole(buffer: Value, value: Value): Placement {
    return this.placed(value, this.dense(buffer, this.sizes.of(value)));
  }

  /** An axis of size 1 gets stride 0, which is all that stretching it takes. */
  private placed(value: Value, placement: Placement): Placement {
    const sizes = this.sizes.of(value);
    return { ...placement, strides: placement.strides.map((stride, axis) => (sizes[axis] === 1 ? 0 : stride)) };
  }
}

/** Runs of neighbouring axes that every operand steps through as if they were one. Axes of size 1 are left out. */
export function mergeAxes(
  e: Emitter,
  sizes: readonly Index[],
  placements: readonly Placement[],
  keepsLast = false,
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
