import { type Block, type OpDefinition, singleBlock } from "@mountain-goat/ir-core";
import { cf, llvm } from "@mountain-goat/ir-core/dialects";
import { Emitter, type Lowering, lower } from "./emitter.ts";

/** The two dialects lay out a branch's operands and attributes alike. */
const branch = (from: OpDefinition, to: OpDefinition): Lowering =>
  lower(from, (_, e) => {
    const { operands, successors, attributes } = e.source;
    e.builder.generic(to, { operands: e.operands(operands), successors, attributes });
    for (const block of successors) e.builder.convertArguments(block);
    return [];
  });

function printAndAbort(e: Emitter, message: string): void {
  e.callLibrary("puts", [e.string("assert_msg", message)]);
  e.callLibrary("abort", []);
  e.builder.create(llvm.Unreachable, {});
}

/** Ends a block after each of its assertions. Last first, so that each op is moved once. */
function splitAtAssertions(block: Block): void {
  for (const op of block.ops.reverse()) if (cf.Assert.is(op)) block.splitBefore(op.next);
}

/** One in a region that must stay a single block is left for later. */
const assertion = lower(cf.Assert, ({ op, arg, msg }, e) => {
  const { block } = e.builder;
  if (!block.region || op.parentOp?.has(singleBlock)) return false;
  if (op.next) splitAtAssertions(block);
  const [trueDest, falseDest] = [block.next as Block, block.region.addBlock()];
  printAndAbort(new Emitter(e.builder.at(falseDest), e.target), msg);
  e.builder.create(llvm.CondBr, { condition: arg, trueDest, falseDest });
  return [];
});

export const CF_LOWERINGS: readonly Lowering[] = [
  branch(cf.Branch, llvm.Br),
  branch(cf.CondBranch, llvm.CondBr),
  branch(cf.Switch, llvm.Switch),
  assertion,
];
