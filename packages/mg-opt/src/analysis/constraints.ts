// Conditions on affine expressions, put as linear systems.
import { type AffineExpr, affineAdd, affineSub, formatAffine, isAffineVariable } from "@mountain-goat/ir-core";
import { mayHaveSolution, type Row } from "./integer-system.ts";

/** At least one of the expressions is zero or more. */
export type Clause = readonly AffineExpr[];

export const atMost = (low: AffineExpr, high: AffineExpr): Clause => [affineSub(high, low)];
export const below = (low: AffineExpr, high: AffineExpr): Clause => atMost(affineAdd(low, 1), high);

const MOST_CASES = 32;
const MOST_VARIABLES = 96;

function sum(a: Row, b: Row, factor = 1): Row {
  const total = Array.from({ length: Math.max(a.length, b.length) }, (_, i) => (a[i] ?? 0) + (b[i] ?? 0) * factor);
  return total.map((entry) => (Math.abs(entry) < 2 ** 51 ? entry : Number.NaN));
}

/** Gives a column to each variable, to each quotient, and to each product or quotient that is not affine. */
class Columns {
  /** What ties each quotient to its dividend. */
  readonly definitions: Row[] = [];
  private readonly columns = new Map<string, Row>();

  get count(): number {
    return this.columns.size;
  }

  flatten(expr: AffineExpr): Row {
    if (typeof expr === "number") return [expr];
    if (isAffineVariable(expr)) return this.column(formatAffine(expr));
    const { kind, lhs, rhs } = expr;
    if (kind === "+") return sum(this.flatten(lhs), this.flatten(rhs));
    if (typeof rhs !== "number" || (kind !== "*" && rhs < 1)) return this.column(formatAffine(expr));
    const left = this.flatten(lhs);
    if (kind === "*") return sum([], left, rhs);
    if (kind === "mod") return sum(left, this.quotient(left, rhs), -rhs);
    return this.quotient(kind === "ceildiv" ? sum(left, [rhs - 1]) : left, rhs);
  }

  private quotient(dividend: Row, divisor: number): Row {
    const name = `${dividend} / ${divisor}`;
    const isNew = !this.columns.has(name);
    const quotient = this.column(name);
    const remainder = sum(dividend, quotient, -divisor);
    if (isNew) this.definitions.push(remainder, sum([divisor - 1], remainder, -1));
    return quotient;
  }

  private column(name: string): Row {
    const row = this.columns.get(name) ?? [...new Array<number>(this.count + 1).fill(0), 1];
    this.columns.set(name, row);
    return row;
  }
}

/** False is a proof that no whole numbers satisfy all the clauses. Past the limits, later clauses are left out. */
export function maySatisfy(clauses: readonly Clause[]): boolean {
  const columns = new Columns();
  let cases: Row[][] = [[]];
  for (const clause of clauses) {
    if (cases.length * clause.length > MOST_CASES || columns.count > MOST_VARIABLES) continue;
    const choices = clause.map((expr) => columns.flatten(expr));
    cases = cases.flatMap((rows) => choices.map((row) => [...rows, row]));
  }
  const zero = new Array<number>(columns.count + 1).fill(0);
  return cases.some((rows) => mayHaveSolution([...columns.definitions, ...rows].map((row) => sum(zero, row))));
}
