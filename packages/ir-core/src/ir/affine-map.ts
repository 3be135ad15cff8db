import { type AffineExpr, affineDim, affineSymbol, formatAffine } from "./affine-expr.ts";
import { Attribute, intern } from "./interned.ts";

function formatVariables(dims: number, symbols: number): string {
  const list = (count: number, make: (position: number) => AffineExpr): string =>
    Array.from({ length: count }, (_, position) => formatAffine(make(position))).join(", ");
  return `(${list(dims, affineDim)})${symbols > 0 ? `[${list(symbols, affineSymbol)}]` : ""}`;
}

export class AffineMap extends Attribute {
  constructor(
    readonly dims: number,
    readonly symbols: number,
    readonly results: readonly AffineExpr[],
  ) {
    super();
  }

  override get aliasPrefix(): string {
    return "map";
  }

  format(): string {
    const results = this.results.map((result) => formatAffine(result)).join(", ");
    return `affine_map<${formatVariables(this.dims, this.symbols)} -> (${results})>`;
  }
}

/** `expr == 0` or `expr >= 0`. */
export interface AffineConstraint {
  readonly expr: AffineExpr;
  readonly relation: "==" | ">=";
}

export class IntegerSet extends Attribute {
  constructor(
    readonly dims: number,
    readonly symbols: number,
    readonly constraints: readonly AffineConstraint[],
  ) {
    super();
  }

  override get aliasPrefix(): string {
    return "set";
  }

  format(): string {
    const constraints = this.constraints.map(({ expr, relation }) => `${formatAffine(expr)} ${relation} 0`);
    return `affine_set<${formatVariables(this.dims, this.symbols)} : (${constraints.join(", ")})>`;
  }
}

export const affineMap = (dims: number, symbols: number, results: readonly AffineExpr[]): AffineMap =>
  intern(
    new AffineMap(dims, symbols, results),
    `map ${dims} ${symbols} ${results.map((result) => formatAffine(result))}`,
  );

export const identityMap = (dims: number): AffineMap =>
  affineMap(
    dims,
    0,
    Array.from({ length: dims }, (_, position) => affineDim(position)),
  );

export const integerSet = (dims: number, symbols: number, constraints: readonly AffineConstraint[]): IntegerSet =>
  intern(new IntegerSet(dims, symbols, constraints));
