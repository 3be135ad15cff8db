import type { Operation } from "../ir/operation.ts";
import type { Value } from "../ir/value.ts";
import { pure, recursiveEffects, terminator } from "./traits.ts";

export interface Effect {
  readonly kind: "read" | "write" | "allocate" | "free";
  /** The memory that is touched. Undefined may be any. */
  readonly on?: Value;
}

export const reads = (on?: Value): Effect => ({ kind: "read", on });
export const writes = (on?: Value): Effect => ({ kind: "write", on });
export const allocates = (on: Value): Effect => ({ kind: "allocate", on });
export const frees = (on: Value): Effect => ({ kind: "free", on });

const NO_EFFECTS: readonly Effect[] = [];

/** Undefined when the op, or one inside it, may do anything. */
export function effectsOf(op: Operation): readonly Effect[] | undefined {
  if (op.has(pure)) return NO_EFFECTS;
  const { definition } = op;
  if (!op.has(recursiveEffects)) return definition.spec.effects?.(definition.view(op));
  const effects: Effect[] = [];
  for (const inner of op.regions.flatMap((region) => region.blocks).flatMap((block) => block.ops)) {
    const innerEffects = effectsOf(inner);
    if (!innerEffects) return undefined;
    for (const effect of innerEffects) effects.push(effect);
  }
  return effects;
}

export const isEffectFree = (op: Operation): boolean => effectsOf(op)?.length === 0;

/** Whether nothing but its results would be missed. */
export const isRemovable = (op: Operation): boolean =>
  !op.has(terminator) && (effectsOf(op)?.every(({ kind }) => kind === "read" || kind === "allocate") ?? false);

export const isDead = (op: Operation): boolean => !op.isUsed && isRemovable(op);

/** Erases the unused ops inside `root`, last first, so that one sweep takes whole chains. */
export function eraseDeadOps(root: Operation): void {
  for (const op of root.descendants().reverse()) if (op.block && isDead(op)) op.erase();
}
