import { type Diagnostic, DiagnosticError, PassCrash, renderDiagnostic, sourcePosition } from "@mountain-goat/ir-core";
import type { Problem, Program } from "../messages.ts";
import { PassListError } from "./pass-lists.ts";

const positionOf = ({ location }: Diagnostic) => location && sourcePosition(location);

export function problemOf(diagnostic: Diagnostic, { file, source, imports }: Program): Problem {
  const { severity, message, notes = [] } = diagnostic;
  const texts = new Map([...imports, [file, source]]);
  const report = renderDiagnostic(diagnostic, {
    sourceLine: (name, line) => texts.get(name)?.split(/\r?\n/)[line - 1],
  });
  // A fault in an imported function is marked at its call.
  const marked = [diagnostic, ...notes].find((each) => positionOf(each)?.file === file);
  const position = marked && positionOf(marked);
  const { lead = 0, length = 1 } = marked ?? {};
  return {
    severity: severity === "error" || severity === "warning" ? severity : "info",
    message: [message, ...notes.filter((note) => note.severity === "hint").map((hint) => hint.message)].join("\n"),
    report,
    place: position && { editor: "source", line: position.line, column: position.column - lead, length: lead + length },
  };
}

export function problemsIn(error: unknown, program: Program): Problem[] {
  if (error instanceof DiagnosticError) return error.diagnostics.map((each) => problemOf(each, program));
  if (error instanceof PassListError) {
    const { message, place } = error;
    return [{ severity: "error", message, report: `in the list of passes: error: ${message}`, place }];
  }
  const [where, cause] = error instanceof PassCrash ? [` ${error.message}`, error.cause] : ["", error];
  const message = `internal error${where}; this is a bug in the compiler: ${cause}`;
  return [{ severity: "error", message, report: message }];
}
