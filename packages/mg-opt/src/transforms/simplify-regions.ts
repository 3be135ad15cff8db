// The dead code that takes a view of a whole region to find: unreachable blocks, and values that only feed themselves.
import {
  type Block,
  isRemovable,
  type Operation,
  type Region,
  reversePostOrder,
  type Value,
} from "@mountain-goat/ir-core";
import { cf } from "@mountain-goat/ir-core/dialects";

function eraseUnreachableBlocks(region: Region): boolean {
  const reachable = new Set(reversePostOrder(region));
  const others = region.blocks.filter((block) => !reachable.has(block));
  for (const block of others) block.erase();
  return others.length > 0;
}

/** Whether we know how to stop passing it an argument. */
const canLoseArguments = (block: Block): boolean => !!block.previous && block.branches.every(cf.testedBy);

/** The values that are needed, and the ops directly in the region that are. */
function findLive(region: Region): Set<Value | Operation> {
  const live = new Set<Value | Operation>();
  const sources = new Map<Value, Value[]>();
  const pending: Value[] = [];
  const keep = (op: Operation): void => {
    if (live.has(op)) return;
    live.add(op);
    op.walk((each) => {
      for (const value of (each === op && cf.testedBy(op)) || each.operands) pending.push(value);
    });
  };
  for (const block of region.blocks) {
    for (const op of block.ops) if (!isRemovable(op)) keep(op);
    if (!canLoseArguments(block)) for (const argument of block.arguments) pending.push(argument);
    for (const { block: target, operands } of cf.edgesOf(block.terminator)) {
      for (const [i, value] of operands.entries()) {
        const known = sources.get(target.arguments[i]) ?? [];
        sources.set(target.arguments[i], known);
        known.push(value);
      }
    }
  }
  for (let value = pending.pop(); value; value = pending.pop()) {
    if (live.has(value) || value.block?.region !== region) continue;
    live.add(value);
    if (value.definingOp) keep(value.definingOp);
    for (const source of sources.get(value) ?? []) pending.push(source);
  }
  return live;
}

function eraseDeadValues(region: Region): boolean {
  const live = findLive(region);
  const { blocks } = region;
  const deadArguments = blocks.flatMap((block) => block.arguments.filter((argument) => !live.has(argument)));
  for (const branch of new Set(deadArguments.flatMap(({ block }) => block?.branches ?? []))) {
    const passed = cf
      .edgesOf(branch)
      .map(({ block, operands }) => operands.filter((_, i) => live.has(block.arguments[i])));
    cf.setEdgeOperands(branch, passed);
  }
  const deadOps = blocks.flatMap((block) => block.ops.filter((op) => !live.has(op)));
  for (const op of deadOps) op.erase();
  for (const { block, position } of deadArguments.reverse()) block?.eraseArgument(position);
  return deadArguments.length + deadOps.length > 0;
}

/** Says whether anything changed. */
export function simplifyRegions(root: Operation): boolean {
  let changed = false;
  root.walk((op) => {
    for (const region of op.definition.isRegistered ? op.regions : []) {
      if (region.first === region.last) continue;
      changed = [eraseUnreachableBlocks(region), eraseDeadValues(region), changed].includes(true);
    }
  });
  return changed;
}
