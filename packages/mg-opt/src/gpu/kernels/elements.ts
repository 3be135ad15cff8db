import type { Operation, Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { computeElement, isElementwise } from "../../emit/arithmetic.ts";
import { countAsFloat } from "../../emit/buffers.ts";
import { type Index, isKnown } from "../../emit/index-math.ts";
import type { Placement } from "../../kernels/operands.ts";
import { reciprocalOf } from "../../kernels/vector-math.ts";
import { tensorOperands } from "../../tensors/tensor-code.ts";
import type { DeviceEmitter, Guard } from "./device-emitter.ts";
import { isPointwise, type Kernel } from "./kernel.ts";

/** What a thread outside the tensor computes with. No function takes a slow path for it. */
const STAND_IN = 1;
const LEAST_WIDTH_FOR_RECIPROCAL = 32;

/**
 * The elements of a kernel's tensors at one place, each loaded or computed once. Where the guard fails, no memory is
 * touched. An element is a value of the block of code in which it was first asked for.
 */
export class Elements {
  private readonly known = new Map<Value, Value>();

  constructor(
    private readonly d: DeviceEmitter,
    private readonly kernel: Kernel,
    readonly indices: readonly Index[],
    readonly guard: Guard = true,
    /** Those of the row, which has the tensors that are the same all along it. */
    private readonly row?: Elements,
  ) {}

  /** Gives the element of a reduction or a product, which needs more than one place. */
  set(tensor: Value, element: Value): this {
    this.known.set(tensor, element);
    return this;
  }

  of(tensor: Value): Value {
    if (this.row && this.kernel.isNarrow(tensor)) return this.row.of(tensor);
    const element = this.known.get(tensor) ?? this.kernel.operands.uniforms.get(tensor) ?? this.work(tensor);
    this.known.set(tensor, element);
    return element;
  }

  /** Loads all that the tensors are computed from. Loads that are issued together wait for memory together. */
  fetch(tensors: Iterable<Value> = this.kernel.operands.written.keys()): this {
    const { kernel, known } = this;
    for (const source of kernel.sourcesOf(tensors, (tensor) => known.has(tensor)))
      if (kernel.operands.placements.has(source)) this.of(source);
    return this;
  }

  /** Writes results of the kernel. All are computed first, since one may take the place of an operand. */
  store(tensors: Iterable<Value> = this.kernel.operands.written.keys(), guard: Guard = this.guard): void {
    const { d } = this;
    const stores = [...tensors].map((tensor) => {
      const placement = this.kernel.operands.written.get(tensor) as Placement;
      return { element: this.of(tensor), buffer: placement.buffer, at: d.addressOf(placement, this.indices) };
    });
    if (stores.length === 0) return;
    d.when(guard, () => {
      for (const { element, buffer, at } of stores) d.store(element, buffer, at);
    });
  }

  /** Whether the op divides a row by one number, and the row is long enough to repay a reciprocal. */
  private dividesRow(op: Operation): boolean {
    const { kernel, row } = this;
    const width = kernel.widthOf(op.results[0]);
    if (!row || !mg.Div.is(op) || (isKnown(width) && width < LEAST_WIDTH_FOR_RECIPROCAL)) return false;
    return kernel.isNarrow(op.uses[1].value);
  }

  private work(tensor: Value): Value {
    const { d, indices, kernel } = this;
    const placement = kernel.operands.placements.get(tensor);
    if (placement) return d.load(placement.buffer, d.addressOf(placement, indices), this.guard, STAND_IN);
    const op = tensor.definingOp as Operation;
    if (mg.Iota.is(op)) return countAsFloat(d, this.kernel.isNarrow(tensor) ? 0 : indices[0]);
    if (!isPointwise(op)) throw new Error(`'${op.name}' has no element yet`);
    const operands = tensorOperands(op).map((operand) => this.of(operand));
    if (this.dividesRow(op)) {
      const { scale, factor } = reciprocalOf(d, operands[1]);
      return d.from(op.location, () => d.float.mul(d.float.mul(operands[0], scale), factor));
    }
    return isElementwise(op) ? d.from(op.location, () => computeElement(d.float, op, operands)) : operands[0];
  }
}
