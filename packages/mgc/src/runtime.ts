import { join } from "node:path";
import { buildRuntime, type Runtime } from "@mountain-goat/runtime/build";
import { Cache, cacheRoot } from "./cache.ts";
import { digest, filesNamedIn } from "./keys.ts";
import type { Options } from "./options.ts";
import { runPipe } from "./pipe.ts";
import { interruptibly } from "./processes.ts";
import { expectToolchain, targetFlags } from "./targets.ts";
import { programFor } from "./toolchain.ts";

/** The runtime, compiled now if need be. It has a cache of its own, so that programs never push it out. */
export function compiledRuntime({ swaps, target }: Options): Promise<Runtime> {
  const program = programFor("clang", swaps);
  const clang = { ...program, words: [...program.words, ...targetFlags(target)] };
  expectToolchain(target);
  const cache = new Cache(join(cacheRoot(), "runtime"), { entries: 32, bytes: Number.POSITIVE_INFINITY });
  return buildRuntime({
    compile(args, folder) {
      const command = { ...clang, title: `${clang.title}, compiling the runtime,`, words: [...clang.words, ...args] };
      return runPipe({ kind: "pipe", commands: [command] }, folder);
    },
    async cached(inputs, fill) {
      const key = digest([inputs.join("\0"), ...clang.words, ...filesNamedIn(clang.words)]);
      const build = (draft: string): Promise<string> => fill(draft).then(() => cache.adopt(key, draft));
      return cache.find(key) ?? interruptibly(() => cache.withDraft(build));
    },
  });
}
