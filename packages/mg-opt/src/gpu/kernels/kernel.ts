import { Builder, DYNAMIC, f64, memrefType, type Operation, type Value } from "@mountain-goat/ir-core";
import { func, memref, mg } from "@mountain-goat/ir-core/dialects";
import { isElementwise } from "../../emit/arithmetic.ts";
import { allocate, reshapeBuffer } from "../../emit/buffers.ts";
import { Emitter } from "../../emit/emitter.ts";
import type { Index } from "../../emit/index-math.ts";
import { isView } from "../../fusion/kernel-ops.ts";
import { KernelSizes } from "../../kernels/kernel-sizes.ts";
import { Operands, type Placement } from "../../kernels/operands.ts";
import { tensorOperands } from "../../tensors/tensor-code.ts";
import type { DeviceModule, Launch, ThreadBody } from "./device-module.ts";

/** Whether an element of the result needs only the operands' elements at the same place. */
export const isPointwise = (op: Operation): boolean => isElementwise(op) || isView(op) || mg.Reshape.is(op);

/** Scratch of static size is placed once, for all calls. This many elements stand by for a size that is not static. */
const RESERVED_SCRATCH = 2 ** 20;

/** A kernel function whose tensor ops are being replaced by launches. */
export class Kernel {
  /** Writes the function's new body. */
  readonly host: Emitter;
  readonly sizes: KernelSizes;
  readonly operands: Operands;
  private readonly name: string;

  constructor(
    owner: Operation,
    body: readonly Operation[],
    private readonly device: DeviceModule,
  ) {
    this.name = func.Func.view(owner).sym_name;
    this.host = new Emitter(Builder.before(owner.regions[0].entry.terminator));
    this.sizes = new KernelSizes(this.host, body);
    this.operands = new Operands(this.host, this.sizes);
    for (const op of body) this.operands.add(op);
  }

  /** The tensors and all that their elements come from, back to memory, to reductions, and to where `stops`. */
  sourcesOf(tensors: Iterable<Value>, stops: (tensor: Value) => boolean = () => false): Value[] {
    const { placements, uniforms } = this.operands;
    const sources = new Set(tensors);
    for (const tensor of sources) {
      const op = tensor.definingOp as Operation;
      if (placements.has(tensor) || uniforms.has(tensor) || stops(tensor) || !isPointwise(op)) continue;
      for (const operand of tensorOperands(op)) sources.add(operand);
    }
    return [...sources];
  }

  /** The tensors in memory that the ops read, or that are copied to a result. */
  get inputs(): Value[] {
    const { ops, written, placements } = this.operands;
    const used = new Set([...ops.flatMap(tensorOperands), ...written.keys()]);
    return [...used].filter((tensor) => placements.has(tensor));
  }

  /** Where all that is read or written lies. */
  get accessed(): Placement[] {
    const { written, placements } = this.operands;
    return [...this.inputs.map((input) => placements.get(input) as Placement), ...written.values()];
  }

  widthOf(tensor: Value): Index {
    return this.sizes.of(tensor).at(-1) ?? 1;
  }

  /** Whether the tensor is the same all along a row. */
  isNarrow(tensor: Value): boolean {
    const op = tensor.definingOp as Operation;
    if (this.operands.uniforms.has(tensor) || this.widthOf(tensor) === 1) return true;
    const placement = this.operands.placements.get(tensor);
    return placement
      ? placement.strides.at(-1) === 0
      : mg.Broadcast.is(op) && this.isNarrow(mg.Broadcast.view(op).input);
  }

  launch(launch: Launch, body: ThreadBody): void {
    this.device.launch(this.host, this.name, launch, body);
  }

  /** Device memory that passes from one launch to the next, for the length of `write`. */
  withScratch(count: Index, write: (buffer: Value) => void): void {
    const { host } = this;
    const reserve = allocate(host, [typeof count === "number" ? count : RESERVED_SCRATCH]);
    if (typeof count === "number") write(reserve);
    else {
      const isLarger = host.index.less(RESERVED_SCRATCH, count);
      const [buffer] = host.choose(
        isLarger,
        [memrefType([DYNAMIC], f64)],
        () => [allocate(host, [count])],
        () => [reshapeBuffer(host, reserve, [count])],
      );
      write(buffer);
      host.when(isLarger, () => host.create(memref.Dealloc, { memref: buffer }));
    }
    host.create(memref.Dealloc, { memref: reserve });
  }
}
