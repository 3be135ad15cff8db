import { DiagnosticError } from "../ir/diagnostic.ts";
import { PassCrash, PipelineError } from "../rewrite/pass-manager.ts";
import { systemReason, ToolError, UsageError } from "./failure.ts";
import { Reporter } from "./reporter.ts";

const EXIT = { badInput: 1, badUsage: 2, internalError: 70 };

/** Reports the failure, and gives the exit status for it. */
function explain(tool: string, error: unknown, { report }: Reporter): number {
  if (error instanceof DiagnosticError) {
    error.diagnostics.forEach(report);
    return EXIT.badInput;
  }
  if (error instanceof ToolError) {
    report({ severity: "error", message: error.message });
    return EXIT.badInput;
  }
  if (error instanceof UsageError || error instanceof PipelineError) {
    report({
      severity: "error",
      message: error.message,
      notes: [{ severity: "note", message: `see '${tool} --help'` }],
    });
    return EXIT.badUsage;
  }
  const [place, cause] = error instanceof PassCrash ? [` ${error.message}`, error.cause] : ["", error];
  const trace = cause instanceof Error ? cause.stack : cause;
  report({ severity: "error", message: `internal error${place}; this is a bug in ${tool}\n${trace}` });
  if (error instanceof PassCrash) error.notes.forEach(report);
  return EXIT.internalError;
}

/** Runs an executable's `main`, and turns what it throws into a message and an exit status. */
export function runTool(tool: string, main: (reporter: Reporter) => Promise<void> | void): void {
  const reporter = new Reporter(tool);
  const failWith = (error: unknown): void => {
    // `process.exit` would cut piped output short.
    process.exitCode = explain(tool, error, reporter);
  };
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") failWith(new ToolError(`cannot write to standard output: ${systemReason(error)}`));
  });
  Promise.resolve(reporter).then(main).catch(failWith);
}
