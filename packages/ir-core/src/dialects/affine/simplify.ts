import { definedBy } from "../../define/op.ts";
import {
  type AffineExpr,
  type AffineVariable,
  affineEqual,
  isAffineVariable,
  substituteAffine,
} from "../../ir/affine-expr.ts";
import { affineMap } from "../../ir/affine-map.ts";
import { simplifyAffine } from "../../ir/affine-simplify.ts";
import type { Value } from "../../ir/value.ts";
import { type Application, operandFor, Variables } from "./application.ts";
import { Validity } from "./validity.ts";
import { Apply, partlyEvaluated } from "./values.ts";

/** An `affine.apply` with more terms is not merged into its users: along a chain, the maps could double in size. */
const MOST_MERGED_TERMS = 32;

type Kind = AffineVariable["kind"];

const termsOf = (expr: AffineExpr): (number | AffineVariable)[] =>
  typeof expr === "number" || isAffineVariable(expr) ? [expr] : [...termsOf(expr.lhs), ...termsOf(expr.rhs)];

const isExact = (expr: AffineExpr): boolean =>
  termsOf(expr).every((term) => typeof term !== "number" || Number.isSafeInteger(term));

const isSmall = (expr: AffineExpr): boolean => termsOf(expr).length <= MOST_MERGED_TERMS;

const inputsOf = ({ map, operands }: Application): [Kind, Value][] =>
  operands.map((value, i) => [i < map.dims ? "dim" : "symbol", value]);

/** The results, with `replace` for each operand. */
const rewritten = ({ map, operands }: Application, replace: (kind: Kind, operand: Value) => AffineExpr): AffineExpr[] =>
  map.results.map((result) =>
    substituteAffine(result, (variable) => replace(variable.kind, operandFor(map, operands, variable))),
  );

function mergeable(value: Value): Application | undefined {
  const apply = definedBy(value, Apply);
  return apply && isSmall(apply.map.results[0]) ? { map: apply.map, operands: apply.mapOperands } : undefined;
}

/** Takes in the `affine.apply` ops that give its operands. */
function composed(outer: Application): Application {
  const variables = new Variables();
  for (const [kind, operand] of inputsOf(outer)) if (!mergeable(operand)) variables.of(kind, operand);
  const expand = (kind: Kind, operand: Value): AffineExpr => {
    const inner = mergeable(operand);
    if (!inner) return variables.of(kind, operand);
    const variable = (innerKind: Kind, value: Value): AffineExpr =>
      variables.of(kind === "symbol" ? kind : innerKind, value);
    for (const input of inputsOf(inner)) variable(...input);
    return rewritten(inner, variable)[0];
  };
  for (const input of inputsOf(outer)) expand(...input);
  return variables.apply(rewritten(outer, expand));
}

/** Drops the operands that are unused, and makes a symbol of each that can be one. */
function pruned(application: Application): Application {
  const { map, operands } = application;
  const used = new Set(
    map.results.flatMap(termsOf).map((term) => typeof term !== "number" && operandFor(map, operands, term)),
  );
  const [variables, validity] = [new Variables(), new Validity()];
  const variable = (kind: Kind, operand: Value): AffineExpr =>
    variables.of(!Apply.is(operand.definingOp) && validity.isSymbol(operand) ? "symbol" : kind, operand);
  const inputs = inputsOf(application);
  for (const [kind, operand] of [...inputs.slice(map.dims), ...inputs.slice(0, map.dims)])
    if (used.has(operand)) variable(kind, operand);
  return variables.apply(rewritten(application, variable));
}

const withResults = ({ map, operands }: Application, results: readonly AffineExpr[]): Application => ({
  map: affineMap(map.dims, map.symbols, results),
  operands,
});

/** The same results in MLIR's canonical form. */
export function simplified(application: Application): Application {
  const merged = composed(application);
  // A remainder is expanded into two copies of its dividend, so only small expressions are put in order.
  const results = partlyEvaluated(merged).map((result) => (isSmall(result) ? simplifyAffine(result) : result));
  return results.every(isExact) ? pruned(withResults(merged, results)) : application;
}

/** `simplified`, for a map of whose results only the smallest or the largest matters. */
export function simplifiedBound(application: Application, choose: (a: number, b: number) => number): Application {
  const simple = simplified(application);
  const { results } = simple.map;
  if (results.every((result) => typeof result === "number"))
    return withResults(simple, [results.reduce((a, b) => choose(a, b))]);
  return withResults(
    simple,
    results.filter((result, i) => results.findIndex((other) => affineEqual(result, other)) === i),
  );
}
