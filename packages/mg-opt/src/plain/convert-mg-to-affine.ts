import { choiceOption, definePass, rewriteGreedily, SymbolTable } from "@mountain-goat/ir-core";
import { KERNEL } from "../fusion/kernel-ops.ts";
import { bufferize } from "../memory/bufferize.ts";
import { ModuleBuffers } from "../memory/module-buffers.ts";
import { guardAllocations } from "../runtime/allocation-limit.ts";
import { exportFunctions } from "../runtime/c-interface.ts";
import { lowerChecks } from "../runtime/checks.ts";
import { declareArguments } from "../runtime/declare-arguments.ts";
import { defineExterns } from "../runtime/externs.ts";
import { RuntimeCalls } from "../runtime/runtime-calls.ts";
import { checkSizes, SIZES_CHECKED } from "../tensors/check-sizes.ts";
import { sealSymbols } from "../tensors/seal-symbols.ts";
import { tensorFunctions } from "../tensors/tensor-code.ts";

export const convertMgToAffinePass = definePass({
  name: "convert-mg-to-affine",
  summary: "The plain lowering: a scalar affine nest for each op, with size checks and frees",
  options: { matmulOrder: choiceOption("The order of a product's loops", ["ijk", "ikj"]) },
  needsModule: true,
  run(module, { matmulOrder }, { registry }) {
    sealSymbols(module);
    declareArguments(module, registry);
    checkSizes(module);
    const runtime = new RuntimeCalls(new SymbolTable(module), registry);
    const shared = new ModuleBuffers(runtime);
    for (const func of tensorFunctions(module)) {
      bufferize(func, shared, { matmulOrder });
      // Folds alone: they gather the constants, and trace each size to where it came from.
      rewriteGreedily(func, [], registry);
      guardAllocations(func, runtime);
    }
    defineExterns(runtime);
    lowerChecks(module, runtime);
    exportFunctions(runtime);
    module.setAttribute(SIZES_CHECKED, undefined);
    for (const op of module.regions[0].entry.ops) if (op.attributes[KERNEL]) op.setAttribute(KERNEL, undefined);
  },
});
