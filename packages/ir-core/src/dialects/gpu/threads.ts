// What a thread can ask about its place in the grid, and how it works with the others of its block.
import { integerAttribute, optional } from "../../define/attribute-specs.ts";
import { defineOp } from "../../define/op.ts";
import { pure } from "../../define/traits.ts";
import { anyOf, exactly, sameAs } from "../../define/value-specs.ts";
import { f32, f64, i1, i32, i64, index } from "../../ir/types.ts";
import { anyIndex } from "../common/shaped.ts";
import { dimension, shuffleMode } from "./attributes.ts";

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

const shuffled = anyOf(...[i32, i64, f32, f64].map((type) => exactly(type)));

export const Shuffle = defineOp("gpu.shuffle", {
  summary:
    "Gives each of a warp's first `width` threads the value of another, and says whether that one is among them.",
  operands: { value: shuffled, offset: exactly(i32), width: exactly(i32) },
  results: { shuffleResult: sameAs("value", shuffled), valid: exactly(i1) },
  attributes: { mode: shuffleMode },
  traits: [pure],
  format: "$mode $value `,` $offset `,` $width attr-dict `:` type($value)",
  resultNames: () => ["shuffleResult", "valid"],
});
