import { i1, i32, i64, isNumberType, type Value } from "@mountain-goat/ir-core";
import { gpu, llvm, nvvm } from "@mountain-goat/ir-core/dialects";
import { type Emitter, lower } from "../../conversions/llvm/emitter.ts";

const WARP = 32;
const WORD_BITS = 32;
const KINDS = { xor: "bfly", up: "up", down: "down", idx: "idx" } as const;

/** The low word first. */
function wordsOf(e: Emitter, value: Value): Value[] {
  const bits = value.type === i64 ? value : e.op(llvm.Bitcast, [value], i64);
  return [bits, e.op(llvm.LShr, [bits, e.number(WORD_BITS, i64)])].map((each) => e.op(llvm.Trunc, [each], i32));
}

function joined(e: Emitter, words: readonly Value[], like: Value): Value {
  const [low, high] = words.map((word) => e.op(llvm.ZExt, [word], i64));
  const bits = e.op(llvm.Or, [e.op(llvm.Shl, [high, e.number(WORD_BITS, i64)]), low]);
  return like.type === i64 ? bits : e.op(llvm.Bitcast, [bits], like.type);
}

/** The hardware moves 32 bits at a time, among the lanes of a mask, and clamps the lane that each reads from. */
export const lowerShuffle = lower(gpu.Shuffle, ({ value, offset, width, mode, valid }, e) => {
  const idleLanes = e.op(llvm.Sub, [e.number(WARP, i32), width]);
  const dst = e.op(llvm.LShr, [e.number(-1, i32), idleLanes]);
  const mask_and_clamp = mode === "up" ? idleLanes : e.op(llvm.Sub, [width, e.number(1, i32)]);
  const isWide = isNumberType(value.type) && value.type.width > WORD_BITS;
  const fields = { kind: KINDS[mode], dst, offset, mask_and_clamp, return_value_and_is_valid: valid.isUsed };
  const outcomes = (isWide ? wordsOf(e, value) : [value]).map((val) =>
    e.builder.value(nvvm.Shuffle, {
      ...fields,
      val,
      result: valid.isUsed ? llvm.structType([val.type, i1]) : val.type,
    }),
  );
  const words = valid.isUsed ? outcomes.map((outcome) => e.extract(outcome, [0])) : outcomes;
  return [isWide ? joined(e, words, value) : words[0], valid.isUsed ? e.extract(outcomes[0], [1]) : e.undef(i1)];
});
