import {
  affineMapAttribute,
  arrayAttribute,
  decodedAttribute,
  integerAttribute,
} from "../../define/attribute-specs.ts";
import { integerEnum } from "../../define/enums.ts";
import { defineOp } from "../../define/op.ts";
import { allocationScope, loopLike, recursiveEffects, singleBlock } from "../../define/traits.ts";
import { anyType, variadic } from "../../define/value-specs.ts";
import { type AffineMap, affineMap } from "../../ir/affine-map.ts";
import { DenseElementsAttr, denseAttr } from "../../ir/dense.ts";
import { FloatType, IntegerType, i32, i64, index, tensorType } from "../../ir/types.ts";
import { typesOf, type Value } from "../../ir/value.ts";
import type { OperandRef } from "../../text/name-scopes.ts";
import type { OpState } from "../../text/op-state.ts";
import type { Parser } from "../../text/parser.ts";
import type { Printer } from "../../text/printer.ts";
import { expectBody } from "../common/regions.ts";
import { indexList } from "../common/shaped.ts";
import { type Application, inlineReader, spellInline, Variables } from "./application.ts";
import { verifyOperands } from "./validity.ts";

/** In the order of MLIR's numbers. The names of those for floats end in `f`. */
const REDUCTIONS = [
  "addf",
  "addi",
  "assign",
  "maximumf",
  "maxs",
  "maxu",
  "minimumf",
  "mins",
  "minu",
  "mulf",
  "muli",
  "ori",
  "andi",
  "maxnumf",
  "minnumf",
] as const;

export type ReductionKind = (typeof REDUCTIONS)[number];

/** How many of a map's results each loop's bound has. */
const groups = decodedAttribute<DenseElementsAttr, readonly number[]>(DenseElementsAttr, "i32 elements attribute", {
  accepts: ({ elementType }) => elementType === i32,
  decode: (sizes) => sizes.elements().map(({ value }) => Number(value)),
  encode: (sizes) => denseAttr(tensorType([sizes.length], i32), Int32Array.from(sizes)),
});

interface Bounds {
  readonly lowerBoundsMap: AffineMap;
  readonly lowerBoundsGroups: readonly number[];
  readonly upperBoundsMap: AffineMap;
  readonly upperBoundsGroups: readonly number[];
  readonly mapOperands: readonly Value[];
}

type Side = "lower" | "upper";

function sideOf(view: Bounds, side: Side): Application {
  const split = view.lowerBoundsMap.dims + view.lowerBoundsMap.symbols;
  const operands = side === "lower" ? view.mapOperands.slice(0, split) : view.mapOperands.slice(split);
  return { map: view[`${side}BoundsMap`], operands };
}

/** One bound for each loop. */
export function parallelBounds(view: Bounds, side: Side): Application[] {
  const { map, operands } = sideOf(view, side);
  const results = [...map.results];
  return view[`${side}BoundsGroups`].map((size) => ({
    map: affineMap(map.dims, map.symbols, results.splice(0, size)),
    operands,
  }));
}

const KEYWORDS = { lower: "max", upper: "min" };

function parseBounds(parser: Parser, state: OpState, side: Side): readonly OperandRef[] {
  const variables = new Variables<OperandRef>();
  const bounds = parser.list("(", ")", () => {
    const expression = inlineReader(parser, variables);
    return parser.accept(KEYWORDS[side]) ? parser.list("(", ")", expression) : [expression()];
  });
  const { map, operands } = variables.apply(bounds.flat());
  state.set(
    `${side}BoundsGroups`,
    bounds.map(({ length }) => length),
  );
  state.set(`${side}BoundsMap`, map);
  return operands;
}

const spellBounds = (printer: Printer, view: Bounds, side: Side): string[] =>
  parallelBounds(view, side).map((bound) => {
    const results = spellInline(printer, bound);
    return results.length === 1 ? results[0] : `${KEYWORDS[side]}(${results.join(", ")})`;
  });

const attributes = {
  reductions: arrayAttribute(integerEnum(i64, REDUCTIONS)),
  lowerBoundsMap: affineMapAttribute,
  lowerBoundsGroups: groups,
  upperBoundsMap: affineMapAttribute,
  upperBoundsGroups: groups,
  steps: arrayAttribute(integerAttribute(i64)),
};

const canReduce = (kind: ReductionKind, { type }: Value): boolean =>
  kind === "assign" || type instanceof (kind.endsWith("f") ? FloatType : IntegerType);

export const Parallel = defineOp("affine.parallel", {
  summary: "A nest of affine loops whose trips may run in any order. Each result is a reduction of what they yield.",
  operands: { mapOperands: indexList },
  results: { results: variadic(anyType) },
  attributes,
  regions: { region: "one" },
  traits: [recursiveEffects, singleBlock, loopLike, allocationScope],
  implicitTerminator: "affine.yield",
  syntax: {
    parse(parser, state) {
      const counters = parser.list("(", ")", () => parser.argument(index));
      parser.expect("=");
      const lower = parseBounds(parser, state, "lower");
      parser.expect("to");
      state.operands.mapOperands = [...lower, ...parseBounds(parser, state, "upper")];
      state.set("steps", parser.accept("step") ? parser.list("(", ")", () => parser.integer()) : counters.map(() => 1));
      state.set("reductions", parser.accept("reduce") ? parser.list("(", ")", () => parser.choice(REDUCTIONS)) : []);
      state.types.results = parser.arrowTypes();
      state.regions.region = [parser.region(counters)];
      parser.attributeDictionary(state);
    },
    print(printer, view) {
      const { op, region, steps, reductions, results } = view;
      printer.print` (${region.entry.arguments}) = (${spellBounds(printer, view, "lower")}) to (${spellBounds(printer, view, "upper")})`;
      if (steps.some((step) => step !== 1)) printer.print` step (${steps})`;
      if (results.length > 0)
        printer.print` reduce (${reductions.map((kind) => `"${kind}"`)}) -> (${typesOf(results)})`;
      printer.write(" ");
      printer.region(region, { entryArguments: false });
      printer.write(printer.attributeDictionary(op, Object.keys(attributes)));
    },
  },
  verify(view, run) {
    const { steps, reductions, results, region } = view;
    if (steps.some((step) => step < 1)) return "expected steps to be positive integers";
    if (reductions.length !== results.length) return "a reduction must be specified for each output";
    if (!reductions.every((kind, i) => canReduce(kind, results[i])))
      return "result type cannot match reduction attribute";
    for (const side of ["lower", "upper"] as const) {
      const [{ map, operands }, sizes] = [sideOf(view, side), view[`${side}BoundsGroups`]];
      const addsUp = sizes.every((size) => size > 0) && sizes.reduce((a, b) => a + b, 0) === map.results.length;
      if (sizes.length !== steps.length || !addsUp)
        return `expects one ${side} bound for each of its ${steps.length} steps`;
      const problem = verifyOperands(map, operands, run);
      if (problem) return problem;
    }
    return expectBody(
      "its body",
      region,
      steps.map(() => index),
      typesOf(results),
    );
  },
  isSpeculatable: () => true,
});
