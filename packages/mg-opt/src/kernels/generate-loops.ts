import { Builder, definePass, type Operation, type Registry, rewriteGreedily } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { isKernel } from "../fusion/kernel-ops.ts";
import { keepOutOfLine } from "../tensors/seal-symbols.ts";
import { readLayout } from "./layout.ts";
import { Scratch } from "./scratch.ts";
import { cpuOption, type Target, targetNamed } from "./target.ts";
import { VectorEmitter } from "./vectors.ts";
import { writeKernel } from "./write-kernel.ts";

function generateLoops(kernel: Operation, target: Target, registry: Registry): void {
  const { entry } = kernel.regions[0];
  const body = entry.ops.slice(0, -1);
  // Only a kernel whose memory has been planned has buffers to work on.
  if (!body.some((op) => mg.Write.is(op) || mg.WritePart.is(op))) return;
  const e = new VectorEmitter(Builder.before(entry.terminator), target);
  Scratch.during(e, (scratch) => writeKernel(e, readLayout(e, body, scratch), scratch));
  for (const op of body.reverse()) op.erase();
  rewriteGreedily(kernel, [], registry);
  keepOutOfLine(kernel);
}

export const generateLoopsPass = definePass({
  name: "mg-generate-loops",
  summary: "Write each kernel as blocked, vectorised, parallel loops",
  options: { cpu: cpuOption },
  needsModule: true,
  run(module, { cpu }, { registry }) {
    for (const kernel of module.regions[0].entry.ops.filter(isKernel))
      generateLoops(kernel, targetNamed(cpu), registry);
  },
});
