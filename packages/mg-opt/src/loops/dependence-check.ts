import { definePass, type Operation } from "@mountain-goat/ir-core";
import { affine } from "@mountain-goat/ir-core/dialects";
import { atMost, type Clause } from "../analysis/constraints.ts";
import { type Access, type Dependences, distanceAt, forwardAt, isAffineAccess } from "../analysis/dependence.ts";
import { groupBy } from "../group-by.ts";
import { analyseEachFunction, remark } from "./loop-pass.ts";

/** In a function with more, only the accesses of one nest are paired. */
const MOST_ACCESSES = 128;
/** A distance that can be this large has no bound. */
const FAR = 2 ** 32;

/** Outermost first. */
function loopsAround({ parentOp: op }: Operation): Operation[] {
  if (!op) return [];
  return affine.For.is(op) || affine.Parallel.is(op) ? [...loopsAround(op), op] : loopsAround(op);
}

/** The largest number that passes a test which all smaller ones pass too. */
function largest(passes: (bound: number) => boolean): number {
  if (passes(FAR)) return Infinity;
  let [low, high] = [-1, 1];
  while (passes(high)) [low, high] = [high, high * 2];
  while (low > -FAR && !passes(low)) [low, high] = [low * 2, low];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    [low, high] = passes(middle) ? [middle, high] : [low, middle];
  }
  return low;
}

/** For the dependences that the loop at `level` carries: the range of the distance along each common loop. */
function distances(dependences: Dependences, source: Access, target: Access, level: number, common: number): string {
  const allows = (...order: Clause[]): boolean =>
    dependences.mayMeet(source, target, level, [forwardAt(level), ...order]);
  if (!allows()) return "false";
  const range = (axis: number): string => {
    if (axis < level) return "[0, 0]";
    const least = -largest((bound) => allows(atMost(distanceAt(axis), -bound)));
    const most = largest((bound) => allows(atMost(bound, distanceAt(axis))));
    return `[${least === -Infinity ? "-inf" : least}, ${most === Infinity ? "+inf" : most}]`;
  };
  return Array.from({ length: common }, (_, axis) => range(axis)).join("");
}

/** One for each loop that the two share, and one for the same trip of them all. */
function verdicts(dependences: Dependences, source: Access, target: Access, comesFirst: boolean): string[] {
  const around = new Set(loopsAround(target.op));
  const innermost = loopsAround(source.op).findLast((loop) => around.has(loop));
  const { depth: common } = dependences.space.domainOf(innermost?.regions[0].entry);
  return Array.from({ length: common + 1 }, (_, level) => {
    if (!dependences.mayConflict(source, target)) return "false";
    if (level < common) return distances(dependences, source, target, level, common);
    return String(comesFirst && dependences.mayMeet(source, target, common));
  });
}

export const memrefDependenceCheck = definePass({
  name: "memref-dependence-check",
  summary: "Remarks on the dependence between each pair of affine accesses, at each depth",
  run(root, options, context) {
    analyseEachFunction(root, options, (owner, dependences) => {
      const ops = owner.descendants().filter(isAffineAccess);
      const accesses = ops.flatMap((op) => dependences.accessesOf(op));
      const isLarge = ops.length > MOST_ACCESSES;
      if (isLarge) remark(context, owner, `over ${MOST_ACCESSES} accesses: only those in the same nest are paired`);
      const groups = groupBy(accesses.entries(), ([, { op }]) => (isLarge ? (loopsAround(op)[0] ?? op) : owner));
      for (const group of groups.values()) {
        for (const [i, source] of group) {
          for (const [j, target] of group) {
            for (const [level, verdict] of verdicts(dependences, source, target, i < j).entries())
              remark(context, source.op, `dependence from ${i} to ${j} at depth ${level + 1} = ${verdict}`);
          }
        }
      }
    });
    return false;
  },
});
