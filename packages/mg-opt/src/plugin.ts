import { type Dialect, OpDefinition, type Pass, syntaxOf } from "@mountain-goat/ir-core";

/** What a plugin's default export returns. A dialect that has a known dialect's name adds to that one. */
export interface Plugin {
  readonly dialects?: readonly Dialect[];
  readonly passes?: readonly Pass[];
}

function dialectProblem({ name, ops }: Dialect): string | undefined {
  if (typeof name !== "string" || !Array.isArray(ops)) return "a dialect needs a name and a list of ops";
  if (!ops.every((op) => op instanceof OpDefinition)) return `each op of '${name}' must come from defineOp`;
  // A mistake in a format shows now, and not when some input first has that op.
  for (const op of ops) syntaxOf(op);
  const stray = ops.find((op) => op.dialect !== name);
  return stray && `the name of '${stray.name}' must start with '${name}.'`;
}

/** Plugins are not type-checked, so this says what is wrong with one's shape, if anything. */
export function pluginProblem(plugin: Plugin | undefined): string | undefined {
  const { dialects = [], passes = [] } = plugin ?? {};
  if (!Array.isArray(dialects) || !Array.isArray(passes) || dialects.length + passes.length === 0) {
    return "it must return { dialects: [...], passes: [...] }";
  }
  if (!passes.every((pass) => typeof pass?.name === "string" && typeof pass.run === "function"))
    return "a pass needs a name and a run function";
  return dialects.map(dialectProblem).find(Boolean);
}
