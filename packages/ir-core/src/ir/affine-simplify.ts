// The form that MLIR simplifies to: a sum of the dimensions, the symbols, the quotients and a constant, in that order.
import {
  AFFINE_OPERATORS,
  type AffineExpr,
  affineAdd,
  affineMul,
  formatAffine,
  gcd,
  isAffineVariable,
} from "./affine-expr.ts";

/** A factor for each atom: a variable, a quotient, a product that is not affine, or 1. */
type Sum = ReadonlyMap<AffineExpr, number>;

const constantOf = (sum: Sum): number | undefined =>
  [...sum].every(([atom, factor]) => atom === 1 || factor === 0) ? (sum.get(1) ?? 0) : undefined;

const mapFactors = (sum: Sum, change: (factor: number) => number): Sum =>
  new Map([...sum].map(([atom, factor]) => [atom, change(factor)]));

function plus(a: Sum, b: Sum): Sum {
  const sum = new Map(a);
  for (const [atom, factor] of b) sum.set(atom, (sum.get(atom) ?? 0) + factor);
  return sum;
}

class Flattener {
  /** One copy of each atom, by its text, in the order met. */
  private readonly atoms = new Map<string, AffineExpr>();

  flatten(expr: AffineExpr): Sum {
    if (typeof expr === "number") return new Map([[1, expr]]);
    if (isAffineVariable(expr)) return this.atom(expr);
    const [lhs, rhs] = [this.flatten(expr.lhs), this.flatten(expr.rhs)];
    if (expr.kind === "+") return plus(lhs, rhs);
    const constant = constantOf(rhs);
    if (constant !== undefined && expr.kind === "*") return mapFactors(lhs, (factor) => factor * constant);
    if (constant === undefined || constant < 1)
      return this.atom(AFFINE_OPERATORS[expr.kind](this.rebuild(lhs), this.rebuild(rhs)));
    if (expr.kind !== "mod") return this.quotient(expr.kind, lhs, constant);
    return plus(
      lhs,
      mapFactors(this.quotient("floordiv", lhs, constant), (factor) => -factor * constant),
    );
  }

  rebuild(sum: Sum): AffineExpr {
    const atoms = [...this.atoms.values()];
    const variables = atoms
      .filter(isAffineVariable)
      .sort((a, b) => Number(a.kind === "symbol") - Number(b.kind === "symbol") || a.position - b.position);
    const ordered = [...variables, ...atoms.filter((atom) => !isAffineVariable(atom)), 1];
    return ordered.reduce(
      (total, atom) => (sum.get(atom) ? affineAdd(total, affineMul(atom, sum.get(atom) ?? 0)) : total),
      0,
    );
  }

  private quotient(kind: keyof typeof AFFINE_OPERATORS, dividend: Sum, divisor: number): Sum {
    const common = [...dividend.values()].reduce(gcd, divisor);
    const reduced = mapFactors(dividend, (factor) => factor / common);
    return common === divisor ? reduced : this.atom(AFFINE_OPERATORS[kind](this.rebuild(reduced), divisor / common));
  }

  private atom(expr: AffineExpr): Sum {
    if (typeof expr === "number") return this.flatten(expr);
    const text = formatAffine(expr);
    const known = this.atoms.get(text) ?? expr;
    this.atoms.set(text, known);
    return new Map([[known, 1]]);
  }
}

export function simplifyAffine(expr: AffineExpr): AffineExpr {
  if (typeof expr === "number" || isAffineVariable(expr)) return expr;
  const flattener = new Flattener();
  return flattener.rebuild(flattener.flatten(expr));
}
