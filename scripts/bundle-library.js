// Builds the modules that a package exports. No package holds a copy of another, so all share one ir-core.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { exportsOf, folderOf, pathToExport, SOURCE_CONDITION } from "./workspace-packages.js";

const SHARED = "shared-";

export async function bundleLibrary(name) {
  // As deep as src/, so that paths from import.meta.dirname lead to the same places.
  const outdir = join(folderOf(name), "dist");
  for (const file of existsSync(outdir) ? readdirSync(outdir) : []) {
    if (file.startsWith(SHARED)) rmSync(join(outdir, file));
  }
  const sibling = ({ path }) => ({ path: pathToExport(path, "default", outdir), external: true });
  await build({
    absWorkingDir: folderOf(name),
    entryPoints: Object.values(exportsOf(name)).map((entry) => ({
      in: entry[SOURCE_CONDITION],
      out: basename(entry.default, ".js"),
    })),
    outdir,
    bundle: true,
    splitting: true,
    chunkNames: `${SHARED}[hash]`,
    packages: "external",
    plugins: [{ name: "siblings", setup: ({ onResolve }) => onResolve({ filter: /^@mountain-goat\// }, sibling) }],
    platform: "node",
    target: "node20",
    format: "esm",
    loader: { ".mg": "text" },
    logLevel: "warning",
  });
}
