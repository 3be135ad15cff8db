import { affineMapAttribute } from "../../define/attribute-specs.ts";
import { reads, writes } from "../../define/effects.ts";
import { defineOp } from "../../define/op.ts";
import type { Syntax } from "../../define/op-spec.ts";
import { anyVector, rankedMemRef } from "../../define/value-specs.ts";
import type { AffineMap } from "../../ir/affine-map.ts";
import type { Builder } from "../../ir/builder.ts";
import type { SymbolTables } from "../../ir/symbols.ts";
import { elementTypeOf, type MemRefType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import type { OperandRef } from "../../text/name-scopes.ts";
import type { Mixed } from "../common/mixed-list.ts";
import { elementOf, indexList } from "../common/shaped.ts";
import { inlineReader, spellInline, Variables } from "./application.ts";
import { verifyOperands } from "./validity.ts";

export interface Access {
  readonly memref: Value<MemRefType>;
  readonly map: AffineMap;
  readonly indices: readonly Value[];
}

const subscripts: Syntax<Access> = {
  parse(parser, state) {
    const variables = new Variables<OperandRef>();
    const { map, operands } = variables.apply(parser.list("[", "]", inlineReader(parser, variables)));
    state.attributes.map = map;
    state.operands.indices = operands;
  },
  print: (printer, { map, indices }) => printer.print`[${spellInline(printer, { map, operands: indices })}]`,
};

function verifyAccess({ memref, map, indices }: Access, run: SymbolTables): string | undefined {
  if (map.results.length !== memref.type.rank) return "affine map num results must equal memref rank";
  return verifyOperands(map, indices, run, { areSubscripts: true });
}

const verifyLanes = ({ memref }: Access, vector: Value): string | undefined =>
  memref.type.elementType === elementTypeOf(vector.type)
    ? undefined
    : "requires memref and vector types of the same elemental type";

const place = { memref: rankedMemRef, indices: indexList };
const PLACE = "$memref `` custom<Subscripts>($map) attr-dict `:` type($memref)";
const access = { attributes: { map: affineMapAttribute }, directives: { Subscripts: subscripts } };

export const Load = defineOp("affine.load", {
  ...access,
  summary: "Reads the element at affine subscripts.",
  operands: place,
  results: { result: elementOf("memref") },
  format: PLACE,
  effects: ({ memref }) => [reads(memref)],
  verify: verifyAccess,
});

export const Store = defineOp("affine.store", {
  ...access,
  summary: "Writes the element at affine subscripts.",
  operands: { value: elementOf("memref"), ...place },
  format: `$value \`,\` ${PLACE}`,
  effects: ({ memref }) => [writes(memref)],
  verify: verifyAccess,
});

export const VectorLoad = defineOp("affine.vector_load", {
  ...access,
  summary: "Reads a vector that starts at affine subscripts.",
  operands: place,
  results: { result: anyVector },
  format: `${PLACE} \`,\` type($result)`,
  effects: ({ memref }) => [reads(memref)],
  verify: (view, run) => verifyAccess(view, run) ?? verifyLanes(view, view.result),
});

export const VectorStore = defineOp("affine.vector_store", {
  ...access,
  summary: "Writes a vector that starts at affine subscripts.",
  operands: { value: anyVector, ...place },
  format: `$value \`,\` ${PLACE} \`,\` type($value)`,
  effects: ({ memref }) => [writes(memref)],
  verify: (view, run) => verifyAccess(view, run) ?? verifyLanes(view, view.value),
});

/** Numbers go in the map, and each value is a dimension. */
function plainSubscripts(indices: readonly Mixed[]): Omit<Access, "memref"> {
  const variables = new Variables();
  const { map, operands } = variables.apply(
    indices.map((each) => (typeof each === "number" ? each : variables.of("dim", each))),
  );
  return { map, indices: operands };
}

export const load = (builder: Builder, memref: Value, indices: readonly Mixed[]): Value =>
  builder.value(Load, { memref, ...plainSubscripts(indices) });

export function store(builder: Builder, value: Value, memref: Value, indices: readonly Mixed[]): void {
  builder.create(Store, { value, memref, ...plainSubscripts(indices) });
}
