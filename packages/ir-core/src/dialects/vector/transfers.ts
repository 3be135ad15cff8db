// Moving a vector to or from a slice that may be transposed, masked or partly out of bounds.
import { affineMapAttribute, arrayAttribute, boolAttribute, tryDecode } from "../../define/attribute-specs.ts";
import { reads, writes } from "../../define/effects.ts";
import { defineOp } from "../../define/op.ts";
import { anyOf, anyVector, derivedFrom, optionalValue, rankedMemRef, rankedTensor } from "../../define/value-specs.ts";
import { expectTypes } from "../../define/verifier.ts";
import { type AffineExpr, affineDim, isAffineVariable } from "../../ir/affine-expr.ts";
import { type AffineMap, affineMap } from "../../ir/affine-map.ts";
import type { Attributes } from "../../ir/attributes.ts";
import type { Type } from "../../ir/interned.ts";
import type { Operation } from "../../ir/operation.ts";
import { elementTypeOf, i1, MemRefType, type ShapedType, TensorType, VectorType, vectorType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import type { OpState } from "../../text/op-state.ts";
import { isNumberType } from "../../text/parse-number.ts";
import type { Parser } from "../../text/parser.ts";
import type { Printer } from "../../text/printer.ts";
import { elementOf, expectIndices, indexList } from "../common/shaped.ts";
import { maskVector, shapeOf } from "./values.ts";

/** What a read and a write have in common. */
export interface Transfer {
  readonly op: Operation;
  readonly vector: Value<VectorType>;
  readonly source: Value<ShapedType>;
  readonly indices: readonly Value[];
  readonly mask: Value<VectorType> | undefined;
  readonly permutation_map: AffineMap;
  readonly in_bounds: readonly boolean[];
}

const dimensionOf = (expr: AffineExpr): number | undefined =>
  isAffineVariable(expr) && expr.kind === "dim" ? expr.position : undefined;

/** For each axis of the vector, the axis of the source that it runs along. Undefined for one that is broadcast. */
export const sourceAxes = ({ results }: AffineMap): (number | undefined)[] => results.map(dimensionOf);

/** The axes of the vector that a mask has, in the mask's order, which is the source's. */
export const maskAxes = (map: AffineMap): number[] =>
  sourceAxes(map)
    .flatMap((along, axis) => (along === undefined ? [] : [{ along, axis }]))
    .sort((a, b) => a.along - b.along)
    .map(({ axis }) => axis);

const minorIdentity = (dims: number, count: number): AffineMap =>
  affineMap(
    dims,
    0,
    Array.from({ length: count }, (_, i) => affineDim(dims - count + i)),
  );

export const isMinorIdentity = (map: AffineMap): boolean =>
  map.results.length <= map.dims && map === minorIdentity(map.dims, map.results.length);

/** Where the source's elements are vectors, they make up the last axes, and the map covers the others. */
const mappedRank = (vector: VectorType, source: ShapedType): number => vector.rank - shapeOf(source.elementType).length;

function maskType(vector: Type, { permutation_map }: Attributes): VectorType | undefined {
  const map = tryDecode(affineMapAttribute, permutation_map);
  if (!(vector instanceof VectorType) || map?.results.length !== vector.rank) return undefined;
  const axes = maskAxes(map);
  const scalable = axes.flatMap((axis, place) => (vector.scalableAxes.includes(axis) ? [place] : []));
  return vectorType(axes.length > 0 ? axes.map((axis) => vector.shape[axis]) : [1], i1, scalable);
}

const anySource = anyOf(rankedMemRef, rankedTensor);
const mask = optionalValue(derivedFrom("vector", maskType, maskVector));
const attributes = { permutation_map: affineMapAttribute, in_bounds: arrayAttribute(boolAttribute) };

function parsePlace(parser: Parser, { operands }: OpState): void {
  operands.source = [parser.operand()];
  operands.indices = parser.list("[", "]", () => parser.operand());
}

/** Reads the mask, the attributes and the two types, and fills in the attributes that may be left out. */
function parseTail(parser: Parser, state: OpState, order: readonly ("source" | "vector")[]): void {
  if (parser.accept(",")) state.operands.mask = [parser.operand()];
  parser.attributeDictionary(state);
  for (const name of order) {
    parser.expect(name === order[0] ? ":" : ",");
    state.types[name] = [name === "source" ? parser.typeOf(anySource) : parser.typeOf(anyVector)];
  }
  const [source, vector] = [state.types.source?.[0] as ShapedType, state.types.vector?.[0] as VectorType];
  const count = Math.max(mappedRank(vector, source), 0);
  if (!state.attributes.permutation_map) {
    const isWrappedScalar = source.rank === 0 && vector.rank === 1 && vector.shape[0] === 1;
    if (count > source.rank && !isWrappedScalar)
      state.fail(parser, "expected a custom permutation_map when rank(source) != rank(destination)");
    state.set("permutation_map", isWrappedScalar ? affineMap(0, 0, [0]) : minorIdentity(source.rank, count));
  }
  if (!state.attributes.in_bounds) state.set("in_bounds", new Array(count).fill(false));
}

function printTail(printer: Printer, { op, mask, permutation_map, in_bounds }: Transfer, typed: Value[]): void {
  if (mask) printer.print`, ${mask}`;
  const elided = [
    ...(isMinorIdentity(permutation_map) ? ["permutation_map"] : []),
    ...(in_bounds.includes(true) ? [] : ["in_bounds"]),
  ];
  printer.print`${printer.attributeDictionary(op, elided)} : ${typed.map(({ type }) => type)}`;
}

/** The bits in a scalar, or in one row of a vector. */
function rowBits(type: Type): number | undefined {
  const element = elementTypeOf(type);
  return isNumberType(element) ? element.width * (shapeOf(type).at(-1) ?? 1) : undefined;
}

function verifyTransfer({ vector, source, indices, permutation_map: map, in_bounds }: Transfer): string | undefined {
  const [moved, stored] = [rowBits(vector.type), rowBits(source.type.elementType)];
  if (moved && stored && moved % stored !== 0)
    return "requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth of the source element type";
  if (map.results.length !== mappedRank(vector.type, source.type))
    return "requires a permutation_map with result dims of the same rank as the vector type";
  if (map.symbols > 0) return "requires permutation_map without symbols";
  if (map.dims !== source.type.rank)
    return "requires a permutation_map with input dims of the same rank as the source type";
  if (in_bounds.length !== map.results.length)
    return "expects the in_bounds attr of same rank as permutation_map results";
  const used = map.results.filter((result) => result !== 0).map(dimensionOf);
  if (used.includes(undefined))
    return "requires a projected permutation_map (at most one dim or the zero constant can appear in each result)";
  if (new Set(used).size < used.length)
    return "requires a permutation_map that is a permutation (found one dim used more than once)";
  return expectIndices(source, indices);
}

export const TransferRead = defineOp("vector.transfer_read", {
  summary: "Reads a slice of a memref or a tensor. A lane that is out of bounds or masked off gets `padding`.",
  operands: { source: anySource, indices: indexList, padding: elementOf("source"), mask },
  results: { vector: anyVector },
  attributes,
  syntax: {
    parse(parser, state) {
      parsePlace(parser, state);
      parser.expect(",");
      state.operands.padding = [parser.operand()];
      parseTail(parser, state, ["source", "vector"]);
    },
    print(printer, view) {
      printer.print` ${view.source}[${view.indices}], ${view.padding}`;
      printTail(printer, view, [view.source, view.vector]);
    },
  },
  effects: ({ source }) => (source.type instanceof MemRefType ? [reads(source)] : []),
  verify: verifyTransfer,
});

const tensorsAmong = (types: readonly Type[] = []): Type[] => types.filter((type) => type instanceof TensorType);

export const TransferWrite = defineOp("vector.transfer_write", {
  summary: "Writes a slice of a memref, or of a copy of a tensor, but for lanes that are out of bounds or masked off.",
  operands: { vector: anyVector, source: anySource, indices: indexList, mask },
  results: { result: optionalValue(rankedTensor) },
  attributes,
  syntax: {
    parse(parser, state) {
      state.operands.vector = [parser.operand()];
      parser.expect(",");
      parsePlace(parser, state);
      parseTail(parser, state, ["vector", "source"]);
      state.types.result = tensorsAmong(state.types.source);
    },
    print(printer, view) {
      printer.print` ${view.vector}, ${view.source}[${view.indices}]`;
      printTail(printer, view, [view.vector, view.source]);
    },
  },
  effects: ({ source }) => (source.type instanceof MemRefType ? [writes(source)] : []),
  verify: (view) =>
    view.permutation_map.results.includes(0)
      ? "should not have broadcast dimensions"
      : (verifyTransfer(view) ?? expectTypes("its results", view.op.results, tensorsAmong([view.source.type]))),
});
