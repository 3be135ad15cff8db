// What `--device cuda` adds after stage 2: the kernels' own stages 3 to 5, and the step that embeds their PTX.
import type { StageName } from "./toolchain.ts";

/** Stage 3 for kernels. Upstream's flags only. */
export const DEVICE_LOWERING_FLAGS: readonly string[] = [
  "--expand-strided-metadata",
  "--lower-affine",
  "--convert-scf-to-cf",
  "--convert-gpu-to-nvvm",
  "--convert-math-to-llvm", // what that has left. MLIR's refuses a square root that is already an intrinsic
  "--reconcile-unrealized-casts",
];

/** The same at every level: unoptimised, the kernels would reach memory through generic addresses. */
export const PTX_FLAGS: readonly string[] = [
  "--target=nvptx64-nvidia-cuda",
  "-march=sm_70", // the driver compiles it for any later GPU
  "--cuda-feature=+ptx64", // else the version follows any toolkit that is installed, and older drivers refuse it
  "-O2",
  "-ffp-contract=off",
  "-Wno-override-module",
  "-Wno-unknown-cuda-version",
  "-S",
];

export const PTX_SUFFIX = ".ptx";

export interface DeviceStage {
  /** Whose program runs it. Passes that only we have go to stage 2's, so that real MLIR can be stage 3. */
  readonly name: StageName;
  readonly suffix: string;
  readonly flags: readonly string[];
}

export const DEVICE_STAGES: readonly DeviceStage[] = [
  { name: "lower", suffix: ".nvvm.mlir", flags: [...DEVICE_LOWERING_FLAGS, "--verify-each=false"] },
  { name: "opt", suffix: ".kernels.mlir", flags: ["--mg-extract-kernels"] },
  { name: "translate", suffix: ".kernels.ll", flags: ["--mlir-to-llvmir"] },
  { name: "clang", suffix: PTX_SUFFIX, flags: ["-x", "ir", "-", ...PTX_FLAGS, "-o", "-"] },
];

export const HOST_STAGE: DeviceStage = { name: "opt", suffix: ".host.mlir", flags: ["--mg-lower-gpu-host"] };
