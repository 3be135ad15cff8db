import {
  definePass,
  isEffectFree,
  loopLike,
  type Operation,
  pure,
  terminator,
  type Value,
} from "@mountain-goat/ir-core";

function isSpeculatable(op: Operation): boolean {
  const { definition } = op;
  return definition.spec.isSpeculatable?.(definition.view(op)) ?? op.has(pure);
}

/** The loop may make no trip, so nothing that can trap leaves it. */
function canHoist(op: Operation, loop: Operation): boolean {
  const varies = (value: Value): boolean => value.block?.parentOp === loop;
  const isInvariant = (each: Operation): boolean => isSpeculatable(each) && !each.operands.some(varies);
  return !op.has(terminator) && isInvariant(op) && op.descendants().every(isInvariant) && isEffectFree(op);
}

export function hoistLoopInvariants(root: Operation): void {
  root.walk((loop) => {
    if (!loop.has(loopLike)) return;
    for (const op of loop.regions.flatMap((region) => region.first?.ops ?? [])) {
      if (canHoist(op, loop)) loop.block?.insert(op, loop);
    }
  }, "post");
}

export const loopInvariantCodeMotion = definePass({
  name: "loop-invariant-code-motion",
  summary: "Moves what is the same on every trip out of its loop",
  run: hoistLoopInvariants,
});
