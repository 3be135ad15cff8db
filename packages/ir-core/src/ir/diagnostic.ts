import { describeLocation, type Location, sourcePosition } from "./location.ts";

export type Severity = "error" | "warning" | "remark" | "note" | "hint";

export interface Diagnostic {
  readonly severity: Severity;
  readonly message: string;
  readonly location?: Location;
  /** How many characters the caret range covers, from the location on. */
  readonly length?: number;
  /** How many more it covers before the location. */
  readonly lead?: number;
  readonly notes?: readonly Diagnostic[];
}

/** The input is at fault. Any other exception is a bug of ours. */
export class DiagnosticError extends Error {
  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map((diagnostic) => renderDiagnostic(diagnostic)).join(""));
  }
}

export function fail(location: Location | undefined, message: string, ...notes: Diagnostic[]): never {
  throw new DiagnosticError([{ severity: "error", location, message, notes }]);
}

export const note = (location: Location | undefined, message: string): Diagnostic => ({
  severity: "note",
  location,
  message,
});

export interface RenderOptions {
  /** The text of a line, without its end. */
  readonly sourceLine?: (file: string, line: number) => string | undefined;
  readonly paint?: (role: Severity | "caret", text: string) => string;
}

const WIDEST_EXCERPT = 160;

/** The line, clipped around the caret, and the marks to go under it. */
function excerpt(line: string, column: number, lead: number, length: number): [string, string] {
  const caret = Math.min(Math.max(column - 1, 0), line.length);
  const start = Math.max(Math.min(caret - WIDEST_EXCERPT / 2, line.length - WIDEST_EXCERPT), 0);
  const end = Math.min(start + WIDEST_EXCERPT, line.length);
  // A control character from the input must not reach the terminal, and a tab would move the caret.
  const shown = line.slice(start, end).replace(/\p{Cc}/gu, " ");
  const cut = start > 0 ? "..." : "";
  const before = "~".repeat(Math.min(lead, caret - start)).padStart(cut.length + caret - start);
  return [cut + shown + (end < line.length ? "..." : ""), before + "^".padEnd(Math.min(length, end - caret), "~")];
}

export function renderDiagnostic(diagnostic: Diagnostic, options: RenderOptions = {}): string {
  const { severity, message, location, lead = 0, length = 1, notes = [] } = diagnostic;
  const { sourceLine, paint = (_, text) => text } = options;
  let text = `${location ? `${describeLocation(location)}: ` : ""}${paint(severity, `${severity}:`)} ${message}\n`;
  const position = location && sourcePosition(location);
  const line = position && sourceLine?.(position.file, position.line);
  if (position && line !== undefined) {
    const [shown, marks] = excerpt(line, position.column, lead, length);
    text += `${shown}\n${paint("caret", marks)}\n`;
  }
  return text + notes.map((each) => renderDiagnostic(each, options)).join("");
}
