// MLIR 21 lets more ops promise things of their operands. MLIR 19 and clang 18 have no words for those promises, and a
// program means the same without them, so they are read and dropped.
import { type AttributeSpec, tryDecode } from "../../define/attribute-specs.ts";
import type { Syntax } from "../../define/op-spec.ts";
import type { Attributes } from "../../ir/attributes.ts";
import type { Attribute } from "../../ir/interned.ts";
import type { Size } from "../../ir/types.ts";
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

const POISON_INDEX = -1;

/** In MLIR 21 an index of -1 gives poison. Any value may stand for poison, so the index is read as 0. */
export function withoutPoisonIndices<Index extends Size>(name: string, spec: AttributeSpec<readonly (Index | 0)[]>) {
  const fromNewer = (attributes: Attributes): Attributes => {
    const indices = tryDecode(spec, attributes[name]);
    if (!indices?.some((index) => index === POISON_INDEX)) return attributes;
    return {
      ...attributes,
      [name]: spec.encode(indices.map((index) => (index === POISON_INDEX ? 0 : index))) as Attribute,
    };
  };
  const Newer: Syntax<unknown> = {
    parse(_, state) {
      state.attributes = fromNewer(state.attributes);
    },
    print() {},
  };
  return { fromNewer, Newer };
}
