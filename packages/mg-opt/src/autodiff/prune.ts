import { type Operation, terminator, type Value } from "@mountain-goat/ir-core";
import { scf } from "@mountain-goat/ir-core/dialects";
import { blocksOf } from "../tensors/tensor-code.ts";
import { mergedInto } from "./flow.ts";

/** The operands of an `scf.for` that come before what it carries. */
const BOUNDS = 3;

const hasSeparateResults = (op: Operation | undefined): boolean => scf.For.is(op) || scf.If.is(op);

function findLive(root: Operation, inside: ReadonlySet<Operation | undefined>, mustRun: (op: Operation) => boolean) {
  const [ops, values] = [new Set<Operation>(), new Set<Value>()];
  const keep = (op: Operation | undefined): void => {
    if (!op || !inside.has(op) || ops.has(op)) return;
    ops.add(op);
    for (const { value } of scf.For.is(op) ? op.uses.slice(0, BOUNDS) : op.uses) values.add(value);
    if (!hasSeparateResults(op)) for (const { last } of blocksOf(op)) keep(last);
    keep(op.parentOp);
  };
  for (const { last } of blocksOf(root)) keep(last);
  for (const op of inside) if (op && !op.has(terminator) && !hasSeparateResults(op) && mustRun(op)) keep(op);
  for (const value of values) {
    const op = value.definingOp ?? value.block?.parentOp;
    keep(op);
    if (!op || !inside.has(op) || !hasSeparateResults(op)) continue;
    if (value.definingOp) for (const source of mergedInto(value) ?? []) values.add(source);
    else if (value.position > 0) values.add(op.results[value.position - 1]);
  }
  return { ops, values };
}

function dropResults(op: Operation, live: ReadonlySet<Value>): void {
  const isLive = op.results.map((result) => live.has(result));
  if (isLive.every(Boolean)) return;
  for (const { terminator } of blocksOf(op)) terminator.setOperands(terminator.operands.filter((_, i) => isLive[i]));
  if (scf.For.is(op)) {
    op.setOperands(op.operands.filter((_, i) => i < BOUNDS || isLive[i - BOUNDS]));
    for (let i = isLive.length - 1; i >= 0; i--) if (!isLive[i]) op.regions[0].entry.eraseArgument(i + 1);
  }
  op.keepResults((result) => live.has(result));
}

/**
 * Erases all inside `root` that is needed neither by what it passes on nor by an op that `mustRun`. Unlike a sweep for
 * unused ops, this finds a carried value that feeds only itself.
 */
export function prune(root: Operation, mustRun: (op: Operation) => boolean): void {
  const inside = root.descendants();
  const live = findLive(root, new Set(inside), mustRun);
  for (const op of inside.reverse()) {
    if (!live.ops.has(op) && !op.has(terminator)) op.erase();
    else if (hasSeparateResults(op)) dropResults(op, live.values);
  }
}
