import { booleanOption, definePass, integerOption, type Pass, type PassOption, unitAttr } from "@mountain-goat/ir-core";
import { func, llvm, ub } from "@mountain-goat/ir-core/dialects";
import { ARITH_LOWERINGS } from "./arith.ts";
import { CF_LOWERINGS } from "./cf.ts";
import { applyLowerings, type Lowering, lower } from "./emitter.ts";
import { FUNC_LOWERINGS } from "./func.ts";
import { INDEX_LOWERINGS } from "./index-ops.ts";
import { MATH_LOWERINGS } from "./math.ts";
import { ACCESS_LOWERINGS } from "./memref-access.ts";
import { BUFFER_LOWERINGS } from "./memref-buffers.ts";
import { type Settings, Target } from "./target.ts";
import { VECTOR_LOWERINGS } from "./vector.ts";

type Options = { readonly [Name in keyof Settings]?: PassOption<Settings[Name]> };

function loweringPass(name: string, summary: string, lowerings: readonly Lowering[], options: Options = {}): Pass {
  return definePass({
    name,
    summary,
    options: options as Record<string, PassOption>,
    run: (module, settings) => applyLowerings(module, lowerings, new Target(settings)),
  });
}

const WIDEST_INDEX = 64;
const anyWidth = integerOption("The width of `index` in bits; 0 is the machine's", 0);

export const indexBitwidth: PassOption<number> = {
  ...anyWidth,
  expected: `a whole number from 0 to ${WIDEST_INDEX}`,
  parse(text) {
    const width = anyWidth.parse(text);
    return width !== undefined && width >= 0 && width <= WIDEST_INDEX ? width : undefined;
  },
};

export const convertMathToLLVM = loweringPass(
  "convert-math-to-llvm",
  "Lowers the math ops that LLVM has intrinsics for",
  MATH_LOWERINGS,
  { approximateLog1p: booleanOption("Changes nothing, since there is no math.log1p here", true) },
);

export const convertVectorToLLVM = loweringPass(
  "convert-vector-to-llvm",
  "Lowers vector ops to llvm and arith",
  VECTOR_LOWERINGS,
  {
    reassociateFpReductions: booleanOption("Lets LLVM reorder sums and products of floats"),
    "force-32bitVectorIndices": booleanOption("Assumes that the bound of a mask fits in 32 bits", true),
    ...Object.fromEntries(
      ["enableAmx", "enableArmNeon", "enableArmSve", "enableX86vector"].map((name) => [
        name,
        booleanOption("Changes nothing, since that dialect is not here"),
      ]),
    ),
  },
);

export const finalizeMemRefToLLVM = loweringPass(
  "finalize-memref-to-llvm",
  "Lowers memrefs to descriptors and pointers",
  [...BUFFER_LOWERINGS, ...ACCESS_LOWERINGS],
  {
    indexBitwidth,
    useAlignedAlloc: booleanOption("Calls aligned_alloc in place of malloc"),
    useGenericFunctions: booleanOption("Calls _mlir_memref_to_llvm_alloc and _free in place of libc"),
  },
);

export const convertArithToLLVM = loweringPass("convert-arith-to-llvm", "Lowers arith to llvm", ARITH_LOWERINGS, {
  indexBitwidth,
});

export const convertFuncToLLVM = loweringPass(
  "convert-func-to-llvm",
  "Lowers functions and calls, and with them arith and cf",
  [...FUNC_LOWERINGS, ...ARITH_LOWERINGS, ...CF_LOWERINGS],
  {
    indexBitwidth,
    useBarePtrMemrefCallConv: booleanOption("Passes each memref, which must be static, as one pointer"),
  },
);

export const convertCfToLLVM = loweringPass("convert-cf-to-llvm", "Lowers branches and assertions", CF_LOWERINGS, {
  indexBitwidth,
});

const UB_LOWERINGS = [lower(ub.Poison, ({ result }, e) => e.op(llvm.Poison, [], e.typeOf(result)))];

export const convertUbToLLVM = loweringPass("convert-ub-to-llvm", "Lowers ub.poison", UB_LOWERINGS, { indexBitwidth });

export const convertIndexToLLVM = loweringPass(
  "convert-index-to-llvm",
  "Lowers the index dialect, and with it arith",
  [...INDEX_LOWERINGS, ...ARITH_LOWERINGS],
  { indexBitwidth },
);

export const BY_DIALECT: Readonly<Record<string, readonly Lowering[]>> = {
  arith: ARITH_LOWERINGS,
  cf: CF_LOWERINGS,
  func: FUNC_LOWERINGS,
  index: [...INDEX_LOWERINGS, ...ARITH_LOWERINGS],
  math: MATH_LOWERINGS,
  memref: [...BUFFER_LOWERINGS, ...ACCESS_LOWERINGS],
  ub: UB_LOWERINGS,
  vector: VECTOR_LOWERINGS,
};

const filterDialects: PassOption<readonly string[]> = {
  summary: "The dialects to lower",
  initial: Object.keys(BY_DIALECT),
  expected: `some of ${Object.keys(BY_DIALECT).join(",")}`,
  parse(text) {
    const names = text.split(",");
    return names.every((name) => Object.hasOwn(BY_DIALECT, name)) ? names : undefined;
  },
};

export const convertToLLVM = definePass({
  name: "convert-to-llvm",
  summary: "Lowers every dialect that leads straight to llvm",
  options: { filterDialects },
  run(module, { filterDialects: names }) {
    const lowerings = new Set(names.flatMap((name) => BY_DIALECT[name]));
    return applyLowerings(module, [...lowerings], new Target({}));
  },
});

export const requestCWrappers = definePass({
  name: "llvm-request-c-wrappers",
  summary: "Asks for a _mlir_ciface_ function beside each function",
  run: (root) => root.walk((op) => func.Func.is(op) && op.setAttribute("llvm.emit_c_interface", unitAttr)),
});
