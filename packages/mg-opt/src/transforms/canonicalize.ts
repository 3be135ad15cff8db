import {
  canonicalizationsOf,
  definePass,
  type Operation,
  type Registry,
  rewriteGreedily,
} from "@mountain-goat/ir-core";
import { simplifyRegions } from "./simplify-regions.ts";

/** As in MLIR. Each round is linear, and a second seldom finds anything. */
const MOST_ROUNDS = 10;

export function canonicalizeIn(root: Operation, registry: Registry): void {
  const patterns = canonicalizationsOf(registry);
  // Code that cannot be reached may use its own results, which no rule expects.
  simplifyRegions(root);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    rewriteGreedily(root, patterns, registry);
    if (!simplifyRegions(root)) return;
  }
}

export const canonicalize = definePass({
  name: "canonicalize",
  summary: "Folds constants, applies each op's own rules, and erases dead code",
  run: (root, _, { registry }) => canonicalizeIn(root, registry),
});
