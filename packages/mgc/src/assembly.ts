import type { Listing } from "./explore-bundle.ts";

/** Directives and labels that are there for debuggers alone. */
const FOR_DEBUGGERS = /^\s*\.(cfi_\w+|file|loc)\b|^\.L(tmp|func_begin)\d+:/;

/** Clang's text less its line tables, which instead say where each instruction came from. */
export function assemblyListing(text: string, file: string): Listing {
  const baseName = file.replace(/.*\//, "");
  const ownFiles = new Set<string>();
  const [rows, origins]: [string[], number[]] = [[], []];
  const places: number[][] = [[]];
  let [place, isDebugSection, ops] = [0, false, 0];
  for (const row of text.trimEnd().split("\n")) {
    const [directive, first = "", second] = row.trim().split(/\s+/);
    if ([".section", ".text", ".data"].includes(directive)) isDebugSection = first.startsWith(".debug_");
    else if (directive === ".file" && [`"${baseName}"`, `/${baseName}"`].some((end) => row.includes(end))) {
      ownFiles.add(first);
    } else if (directive === ".loc")
      place = ownFiles.has(first) && second !== "0" ? places.push([Number(second)]) - 1 : 0;
    else if (directive === ".cfi_endproc") place = 0;
    if (isDebugSection || FOR_DEBUGGERS.test(row)) continue;
    const isInstruction = /^\t[a-z]/.test(row);
    if (isInstruction) ops++;
    rows.push(row);
    origins.push(isInstruction ? place : -1);
  }
  return { text: rows.join("\n"), origins, places, ops };
}
