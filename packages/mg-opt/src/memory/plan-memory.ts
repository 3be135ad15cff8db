import {
  booleanOption,
  definePass,
  integerOption,
  type Operation,
  referencedSymbols,
  rewriteGreedily,
  SymbolTable,
  unitAttr,
} from "@mountain-goat/ir-core";
import { func, memref } from "@mountain-goat/ir-core/dialects";
import { isKernel } from "../fusion/kernel-ops.ts";
import { DEVICE_BUFFERS, hostLowerings } from "../gpu/place/host-work.ts";
import { guardAllocations } from "../runtime/allocation-limit.ts";
import { declareArguments } from "../runtime/declare-arguments.ts";
import { RuntimeCalls } from "../runtime/runtime-calls.ts";
import { checkSizes } from "../tensors/check-sizes.ts";
import { isSealed, sealSymbols } from "../tensors/seal-symbols.ts";
import { tensorFunctions } from "../tensors/tensor-code.ts";
import { bufferize } from "./bufferize.ts";
import { convertSignature, passDestinations } from "./conventions.ts";
import { hoistBuffers } from "./hoist-buffers.ts";
import { ModuleBuffers } from "./module-buffers.ts";
import { packBuffers } from "./pack-buffers.ts";

const allocsIn = (op: Operation): Operation[] => op.descendants().filter((inner) => memref.Alloc.is(inner));

/** The symbols that something other than a call refers to, so that their signatures are not ours to choose. */
export function escapingSymbols(module: Operation): Set<string> {
  const users = module.descendants().filter((op) => op.regions.length === 0 && !func.Call.is(op));
  return new Set(users.flatMap(referencedSymbols));
}

export const planMemoryPass = definePass({
  name: "mg-plan-memory",
  summary: "Give tensors buffers from their lifetimes: in place, on the stack or in one arena",
  options: {
    minKernels: integerOption("Leave alone a module that has fewer kernels than this", 0),
    device: booleanOption("Plan for a GPU, which has no stack, and leave marks for --mg-move-buffers-to-device"),
  },
  needsModule: true,
  run(module, { minKernels, device }, { registry }) {
    if (module.regions[0].entry.ops.filter(isKernel).length < minKernels) return;
    sealSymbols(module);
    declareArguments(module, registry);
    checkSizes(module);
    const shared = new ModuleBuffers(new RuntimeCalls(new SymbolTable(module), registry));
    const functions = tensorFunctions(module).map((op) => func.Func.view(op));
    const escaping = escapingSymbols(module);
    const planned = functions.filter(
      ({ op, sym_name, body }) => isSealed(op) && !escaping.has(sym_name) && func.Return.is(body.first?.last),
    );
    const conventions = new Map(planned.map(({ op, sym_name }) => [sym_name, passDestinations(op)]));
    const overrides = device ? hostLowerings() : undefined;
    for (const { op, body } of functions) {
      if (device && !body.isEmpty) op.setAttribute(DEVICE_BUFFERS, unitAttr);
      if (isKernel(op) || body.isEmpty) {
        convertSignature(op);
        continue;
      }
      const written = new Set(allocsIn(op));
      bufferize(op, shared, { conventions, overrides });
      // Folding traces each size to where it came from, which shows the buffers that are the same on every trip.
      if (allocsIn(op).some((alloc) => alloc.uses.length > 0)) rewriteGreedily(op, [], registry);
      const allocs = allocsIn(op).filter((alloc) => !written.has(alloc));
      packBuffers(op, allocs, { useStack: !device });
      hoistBuffers(op, allocs);
      guardAllocations(op, shared.runtime);
    }
  },
});
