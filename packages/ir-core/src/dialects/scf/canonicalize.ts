import { Region } from "../../ir/block.ts";
import type { Operation } from "../../ir/operation.ts";
import { TensorType } from "../../ir/types.ts";
import { typesOf, type Value } from "../../ir/value.ts";
import { constantIntegerOf } from "../../rewrite/fold.ts";
import { named, type Rewriter, rule } from "../../rewrite/pattern.ts";
import { negatedCondition } from "../arith/canonicalize.ts";
import { Select } from "../arith/compare.ts";
import { uniformIntegerOf } from "../arith/folding.ts";
import { dropEmptyElse, hasEmptyBody, resultsOfEmptyLoop } from "../common/regions.ts";
import { ExecuteRegion, If, IndexSwitch, Yield } from "./branches.ts";
import { For } from "./loops.ts";
import { Parallel } from "./parallel.ts";

/** Makes the op again with these operands and only the results that pass, and gives what replaces each old result. */
function keepResults(
  rewriter: Rewriter,
  op: Operation,
  operands: readonly Value[],
  isKept: readonly boolean[],
): Value[] {
  const kept = <T>(list: readonly T[]): T[] => list.filter((_, i) => isKept[i]);
  const regions = op.regions.map((old) => {
    const region = new Region();
    region.takeBlocks(old);
    const exit = region.first?.terminator;
    if (exit) {
      rewriter.at(region.entry).generic(Yield, { operands: kept(exit.operands) });
      rewriter.erase(exit);
    }
    return region;
  });
  const { results } = rewriter.generic(op.definition, {
    operands,
    regions,
    attributes: op.attributes,
    resultTypes: typesOf(kept(op.results)),
  });
  let next = 0;
  return op.results.map((result, i) => (isKept[i] ? results[next++] : result));
}

/** How far the upper bound lies above the lower. */
function spanOf(lower: Value, upper: Value): bigint | undefined {
  const [from, to] = [uniformIntegerOf(lower), uniformIntegerOf(upper)];
  return lower === upper ? 0n : from && to && to.value - from.value;
}

const dropTrivialLoop = rule(For, ({ op, lowerBound, upperBound, step, initArgs, region }, rewriter) => {
  const span = spanOf(lowerBound, upperBound);
  if (span === undefined) return undefined;
  if (span <= 0n) return initArgs;
  if ((uniformIntegerOf(step)?.value ?? 0n) >= span) return rewriter.inline(region.entry, [lowerBound, ...initArgs]);
  return hasEmptyBody(op) ? resultsOfEmptyLoop(region, initArgs, true) : undefined;
});

/** A carried value that never changes, or that nothing reads, need not be carried. */
const dropIdleIterArgs = rule(For, ({ op, lowerBound, upperBound, step, initArgs, results, region }, rewriter) => {
  const body = region.entry;
  const [carried, yielded] = [body.arguments.slice(1), body.terminator.operands];
  const isKept = initArgs.map(
    (init, i) => yielded[i] !== carried[i] && yielded[i] !== init && (carried[i].isUsed || results[i].isUsed),
  );
  if (isKept.every(Boolean)) return undefined;
  for (let i = carried.length - 1; i >= 0; i--) {
    if (isKept[i]) continue;
    rewriter.replaceUses(carried[i], initArgs[i]);
    body.eraseArgument(i + 1);
  }
  const operands = [lowerBound, upperBound, step, ...initArgs.filter((_, i) => isKept[i])];
  return keepResults(rewriter, op, operands, isKept).map((value, i) => (isKept[i] ? value : initArgs[i]));
});

const dropParallelWithNoTrips = rule(Parallel, ({ lowerBound, upperBound, initVals }) =>
  lowerBound.some((lower, i) => (spanOf(lower, upperBound[i]) ?? 1n) <= 0n) ? initVals : undefined,
);

const takeKnownBranch = rule(If, ({ condition, thenRegion, elseRegion }, rewriter) => {
  const known = constantIntegerOf(condition);
  if (known === undefined) return undefined;
  const taken = (known ? thenRegion : elseRegion).first;
  return taken ? rewriter.inline(taken, []) : [];
});

const dropUnusedResults = rule(If, ({ op, results }, rewriter) => {
  const isKept = results.map(({ isUsed }) => isUsed);
  return !isKept.every(Boolean) && keepResults(rewriter, op, op.operands, isKept);
});

/** A result that both branches take from outside is a `select`, unless it is a tensor, whose buffer needs the branch. */
const selectInsteadOfYielding = rule(If, ({ condition, results, thenRegion, elseRegion }, rewriter) => {
  const [yes, no] = [thenRegion, elseRegion].map(({ first }) => first?.terminator.operands ?? []);
  const chosen = results.filter(
    ({ isUsed, type, position: i }) =>
      isUsed && !(type instanceof TensorType) && !thenRegion.defines(yes[i]) && !elseRegion.defines(no[i]),
  );
  for (const result of chosen) {
    const { position: i } = result;
    rewriter.replaceUses(result, rewriter.value(Select, { condition, true_value: yes[i], false_value: no[i] }));
  }
  return chosen.length > 0;
});

const swapNegatedBranches = rule(If, ({ op, condition, thenRegion, elseRegion }) => {
  const positive = negatedCondition(condition);
  if (!positive || elseRegion.isEmpty) return false;
  const [first, second] = [thenRegion.entry, elseRegion.entry];
  thenRegion.insert(second);
  elseRegion.insert(first);
  op.setOperands([positive]);
  return true;
});

const takeKnownCase = rule(IndexSwitch, ({ arg, cases, caseRegions, defaultRegion }, rewriter) => {
  const known = constantIntegerOf(arg);
  return known !== undefined && rewriter.inline((caseRegions[cases.indexOf(known)] ?? defaultRegion).entry, []);
});

const inlineOneBlock = rule(
  ExecuteRegion,
  ({ region: { entry } }, rewriter) => !entry.next && Yield.is(entry.last) && rewriter.inline(entry, []),
);

export const canonicalizations = named({
  dropTrivialLoop,
  dropIdleIterArgs,
  dropParallelWithNoTrips,
  takeKnownBranch,
  dropUnusedResults,
  selectInsteadOfYielding,
  dropEmptyElse: rule(If, dropEmptyElse),
  swapNegatedBranches,
  takeKnownCase,
  inlineOneBlock,
});
