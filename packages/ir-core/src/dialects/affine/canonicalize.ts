import { type OpDefinition, SEGMENT_SIZES } from "../../define/op.ts";
import { type AffineMap, integerSet } from "../../ir/affine-map.ts";
import { sameElements } from "../../ir/value.ts";
import { named, type Pattern, rule } from "../../rewrite/pattern.ts";
import { dropEmptyElse, hasEmptyBody, resultsOfEmptyLoop } from "../common/regions.ts";
import { seeThroughCasts } from "../memref/canonicalize.ts";
import type { Application } from "./application.ts";
import { boundsOf, constraintsOf, For, If } from "./control.ts";
import { Load, Store, VectorLoad, VectorStore } from "./memory.ts";
import { simplified, simplifiedBound } from "./simplify.ts";
import { Apply, Max, Min } from "./values.ts";

const isSame = (a: Application, b: Application): boolean => a.map === b.map && sameElements(a.operands, b.operands);

/** For an op whose last operands are those of its `map`. */
const simplifyMap = (root: OpDefinition, simplify = simplified): Pattern => ({
  root,
  apply(op) {
    const map = op.attributes.map as AffineMap;
    const start = op.uses.length - map.dims - map.symbols;
    const before = { map, operands: op.operands.slice(start) };
    const after = simplify(before);
    if (isSame(before, after)) return false;
    op.setAttribute("map", after.map);
    op.setOperands([...op.operands.slice(0, start), ...after.operands]);
    return true;
  },
});

const simplifyBounds = rule(For, (loop) => {
  const { op, inits } = loop;
  const [oldLower, oldUpper] = boundsOf(loop);
  const [lower, upper] = [simplifiedBound(oldLower, Math.max), simplifiedBound(oldUpper, Math.min)];
  if (isSame(lower, oldLower) && isSame(upper, oldUpper)) return false;
  const groups = [lower.operands, upper.operands, inits];
  op.setOperands(groups.flat());
  op.setAttribute(SEGMENT_SIZES, For.segmentSizesAttribute(groups));
  op.setAttribute("lowerBoundMap", lower.map);
  op.setAttribute("upperBoundMap", upper.map);
  return true;
});

const dropTrivialLoop = rule(For, (loop) => {
  const [lower, upper] = boundsOf(loop).map(({ map: { results } }) => (results.length === 1 ? results[0] : undefined));
  const runs = typeof lower === "number" && typeof upper === "number" ? lower < upper : undefined;
  if (runs === false) return loop.inits;
  return hasEmptyBody(loop.op) ? resultsOfEmptyLoop(loop.region, loop.inits, runs) : undefined;
});

const simplifyCondition = rule(If, (view, rewriter) => {
  const { op, condition, thenRegion, elseRegion } = view;
  const before = constraintsOf(view);
  const { map, operands } = simplified(before);
  const constraints = condition.constraints.map(({ relation }, i) => ({ relation, expr: map.results[i] }));
  const outcomes = constraints.map(({ expr, relation }) =>
    typeof expr === "number" ? expr === 0 || (relation === ">=" && expr > 0) : undefined,
  );
  if (outcomes.includes(false)) return elseRegion.first ? rewriter.inline(elseRegion.first, []) : [];
  if (outcomes.every(Boolean)) return rewriter.inline(thenRegion.entry, []);
  if (isSame(before, { map, operands })) return dropEmptyElse(view);
  op.setAttribute("condition", integerSet(map.dims, map.symbols, constraints));
  op.setOperands(operands);
  return true;
});

const ACCESSES = [Load, Store, VectorLoad, VectorStore];

export const canonicalizations = named({
  simplifyMap: [Apply, ...ACCESSES].map((definition) => simplifyMap(definition)),
  seeThroughCasts: ACCESSES.map((definition) => seeThroughCasts(definition)),
  simplifyMin: simplifyMap(Min, (bound) => simplifiedBound(bound, Math.min)),
  simplifyMax: simplifyMap(Max, (bound) => simplifiedBound(bound, Math.max)),
  simplifyBounds,
  dropTrivialLoop,
  simplifyCondition,
});
