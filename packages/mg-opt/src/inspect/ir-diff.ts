// A diff of two prints of IR. One op more or less renumbers all the values after it, and that alone is no change.
import { diffArrays } from "diff";

const NAME = /%[\w$.-]+/g;
/** Results at the start of a line, an argument with its type, and a loop's variables. */
const DEFINITIONS = /^\s*(?:%[\w$.:-]+, )*%[\w$.:-]+ =|%[\w$.-]+(?:: | =)|\((?:%\w+(?:, )?)+\) =/g;
const CONTEXT = 3;
/** The search for the shortest diff is quadratic in its length, so a longer one is found in pieces. */
const MOST_EDITS = 300;

interface Line {
  readonly number: number;
  /** The text without its names. */
  readonly shape: string;
}

/** The line numbers of a match, before and after. */
type Pair = readonly [number, number];

/** Where to cut both: at the line nearest the middle that each has once, such as a function's first, or else in half. */
function cutsOf(before: readonly Line[], after: readonly Line[]): Pair {
  const [inBefore, inAfter] = [before, after].map((lines) => {
    const places = new Map<string, number>();
    for (const [i, { shape }] of lines.entries()) places.set(shape, places.has(shape) ? -1 : i);
    return places;
  });
  const middle = before.length >> 1;
  for (let distance = 0; distance < before.length / 4; distance++) {
    for (const i of [middle - distance, middle + distance]) {
      const twin = inAfter.get(before[i].shape) ?? -1;
      if (twin >= 0 && inBefore.get(before[i].shape) === i) return [i, twin];
    }
  }
  return [middle, after.length >> 1];
}

function sharedWith(lines: readonly Line[], others: readonly Line[]): Line[] {
  const shapes = new Set(others.map(({ shape }) => shape));
  return lines.filter(({ shape }) => shapes.has(shape));
}

function align(allBefore: readonly Line[], allAfter: readonly Line[], pairs: Pair[]): void {
  const [before, after] = [sharedWith(allBefore, allAfter), sharedWith(allAfter, allBefore)];
  const [left, right] = [before, after].map((lines) => lines.map(({ shape }) => shape));
  const changes = diffArrays(left, right, { maxEditLength: MOST_EDITS });
  if (!changes) {
    const [i, j] = cutsOf(before, after);
    align(before.slice(0, i), after.slice(0, j), pairs);
    align(before.slice(i), after.slice(j), pairs);
    return;
  }
  let [i, j] = [0, 0];
  for (const { added, removed, count } of changes) {
    if (added) j += count;
    else if (removed) i += count;
    else for (let k = 0; k < count; k++) pairs.push([before[i++].number, after[j++].number]);
  }
}

const definedIn = (line: string): string[] => line.match(DEFINITIONS)?.join(" ").match(NAME) ?? [];

interface Row {
  readonly mark: " " | "-" | "+";
  readonly text: string;
  /** The numbers of the next line on each side, from 0. */
  readonly place: Pair;
}

/** Lines of one shape are the same only if each name in them stands for the same value. */
function rowsOf(before: readonly string[], after: readonly string[], pairs: readonly Pair[]): Row[] {
  const rows: Row[] = [];
  /** For each side, what its names stand for now. Those that two matched lines define stand for one thing. */
  const [was, is] = [new Map<string, string>(), new Map<string, string>()];
  const define = (meanings: Map<string, string>, line: string, match?: number): void => {
    for (const [k, name] of definedIn(line).entries()) meanings.set(name, match === undefined ? name : `${match}.${k}`);
  };
  const meaningOf = (meanings: Map<string, string>, line: string): string =>
    line.replace(NAME, (name) => meanings.get(name) ?? name);
  let [i, j] = [0, 0];
  let added: Row[] = [];
  const remove = (): void => void rows.push({ mark: "-", text: before[i], place: [i++, j - added.length] });
  const add = (): void => void added.push({ mark: "+", text: after[j], place: [i, j++] });
  const flush = (): void => {
    for (const row of added) rows.push(row);
    added = [];
  };
  for (const [old, now] of [...pairs, [before.length, after.length]]) {
    for (; i < old; remove()) define(was, before[i]);
    for (; j < now; add()) define(is, after[j]);
    if (old === before.length) break;
    define(was, before[i], i);
    define(is, after[j], i);
    if (meaningOf(was, before[i]) === meaningOf(is, after[j])) {
      flush();
      rows.push({ mark: " ", text: after[j], place: [i++, j++] });
    } else {
      remove();
      add();
    }
  }
  flush();
  return rows;
}

function hunkText(rows: readonly Row[]): string {
  const range = (side: 0 | 1, absent: string): string =>
    `${rows[0].place[side] + 1},${rows.filter(({ mark }) => mark !== absent).length}`;
  return `@@ -${range(0, "+")} +${range(1, "-")} @@\n${rows.map(({ mark, text }) => `${mark}${text}\n`).join("")}`;
}

/** The hunks of a unified diff, whose unchanged lines have their new names. Empty if nothing changed. */
export function diffIR(beforeText: string, afterText: string): string {
  if (beforeText === afterText) return "";
  const [before, after] = [beforeText, afterText].map((text) => text.trimEnd().split("\n"));
  const linesOf = (texts: string[]): Line[] =>
    texts.map((text, number) => ({ number, shape: text.replace(NAME, "%") }));
  const pairs: Pair[] = [];
  align(linesOf(before), linesOf(after), pairs);
  const rows = rowsOf(before, after, pairs);
  const spans: [number, number][] = [];
  for (const [i, { mark }] of rows.entries()) {
    if (mark === " ") continue;
    const last = spans.at(-1);
    if (last && i - CONTEXT <= last[1]) last[1] = i + CONTEXT + 1;
    else spans.push([Math.max(i - CONTEXT, 0), i + CONTEXT + 1]);
  }
  return spans.map(([start, end]) => hunkText(rows.slice(start, end))).join("");
}
