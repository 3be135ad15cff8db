// The tokens and the syntax tree as text, for people who are studying the compiler or a program.
import { tokensOf } from "../syntax/lexer.ts";
import { locationOf, type SourceFile, type Span, textOf } from "../syntax/source.ts";
import type { Statement } from "../syntax/tree.ts";

function placeOf(span: Span): string {
  const { line, column } = locationOf(span);
  return `${line}:${column}`;
}

export const tokensText = (source: SourceFile): string =>
  Array.from(tokensOf(source), (token) => `${placeOf(token)}\t${token.kind}\t${JSON.stringify(token.text)}\n`).join("");

const isSpan = (part: object): part is Span => "source" in part;

/** A token, a number, a string, a variable or a type is clearest as it was written. */
const isLeaf = (part: object): boolean =>
  "text" in part || "sizes" in part || ("kind" in part && ["number", "string", "variable"].includes(String(part.kind)));

/** Reads the nodes' own fields, so that it shows whatever the parser makes. */
function writePart(part: unknown, label: string, indent: string, lines: string[]): void {
  if (typeof part !== "object" || part === null) return;
  if (Array.isArray(part)) {
    for (const [position, item] of part.entries()) writePart(item, label && `${label}[${position}]`, indent, lines);
    return;
  }
  const words = [
    label && `${label}:`,
    "kind" in part && !("text" in part) && part.kind,
    isSpan(part) && isLeaf(part) && textOf(part).replace(/\s*(?:#.*)?\r?\n\s*/g, " "),
    isSpan(part) && `@${placeOf(part)}`,
  ];
  lines.push(`${indent}${words.filter(Boolean).join(" ")}\n`);
  if (isLeaf(part)) return;
  for (const [field, value] of Object.entries(part)) {
    if (field !== "source") writePart(value, field, `${indent}  `, lines);
  }
}

export function treeText(statements: readonly Statement[]): string {
  const lines: string[] = [];
  writePart(statements, "", "", lines);
  return lines.join("");
}
