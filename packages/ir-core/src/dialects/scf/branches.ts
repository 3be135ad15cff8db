import { integerArrayAttribute } from "../../define/attribute-specs.ts";
import { defineOp } from "../../define/op.ts";
import { hasParent, pure, recursiveEffects, singleBlock, terminator } from "../../define/traits.ts";
import { anyType, exactly, variadic } from "../../define/value-specs.ts";
import { expectTypes } from "../../define/verifier.ts";
import type { Region } from "../../ir/block.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/interned.ts";
import { i1, i64 } from "../../ir/types.ts";
import { typesOf, type Value } from "../../ir/value.ts";
import { branchesSyntax, buildBlock, expectBody, verifyBranches, type Yielded } from "../common/regions.ts";
import { anyIndex } from "../common/shaped.ts";

export const Yield = defineOp("scf.yield", {
  summary: "Ends a region, and hands values to the op that holds it.",
  operands: { results: variadic(anyType) },
  traits: [pure, terminator, hasParent("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while")],
  format: "attr-dict ($results^ `:` type($results))?",
});

const choice = {
  results: { results: variadic(anyType) },
  traits: [recursiveEffects, singleBlock],
  implicitTerminator: "scf.yield",
};

export const If = defineOp("scf.if", {
  ...choice,
  summary: "Runs one of two regions. The second may be left out if there are no results.",
  operands: { condition: exactly(i1) },
  regions: { thenRegion: "one", elseRegion: "one" },
  syntax: {
    parse(parser, state) {
      state.operands.condition = [parser.operand()];
      state.types.results = parser.arrowTypes();
      branchesSyntax.parse(parser, state);
      parser.attributeDictionary(state);
    },
    print(printer, view) {
      printer.print` ${view.condition} `;
      if (view.results.length > 0) printer.print`-> (${typesOf(view.results)}) `;
      branchesSyntax.print(printer, view);
      printer.write(printer.attributeDictionary(view.op));
    },
  },
  verify: verifyBranches,
});

export const IndexSwitch = defineOp("scf.index_switch", {
  ...choice,
  summary: "Runs the region whose case equals the index, or else the default.",
  operands: { arg: anyIndex },
  attributes: { cases: integerArrayAttribute(i64) },
  regions: { defaultRegion: "one", caseRegions: "variadic" },
  format: "$arg attr-dict (`->` type($results)^)? custom<Cases>($cases) `\\n` `` `default` $defaultRegion",
  directives: {
    Cases: {
      parse(parser, state) {
        const cases: number[] = [];
        const regions: Region[] = [];
        while (parser.accept("case")) {
          cases.push(parser.integer());
          regions.push(parser.region());
        }
        state.set("cases", cases);
        state.regions.caseRegions = regions;
      },
      print(printer, { cases, caseRegions }) {
        for (const [i, region] of caseRegions.entries()) {
          printer.newline();
          printer.print`case ${cases[i]} `;
          printer.region(region, { terminators: true });
        }
      },
    },
  },
  verify({ op, cases, caseRegions, results }) {
    if (cases.length !== caseRegions.length)
      return `has ${caseRegions.length} case regions but ${cases.length} case values`;
    const repeated = cases.toSorted((a, b) => a - b).find((value, i, sorted) => value === sorted[i + 1]);
    if (repeated !== undefined) return `has duplicate case value: ${repeated}`;
    return op.regions.map((region) => expectBody("each region", region, [], typesOf(results))).find(Boolean);
  },
});

export const ExecuteRegion = defineOp("scf.execute_region", {
  summary: "Runs its region once. The region may have many blocks.",
  results: { results: variadic(anyType) },
  regions: { region: "one" },
  syntax: {
    parse(parser, state) {
      state.types.results = parser.arrowTypes();
      state.regions.region = [parser.region()];
      parser.attributeDictionary(state);
    },
    print(printer, { op, results, region }) {
      printer.print`${printer.arrowTypes(typesOf(results))} `;
      printer.region(region);
      printer.write(printer.attributeDictionary(op));
    },
  },
  verify: ({ region, results }) =>
    expectBody("its region", region, []) ??
    region.blocks
      .flatMap(({ last }) => Yield.match(last) ?? [])
      .map((exit) => expectTypes("the values that it yields", exit.results, typesOf(results)))
      .find(Boolean),
});

type Branch = (builder: Builder) => Yielded;

export function buildIf(
  builder: Builder,
  condition: Value,
  resultTypes: readonly Type[],
  then: Branch,
  otherwise?: Branch,
): Value[] {
  const { thenRegion, elseRegion, results } = builder.create(If, { condition, results: resultTypes });
  buildBlock(builder, thenRegion, [], Yield, then);
  if (otherwise) buildBlock(builder, elseRegion, [], Yield, otherwise);
  return [...results];
}
