// `--verify-diagnostics`: comments such as `// expected-error @+1 {{text}}` say what must be reported, and where.
import type { Diagnostic } from "../ir/diagnostic.ts";
import { fileLocation, sourcePosition } from "../ir/location.ts";
import type { Chunk } from "./chunks.ts";

const EXPECTATION = /expected-(error|note|remark|warning)(-re)? *(?:@([+-]\d+|above|below))? *\{\{(.*)\}\}\s*$/;

interface Expectation {
  readonly severity: string;
  readonly text: string;
  readonly line: number;
  /** Where the comment is. */
  readonly written: Diagnostic["location"];
  accepts(message: string): boolean;
}

/** Under `-re`, what stands between inner double braces is a regular expression. */
function patternOf(text: string): RegExp {
  const parts = text
    .split(/\{\{(.*?)\}\}/)
    .map((part, i) => (i % 2 === 0 ? part.replace(/[^\w\s]/g, "\\$&") : `(?:${part})`));
  try {
    return new RegExp(parts.join(""));
  } catch {
    return /(?!)/;
  }
}

function expectationsIn({ file, text, firstLine }: Chunk): Expectation[] {
  const matches = text.split("\n").map((line) => (line.includes("expected-") ? EXPECTATION.exec(line) : null));
  return matches.flatMap((found, own) => {
    if (!found) return [];
    const [, severity, isPattern, place = "0", wanted] = found;
    const direction = { above: -1, below: 1 }[place];
    let line = own + (direction ?? Number(place));
    while (direction && matches[line]) line += direction;
    const accepts = (message: string): boolean =>
      isPattern ? patternOf(wanted).test(message) : message.includes(wanted);
    return [
      {
        severity,
        text: wanted,
        line: firstLine + line,
        written: fileLocation(file, firstLine + own, found.index + 1),
        accepts,
      },
    ];
  });
}

/** An error for each diagnostic that was not expected, and for each that was expected and did not come. */
export function compareWithExpected(chunk: Chunk, reported: readonly Diagnostic[]): Diagnostic[] {
  const expectations = expectationsIn(chunk);
  const met = new Set<Expectation>();
  const all = reported.flatMap((diagnostic) => [
    diagnostic,
    ...(diagnostic.notes ?? []).filter(({ location }) => location),
  ]);
  const unexpected = all.flatMap(({ severity, message, location }): Diagnostic[] => {
    const line = location && sourcePosition(location)?.line;
    const fitting = expectations.filter(
      (each) => each.line === line && each.severity === severity && each.accepts(message),
    );
    if (fitting.length === 0) return [{ severity: "error", location, message: `unexpected ${severity}: ${message}` }];
    met.add(fitting.find((each) => !met.has(each)) ?? fitting[0]);
    return [];
  });
  const missing = expectations.filter((each) => !met.has(each));
  return [
    ...unexpected,
    ...missing.map(
      ({ severity, text, written }): Diagnostic => ({
        severity: "error",
        location: written,
        message: `expected ${severity} "${text}" was not produced`,
      }),
    ),
  ];
}
