import { definePass, UNKNOWN_LOCATION } from "@mountain-goat/ir-core";
import { blocksOf } from "../tensors/tensor-code.ts";

export const stripDebugInfo = definePass({
  name: "strip-debuginfo",
  summary: "Make every location unknown",
  run: (root) =>
    root.walk((op) => {
      op.location = UNKNOWN_LOCATION;
      for (const { argument } of blocksOf(op).flatMap((block) => block.arguments))
        if (argument) argument.location = UNKNOWN_LOCATION;
    }),
});
