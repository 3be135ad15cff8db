// Text that knows which lines of the source each of its own came from.
import { childLocations, type Location, type Operation } from "@mountain-goat/ir-core";
import type { Listing } from "../messages.ts";

export type LineFinder = (location: Location) => readonly number[];

/** Gives the lines of `file` that a location names, a callee's before its caller's. */
export function lineFinder(file: string): LineFinder {
  const known = new WeakMap<Location, readonly number[]>();
  return function linesOf(location): readonly number[] {
    let lines = known.get(location);
    if (lines) return lines;
    if (location.kind === "file") lines = location.file === file ? [location.line] : [];
    else lines = [...new Set(childLocations(location).flatMap(linesOf))];
    known.set(location, lines);
    return lines;
  };
}

/** MLIR and LLVM escape this character in strings, so it can bracket a number that is no part of the text. */
const FENCE = "\0";

/** `print` is to put `mark(op)` into the first line of each op. */
export function listingOf(print: (mark: (op: Operation) => string) => string, linesOf: LineFinder): Listing {
  const places: (readonly number[])[] = [[]];
  const marks = new Map<readonly number[], string>();
  const marked = print(({ location, name }) => {
    if (name === "builtin.module") return "";
    const lines = linesOf(location);
    if (!marks.has(lines)) marks.set(lines, FENCE + (places.push(lines) - 1) + FENCE);
    return marks.get(lines) as string;
  });
  const rows = marked.trimEnd().split("\n");
  const origins = rows.map(() => -1);
  let ops = 0;
  const plain = rows.map((row, i) => {
    if (!row.includes(FENCE)) return row;
    const parts = row.split(FENCE);
    origins[i] = Number(parts[1]);
    ops++;
    return parts.length === 3 ? parts[0] + parts[2] : parts.filter((_, k) => k % 2 === 0).join("");
  });
  return { text: plain.join("\n"), origins, places, ops };
}
