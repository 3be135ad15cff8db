import { definePass, type Operation, sameElements, typesOf, type Value } from "@mountain-goat/ir-core";
import { builtin } from "@mountain-goat/ir-core/dialects";

const { UnrealizedConversionCast: Cast } = builtin;

/** Earlier casts have been reconciled already, so only a cycle in dead code makes a longer chain. */
const LONGEST_CHAIN = 64;

/** The values, further up a chain of casts, that have the types of this one's results. */
function originOf(cast: Operation): Value[] | undefined {
  const wanted = typesOf(cast.results);
  for (let link = cast, steps = 0; steps < LONGEST_CHAIN; steps++) {
    const inputs = link.operands;
    if (sameElements(typesOf(inputs), wanted)) return inputs[0].definingOp === cast ? undefined : inputs;
    const previous = inputs[0]?.definingOp;
    if (!previous || !Cast.is(previous) || !sameElements(previous.results, inputs)) break;
    link = previous;
  }
  return undefined;
}

export const reconcileUnrealizedCasts = definePass({
  name: "reconcile-unrealized-casts",
  summary: "Removes the casts that lead back to the type that they started from",
  run(module) {
    const casts: Operation[] = [];
    module.walk((op) => Cast.is(op) && casts.push(op));
    if (casts.length === 0) return false;
    for (const cast of casts) {
      const origin = cast.isUsed && originOf(cast);
      if (origin) cast.replaceWith(origin);
    }
    for (let cast = casts.pop(); cast; cast = casts.pop()) {
      if (!cast.block || cast.isUsed) continue;
      for (const { value } of cast.uses)
        if (value.definingOp && Cast.is(value.definingOp)) casts.push(value.definingOp);
      cast.erase();
    }
    return true;
  },
});
