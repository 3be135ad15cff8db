import type { Pass } from "@mountain-goat/ir-core";

/** Every pass that has a flag, under the headings of the help. */
export const PASS_GROUPS: Readonly<Record<string, readonly Pass[]>> = {
  "General passes": [],

  "Stage 2 passes": [],

  "Stage 3 passes": [],
};

export const passesByName: ReadonlyMap<string, Pass> = new Map(
  Object.values(PASS_GROUPS).flatMap((passes) => passes.map((pass) => [pass.name, pass])),
);
