import { optional, stringAttribute, withDefault } from "../../define/attribute-specs.ts";
import { writes } from "../../define/effects.ts";
import { keywordEnum } from "../../define/enums.ts";
import { defineOp } from "../../define/op.ts";
import { anyOf, anyVector, optionalValue, typeWhere } from "../../define/value-specs.ts";
import { isNumberType } from "../../text/parse-number.ts";

const PUNCTUATIONS = ["no_punctuation", "newline", "comma", "open", "close"] as const;

export type Punctuation = (typeof PUNCTUATIONS)[number];
export const punctuationKind = keywordEnum("vector.punctuation", PUNCTUATIONS);

export const Print = defineOp("vector.print", {
  summary: "Prints a number or a vector and then punctuation, by default a newline, or else prints a string.",
  operands: { source: optionalValue(anyOf(anyVector, typeWhere("number", isNumberType))) },
  attributes: { punctuation: withDefault(punctuationKind, "newline"), stringLiteral: optional(stringAttribute) },
  format: "($source^ `:` type($source))? oilist(`str` $stringLiteral | `punctuation` $punctuation) attr-dict",
  effects: () => [writes()],
  verify: ({ source, punctuation, stringLiteral }) =>
    stringLiteral !== undefined && (source || punctuation !== "newline")
      ? "failed to verify that `source` or `punctuation` are not set when printing strings"
      : undefined,
});
