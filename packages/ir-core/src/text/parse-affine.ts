import {
  AFFINE_OPERATORS,
  type AffineExpr,
  affineAdd,
  affineDim,
  affineMul,
  affineSub,
  affineSymbol,
  isSymbolic,
} from "../ir/affine-expr.ts";
import { type AffineConstraint, type AffineMap, affineMap, type IntegerSet, integerSet } from "../ir/affine-map.ts";
import type { Scanner } from "./scanner.ts";

/** An expression is a tree that is as deep as it is long. */
const MOST_TERMS = 1000;
const PRODUCT_OPERATORS = ["*", "floordiv", "ceildiv", "mod"] as const;

/** `variable` reads a dimension or a symbol, however the caller spells those. */
export function parseAffineExpr(scanner: Scanner, variable: () => AffineExpr): AffineExpr {
  let terms = 0;
  const operand = (): AffineExpr => {
    if (++terms > MOST_TERMS) scanner.fail(`an affine expression may have at most ${MOST_TERMS} terms`);
    if (scanner.at("(")) return scanner.between("(", ")", sum);
    if (scanner.accept("-")) return affineMul(operand(), -1);
    return scanner.atNumber() ? scanner.integer() : variable();
  };
  const product = (): AffineExpr => {
    for (let lhs = operand(); ; ) {
      const start = scanner.position;
      const operator = PRODUCT_OPERATORS.find((word) => scanner.accept(word));
      if (!operator) return lhs;
      const rhs = operand();
      if (!isSymbolic(rhs) && !(operator === "*" && isSymbolic(lhs))) {
        scanner.fail(`non-affine expression: an operand of '${operator}' has to be a constant or symbolic`, start);
      }
      lhs = AFFINE_OPERATORS[operator](lhs, rhs);
    }
  };
  const sum = (): AffineExpr => {
    for (let lhs = product(); ; ) {
      if (scanner.accept("+")) lhs = affineAdd(lhs, product());
      else if (scanner.accept("-")) lhs = affineSub(lhs, product());
      else return lhs;
    }
  };
  return sum();
}

/** `(d0, d1)[s0]`, and a reader of expressions in those names. */
function parseVariables(scanner: Scanner): { dims: number; symbols: number; expression: () => AffineExpr } {
  const variables = new Map<string, AffineExpr>();
  const declare = (open: string, close: string, make: (position: number) => AffineExpr): number => {
    const before = variables.size;
    return scanner.list(open, close, () => {
      const start = scanner.position;
      const name = scanner.keyword("the name of a dimension or symbol");
      if (variables.has(name)) scanner.fail(`redefinition of identifier '${name}'`, start);
      variables.set(name, make(variables.size - before));
    }).length;
  };
  const dims = declare("(", ")", affineDim);
  const symbols = scanner.at("[") ? declare("[", "]", affineSymbol) : 0;
  const variable = (): AffineExpr => {
    const start = scanner.position;
    return (
      variables.get(scanner.keyword("an affine expression")) ?? scanner.fail("use of undeclared identifier", start)
    );
  };
  return { dims, symbols, expression: () => parseAffineExpr(scanner, variable) };
}

/** What stands inside `affine_map<...>`. */
export function parseAffineMap(scanner: Scanner): AffineMap {
  const { dims, symbols, expression } = parseVariables(scanner);
  scanner.expect("->");
  return affineMap(dims, symbols, scanner.list("(", ")", expression));
}

/** What stands inside `affine_set<...>`. */
export function parseIntegerSet(scanner: Scanner): IntegerSet {
  const { dims, symbols, expression } = parseVariables(scanner);
  scanner.expect(":");
  const constraints = scanner.list("(", ")", (): AffineConstraint => {
    const lhs = expression();
    if (scanner.accept("<=")) return { expr: affineSub(expression(), lhs), relation: ">=" };
    const relation =
      (["==", ">="] as const).find((word) => scanner.accept(word)) ?? scanner.expected("'==', '>=' or '<='");
    return { expr: affineSub(lhs, expression()), relation };
  });
  return integerSet(dims, symbols, constraints.length > 0 ? constraints : [{ expr: 0, relation: "==" }]);
}
