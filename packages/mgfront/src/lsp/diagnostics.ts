// The compiler's diagnostics, as the protocol has them.
import { type Diagnostic, sourcePosition } from "@mountain-goat/ir-core";
import { DiagnosticSeverity, type Location, type Diagnostic as Published } from "vscode-languageserver";
import type { Span } from "../syntax/source.ts";
import type { Analysis } from "./analysis.ts";

/** Undefined for a diagnostic with no place in the program's files. */
function spanOf(analysis: Analysis, { location, lead = 0, length = 1 }: Diagnostic): Span | undefined {
  const position = location && sourcePosition(location);
  if (!position) return undefined;
  const source = position.file === analysis.source.file ? analysis.source : analysis.imports.get(position.file)?.source;
  if (!source) return undefined;
  const caret = source.offsetOf(position);
  return { source, start: caret - lead, end: caret + length };
}

function severityOf({ severity }: Diagnostic): DiagnosticSeverity {
  if (severity === "error") return DiagnosticSeverity.Error;
  return severity === "warning" ? DiagnosticSeverity.Warning : DiagnosticSeverity.Information;
}

/** One in an imported file is shown at the call or the import that leads there. */
export function publishable(analysis: Analysis, locate: (span: Span) => Location): Published[] {
  const { source, imports } = analysis;
  return analysis.diagnostics.map((diagnostic) => {
    const parts = [diagnostic, ...(diagnostic.notes ?? [])].map((part) => ({ ...part, span: spanOf(analysis, part) }));
    const [first, ...notes] = parts;
    const own = parts.find(({ span }) => span?.source === source);
    const imported = first.span && own !== first ? imports.get(first.span.source.file) : undefined;
    const unplaced = notes.filter(({ span }) => !span).map(({ severity, message }) => `${severity}: ${message}`);
    return {
      source: "mgfront",
      severity: severityOf(diagnostic),
      range: locate(own?.span ?? imported?.entry ?? { source, start: 0, end: 0 }).range,
      message: [imported ? `in an imported file: ${first.message}` : first.message, ...unplaced].join("\n"),
      relatedInformation: (imported ? parts : notes).flatMap(({ span, message }) =>
        span ? { location: locate(span), message } : [],
      ),
    };
  });
}
