import { affineMapAttribute } from "../../define/attribute-specs.ts";
import { defineOp } from "../../define/op.ts";
import type { Folded, Syntax } from "../../define/op-spec.ts";
import { pure } from "../../define/traits.ts";
import { type AffineExpr, isAffineVariable, substituteAffine } from "../../ir/affine-expr.ts";
import { AffineMap } from "../../ir/affine-map.ts";
import type { Operation } from "../../ir/operation.ts";
import { constantIntegerOf } from "../../rewrite/fold.ts";
import { anyIndex, foldedSize, indexList } from "../common/shaped.ts";
import { type Application, expectInputs, operandFor, parseApplied, spellApplied } from "./application.ts";

/** The map's results with each constant operand put in. */
export const partlyEvaluated = ({ map, operands }: Application): AffineExpr[] =>
  map.results.map((result) =>
    substituteAffine(result, (variable) => {
      const known = constantIntegerOf(operandFor(map, operands, variable));
      return known !== undefined && Number.isSafeInteger(known) ? known : variable;
    }),
  );

function foldApplication(application: Application, choose: (...numbers: number[]) => number): Folded {
  const results = partlyEvaluated(application);
  if (results.every((result): result is number => Number.isSafeInteger(result)))
    return foldedSize(results.reduce((a, b) => choose(a, b)));
  const [only] = results;
  return results.length === 1 && isAffineVariable(only)
    ? operandFor(application.map, application.operands, only)
    : undefined;
}

const appliedSyntax = (operands: string): Syntax<{ op: Operation; map: AffineMap }> => ({
  parse(parser, state) {
    [state.attributes.map, state.operands[operands]] = parseApplied(parser, AffineMap, "an affine map");
    parser.attributeDictionary(state);
  },
  print: (printer, { op, map }) =>
    printer.print` ${spellApplied(printer, map, op.operands)}${printer.attributeDictionary(op, ["map"])}`,
});

const computed = { results: { result: anyIndex }, attributes: { map: affineMapAttribute }, traits: [pure] };

export const Apply = defineOp("affine.apply", {
  ...computed,
  summary: "The one result of an affine map.",
  operands: { mapOperands: indexList },
  syntax: appliedSyntax("mapOperands"),
  verify: ({ map, mapOperands }) =>
    map.results.length === 1 ? expectInputs(map, mapOperands) : "mapping must produce one value",
  fold: ({ map, mapOperands }) => foldApplication({ map, operands: mapOperands }, Math.min),
});

const extremum = (name: "min" | "max", summary: string) =>
  defineOp(`affine.${name}`, {
    ...computed,
    summary,
    operands: { operands: indexList },
    syntax: appliedSyntax("operands"),
    verify: ({ map, operands }) =>
      map.results.length > 0 ? expectInputs(map, operands) : "affine map expect at least one result",
    fold: (view) => foldApplication(view, Math[name]),
  });

export const Min = extremum("min", "The smallest result of an affine map.");
export const Max = extremum("max", "The largest result of an affine map.");
