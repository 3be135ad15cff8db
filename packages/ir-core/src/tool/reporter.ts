import { readFileSync, statSync } from "node:fs";
import { isatty } from "node:tty";
import picocolors from "picocolors";
import { type Diagnostic, renderDiagnostic, type Severity } from "../ir/diagnostic.ts";
import type { Source } from "./files.ts";

/** mgc sets MG_COLOR for the stages whose messages it passes on to a terminal. */
export const isColored = (isatty(2) || process.env.MG_COLOR === "1") && !process.env.NO_COLOR;
const colors = picocolors.createColors(isColored);
const COLORS = {
  error: "red",
  warning: "magenta",
  remark: "blue",
  note: "gray",
  hint: "cyan",
  caret: "green",
} as const;

const paint = (role: Severity | "caret", text: string): string => colors.bold(colors[COLORS[role]](text));

/** A location may name a file that an earlier stage read, and which is no longer at hand. */
function textIfReadable(file: string): string | undefined {
  try {
    return statSync(file).isFile() ? new TextDecoder().decode(readFileSync(file)) : undefined;
  } catch {
    return undefined;
  }
}

/** Writes diagnostics to standard error, each with its line of source. */
export class Reporter {
  private readonly texts = new Map<string, string>();
  private readonly lines = new Map<string, string[] | undefined>();

  constructor(private readonly tool: string) {}

  /** Makes a source's lines available, which matters for standard input. */
  remember({ file, text }: Source): void {
    this.texts.set(file, text);
  }

  readonly report = (diagnostic: Diagnostic): void => {
    const text = renderDiagnostic(diagnostic, { paint, sourceLine: (file, line) => this.linesOf(file)?.[line - 1] });
    process.stderr.write(diagnostic.location ? text : `${this.tool}: ${text}`);
  };

  private linesOf(file: string): string[] | undefined {
    if (!this.lines.has(file)) this.lines.set(file, (this.texts.get(file) ?? textIfReadable(file))?.split(/\r?\n/));
    return this.lines.get(file);
  }
}
