import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The compiled runtime's files. */
export interface Runtime {
  /** One position-independent object, to link into an executable or a library along with `systemLibraries`. */
  readonly object: string;
  /** What no library needs: arguments, data files and MLIR's runner functions. A linker can drop each that is unused. */
  readonly runner: string;
  readonly sharedLibrary: string;
}

/** What the builder needs from its caller. */
export interface RuntimeWorkshop {
  /** Runs the C compiler, which is to keep its temporary files in `folder`. */
  compile(args: readonly string[], folder: string): Promise<void>;
  /** The folder that `fill` once filled for these same inputs and this same compiler, filled now if there is none. */
  cached(inputs: readonly string[], fill: (folder: string) => Promise<void>): Promise<string>;
}

export const systemLibraries: readonly string[] = ["-pthread", "-Wl,--as-needed", "-lm"];

/** Before version 2.34, glibc keeps dlopen in a library of its own. */
export const cudaLibraries: readonly string[] = ["-Wl,--as-needed", "-ldl"];

// No -march: one build serves every --cpu.
const FLAGS = ["-std=c11", "-O2", "-fPIC"];
const RUNNER_FLAGS = [...FLAGS, "-Os", "-ffunction-sections", "-fdata-sections"];

// By way of the folder of packages, so that this is also right from inside a sibling package's bundle.
const PACKAGE_FOLDER = join(import.meta.dirname, "../../runtime");

// Every run of mgc lists them, and `join` would take longer than reading them.
const filesIn = (folder: string): string[] =>
  readdirSync(`${PACKAGE_FOLDER}/${folder}`)
    .sort()
    .map((name) => `${PACKAGE_FOLDER}/${folder}/${name}`);

/** Compiled apart, once for each CPU. */
const CPU_CHECK = `${PACKAGE_FOLDER}/c/cpu_check.c`;

const CUDA_PROBE = `${PACKAGE_FOLDER}/cuda/probe.c`;

const sources = (files: readonly string[]): string[] =>
  files.filter((file) => file.endsWith(".c") && file !== CPU_CHECK && file !== CUDA_PROBE);

const runtimeIn = (folder: string): Runtime => ({
  object: join(folder, "mg_runtime.o"),
  runner: join(folder, "mg_runner.o"),
  sharedLibrary: join(folder, "libmg_runtime.so"),
});

/** Compiles the runtime, unless the workshop has done so before. */
export async function buildRuntime({ compile, cached }: RuntimeWorkshop): Promise<Runtime> {
  const [ownFiles, runnerFiles] = [filesIn("c"), ["io", "runner"].flatMap(filesIn)];
  const texts = [...ownFiles, ...runnerFiles].map((file) => readFileSync(file, "utf8"));
  const inputs = [...RUNNER_FLAGS, ...systemLibraries, ...texts];
  const fill = async (folder: string): Promise<void> => {
    const { object, runner, sharedLibrary } = runtimeIn(folder);
    await compile([...FLAGS, "-r", ...sources(ownFiles), "-o", object], folder);
    await compile([...RUNNER_FLAGS, "-r", ...sources(runnerFiles), "-o", runner], folder);
    await compile(["-shared", object, runner, ...systemLibraries, "-o", sharedLibrary], folder);
  };
  return runtimeIn(await cached(inputs, fill));
}

const cudaInputs = (): string[] => [
  ...FLAGS,
  ...[...filesIn("cuda"), `${PACKAGE_FOLDER}/c/runtime.h`].map((file) => readFileSync(file, "utf8")),
];

/** The object that a program for a GPU links besides, along with `cudaLibraries`. */
export async function buildCudaRuntime({ compile, cached }: RuntimeWorkshop): Promise<string> {
  const objectIn = (folder: string): string => join(folder, "mg_cuda.o");
  const fill = (folder: string): Promise<void> =>
    compile([...FLAGS, "-r", ...sources(filesIn("cuda")), "-o", objectIn(folder)], folder);
  return objectIn(await cached(cudaInputs(), fill));
}

/** An executable that names the GPU, or says why a program would find none. */
export async function buildCudaProbe(workshop: RuntimeWorkshop): Promise<string> {
  const objects = [(await buildRuntime(workshop)).object, await buildCudaRuntime(workshop)];
  const probeIn = (folder: string): string => join(folder, "mg_cuda_probe");
  const linked = [...objects, ...systemLibraries, ...cudaLibraries];
  const fill = (folder: string): Promise<void> =>
    workshop.compile([...FLAGS, CUDA_PROBE, ...linked, "-o", probeIn(folder)], folder);
  return probeIn(await workshop.cached(linked, fill));
}

/** An object that stops a program, or has a library report, where the CPU lacks what `cpuFlags` let clang use. */
export async function buildCpuCheck(
  { compile, cached }: RuntimeWorkshop,
  cpuFlags: readonly string[],
  isLibrary: boolean,
): Promise<string> {
  const choices = [...cpuFlags, ...(isLibrary ? ["-DMG_LIBRARY"] : [])];
  const objectIn = (folder: string): string => join(folder, "mg_cpu_check.o");
  const fill = async (folder: string): Promise<void> => {
    const preprocessed = join(folder, "mg_cpu_check.i");
    await compile([...FLAGS, ...choices, "-E", CPU_CHECK, "-o", preprocessed], folder);
    await compile([...FLAGS, "-c", preprocessed, "-o", objectIn(folder)], folder);
  };
  return objectIn(await cached([...FLAGS, ...choices, readFileSync(CPU_CHECK, "utf8")], fill));
}
