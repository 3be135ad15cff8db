// What the loop passes share: the functions that they visit, their analysis, and their remarks.
import { note, type Operation, type PassContext } from "@mountain-goat/ir-core";
import { func } from "@mountain-goat/ir-core/dialects";
import { Aliasing, type OutsideCallers } from "../analysis/aliasing.ts";
import { Dependences, type Obstacle } from "../analysis/dependence.ts";

export const functionsIn = (root: Operation): Operation[] =>
  [root, ...root.descendants()].filter((op) => func.Func.match(op)?.body.isEmpty === false);

/** By the options of a step, so that a step which is run on each function in turn reads the module's calls once. */
const aliasings = new WeakMap<object, { module: Operation; aliasing: Aliasing }>();

export function analyseEachFunction(
  root: Operation,
  options: object,
  visit: (owner: Operation, dependences: Dependences) => void,
  outside: OutsideCallers = "pass distinct buffers",
): void {
  const module = func.Func.is(root) ? (root.parentOp ?? root) : root;
  const known = aliasings.get(options);
  const aliasing = known?.module === module && module !== root ? known.aliasing : new Aliasing(module, outside);
  aliasings.set(options, { module, aliasing });
  for (const owner of functionsIn(root)) visit(owner, new Dependences(owner, aliasing));
}

export function remark(context: PassContext, { location }: Operation, message: string): void {
  context.report({ severity: "remark", location, message });
}

/** `outcome` is what was not done, and `danger` is what the dependence would mean. */
export function remarkOnObstacle(
  context: PassContext,
  loop: Operation,
  outcome: string,
  danger: string,
  obstacle: Obstacle,
): void {
  const unknown = typeof obstacle === "string" ? undefined : obstacle.find(({ buffer }) => !buffer);
  if (typeof obstacle === "string" || unknown) {
    const why = unknown ? `'${unknown.op.name}' may touch any memory` : `it has ${obstacle} to analyse`;
    remark(context, loop, `${outcome}: ${why}`);
    return;
  }
  const [source, target] = obstacle.map(({ op, writes }) => ({ at: op.location, kind: writes ? "write" : "read" }));
  const how = obstacle[0].buffer === obstacle[1].buffer ? "" : ", whose buffer may be the same";
  context.report({
    severity: "remark",
    location: loop.location,
    message: `${outcome}: ${danger}`,
    notes: [note(source.at, `from this ${source.kind}`), note(target.at, `to this ${target.kind}${how}`)],
  });
}
