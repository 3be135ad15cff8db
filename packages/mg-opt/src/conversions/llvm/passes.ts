import { booleanOption, definePass, integerOption, type Pass, type PassOption } from "@mountain-goat/ir-core";
import { llvm, ub } from "@mountain-goat/ir-core/dialects";
import { ARITH_LOWERINGS } from "./arith.ts";
import { CF_LOWERINGS } from "./cf.ts";
import { applyLowerings, type Lowering, lower } from "./emitter.ts";
import { FUNC_LOWERINGS } from "./func.ts";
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

const indexBitwidth: PassOption<number> = {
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
);

export const convertVectorToLLVM = loweringPass(
  "convert-vector-to-llvm",
  "Lowers vector ops to llvm and arith",
  VECTOR_LOWERINGS,
  {
    reassociateFpReductions: booleanOption("Lets LLVM reorder sums and products of floats"),
    "force-32bitVectorIndices": booleanOption("Assumes that the bound of a mask fits in 32 bits", true),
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

export const convertUbToLLVM = loweringPass(
  "convert-ub-to-llvm",
  "Lowers ub.poison",
  [lower(ub.Poison, ({ result }, e) => e.op(llvm.Poison, [], e.typeOf(result)))],
  { indexBitwidth },
);
