// Whether linear inequalities have a solution in whole numbers: equalities are solved exactly, and the other variables
// go by Fourier-Motzkin elimination, with each new row tightened to the integers.
import { gcd } from "@mountain-goat/ir-core";

/** `row[0] + row[1] * x1 + row[2] * x2 + ... >= 0`. The rows of a system have one length. */
export type Row = readonly number[];

const MOST_ROWS = 400;
/** Below this, a sum of two products is still exact. */
const LARGEST_PRODUCT = 2 ** 51;

const isExact = (row: Row): boolean => row.every((entry) => Math.abs(entry) <= LARGEST_PRODUCT);

/** `a * p + b * q`, with NaN where a number cannot hold it. */
const combine = (a: Row, p: number, b: Row, q: number): Row =>
  a.map((entry, i) => {
    const [left, right] = [entry * p, b[i] * q];
    return Math.max(Math.abs(left), Math.abs(right)) <= LARGEST_PRODUCT ? left + right : Number.NaN;
  });

/** The tightest row in each direction, and one that can only be zero. Undefined for a contradiction. */
function tighten(rows: readonly Row[]): { rows: Row[]; equality?: Row } | undefined {
  const tightest = new Map<string, Row>();
  // To drop a row only admits more solutions.
  for (const row of rows.filter(isExact)) {
    const divisor = row.slice(1).reduce(gcd, 0);
    if (divisor === 0 && row[0] < 0) return undefined;
    if (divisor === 0) continue;
    const reduced = divisor === 1 ? row : row.map((entry) => Math.floor(entry / divisor));
    const direction = reduced.slice(1).join();
    if (reduced[0] < (tightest.get(direction)?.[0] ?? Infinity)) tightest.set(direction, reduced);
  }
  let equality: Row | undefined;
  for (const row of tightest.values()) {
    const reversed = row.slice(1).map((entry) => -entry);
    const slack = row[0] + (tightest.get(reversed.join())?.[0] ?? Infinity);
    if (slack < 0) return undefined;
    if (slack === 0) equality ??= row;
  }
  return { rows: [...tightest.values()], equality };
}

/** Euclid's algorithm on the columns, until a variable has the factor 1 or -1 and can be substituted. */
function solveEquality(rows: readonly Row[], equality: Row): readonly Row[] {
  for (;;) {
    const least = Math.min(...equality.slice(1).map((entry) => Math.abs(entry) || Infinity));
    const pivot = equality.findIndex((entry, i) => i > 0 && Math.abs(entry) === least);
    const factor = equality[pivot];
    if (least === 1) return rows.map((row) => combine(row, 1, equality, -row[pivot] * factor));
    const quotients = equality.map((entry, i) => (i === 0 || i === pivot ? 0 : Math.trunc(entry / factor)));
    const change = (row: Row): Row => combine(row, 1, quotients, -row[pivot]);
    [rows, equality] = [rows.map(change), change(equality)];
  }
}

/** Takes out the variable that adds the fewest rows, among those that lose no precision if there are any. */
function eliminate(rows: readonly Row[]): Row[] {
  let best = { column: 0, cost: Infinity, lower: rows, upper: rows };
  for (let column = 1; column < rows[0].length; column++) {
    const [lower, upper] = [rows.filter((row) => row[column] > 0), rows.filter((row) => row[column] < 0)];
    if (lower.length + upper.length === 0) continue;
    const losesNothing = [lower, upper].some((side) => side.every((row) => Math.abs(row[column]) === 1));
    const cost = lower.length * upper.length + (losesNothing ? 0 : MOST_ROWS);
    if (cost < best.cost) best = { column, cost, lower, upper };
  }
  const { column, lower, upper } = best;
  const others = rows.filter((row) => row[column] === 0);
  if (others.length + lower.length * upper.length > MOST_ROWS) return others;
  return others.concat(lower.flatMap((low) => upper.map((high) => combine(low, -high[column], high, low[column]))));
}

/** False is a proof that there is none. True can also mean that the proof would cost too much. */
export function mayHaveSolution(rows: readonly Row[]): boolean {
  for (let system = tighten(rows.slice(0, MOST_ROWS)); system; ) {
    if (system.rows.length === 0) return true;
    system = tighten(system.equality ? solveEquality(system.rows, system.equality) : eliminate(system.rows));
  }
  return false;
}
