import type { Pass } from "@mountain-goat/ir-core";
import { expandStridedMetadata } from "./conversions/expand-strided-metadata.ts";
import * as toLLVM from "./conversions/llvm/passes.ts";
import { lowerAffine } from "./conversions/lower-affine.ts";
import { convertMathToLibm } from "./conversions/math-to-libm.ts";
import { reconcileUnrealizedCasts } from "./conversions/reconcile-casts.ts";
import { convertScfToCf } from "./conversions/scf-to-cf.ts";
import { convertVectorToScf } from "./conversions/vector/to-scf.ts";
import { fusePass } from "./fusion/fuse.ts";
import { normalizePass } from "./fusion/normalize.ts";
import { shareKernelsPass } from "./fusion/share-kernels.ts";
import { generateLoopsPass } from "./kernels/generate-loops.ts";
import { planMemoryPass } from "./memory/plan-memory.ts";
import { tabulateCallsPass } from "./memory/tabulate-calls.ts";
import { convertMgToAffinePass } from "./plain/convert-mg-to-affine.ts";
import { wrapMainPass } from "./runtime/c-interface.ts";
import { outlineParallelPass } from "./runtime/outline-parallel.ts";
import { checkSizesPass } from "./tensors/check-sizes.ts";
import { sealSymbolsPass } from "./tensors/seal-symbols.ts";
import { specializeShapesPass } from "./tensors/specialize-shapes.ts";
import { canonicalize } from "./transforms/canonicalize.ts";
import { cse } from "./transforms/cse.ts";
import { inlinePass, inlineTensorCodePass } from "./transforms/inline.ts";
import { loopInvariantCodeMotion } from "./transforms/loop-invariant-code-motion.ts";
import { symbolDce } from "./transforms/symbol-dce.ts";

/** Every pass that has a flag, under the headings of the help. */
export const PASS_GROUPS: Readonly<Record<string, readonly Pass[]>> = {
  "General passes": [canonicalize, cse, inlinePass, symbolDce, loopInvariantCodeMotion],

  "Stage 2 passes": [
    convertMgToAffinePass,
    sealSymbolsPass,
    checkSizesPass,
    inlineTensorCodePass,
    specializeShapesPass,
    normalizePass,
    fusePass,
    shareKernelsPass,
    planMemoryPass,
    tabulateCallsPass,
    generateLoopsPass,
    outlineParallelPass,
    wrapMainPass,
  ],

  "Stage 3 passes": [
    convertVectorToScf,
    expandStridedMetadata,
    lowerAffine,
    convertScfToCf,
    toLLVM.convertMathToLLVM,
    convertMathToLibm,
    toLLVM.convertVectorToLLVM,
    toLLVM.finalizeMemRefToLLVM,
    toLLVM.convertArithToLLVM,
    toLLVM.convertFuncToLLVM,
    toLLVM.convertCfToLLVM,
    toLLVM.convertUbToLLVM,
    reconcileUnrealizedCasts,
  ],
};

export const passesByName: ReadonlyMap<string, Pass> = new Map(
  Object.values(PASS_GROUPS).flatMap((passes) => passes.map((pass) => [pass.name, pass])),
);
