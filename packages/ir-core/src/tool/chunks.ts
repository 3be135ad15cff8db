// What MLIR's own tests ask of a tool: several inputs in one file, and diagnostics checked against comments.
import type { CAC } from "cac";
import { type Diagnostic, DiagnosticError } from "../ir/diagnostic.ts";
import { tuneEngineFor } from "./engine.ts";
import { compareWithExpected } from "./expected-diagnostics.ts";
import { type Source, writeOutput } from "./files.ts";
import type { Reporter } from "./reporter.ts";

export interface Chunk extends Source {
  readonly firstLine: number;
}

export interface ChunkOptions {
  readonly splitInputFile?: boolean;
  readonly verifyDiagnostics?: boolean;
}

export const withChunkOptions = (cli: CAC): CAC =>
  cli
    .option("--split-input-file", "Treat what stands between '// -----' lines as separate inputs")
    .option("--verify-diagnostics", "Check diagnostics against comments such as 'expected-error @+1 {{text}}'");

const MARKER = "// -----";

function split({ file, text }: Source): Chunk[] {
  let nextLine = 1;
  // A longer run of dashes is only a comment.
  return text.split(new RegExp(`${MARKER}(?!-)`)).map((part) => {
    const firstLine = nextLine;
    nextLine += part.split("\n").length - 1;
    return { file, text: part, firstLine };
  });
}

/** Writes what `transform` makes of each chunk. After a failure the rest go on, but no output file is replaced. */
export function transformChunks(
  source: Source,
  { output, options }: { readonly output?: string; readonly options: ChunkOptions },
  reporter: Reporter,
  transform: (chunk: Chunk, report: (diagnostic: Diagnostic) => void) => string,
): void {
  reporter.remember(source);
  tuneEngineFor(source.text);
  let failed = false;
  const tell = (diagnostic: Diagnostic): void => {
    failed ||= diagnostic.severity === "error";
    reporter.report(diagnostic);
  };
  const results = (options.splitInputFile ? split(source) : [{ ...source, firstLine: 1 }]).map((chunk) => {
    const held: Diagnostic[] = [];
    const report = options.verifyDiagnostics ? (diagnostic: Diagnostic) => void held.push(diagnostic) : tell;
    try {
      return transform(chunk, report);
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      for (const diagnostic of error.diagnostics) report(diagnostic);
      return "";
    } finally {
      if (options.verifyDiagnostics) for (const problem of compareWithExpected(chunk, held)) tell(problem);
    }
  });
  if (failed) process.exitCode = 1;
  if (!failed || (results.length > 1 && output === undefined)) writeOutput(output, results.join(`${MARKER}\n`));
}
