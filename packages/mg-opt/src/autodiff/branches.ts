import type { Operation, Value } from "@mountain-goat/ir-core";
import { mg, scf } from "@mountain-goat/ir-core/dialects";
import { blocksOf } from "../tensors/tensor-code.ts";
import type { Sweep } from "./sweep.ts";

/**
 * An `scf.if` whose sides each go back in their own way, and which gives the cotangents that either has changed.
 * `flag` is the condition as a scalar, where there is one.
 */
function branch(
  condition: Value,
  outer: Sweep,
  fill: (side: Sweep, index: number) => void,
  flag?: mg.Tensor,
): Operation {
  const { op } = outer.t.builder.create(scf.If, { condition, results: [] });
  const sides = op.regions.map((region) => outer.inside(region.addBlock()));
  sides.forEach(fill);
  const passed: Value[][] = [[], []];
  const pass = (values: readonly mg.Tensor[]): mg.Tensor => {
    for (const [i, value] of values.entries()) passed[i].push(value);
    return op.addResult(values[0].type);
  };
  /** For the values that just one side reaches, by side. */
  const taken = [flag, undefined];
  for (const changed of new Set(sides.flatMap((side) => [...side.cotangents.own.keys()]))) {
    const known = sides.map((side) => side.cotangents.get(changed));
    const parts = sides.map((side) => side.cotangents.spelledOut(changed));
    const value = pass(parts.map(([each]) => each));
    const passReached = (): mg.Tensor => pass(parts.map(([, each]) => each));
    const sure = known.findIndex((each) => each && !each.reached);
    const other = known[1 - sure];
    let reached: mg.Tensor | undefined;
    if (sure >= 0 && (!other || (flag && other.reached === flag))) reached = taken[sure] ??= passReached();
    else if (sure < 0 || other?.reached) reached = passReached();
    outer.cotangents.own.set(changed, { value, reached });
  }
  for (const [i, side] of sides.entries()) side.t.builder.create(scf.Yield, { results: passed[i] });
  return op;
}

/** The side that was taken is computed again, and the other contributes nothing. */
export function reverseBranch(op: Operation, sweep: Sweep): void {
  const seeds = op.results.map((result) => sweep.cotangentOf(result));
  const blocks = blocksOf(op);
  sweep.task.callees.tidyReplay(branch(op.uses[0].value, sweep, (side, i) => side.replay(blocks[i], [], seeds)));
}

/** Takes some steps back only if `reached` is not 0. */
export function reverseWhere(reached: mg.Tensor, sweep: Sweep, steps: (inner: Sweep) => void): void {
  const condition = sweep.t.builder.value(mg.IsTrue, { input: reached });
  branch(condition, sweep, (side, i) => i === 0 && steps(side), reached);
}
