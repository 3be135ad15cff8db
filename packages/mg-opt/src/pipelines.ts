// Stage 2 at each level, top to bottom.
import { type Step, step } from "@mountain-goat/ir-core";
import { autodiffPass } from "./autodiff/autodiff.ts";
import { fusePass, LONG_BLOCK } from "./fusion/fuse.ts";
import { normalizePass } from "./fusion/normalize.ts";
import { shareKernelsPass } from "./fusion/share-kernels.ts";
import { generateGpuKernelsPass } from "./gpu/kernels/generate-kernels.ts";
import { expandGpuMathPass } from "./gpu/math/expand-gpu-math.ts";
import { keepOnDevicePass } from "./gpu/place/keep-on-device.ts";
import { moveBuffersToDevicePass } from "./gpu/place/move-buffers.ts";
import { generateLoopsPass } from "./kernels/generate-loops.ts";
import { planMemoryPass } from "./memory/plan-memory.ts";
import { tabulateCallsPass } from "./memory/tabulate-calls.ts";
import { convertMgToAffinePass } from "./plain/convert-mg-to-affine.ts";
import { profilePass } from "./profile/profile.ts";
import { wrapMainPass } from "./runtime/c-interface.ts";
import { declareArgumentsPass } from "./runtime/declare-arguments.ts";
import { outlineParallelPass } from "./runtime/outline-parallel.ts";
import { checkSizesPass } from "./tensors/check-sizes.ts";
import { sealSymbolsPass } from "./tensors/seal-symbols.ts";
import { specializeShapesPass } from "./tensors/specialize-shapes.ts";
import { tensorCse } from "./transforms/cse.ts";
import { inlineTensorCodePass } from "./transforms/inline.ts";

const FINISH = [
  // Whatever is still a tensor op, and the checks and the C interface.
  step(convertMgToAffinePass),
  step(wrapMainPass),
];

/** The plain lowering. In a very long block equal ops share a nest, or clang would take minutes. */
const exact = (): Step[] => [
  step(autodiffPass),
  step(fusePass, { maxOps: 1, minBlockOps: LONG_BLOCK }),
  step(shareKernelsPass),
  step(planMemoryPass, { minKernels: 1 }),
  step(tabulateCallsPass),
  ...FINISH,
];

const TENSOR_STEPS = [
  // Exported functions get entry points, so that the rest may be inlined or dropped.
  step(sealSymbolsPass),
  // Now, while a program that computes nothing can still be told from lowered code.
  step(declareArgumentsPass),
  // Checks are written while the types still are the program's own.
  step(checkSizesPass),
  step(inlineTensorCodePass),
  step(specializeShapesPass),
  // After inlining, so that the way back reads the values of the way there, and need not compute them again.
  step(autodiffPass),
  step(normalizePass),
  // Normalising asks for sizes of computed tensors, which would keep those tensors out of kernels.
  step(specializeShapesPass),
  step(tensorCse),
];

const vectorised = (cpu: string): Step[] => [
  ...TENSOR_STEPS,
  step(fusePass),
  // From here on, the time to compile follows the number of distinct kernels, not the length of the program.
  step(shareKernelsPass),
  step(planMemoryPass),
  step(tabulateCallsPass),
  step(generateLoopsPass, { cpu }),
];

const threaded = (cpu: string): Step[] => [...vectorised(cpu), step(outlineParallelPass), ...FINISH];

export const DEVICES = ["cpu", "cuda"] as const;

/** A level with `--device=cuda`. At -O0 nothing is inlined, and each op is a kernel. */
export const gpuSteps = (level: string): Step[] => [
  ...TENSOR_STEPS.filter((each) => level !== "O0" || !("pass" in each) || each.pass !== inlineTensorCodePass),
  step(keepOnDevicePass),
  // As after normalising.
  step(specializeShapesPass),
  step(tensorCse),
  step(fusePass, { device: true, ...(level === "O0" && { maxOps: 1 }) }),
  step(shareKernelsPass),
  step(planMemoryPass, { device: true }),
  step(tabulateCallsPass),
  step(generateGpuKernelsPass),
  step(expandGpuMathPass),
  // The host's share: checks, input and output, and the C interface.
  step(convertMgToAffinePass),
  step(moveBuffersToDevicePass),
  step(wrapMainPass),
];

/** A level with `--profile`. The kernels are settled by then, and their tensors still say what work they do. */
export const profiled = (steps: readonly Step[]): Step[] =>
  steps.flatMap((each) => {
    if (!("pass" in each)) return [each];
    if (each.pass === fusePass) return [step(fusePass, { ...each.options, fuseLocations: true })];
    return each.pass === planMemoryPass ? [step(profilePass), each] : [each];
  });

/** By their flags. */
export const LEVELS: Readonly<Record<string, { readonly summary: string; steps(cpu: string): Step[] }>> = {
  O0: { summary: "The plain lowering, with exact arithmetic", steps: exact },
  O1: { summary: "Fused and vectorised, on one thread", steps: (cpu) => [...vectorised(cpu), ...FINISH] },
  O2: { summary: "Fused, vectorised and threaded", steps: threaded },
  O3: { summary: "The same as -O2", steps: threaded },
};
