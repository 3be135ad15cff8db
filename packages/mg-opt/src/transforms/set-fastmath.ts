import { type Block, definePass, type PassOption } from "@mountain-goat/ir-core";
import { arith } from "@mountain-goat/ir-core/dialects";
import { blocksOf } from "../tensors/tensor-code.ts";

type Flag = (typeof arith.FASTMATH_FLAGS)[number];

const flagsOption: PassOption<readonly Flag[]> = {
  summary: "What the optimiser may assume",
  initial: ["reassoc", "contract"],
  expected: `fast, none, or some of ${arith.FASTMATH_FLAGS.join(",")}`,
  parse(text) {
    const words = text.split(",");
    const isValid = words.every((word) => ["fast", "none", ...arith.FASTMATH_FLAGS].includes(word));
    return isValid ? arith.FASTMATH_FLAGS.filter((flag) => words.includes(flag) || words.includes("fast")) : undefined;
  },
};

/** Code that looks at a float's bits, as the inline `exp` does, counts on each rounding. */
const readsBits = (block: Block): boolean => block.ops.some((op) => arith.Bitcast.is(op));

export const setFastMath = definePass({
  name: "mg-set-fastmath",
  summary: "Put fast-math flags on float arithmetic, which lets clang reorder it",
  options: { flags: flagsOption },
  run(root, { flags }) {
    const attribute = arith.fastMathEnum.encode(flags);
    for (const block of [root, ...root.descendants()].flatMap(blocksOf).filter((each) => !readsBits(each))) {
      for (const op of block.ops)
        if (op.definition.attributes.get("fastmath") === arith.fastMath.fastmath)
          op.setAttribute("fastmath", attribute);
    }
  },
});
