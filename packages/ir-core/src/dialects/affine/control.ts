import {
  affineMapAttribute,
  discardable,
  integerAttribute,
  integerSetAttribute,
} from "../../define/attribute-specs.ts";
import { defineOp, type OpView } from "../../define/op.ts";
import {
  allocationScope,
  hasParent,
  loopLike,
  pure,
  recursiveEffects,
  singleBlock,
  terminator,
} from "../../define/traits.ts";
import { anyType, sameAs, variadic } from "../../define/value-specs.ts";
import { affineDim, affineSymbol } from "../../ir/affine-expr.ts";
import { AffineMap, affineMap, IntegerSet } from "../../ir/affine-map.ts";
import type { Builder } from "../../ir/builder.ts";
import { index } from "../../ir/types.ts";
import { typesOf, type Value } from "../../ir/value.ts";
import type { OperandRef } from "../../text/name-scopes.ts";
import type { Parser } from "../../text/parser.ts";
import type { Printer } from "../../text/printer.ts";
import {
  branchesSyntax,
  buildBlock,
  expectBody,
  type LoopBody,
  parseIterArgs,
  spellIterArgs,
  verifyBranches,
} from "../common/regions.ts";
import { indexList } from "../common/shaped.ts";
import { type Application, parseApplied, spellApplied } from "./application.ts";
import { Validity, verifyOperands } from "./validity.ts";

export const Yield = defineOp("affine.yield", {
  summary: "Ends a region, and hands values to the op that holds it.",
  operands: { operands: variadic(anyType) },
  traits: [pure, terminator, hasParent("affine.for", "affine.if", "affine.parallel")],
  format: "attr-dict ($operands^ `:` type($operands))?",
});

const ONE_SYMBOL = affineMap(0, 1, [affineSymbol(0)]);

function parseBound(parser: Parser, keyword: "min" | "max"): [AffineMap, OperandRef[]] {
  const start = parser.position;
  const hasKeyword = parser.accept(keyword);
  if (parser.atNumber()) return [affineMap(0, 0, [parser.integer()]), []];
  if (parser.at("%")) return [ONE_SYMBOL, [parser.operand()]];
  const [map, operands] = parseApplied(parser, AffineMap, "a loop bound");
  if (map.results.length > 1 && !hasKeyword)
    parser.fail(`a bound with several results requires the prefix '${keyword}'`, start);
  return [map, operands];
}

function spellBound(printer: Printer, keyword: "min" | "max", map: AffineMap, operands: readonly Value[]): string {
  if (map === ONE_SYMBOL) return printer.spell(operands);
  if (map.results.length > 1) return `${keyword} ${spellApplied(printer, map, operands)}`;
  const [only] = map.results;
  return operands.length === 0 && typeof only === "number" ? String(only) : spellApplied(printer, map, operands);
}

export const For = defineOp("affine.for", {
  summary: "A loop from the largest result of one affine map up to the smallest of another, by a constant step.",
  operands: { lowerBoundOperands: indexList, upperBoundOperands: indexList, inits: variadic(anyType) },
  results: { results: variadic(sameAs("inits")) },
  attributes: { lowerBoundMap: affineMapAttribute, upperBoundMap: affineMapAttribute, step: integerAttribute(index) },
  regions: { region: "one" },
  traits: [recursiveEffects, singleBlock, loopLike, allocationScope],
  implicitTerminator: "affine.yield",
  syntax: {
    parse(parser, state) {
      const counter = parser.argument(index);
      parser.expect("=");
      [state.attributes.lowerBoundMap, state.operands.lowerBoundOperands] = parseBound(parser, "max");
      parser.expect("to");
      [state.attributes.upperBoundMap, state.operands.upperBoundOperands] = parseBound(parser, "min");
      state.set("step", parser.accept("step") ? parser.integer() : 1);
      state.regions.region = [parser.region([counter, ...parseIterArgs(parser, state, "inits")])];
      parser.attributeDictionary(state);
    },
    print(printer, view) {
      const { op, region, step, inits } = view;
      const lower = spellBound(printer, "max", view.lowerBoundMap, view.lowerBoundOperands);
      const upper = spellBound(printer, "min", view.upperBoundMap, view.upperBoundOperands);
      printer.print` ${printer.argument(region.entry.arguments[0], { withType: false })} = ${lower} to ${upper}`;
      printer.print`${step === 1 ? "" : ` step ${step}`}${spellIterArgs(printer, region, inits)} `;
      printer.region(region, { entryArguments: false });
      printer.write(printer.attributeDictionary(op, ["lowerBoundMap", "upperBoundMap", "step"]));
    },
  },
  verify({ lowerBoundMap, lowerBoundOperands, upperBoundMap, upperBoundOperands, step, inits, region }, run) {
    if (step < 1) return "expected step to be a positive integer";
    if (lowerBoundMap.results.length === 0 || upperBoundMap.results.length === 0)
      return "expects each bound to have a result";
    return (
      verifyOperands(lowerBoundMap, lowerBoundOperands, run) ??
      verifyOperands(upperBoundMap, upperBoundOperands, run) ??
      expectBody("its body", region, [index, ...typesOf(inits)], typesOf(inits))
    );
  },
  isSpeculatable: ({ step }) => step === 1,
});

