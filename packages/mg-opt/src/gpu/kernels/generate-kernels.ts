import { definePass, type Operation, rewriteGreedily } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { isColumnReduction, isKernel, isProduct } from "../../fusion/kernel-ops.ts";
import { keepOutOfLine } from "../../tensors/seal-symbols.ts";
import { writeColumns } from "./columns.ts";
import { writeCumsum } from "./cumsum.ts";
import { DeviceModule } from "./device-module.ts";
import { writeElementwise } from "./elementwise.ts";
import { writeAddAt, writeTake } from "./indexing.ts";
import { Kernel } from "./kernel.ts";
import { writeProduct } from "./product.ts";
import { writeRows } from "./rows.ts";

type Writer = (kernel: Kernel, op: Operation) => void;

/** A kernel is written by the first of these that one of its ops calls for. */
const WRITERS: readonly [(op: Operation) => boolean, Writer][] = [
  [isProduct, writeProduct],
  [(op) => mg.Take.is(op), writeTake],
  [(op) => mg.AddAt.is(op), writeAddAt],
  [(op) => mg.Cumsum.is(op), writeCumsum],
  [isColumnReduction, writeColumns],
  [(op) => mg.Reduce.is(op), writeRows],
];

function writeLaunches(kernel: Kernel): void {
  const { ops } = kernel.operands;
  const [callsFor, write] = WRITERS.find(([test]) => ops.some(test)) ?? [];
  if (callsFor && write) write(kernel, ops.find(callsFor) as Operation);
  else writeElementwise(kernel);
}

export const generateGpuKernelsPass = definePass({
  name: "mg-generate-gpu-kernels",
  summary: "Write each kernel as launches of functions for a GPU",
  needsModule: true,
  run(module, _, { registry }) {
    const device = new DeviceModule(module);
    for (const owner of module.regions[0].entry.ops.filter(isKernel)) {
      const body = owner.regions[0].entry.ops.slice(0, -1);
      // Only a kernel whose memory has been planned has buffers to work on.
      if (!body.some((op) => mg.Write.is(op) || mg.WritePart.is(op))) continue;
      writeLaunches(new Kernel(owner, body, device));
      for (const op of body.reverse()) op.erase();
      rewriteGreedily(owner, [], registry);
      keepOutOfLine(owner);
    }
    for (const owner of device.functions) rewriteGreedily(owner, [], registry);
  },
});
