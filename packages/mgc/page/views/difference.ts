// The difference between two listings, as a listing.
import { diffArrays } from "diff";
import type { Listing } from "../messages.ts";

export interface Row {
  readonly kind: "same" | "added" | "removed" | "gap";
  readonly text: string;
  /** Its number in its own listing. */
  readonly number?: number;
  readonly lines: readonly number[];
}

const CONTEXT = 3;
const PATIENCE_MS = 300;

export const rowsOf = ({ text, origins, places }: Listing): Row[] =>
  text.split("\n").map((row, i) => ({ kind: "same", text: row, number: i + 1, lines: places[origins[i]] ?? [] }));

/** One new op renumbers all the values after it, and one new loop indents all inside it. Neither is news. */
const essence = ({ text }: Row): string => text.trimStart().replace(/([%^])\w+/g, "$1");

/** Pairs of indices of equal lines, ascending. */
function matches(before: readonly string[], after: readonly string[]): [number, number][] {
  // Most lines of a lowering are on one side only, and the search is quadratic in those that it is shown.
  const shared = (own: readonly string[], other: ReadonlySet<string>): number[] =>
    [...own.keys()].filter((i) => other.has(own[i]));
  const [left, right] = [shared(before, new Set(after)), shared(after, new Set(before))];
  const comparator = (i: number, j: number): boolean => before[i] === after[j];
  const changes = diffArrays(left, right, { comparator, timeout: PATIENCE_MS });
  if (!changes) return greedyMatches(left, right, comparator);
  const pairs: [number, number][] = [];
  let [i, j] = [0, 0];
  for (const { added, removed, count } of changes) {
    if (added) j += count;
    else if (removed) i += count;
    else for (let k = 0; k < count; k++) pairs.push([left[i++], right[j++]]);
  }
  return pairs;
}

const LOOKAHEAD = 32;

/** In linear time: after a mismatch, goes on from the nearest lines that agree. */
function greedyMatches(left: number[], right: number[], same: (i: number, j: number) => boolean): [number, number][] {
  const pairs: [number, number][] = [];
  for (let i = 0, j = 0; i < left.length && j < right.length; i++, j++) {
    for (let skip = 0; skip < LOOKAHEAD; skip++) {
      if (same(left[i], right[j + skip])) j += skip;
      else if (same(left[i + skip], right[j])) i += skip;
      else continue;
      pairs.push([left[i], right[j]]);
      break;
    }
  }
  return pairs;
}

const VALUE = /%\w+/g;
const DEFINITION = /%\w+(?=(?:, %\w+)* = |:[ \d])/g;

/** Follows values to their new names, to tell an op that is only renumbered from one that has other operands. */
class Renaming {
  private readonly names = new Map<string, string>();

  forget({ text }: Row): void {
    for (const name of text.match(DEFINITION) ?? []) this.names.delete(name);
  }

  /** For rows of one essence, in order. */
  explains(before: Row, after: Row): boolean {
    const defined = after.text.match(DEFINITION) ?? [];
    for (const [i, name] of (before.text.match(DEFINITION) ?? []).entries()) this.names.set(name, defined[i]);
    const used = after.text.match(VALUE) ?? [];
    return (before.text.match(VALUE) ?? []).every((name, i) => (this.names.get(name) ?? used[i]) === used[i]);
  }
}

function folded(run: readonly Row[], isFirst: boolean, isLast: boolean): readonly Row[] {
  const [head, tail] = [isFirst ? 0 : CONTEXT, isLast ? 0 : CONTEXT];
  const hidden = run.length - head - tail;
  if (hidden < 2) return run;
  const gap: Row = { kind: "gap", text: `⋯ ${hidden.toLocaleString("en")} lines unchanged`, lines: [] };
  return [...run.slice(0, head), gap, ...run.slice(run.length - tail)];
}

export function differenceOf(earlier: Listing, later: Listing): Row[] {
  const [before, after] = [rowsOf(earlier), rowsOf(later)];
  const rows: Row[] = [];
  let run: Row[] = [];
  const renaming = new Renaming();
  let [i, j, seen] = [0, 0, 0];
  const endRun = (isLast: boolean): void => {
    for (const row of folded(run, rows.length === 0, isLast)) rows.push(row);
    run = [];
  };
  for (const [left, right] of [...matches(before.map(essence), after.map(essence)), [before.length, after.length]]) {
    while (seen < left) renaming.forget(before[seen++]);
    seen++;
    const isLast = left === before.length;
    if (!isLast && !renaming.explains(before[left], after[right])) continue;
    if (i < left || j < right) endRun(false);
    while (i < left) rows.push({ ...before[i++], kind: "removed" });
    while (j < right) rows.push({ ...after[j++], kind: "added" });
    if (!isLast) run.push(after[j]);
    [i, j] = [i + 1, j + 1];
  }
  endRun(true);
  return rows;
}
