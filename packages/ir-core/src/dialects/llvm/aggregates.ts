// Ops on the members of structs, arrays and vectors.
import { integerArrayAttribute } from "../../define/attribute-specs.ts";
import { definedBy, defineOp } from "../../define/op.ts";
import type { Syntax } from "../../define/op-spec.ts";
import { pure } from "../../define/traits.ts";
import { derivedFrom, sameAs, signlessInteger } from "../../define/value-specs.ts";
import { DenseArrayAttr } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/interned.ts";
import { i32, i64 } from "../../ir/types.ts";
import { sameElements, type Value } from "../../ir/value.ts";
import { anyAggregate, anyLanes, anyValue, lanesOf, memberType, vectorOf } from "./types.ts";

/** A directive that has no text: it works out the type of `target` from that of `source` and a list of numbers. */
const inferredType = (
  [target, source, list]: [string, string, string],
  infer: (source: Type, numbers: readonly number[]) => Type | undefined,
): Syntax<unknown> => ({
  parse(parser, state) {
    const [[type] = [], numbers] = [state.types[source], state.attributes[list]];
    const inferred = numbers instanceof DenseArrayAttr ? infer(type, numbers.numbers) : undefined;
    state.types[target] = [inferred ?? state.fail(parser, `has a ${list} that does not fit '${type}'`)];
  },
  print() {},
});

function expectMember(container: Value, position: readonly number[], member: Value): string | undefined {
  const type = position.length > 0 && memberType(container.type, position);
  if (!type) return `position [${position.join(", ")}] is out of bounds for '${container.type}'`;
  return type === member.type ? undefined : `expects the member to have type '${type}', but got '${member.type}'`;
}

export const InsertValue = defineOp("llvm.insertvalue", {
  summary: "A struct or array with one member replaced.",
  operands: { container: anyAggregate, value: anyValue },
  results: { result: sameAs("container") },
  attributes: { position: integerArrayAttribute(i64) },
  traits: [pure],
  format: "$value `,` $container `` $position attr-dict `:` type($container) custom<Member>(type($value))",
  directives: { Member: inferredType(["value", "container", "position"], memberType) },
  verify: ({ container, position, value }) => expectMember(container, position, value),
});

export const ExtractValue = defineOp("llvm.extractvalue", {
  summary: "A member of a struct or array.",
  operands: { container: anyAggregate },
  results: { result: anyValue },
  attributes: { position: integerArrayAttribute(i64) },
  traits: [pure],
  format: "$container `` $position attr-dict `:` type($container) custom<Member>(type($result))",
  directives: { Member: inferredType(["result", "container", "position"], memberType) },
  verify: ({ container, position, result }) => expectMember(container, position, result),
  fold({ container, position }) {
    for (let insert = definedBy(container, InsertValue); insert; insert = definedBy(insert.container, InsertValue)) {
      const written = insert.position;
      if (sameElements(written, position)) return insert.value;
      if (written.every((place, depth) => place === (position[depth] ?? place))) break;
    }
    return undefined;
  },
});

export const extractValue = (builder: Builder, container: Value, position: readonly number[]): Value =>
  builder.value(ExtractValue, { container, position, result: memberType(container.type, position) });

export const insertValue = (builder: Builder, container: Value, position: readonly number[], value: Value): Value =>
  builder.value(InsertValue, { container, position, value, result: container.type });

const lane = derivedFrom("vector", (type) => lanesOf(type)?.elementType);

export const ExtractElement = defineOp("llvm.extractelement", {
  summary: "One lane of a vector.",
  operands: { vector: anyLanes, position: signlessInteger },
  results: { result: lane },
  traits: [pure],
  format: "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
});

export const InsertElement = defineOp("llvm.insertelement", {
  summary: "A vector with one lane replaced.",
  operands: { vector: anyLanes, value: lane, position: signlessInteger },
  results: { result: sameAs("vector") },
  traits: [pure],
  format: "$value `,` $vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
});

/** Undefined if the mask does not fit. */
export function shuffledType(source: Type, mask: readonly number[]): Type | undefined {
  const lanes = lanesOf(source);
  const fits = lanes && mask.length > 0 && mask.every((place) => place >= -1 && place < 2 * lanes.length);
  return fits ? vectorOf(mask.length, lanes.elementType, lanes.isScalable) : undefined;
}

export const ShuffleVector = defineOp("llvm.shufflevector", {
  summary: "The lanes that the mask picks from two vectors laid end to end. -1 picks poison.",
  operands: { v1: anyLanes, v2: sameAs("v1") },
  results: { result: anyLanes },
  attributes: { mask: integerArrayAttribute(i32) },
  traits: [pure],
  format: "$v1 `,` $v2 $mask attr-dict `:` type($v1) custom<Shuffled>(type($result))",
  directives: { Shuffled: inferredType(["result", "v1", "mask"], shuffledType) },
  verify: ({ v1, mask, result }) =>
    shuffledType(v1.type, mask) === result.type ? undefined : "has a mask that does not fit its operands and result",
});
