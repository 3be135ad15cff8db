// Our packages, and how what they export refers to one another.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";

/** Under this condition of `exports`, our own builds, type checks and tests read the TypeScript sources. */
export const SOURCE_CONDITION = "mountain-goat-source";

export const folderOf = (name) => join(import.meta.dirname, "../packages", name);

export const PACKAGES = readdirSync(folderOf(""));

export const exportsOf = (name) => JSON.parse(readFileSync(join(folderOf(name), "package.json"), "utf8")).exports;

/**
 * The path from the folder `from` to what one of our packages exports. They lie side by side however they are installed,
 * but inside the root package there is no node_modules to find them by name.
 */
export function pathToExport(specifier, condition, from) {
  const [, name, ...subpath] = specifier.split("/");
  return relative(from, join(folderOf(name), exportsOf(name)[[".", ...subpath].join("/")][condition]));
}
