// MLIR 21 lets more ops promise things of their operands. MLIR 19 and clang 18 have no words for those promises, and a
// program means the same without them, so they are read and dropped.
import type { Syntax } from "../../define/op-spec.ts";
import type { Attributes } from "../../ir/attributes.ts";
import type { Parser } from "../../text/parser.ts";

/** For an op's `fromNewer`. */
export const without =
  (...names: string[]) =>
  (properties: Attributes): Attributes =>
    Object.fromEntries(Object.entries(properties).filter(([name]) => !names.includes(name)));

/** In a format: where the directive from `skipping` stands. It prints nothing, not even a space. */
export const NEWER = "`` custom<Newer>()";

/** A directive that passes over `keyword`, if it is there, and then over what `skipRest` reads. */
export const skipping = (keyword: string, skipRest?: (parser: Parser) => unknown): { Newer: Syntax<unknown> } => ({
  Newer: { parse: (parser) => parser.accept(keyword) && skipRest?.(parser), print() {} },
});

/** The parts of a truncation that read and drop `overflow<nsw>`. */
export const droppingOverflow = {
  directives: skipping("overflow", (parser) => parser.list("<", ">", () => parser.choice(["none", "nsw", "nuw"]))),
  fromNewer: without("overflowFlags"),
};
