import { Builder, type Operation, type Value } from "@mountain-goat/ir-core";
import { func, memref } from "@mountain-goat/ir-core/dialects";
import { allocate } from "../../emit/buffers.ts";
import { Emitter } from "../../emit/emitter.ts";
import type { Index } from "../../emit/index-math.ts";
import { KernelSizes } from "../../kernels/kernel-sizes.ts";
import { Operands } from "../../kernels/operands.ts";
import type { DeviceModule, Launch, ThreadBody } from "./device-module.ts";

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

  launch(launch: Launch, body: ThreadBody): void {
    this.device.launch(this.host, this.name, launch, body);
  }

  /** Device memory that passes from one launch to the next, for the length of `write`. */
  withScratch(count: Index, write: (buffer: Value) => void): void {
    const buffer = allocate(this.host, [count]);
    write(buffer);
    this.host.create(memref.Dealloc, { memref: buffer });
  }
}
