import type { Pass } from "@mountain-goat/ir-core";
import { expandStridedMetadata } from "./conversions/expand-strided-metadata.ts";
import * as toLLVM from "./conversions/llvm/passes.ts";
import { lowerAffine } from "./conversions/lower-affine.ts";
import { convertMathToLibm } from "./conversions/math-to-libm.ts";
import { reconcileUnrealizedCasts } from "./conversions/reconcile-casts.ts";
import { convertScfToCf } from "./conversions/scf-to-cf.ts";
import { canonicalize } from "./transforms/canonicalize.ts";
import { cse } from "./transforms/cse.ts";
import { loopInvariantCodeMotion } from "./transforms/loop-invariant-code-motion.ts";
import { symbolDce } from "./transforms/symbol-dce.ts";

/** Every pass that has a flag, under the headings of the help. */
export const PASS_GROUPS: Readonly<Record<string, readonly Pass[]>> = {
  "General passes": [canonicalize, cse, symbolDce, loopInvariantCodeMotion],

  "Stage 2 passes": [],

  "Stage 3 passes": [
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
