import { join } from "node:path";
import { output, tempFolder } from "../../../e2e/support/tools.ts";
import { buildRuntime, systemLibraries } from "../src/build.ts";

const folder = tempFolder();
const clang = (args) => output("clang-18", ["-Wall", "-Werror", ...args]);

export const runtime = await buildRuntime({
  compile: async (args) => void clang(args),
  cached: (_, fill) => fill(folder).then(() => folder),
});

/** Builds the test program NAME.c. */
export function program(name, linked = [runtime.object]) {
  const path = join(tempFolder(), name);
  const flags = ["-O1", "-D_GNU_SOURCE", "-I", join(import.meta.dirname, "../c")];
  clang([...flags, join(import.meta.dirname, `${name}.c`), ...linked, ...systemLibraries, "-ldl", "-o", path]);
  return path;
}
