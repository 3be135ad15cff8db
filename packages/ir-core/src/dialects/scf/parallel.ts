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
import { anyType, sameAs, variadic } from "../../define/value-specs.ts";
import { index } from "../../ir/types.ts";
import { typesOf } from "../../ir/value.ts";
import { constantIntegerOf } from "../../rewrite/fold.ts";
import { expectBody } from "../common/regions.ts";
import { indexList } from "../common/shaped.ts";

export const Parallel = defineOp("scf.parallel", {
  summary: "A nest of loops whose trips may run in any order, or at once.",
  operands: { lowerBound: indexList, upperBound: indexList, step: indexList, initVals: variadic(anyType) },
  results: { results: variadic(sameAs("initVals")) },
  regions: { region: "one" },
  traits: [recursiveEffects, singleBlock, loopLike, allocationScope],
  implicitTerminator: "scf.reduce",
  syntax: {
    parse(parser, state) {
      const counters = parser.list("(", ")", () => parser.argument(index));
      const operands = () => parser.between("(", ")", () => parser.operands());
      for (const [word, name] of Object.entries({ "=": "lowerBound", to: "upperBound", step: "step" })) {
        parser.expect(word);
        state.operands[name] = operands();
      }
      if (parser.accept("init")) state.operands.initVals = operands();
      state.types.results = parser.arrowTypes();
      state.regions.region = [parser.region(counters)];
      parser.attributeDictionary(state);
    },
    print(printer, { op, lowerBound, upperBound, step, initVals, region }) {
      printer.print` (${region.entry.arguments}) = (${lowerBound}) to (${upperBound}) step (${step})`;
      if (initVals.length > 0) printer.print` init (${initVals})`;
      printer.print`${printer.arrowTypes(typesOf(initVals))} `;
      printer.region(region, { entryArguments: false, terminators: true });
      printer.write(printer.attributeDictionary(op));
    },
  },
  verify({ lowerBound, upperBound, step, initVals, region }) {
    if (step.length === 0 || lowerBound.length !== step.length || upperBound.length !== step.length) {
      return "expects a lower bound, an upper bound and a step for each of one or more loops";
    }
    if (step.some((each) => (constantIntegerOf(each) ?? 1) <= 0)) return "constant step operand must be positive";
    return expectBody("its body", region, typesOf(step), typesOf(initVals));
  },
});

export const ReduceReturn = defineOp("scf.reduce.return", {
  summary: "Gives what two values of a reduction combine to.",
  operands: { result: anyType },
  traits: [pure, terminator, hasParent("scf.reduce")],
  format: "$result attr-dict `:` type($result)",
});

export const Reduce = defineOp("scf.reduce", {
  summary: "Ends a trip of an `scf.parallel`. Each operand has a region that combines it with those of other trips.",
  operands: { operands: variadic(anyType) },
  regions: { reductions: "variadic" },
  traits: [recursiveEffects, singleBlock, terminator, hasParent("scf.parallel")],
  format: "(`(` $operands^ `:` type($operands) `)`)? $reductions attr-dict",
  verify({ operands, reductions }) {
    if (operands.length !== reductions.length) return "expects a region for each operand";
    if (!reductions.every(({ first }) => ReduceReturn.is(first?.last))) {
      return "reduction bodies must be terminated with an 'scf.reduce.return' op";
    }
    return operands.map(({ type }, i) => expectBody(`region #${i}`, reductions[i], [type, type], [type])).find(Boolean);
  },
});
