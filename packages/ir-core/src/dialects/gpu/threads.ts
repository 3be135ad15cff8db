// What a thread can ask about its place in the grid, and how it waits for its block.
import { integerAttribute, optional } from "../../define/attribute-specs.ts";
import { defineOp } from "../../define/op.ts";
import { pure } from "../../define/traits.ts";
import { index } from "../../ir/types.ts";
import { anyIndex } from "../shared/shaped.ts";
import { dimension } from "./attributes.ts";

const coordinate = (name: string, summary: string) =>
  defineOp(`gpu.${name}`, {
    summary,
    results: { result: anyIndex },
    attributes: { dimension, upper_bound: optional(integerAttribute(index)) },
    traits: [pure],
    format: "$dimension (`upper_bound` $upper_bound^)? attr-dict",
    resultNames: (view) => [`${name}_${view.dimension}`],
  });

export const ThreadId = coordinate("thread_id", "The thread's place in its block, along one dimension.");
export const BlockId = coordinate("block_id", "The block's place in the grid, along one dimension.");
export const BlockDim = coordinate("block_dim", "How many threads a block has along one dimension.");
export const GridDim = coordinate("grid_dim", "How many blocks the grid has along one dimension.");

export const Barrier = defineOp("gpu.barrier", {
  summary: "Waits for all threads of the block, whose writes can then be seen.",
  format: "attr-dict",
});
