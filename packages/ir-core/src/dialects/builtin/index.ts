import { optional, stringAttribute, symbolNameAttribute } from "../../define/attribute-specs.ts";
import type { Dialect } from "../../define/dialect.ts";
import { definedBy, defineOp } from "../../define/op.ts";
import { graphRegions, isolatedFromAbove, noTerminator, pure, singleBlock, symbolTable } from "../../define/traits.ts";
import { anyType, variadic } from "../../define/value-specs.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/interned.ts";
import type { Location } from "../../ir/location.ts";
import type { Operation } from "../../ir/operation.ts";
import { sameElements, typesOf, type Value } from "../../ir/value.ts";

export const Module = defineOp("builtin.module", {
  summary: "Holds functions, globals and other modules.",
  attributes: { sym_name: optional(symbolNameAttribute), sym_visibility: optional(stringAttribute) },
  regions: { body: "one" },
  traits: [isolatedFromAbove, symbolTable, noTerminator, singleBlock, graphRegions],
  format: "($sym_name^)? attr-dict-with-keyword $body",
  defaultDialect: "builtin",
  verify: ({ body }) => (body.first?.arguments.length === 0 ? undefined : "expects one block, with no arguments"),
});

export const UnrealizedConversionCast = defineOp("builtin.unrealized_conversion_cast", {
  summary: "Stands between code whose types have been converted and code whose types have not.",
  operands: { inputs: variadic(anyType) },
  results: { outputs: variadic(anyType) },
  traits: [pure],
  format: "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
  verify: ({ outputs }) => (outputs.length > 0 ? undefined : "expected at least one result for cast operation"),
  fold({ inputs, outputs }): readonly Value[] | undefined {
    if (sameElements(typesOf(inputs), typesOf(outputs))) return inputs;
    const inner = inputs[0] && definedBy(inputs[0], UnrealizedConversionCast);
    const undoes =
      inner && sameElements(inner.outputs, inputs) && sameElements(typesOf(inner.inputs), typesOf(outputs));
    return undoes ? inner.inputs : undefined;
  },
});

export function emptyModule(location: Location): Operation {
  const module = Module.make(location, {});
  module.regions[0].addBlock();
  return module;
}

export const unrealizedCast = (builder: Builder, value: Value, type: Type): Value =>
  builder.value(UnrealizedConversionCast, { inputs: [value], outputs: [type] });

export const dialect: Dialect = {
  name: "builtin",
  summary: "The module, and the cast that joins the steps of a lowering.",
  ops: [Module, UnrealizedConversionCast],
};