export const If = defineOp("affine.if", {
  summary: "Runs its first region where the operands lie in an integer set, and otherwise its second.",
  operands: { operands: indexList },
  results: { results: variadic(anyType) },
  attributes: { condition: discardable(integerSetAttribute) },
  regions: { thenRegion: "one", elseRegion: "one" },
  traits: [recursiveEffects, singleBlock],
  implicitTerminator: "affine.yield",
  syntax: {
    parse(parser, state) {
      [state.attributes.condition, state.operands.operands] = parseApplied(parser, IntegerSet, "an integer set");
      state.types.results = parser.arrowTypes();
      branchesSyntax.parse(parser, state);
      parser.attributeDictionary(state);
    },
    print(printer, view) {
      printer.print` ${spellApplied(printer, view.condition, view.operands)}${printer.arrowTypes(typesOf(view.results))} `;
      branchesSyntax.print(printer, view);
      printer.write(printer.attributeDictionary(view.op, ["condition"]));
    },
  },
  verify: (view, run) => verifyOperands(view.condition, view.operands, run) ?? verifyBranches(view),
  isSpeculatable: () => true,
});

export const boundsOf = (loop: OpView<typeof For>): [lower: Application, upper: Application] => [
  { map: loop.lowerBoundMap, operands: loop.lowerBoundOperands },
  { map: loop.upperBoundMap, operands: loop.upperBoundOperands },
];

/** The expressions of a set, as a map. */
export function constraintsOf({ condition: { dims, symbols, constraints }, operands }: OpView<typeof If>): Application {
  return {
    map: affineMap(
      dims,
      symbols,
      constraints.map(({ expr }) => expr),
    ),
    operands,
  };
}

export type Bound = number | Value | Application;

/** A value is a symbol where it can be, and otherwise a dimension. */
function asApplication(bound: Bound): Application {
  if (typeof bound === "number") return { map: affineMap(0, 0, [bound]), operands: [] };
  if ("map" in bound) return bound;
  const validity = new Validity();
  const isOnlyDim = validity.isDim(bound) && !validity.isSymbol(bound);
  return { map: isOnlyDim ? affineMap(1, 0, [affineDim(0)]) : ONE_SYMBOL, operands: [bound] };
}

export function buildFor(
  builder: Builder,
  lower: Bound,
  upper: Bound,
  body: LoopBody,
  { step = 1, inits = [] }: { step?: number; inits?: readonly Value[] } = {},
): Value[] {
  const [from, to] = [asApplication(lower), asApplication(upper)];
  const loop = builder.create(For, {
    lowerBoundMap: from.map,
    lowerBoundOperands: from.operands,
    upperBoundMap: to.map,
    upperBoundOperands: to.operands,
    step,
    inits,
  });
  buildBlock(builder, loop.region, [index, ...typesOf(inits)], Yield, (inside, [counter, ...carried]) =>
    body(inside, counter, carried),
  );
  return [...loop.results];
}
