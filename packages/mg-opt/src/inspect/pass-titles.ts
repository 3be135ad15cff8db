// How mlir-opt names passes and heads its reports, which scripts and editors look for.
import type { Pass } from "@mountain-goat/ir-core";

/** Those that do not follow from the flag. */
const UPSTREAM_TITLES = new Map(
  Object.entries({
    canonicalize: "Canonicalizer",
    cse: "CSE",
    inline: "Inliner",
    "symbol-dce": "SymbolDCE",
    "strip-debuginfo": "StripDebugInfo",
    "affine-loop-tile": "AffineLoopTiling",
    "affine-scalrep": "AffineScalarReplacement",
    "convert-vector-to-scf": "ConvertVectorToSCF",
    "lower-affine": "ConvertAffineToStandard",
    "convert-scf-to-cf": "SCFToControlFlow",
    "convert-math-to-llvm": "ConvertMathToLLVMPass",
    "convert-vector-to-llvm": "ConvertVectorToLLVMPass",
    "finalize-memref-to-llvm": "FinalizeMemRefToLLVMConversionPass",
    "convert-arith-to-llvm": "ArithToLLVMConversionPass",
    "arith-expand": "ArithExpandOpsPass",
    "convert-index-to-llvm": "ConvertIndexToLLVMPass",
    "llvm-request-c-wrappers": "LLVMRequestCWrappers",
    "convert-func-to-llvm": "ConvertFuncToLLVMPass",
    "convert-cf-to-llvm": "ConvertControlFlowToLLVMPass",
    "convert-ub-to-llvm": "UBToLLVMConversionPass",
    "convert-to-llvm": "ConvertToLLVMPass",
    "ensure-debug-info-scope-on-llvm-func": "DIScopeForLLVMFuncOp",
  }),
);

const FUNCTION_PASSES = [
  "affine-loop-tile",
  "affine-loop-unroll",
  "affine-parallelize",
  "affine-scalrep",
  "llvm-request-c-wrappers",
];

export const titleOf = ({ name }: Pass): string =>
  UPSTREAM_TITLES.get(name) ?? name.replace(/(?:^|-)(.)/g, (_, letter) => letter.toUpperCase());

/** Upstream runs these on each function, and so dumps each. */
export const runsOnFunctions = ({ name }: Pass): boolean => FUNCTION_PASSES.includes(name);

export const banner = (text: string): string => `// -----// ${text} //----- //\n`;

const RULE = `===${"-".repeat(73)}===\n`;

export const reportHeading = (title: string): string => `${RULE}${" ".repeat(25)}... ${title} ...\n${RULE}`;
