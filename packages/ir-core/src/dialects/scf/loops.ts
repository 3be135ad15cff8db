import { defineOp } from "../../define/op.ts";
import {
  allocationScope,
  hasParent,
  loopLike,
  pure,
  recursiveEffects,
  singleBlock,
  terminator,
} from "../../define/traits.ts";
import { anyType, exactly, sameAs, signlessIntegerOrIndex, variadic } from "../../define/value-specs.ts";
import { expectTypes } from "../../define/verifier.ts";
import type { Builder } from "../../ir/builder.ts";
import { formatSignature, i1, index } from "../../ir/types.ts";
import { typesOf, type Value } from "../../ir/value.ts";
import { constantIntegerOf } from "../../rewrite/fold.ts";
import {
  buildBlock,
  expectBody,
  type LoopBody,
  parseAssignments,
  parseIterArgs,
  spellAssignments,
  spellIterArgs,
  withTypes,
} from "../common/regions.ts";
import { Yield } from "./branches.ts";

export const For = defineOp("scf.for", {
  summary: "Runs its body for each step from the lower bound up to, but not at, the upper, carrying values along.",
  operands: {
    lowerBound: signlessIntegerOrIndex,
    upperBound: sameAs("lowerBound"),
    step: sameAs("lowerBound"),
    initArgs: variadic(anyType),
  },
  results: { results: variadic(sameAs("initArgs")) },
  regions: { region: "one" },
  traits: [recursiveEffects, singleBlock, loopLike, allocationScope],
  implicitTerminator: "scf.yield",
  syntax: {
    parse(parser, state) {
      const counter = parser.argument(index);
      for (const [word, name] of Object.entries({ "=": "lowerBound", to: "upperBound", step: "step" })) {
        parser.expect(word);
        state.operands[name] = [parser.operand()];
      }
      const carried = parseIterArgs(parser, state, "initArgs");
      const type = parser.accept(":") ? parser.type() : index;
      state.types.lowerBound = [type];
      state.regions.region = [parser.region([{ ...counter, type }, ...carried])];
      parser.attributeDictionary(state);
    },
    print(printer, { op, lowerBound, upperBound, step, initArgs, region }) {
      printer.print` ${region.entry.arguments[0]} = ${lowerBound} to ${upperBound} step ${step}`;
      printer.print`${spellIterArgs(printer, region, initArgs)} `;
      if (step.type !== index) printer.print` : ${step.type} `;
      printer.region(region, { entryArguments: false });
      printer.write(printer.attributeDictionary(op));
    },
  },
  verify: ({ region, step, initArgs }) =>
    expectBody("its body", region, typesOf([step, ...initArgs]), typesOf(initArgs)),
  isSpeculatable: ({ step }) => constantIntegerOf(step) === 1,
});

export const Condition = defineOp("scf.condition", {
  summary: "Ends the test of an `scf.while`: passes its values to the body, or else out of the loop.",
  operands: { condition: exactly(i1), args: variadic(anyType) },
  traits: [pure, terminator, hasParent("scf.while")],
  format: "`(` $condition `)` attr-dict ($args^ `:` type($args))?",
});

export const While = defineOp("scf.while", {
  summary: "Runs `before`, and while its condition holds, `after` and then `before` again.",
  operands: { inits: variadic(anyType) },
  results: { results: variadic(anyType) },
  regions: { before: "one", after: "one" },
  traits: [recursiveEffects, singleBlock, loopLike],
  syntax: {
    parse(parser, state) {
      const { names, values } = parser.at("(") ? parseAssignments(parser) : { names: [], values: [] };
      state.operands.inits = values;
      parser.expect(":");
      state.types.inits = parser.typeList();
      parser.expect("->");
      state.types.results = parser.resultTypes();
      state.regions.before = [parser.region(withTypes(parser, state, names, state.types.inits))];
      parser.expect("do");
      state.regions.after = [parser.region()];
      parser.attributeDictionary(state, { keyword: true });
    },
    print(printer, { op, inits, results, before, after }) {
      if (inits.length > 0) printer.print` ${spellAssignments(printer, before.entry.arguments, inits)}`;
      printer.print` : ${formatSignature(typesOf(inits), typesOf(results), printer.show)} `;
      printer.region(before, { entryArguments: false });
      printer.write(" do ");
      printer.region(after);
      printer.write(printer.attributeDictionary(op, [], { keyword: true }));
    },
  },
  verify({ inits, results, before, after }) {
    const test = Condition.match(before.first?.last);
    if (!test) return "expects the 'before' region to terminate with 'scf.condition'";
    if (!Yield.is(after.first?.last)) return "expects the 'after' region to terminate with 'scf.yield'";
    return (
      expectBody("the 'before' region", before, typesOf(inits)) ??
      expectTypes("the values that 'scf.condition' passes on", test.args, typesOf(results)) ??
      expectBody("the 'after' region", after, typesOf(results), typesOf(inits))
    );
  },
});

export interface ForBounds {
  readonly lower: Value;
  readonly upper: Value;
  readonly step: Value;
  readonly inits?: readonly Value[];
}

export function buildFor(builder: Builder, { lower, upper, step, inits = [] }: ForBounds, body: LoopBody): Value[] {
  const loop = builder.create(For, { lowerBound: lower, upperBound: upper, step, initArgs: inits });
  buildBlock(builder, loop.region, typesOf([lower, ...inits]), Yield, (inside, [counter, ...carried]) =>
    body(inside, counter, carried),
  );
  return [...loop.results];
}
