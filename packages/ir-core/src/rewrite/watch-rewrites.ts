// How a tool hears of what the drivers do. Passes call the drivers directly, so there is one watcher for all of them.
import type { Operation } from "../ir/operation.ts";

export interface Rewrite {
  /** `dead` is the erasure of an op that nothing needs. */
  readonly kind: "rule" | "fold" | "dead" | "conversion";
  /** The pattern's, if it has one. */
  readonly name?: string;
  /** It is in no block any more, unless it was changed in place. */
  readonly op: Operation;
  readonly made: readonly Operation[];
}

export let rewriteWatcher: ((rewrite: Rewrite) => void) | undefined;

/** Has `watch` called after each rewrite, until the function that this gives is called. */
export function watchRewrites(watch: (rewrite: Rewrite) => void): () => void {
  const outer = rewriteWatcher;
  rewriteWatcher = (rewrite) => {
    outer?.(rewrite);
    watch(rewrite);
  };
  return () => {
    rewriteWatcher = outer;
  };
}
