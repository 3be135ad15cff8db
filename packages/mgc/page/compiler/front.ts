// Stage 1, with the page's files in place of a file system.
import { type Operation, type PassContext, parseModule, verify } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import { compile, type Importer } from "@mountain-goat/mgfront";
import type { Program, Send } from "../messages.ts";
import { problemOf } from "./problems.ts";

const registry = standardRegistry();

/** The same for all spellings of a path. */
export function tidy(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return (path.startsWith("/") ? "/" : "") + parts.join("/");
}

function importerOf({ file, source, imports }: Program): Importer {
  const files = new Map([...imports, [file, source]].map(([file, text]) => [tidy(file), { file, text }]));
  return {
    open: (path, from) =>
      files.get(tidy(path.startsWith("/") ? path : from.replace(/[^/]*$/, "") + path)) ??
      "the page holds only the files that were imported when it was written",
    identify: tidy,
  };
}

export const contextOf = (program: Program, send: Send): PassContext => ({
  registry,
  report: (diagnostic) => send({ kind: "problem", problem: problemOf(diagnostic, program) }),
  log: (text) => send({ kind: "problem", problem: { severity: "info", message: text, report: text } }),
});

export function moduleOf(program: Program, { report }: PassContext): Operation {
  const { file, source, language } = program;
  if (language === "mlir") {
    const module = parseModule(source, { registry, file });
    verify(module);
    return module;
  }
  const { module, warnings } = compile(source, { file, importer: importerOf(program) });
  warnings.forEach(report);
  return module;
}
