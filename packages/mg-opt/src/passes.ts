import type { Pass } from "@mountain-goat/ir-core";
import { autodiffPass } from "./autodiff/autodiff.ts";
import { arithExpand } from "./conversions/arith-expand.ts";
import { expandStridedMetadata } from "./conversions/expand-strided-metadata.ts";
import { ensureDebugScopes } from "./conversions/llvm/debug-scopes.ts";
import * as toLLVM from "./conversions/llvm/passes.ts";
import { lowerAffine } from "./conversions/lower-affine.ts";
import { convertMathToLibm } from "./conversions/math-to-libm.ts";
import { reconcileUnrealizedCasts } from "./conversions/reconcile-casts.ts";
import { convertScfToCf } from "./conversions/scf-to-cf.ts";
import { convertVectorToScf } from "./conversions/vector/to-scf.ts";
import { fusePass } from "./fusion/fuse.ts";
import { normalizePass } from "./fusion/normalize.ts";
import { shareKernelsPass } from "./fusion/share-kernels.ts";
import { generateGpuKernelsPass } from "./gpu/kernels/generate-kernels.ts";
import { extractKernelsPass } from "./gpu/lowering/extract-kernels.ts";
import { lowerGpuHostPass } from "./gpu/lowering/lower-host.ts";
import { convertGpuToNvvm } from "./gpu/lowering/to-nvvm.ts";
import { expandGpuMathPass } from "./gpu/math/expand-gpu-math.ts";
import { keepOnDevicePass } from "./gpu/place/keep-on-device.ts";
import { moveBuffersToDevicePass } from "./gpu/place/move-buffers.ts";
import { viewOpGraph } from "./inspect/op-graph.ts";
import { printOpStats } from "./inspect/op-stats.ts";
import { generateLoopsPass } from "./kernels/generate-loops.ts";
import { memrefDependenceCheck } from "./loops/dependence-check.ts";
import { affineLoopFusion } from "./loops/fuse.ts";
import { affineParallelize } from "./loops/parallelize.ts";
import { affineScalarReplacement } from "./loops/scalar-replacement.ts";
import { affineLoopTile } from "./loops/tile.ts";
import { affineLoopUnroll } from "./loops/unroll.ts";
import { planMemoryPass } from "./memory/plan-memory.ts";
import { tabulateCallsPass } from "./memory/tabulate-calls.ts";
import { convertMgToAffinePass } from "./plain/convert-mg-to-affine.ts";
import { profilePass } from "./profile/profile.ts";
import { wrapMainPass } from "./runtime/c-interface.ts";
import { declareArgumentsPass } from "./runtime/declare-arguments.ts";
import { lowerAssertToStderr } from "./runtime/lower-asserts.ts";
import { outlineParallelPass } from "./runtime/outline-parallel.ts";
import { checkSizesPass } from "./tensors/check-sizes.ts";
import { sealSymbolsPass } from "./tensors/seal-symbols.ts";
import { specializeShapesPass } from "./tensors/specialize-shapes.ts";
import { canonicalize } from "./transforms/canonicalize.ts";
import { cse, tensorCse } from "./transforms/cse.ts";
import { inlinePass, inlineTensorCodePass } from "./transforms/inline.ts";
import { loopInvariantCodeMotion } from "./transforms/loop-invariant-code-motion.ts";
import { outlineLoops } from "./transforms/outline-loops.ts";
import { setFastMath } from "./transforms/set-fastmath.ts";
import { stripDebugInfo } from "./transforms/strip-debuginfo.ts";
import { symbolDce } from "./transforms/symbol-dce.ts";

export type PassGroups = Readonly<Record<string, readonly Pass[]>>;

/** Every pass that has a flag, under the headings of the help. */
export const PASS_GROUPS: PassGroups = {
  "General passes": [
    canonicalize,
    cse,
    inlinePass,
    symbolDce,
    loopInvariantCodeMotion,
    stripDebugInfo,
    printOpStats,
    viewOpGraph,
  ],

  "Stage 2 passes": [
    convertMgToAffinePass,
    sealSymbolsPass,
    checkSizesPass,
    inlineTensorCodePass,
    specializeShapesPass,
    autodiffPass,
    normalizePass,
    tensorCse,
    fusePass,
    shareKernelsPass,
    profilePass,
    planMemoryPass,
    tabulateCallsPass,
    generateLoopsPass,
    generateGpuKernelsPass,
    outlineParallelPass,
    expandGpuMathPass,
    declareArgumentsPass,
    wrapMainPass,
    keepOnDevicePass,
    moveBuffersToDevicePass,
  ],

  "Passes for experiments on the plain lowering": [
    outlineLoops,
    setFastMath,
    lowerAssertToStderr,
    { ...convertScfToCf, name: "mg-scf-to-cf-reverse", summary: "Another name for --convert-scf-to-cf" },
  ],

  "Loop passes": [
    affineLoopTile,
    affineLoopUnroll,
    affineLoopFusion,
    affineParallelize,
    affineScalarReplacement,
    memrefDependenceCheck,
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
    arithExpand,
    toLLVM.convertIndexToLLVM,
    toLLVM.requestCWrappers,
    toLLVM.convertFuncToLLVM,
    toLLVM.convertCfToLLVM,
    toLLVM.convertUbToLLVM,
    toLLVM.convertToLLVM,
    reconcileUnrealizedCasts,
    ensureDebugScopes,
  ],

  "Stage 3 passes for a GPU": [convertGpuToNvvm, extractKernelsPass, lowerGpuHostPass],
};

export const passesByName = (groups: PassGroups = PASS_GROUPS): Map<string, Pass> =>
  new Map(Object.values(groups).flatMap((passes) => passes.map((pass) => [pass.name, pass])));
