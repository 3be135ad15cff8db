import { join } from "node:path";
import {
  buildCpuCheck,
  buildCudaProbe,
  buildCudaRuntime,
  buildRuntime,
  cudaLibraries,
  type Runtime,
  type RuntimeWorkshop,
  systemLibraries,
} from "@mountain-goat/runtime/build";
import { Cache, cacheRoot } from "./cache.ts";
import { digest, filesNamedIn, hostCpu } from "./keys.ts";
import type { Options } from "./options.ts";
import { CommandFailure, runPipe } from "./pipe.ts";
import { interruptibly } from "./processes.ts";
import { type Job, userFlags } from "./stages.ts";
import { expectToolchain, targetFlags } from "./targets.ts";
import { programFor } from "./toolchain.ts";

/** Each `shelf` is a cache of its own, so that programs never push it out. `setting` is whatever else affects it. */
function workshopFor({ swaps, target }: Options, shelf: string, setting = ""): RuntimeWorkshop {
  const program = programFor("clang", swaps);
  const clang = { ...program, words: [...program.words, ...targetFlags(target)] };
  expectToolchain(target);
  const cache = new Cache(join(cacheRoot(), shelf), { entries: 32, bytes: Number.POSITIVE_INFINITY });
  return {
    compile(args, folder) {
      const command = { ...clang, title: `${clang.title}, compiling the runtime,`, words: [...clang.words, ...args] };
      return runPipe({ kind: "pipe", commands: [command] }, folder, []);
    },
    async cached(inputs, fill) {
      const key = digest([inputs.join("\0"), setting, ...clang.words, ...filesNamedIn(clang.words)]);
      const build = (draft: string): Promise<string> => fill(draft).then(() => cache.adopt(key, draft));
      return cache.find(key) ?? interruptibly(() => cache.withDraft(build));
    },
  };
}

/** The runtime, compiled now if need be. */
export const compiledRuntime = (options: Options): Promise<Runtime> => buildRuntime(workshopFor(options, "runtime"));

/** What the runtime has for the chosen device alone. */
export const compiledDeviceRuntime = async (options: Options): Promise<string[]> =>
  options.usesGpu ? [await buildCudaRuntime(workshopFor(options, "runtime"))] : [];

export const compiledCudaProbe = (options: Options): Promise<string> => buildCudaProbe(workshopFor(options, "runtime"));

/** All that an executable links. */
export async function linkFlags(options: Options): Promise<string[]> {
  const { object, runner } = await compiledRuntime(options);
  return [object, runner, ...(await compiledDeviceRuntime(options)), "-Wl,--gc-sections", ...librariesFor(options)];
}

export const librariesFor = ({ usesGpu }: Options): string[] => [...systemLibraries, ...(usesGpu ? cudaLibraries : [])];

/** As clang puts it for x86-64 and for AArch64. */
const UNKNOWN_CPU = /unknown target CPU|unsupported argument '.*' to option '-mcpu='/;

/** What to link, so that a CPU older than the job's is reported. */
export async function compiledCpuCheck({ options, isLibrary = false }: Job): Promise<string[]> {
  const { target, cpu = "native" } = options;
  const flags = [`${target.cpuFlag}=${cpu}`, ...userFlags().filter((flag) => /^-m(?!llvm$)/.test(flag))];
  try {
    return [await buildCpuCheck(workshopFor(options, "cpu-checks", hostCpu()), flags, isLibrary)];
  } catch (error) {
    // The build is about to fail for the same reason, and stage 2 suggests the nearest name.
    if (error instanceof CommandFailure && UNKNOWN_CPU.test(error.log.toString())) return [];
    throw error;
  }
}
