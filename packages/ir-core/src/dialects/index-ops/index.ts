// The `index` dialect: arithmetic on `index`, where each op means what one of `arith` does.
import { boolAttribute, decodedAttribute } from "../../define/attribute-specs.ts";
import type { Dialect } from "../../define/dialect.ts";
import { defineOp, type OpDefinition } from "../../define/op.ts";
import { constantLike, pure } from "../../define/traits.ts";
import { exactly, typeWhere } from "../../define/value-specs.ts";
import { IntegerAttr } from "../../ir/attributes.ts";
import { Attribute, intern } from "../../ir/interned.ts";
import { IntegerType, i1, index } from "../../ir/types.ts";
import type { Parser } from "../../text/parser.ts";
import * as arith from "../arith/index.ts";

const anIndex = exactly(index);

const BINARY_OPS = {
  ...{ add: arith.AddI, sub: arith.SubI, mul: arith.MulI, and: arith.AndI, or: arith.OrI, xor: arith.XOrI },
  ...{ maxs: arith.MaxSI, maxu: arith.MaxUI, mins: arith.MinSI, minu: arith.MinUI },
  ...{ shl: arith.ShLI, shrs: arith.ShRSI, shru: arith.ShRUI },
  ...{ divs: arith.DivSI, divu: arith.DivUI, rems: arith.RemSI, remu: arith.RemUI },
  ...{ ceildivs: arith.CeilDivSI, ceildivu: arith.CeilDivUI, floordivs: arith.FloorDivSI },
};

const binary = (name: string, meaning: OpDefinition) =>
  defineOp(`index.${name}`, {
    summary: meaning.spec.summary,
    operands: { lhs: anIndex, rhs: anIndex },
    results: { result: anIndex },
    traits: meaning.traits,
    format: "$lhs `,` $rhs attr-dict",
    isSpeculatable: () => !/div|rem/.test(name),
  });

const integerOrIndex = typeWhere("integer or index", (type) => type === index || type instanceof IntegerType);

const cast = (name: string, meaning: OpDefinition) =>
  defineOp(`index.${name}`, {
    summary: meaning.spec.summary,
    operands: { input: integerOrIndex },
    results: { output: integerOrIndex },
    traits: [pure],
    format: "$input attr-dict `:` type($input) `to` type($output)",
    verify: ({ input, output }) =>
      (input.type === index) === (output.type === index) ? "expects to cast to or from 'index'" : undefined,
  });

/** Each op that has the operands and result of one in `arith`, with that op. */
export const LIKE_ARITH: readonly (readonly [OpDefinition, OpDefinition])[] = [
  ...Object.entries(BINARY_OPS).map(([name, meaning]) => [binary(name, meaning), meaning] as const),
  [cast("casts", arith.IndexCast), arith.IndexCast],
  [cast("castu", arith.IndexCastUI), arith.IndexCastUI],
];

const PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"] as const;

class PredicateAttr extends Attribute {
  constructor(readonly value: arith.IntegerPredicate) {
    super();
  }

  format(): string {
    return `#index<cmp_predicate ${this.value}>`;
  }
}

const predicateAttr = (value: arith.IntegerPredicate): PredicateAttr => intern(new PredicateAttr(value));
const parsePredicate = (parser: Parser): Attribute => predicateAttr(parser.choice(PREDICATES));

export const Cmp = defineOp("index.cmp", {
  summary: "Compares indices.",
  operands: { lhs: anIndex, rhs: anIndex },
  results: { result: exactly(i1) },
  attributes: {
    pred: decodedAttribute(PredicateAttr, "index comparison predicate", {
      decode: ({ value }) => value,
      encode: predicateAttr,
      syntax: { parse: parsePredicate, print: (attribute) => (attribute as PredicateAttr).value },
    }),
  },
  traits: [pure],
  format: "$pred `(` $lhs `,` $rhs `)` attr-dict",
});

export const SizeOf = defineOp("index.sizeof", {
  summary: "The width of `index` in bits.",
  results: { result: anIndex },
  traits: [pure],
  format: "attr-dict",
});

export const Constant = defineOp("index.constant", {
  summary: "An index.",
  results: { result: anIndex },
  attributes: {
    value: decodedAttribute(IntegerAttr, "index attribute", {
      accepts: ({ type }) => type === index,
      decode: (attribute) => attribute,
      encode: (attribute) => attribute,
      syntax: { parse: (parser) => parser.attribute(index), print: (attribute) => (attribute as IntegerAttr).literal },
    }),
  },
  traits: [pure, constantLike],
  format: "attr-dict $value",
  resultNames: ({ value }) => [`idx${value.value}`],
});

export const BoolConstant = defineOp("index.bool.constant", {
  summary: "`true` or `false`.",
  results: { result: exactly(i1) },
  attributes: { value: boolAttribute },
  traits: [pure, constantLike],
  format: "attr-dict $value",
  resultNames: ({ value }) => [String(value)],
});

function parseWrappedPredicate(parser: Parser): Attribute {
  parser.expect("cmp_predicate");
  return parsePredicate(parser);
}

export const dialect: Dialect = {
  name: "index",
  summary: "Arithmetic on `index`.",
  ops: [...LIKE_ARITH.map(([op]) => op), Cmp, SizeOf, Constant, BoolConstant],
  attributes: [{ name: "index", parse: (parser) => parser.between("<", ">", () => parseWrappedPredicate(parser)) }],
  materializeConstant: arith.dialect.materializeConstant,
};
