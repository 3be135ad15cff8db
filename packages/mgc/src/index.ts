// The Node API: compiles Mountain Goat source into functions that run in this process.
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { buildLibrary, type CompileOptions } from "./node/build-library.ts";
import { loadLibrary } from "./node/load-library.ts";
import type { CompiledFunction } from "./node/values.ts";
import { withScratch } from "./processes.ts";

export type { CompileOptions } from "./node/build-library.ts";
export { CompileError, RunError } from "./node/errors.ts";
export type { Argument, CompiledFunction, Tensor, Value } from "./node/values.ts";

/**
 * Gives each `def` whose parameters all have types, by its name. `Functions` can state their types more exactly.
 *
 *     const { norm } = await compile("def norm(x: tensor[?]) = sqrt(sum(x * x))");
 *     norm(new Float64Array([3, 4])); // 5
 */
export async function compile<Functions extends object = Record<string, CompiledFunction>>(
  source: string,
  options: CompileOptions = {},
): Promise<Functions> {
  if (typeof source !== "string") throw new TypeError("compile takes a program's text, as a string");
  // A library stays loaded when its file has gone.
  return withScratch(resolve(tmpdir()), "TMPDIR", async (folder) => {
    const functions = await loadLibrary(await buildLibrary(source, options, folder));
    return functions as Functions;
  });
}
