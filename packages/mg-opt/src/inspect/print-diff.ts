import { type Instrument, type PrintOptions, printOp } from "@mountain-goat/ir-core";
import { diffIR } from "./ir-diff.ts";
import { banner, titleOf } from "./pass-titles.ts";

/** For the passes of one module, so that what one leaves is what the next starts from. */
export function diffInstrument(print: PrintOptions, log: (text: string) => void): Instrument {
  // Aliases are numbered, and one more would change every line that has a later one.
  const options = { ...print, localScope: true };
  let earlier: string | undefined;
  return {
    before(_, root) {
      earlier ??= printOp(root, options);
    },
    after({ pass }, root) {
      const text = printOp(root, options);
      const hunks = diffIR(earlier ?? "", text);
      earlier = text;
      const header = banner(`IR ${hunks ? "Diff" : "Unchanged"} After ${titleOf(pass)} (${pass.name})`);
      log(hunks ? `${header}${hunks}\n` : header);
    },
  };
}
