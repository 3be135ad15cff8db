import {
  Builder,
  booleanOption,
  definePass,
  IntegerType,
  type OpDefinition,
  type Operation,
  type Value,
} from "@mountain-goat/ir-core";
import { affine, arith } from "@mountain-goat/ir-core/dialects";
import { forwardAt } from "../analysis/dependence.ts";
import type { Loop } from "./bounds.ts";
import { analyseEachFunction, remark, remarkOnObstacle } from "./loop-pass.ts";
import { countOption } from "./options.ts";

/** Those that give the same bits in any order, which no operation on floats is sure to. */
const EXACT_REDUCTIONS = new Map<OpDefinition, affine.ReductionKind>([
  [arith.AddI, "addi"],
  [arith.MulI, "muli"],
  [arith.AndI, "andi"],
  [arith.OrI, "ori"],
  [arith.MaxSI, "maxs"],
  [arith.MinSI, "mins"],
  [arith.MaxUI, "maxu"],
  [arith.MinUI, "minu"],
]);

interface Reduction {
  readonly kind: affine.ReductionKind;
  readonly combiner: Operation;
  readonly total: Value;
}

/** Undefined unless each carried value is combined with one term, and yielded, and used for nothing else. */
function reductionsOf({ region: { entry } }: Loop): Reduction[] | undefined {
  const reductions = entry.terminator.operands.map((yielded, i) => {
    const [total, combiner] = [entry.arguments[i + 1], yielded.definingOp];
    const kind = combiner && EXACT_REDUCTIONS.get(combiner.definition);
    const isAlone = total.hasOneUse && yielded.hasOneUse && total.firstUse?.owner === combiner;
    return kind && isAlone && total.type instanceof IntegerType ? { kind, combiner, total } : undefined;
  });
  return reductions.every((each) => each !== undefined) ? reductions : undefined;
}

function makeParallel(loop: Loop, reductions: readonly Reduction[]): void {
  const builder = Builder.before(loop.op);
  const [lower, upper] = affine.boundsOf(loop);
  const body = loop.region.entry;
  const parallel = builder.create(affine.Parallel, {
    mapOperands: [...lower.operands, ...upper.operands],
    lowerBoundsMap: lower.map,
    lowerBoundsGroups: [lower.map.results.length],
    upperBoundsMap: upper.map,
    upperBoundsGroups: [upper.map.results.length],
    steps: [loop.step],
    reductions: reductions.map(({ kind }) => kind),
    results: reductions.map(({ total }) => total.type),
  });
  parallel.region.insert(body);
  const totals = reductions.map(({ combiner, total }, i) => {
    combiner.replaceWith(combiner.operands.filter((operand) => operand !== total));
    // A promise of no overflow was made for the old order only.
    const parts = { operands: [loop.inits[i], parallel.results[i]], resultTypes: [total.type] };
    return builder.generic(combiner.definition, parts).results[0];
  });
  body.eraseArgument(1, reductions.length);
  loop.op.replaceWith(totals);
}

function parallelLoopsAround({ parentOp }: Operation): number {
  return parentOp ? parallelLoopsAround(parentOp) + Number(affine.Parallel.is(parentOp)) : 0;
}

export const affineParallelize = definePass({
  name: "affine-parallelize",
  summary: "Turns each affine.for whose trips are independent into an affine.parallel",
  options: {
    maxNested: countOption("The most parallel loops, one inside another", 2 ** 32 - 1),
    parallelReductions: booleanOption("Also takes loops that reduce integers"),
  },
  run(root, options, context) {
    analyseEachFunction(root, options, (owner, dependences) => {
      for (const op of owner.descendants()) {
        const loop = affine.For.match(op);
        if (!loop || parallelLoopsAround(op) >= options.maxNested) continue;
        const reductions = loop.inits.length === 0 || options.parallelReductions ? reductionsOf(loop) : undefined;
        if (!reductions) {
          const why = options.parallelReductions ? ", and only a reduction of integers is exact in any order" : "";
          remark(context, op, `not made parallel: it carries values from one trip to the next${why}`);
          continue;
        }
        const accesses = [...dependences.accessesIn(op).values()];
        const { depth } = dependences.space.domainOf(op.block);
        const obstacle = dependences.findObstacle(accesses, accesses, depth, [forwardAt(depth)]);
        if (obstacle)
          remarkOnObstacle(context, op, "not made parallel", "a trip may depend on an earlier one", obstacle);
        else makeParallel(loop, reductions);
      }
    });
  },
});
