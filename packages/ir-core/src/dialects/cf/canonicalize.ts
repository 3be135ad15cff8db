import type { Block } from "../../ir/block.ts";
import { blockOf } from "../../ir/builder.ts";
import { sameElements, type Value } from "../../ir/value.ts";
import { constantIntegerOf } from "../../rewrite/fold.ts";
import { named, rule } from "../../rewrite/pattern.ts";
import { Select } from "../arith/compare.ts";
import { uniformIntegerOf } from "../arith/folding.ts";
import { Assert, Branch, branch, branchIf, buildSwitch, CondBranch, type Edge, edgesOf, Switch } from "./ops.ts";

/** Where an edge ends up, past a block that only branches on. */
function stepPast({ block, operands }: Edge): Edge | undefined {
  const onward = block.first === block.last ? Branch.match(block.last) : undefined;
  if (!onward || block.arguments.some(({ users }) => users.some((user) => user !== onward.op))) return undefined;
  const passed = (value: Value): Value => (value.argument?.block === block ? operands[value.position] : value);
  return { block: onward.dest, operands: onward.destOperands.map(passed) };
}

/** A ring of empty blocks is an endless loop, which has no end to go to. */
function shortcut(edge: Edge): Edge {
  const seen = new Set<Block>();
  for (let current = edge; !seen.has(current.block); ) {
    seen.add(current.block);
    const next = stepPast(current);
    if (!next) return current;
    current = next;
  }
  return edge;
}

const sameEdge = (a: Edge, b: Edge): boolean => a.block === b.block && sameElements(a.operands, b.operands);

const dropTrueAssertion = rule(Assert, ({ arg }) => (constantIntegerOf(arg) ? [] : undefined));

const simplifyBranch = rule(Branch, ({ op, dest, destOperands }, rewriter) => {
  if (dest === op.block) return undefined;
  if (dest.branches.length === 1) {
    // A run of blocks is merged from its head, so that each op moves once.
    const { branches } = blockOf(op);
    if (branches.length === 1 && Branch.is(branches[0])) return undefined;
    if (destOperands.some((value) => value.block === dest)) return undefined;
    for (const argument of dest.arguments) rewriter.replaceUses(argument, destOperands[argument.position]);
    const end = rewriter.at(blockOf(op));
    rewriter.erase(op);
    while (dest.first?.next) end.block.insert(dest.first);
    end.insert(dest.terminator);
    dest.erase();
    return true;
  }
  const edge = shortcut({ block: dest, operands: destOperands });
  return edge.block !== dest && branch(rewriter, edge.block, edge.operands).results;
});

/** The way that a branch must go, as its block is entered only by a branch on the same condition. */
function decidedBefore(block: Block, condition: Value): boolean | undefined {
  const earlier = block.branches.length === 1 ? CondBranch.match(block.branches[0]) : undefined;
  return earlier?.condition === condition && condition.block !== block ? earlier.trueDest === block : undefined;
}

const simplifyCondBranch = rule(CondBranch, ({ op, condition }, rewriter) => {
  const [yes, no] = edgesOf(op);
  const known = constantIntegerOf(condition) ?? decidedBefore(blockOf(op), condition);
  if (known !== undefined || sameEdge(yes, no)) {
    const { block, operands } = known ? yes : no;
    return branch(rewriter, block, operands).results;
  }
  if (yes.block === no.block && yes.block.branches.length === 2) {
    const chosen = yes.operands.map((value, i) =>
      value === no.operands[i]
        ? value
        : rewriter.value(Select, { condition, true_value: value, false_value: no.operands[i] }),
    );
    return branch(rewriter, yes.block, chosen).results;
  }
  const [first, second] = [shortcut(yes), shortcut(no)];
  return (first !== yes || second !== no) && branchIf(rewriter, condition, first, second).results;
});

const simplifySwitch = rule(Switch, ({ op, flag, case_values }, rewriter) => {
  const edges = edgesOf(op);
  const [fallback, ...targets] = edges.map(shortcut);
  const cases = targets
    .map((edge, i) => ({ ...edge, value: case_values?.element(i).bits ?? 0n }))
    .filter((edge) => !sameEdge(edge, fallback));
  const known = uniformIntegerOf(flag);
  if (known || cases.length === 0) {
    const { block, operands } = cases.find(({ value }) => value === known?.bits) ?? fallback;
    return branch(rewriter, block, operands).results;
  }
  const isSame = cases.length === targets.length && [fallback, ...targets].every((edge, i) => edge === edges[i]);
  return !isSame && buildSwitch(rewriter, flag, fallback, cases).results;
});

export const canonicalizations = named({
  dropTrueAssertion,
  simplifyBranch,
  simplifyCondBranch,
  simplifySwitch,
});
