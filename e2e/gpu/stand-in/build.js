// Builds the stand-in for the CUDA driver, once for each version of its sources. As a script, prints its folder.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";

const sources = import.meta.dirname;

/** `gcc`'s arguments, for a library that keeps its translations of PTX in `folder`. */
export const compilerArguments = (folder) => [
  ...["-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-pthread"],
  ...[`-DSOURCES=${JSON.stringify(sources)}`, `-DCACHE=${JSON.stringify(folder)}`],
  ...["driver.c", "memory.c", "threads.c"].map((file) => join(sources, file)),
  ...["-ldl", "-Wl,-soname,libcuda.so.1,-z,nodelete", `-Wl,--version-script=${join(sources, "exports.map")}`],
];

/** The folder that holds libcuda.so.1. */
export function buildStandIn() {
  const hash = createHash("sha256").update(sources);
  for (const entry of readdirSync(sources, { withFileTypes: true })) {
    if (entry.isFile()) hash.update(readFileSync(join(sources, entry.name)));
  }
  const folder = resolve(sources, "../../../node_modules/.cache/stand-in", hash.digest("hex").slice(0, 16));
  const library = join(folder, "libcuda.so.1");
  if (!existsSync(library)) {
    const draft = join(folder, crypto.randomUUID());
    mkdirSync(folder, { recursive: true });
    execFileSync("gcc", [...compilerArguments(folder), "-o", draft]);
    renameSync(draft, library);
  }
  return folder;
}

if (process.argv[1] === import.meta.filename) console.log(buildStandIn());
