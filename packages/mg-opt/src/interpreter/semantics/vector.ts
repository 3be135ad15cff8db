import {
  FloatType,
  IndexType,
  type IntegerType,
  type NumberType,
  type Operation,
  type Type,
  type Value,
  VectorType,
} from "@mountain-goat/ir-core";
import { type Mixed, vector } from "@mountain-goat/ir-core/dialects";
import { formatPrintf } from "@mountain-goat/runtime/portable";
import { truth, unsigned } from "../integers.ts";
import { on, type Table, type Translator } from "../translator.ts";
import { blanks, type Datum, denseStrides, forEachPlace, mustBeSet, placeIn, product, textOf } from "../values.ts";
import { fma, identity, reduceLanes, scalarTypeOf } from "./lanewise.ts";
import { VECTOR_MEMORY } from "./vector-memory.ts";

const PUNCTUATION = { no_punctuation: "", newline: "\n", comma: ", ", open: "( ", close: " )" };

const shapeOf = ({ type }: { type: Type }): readonly number[] => (type instanceof VectorType ? type.shape : []);

/** The result's lanes are those at these places of the operands, laid end to end. -1 gives poison. */
export function pickLanes({ operands }: Operation, t: Translator, places: readonly number[]): void {
  const blank = blanks(places.length);
  t.apply(operands, (first: Datum[], second?: Datum[]) => {
    const lanes = blank.slice();
    for (let i = 0; i < places.length; i++) lanes[i] = first[places[i]] ?? second?.[places[i] - first.length] ?? 0;
    return lanes;
  });
}

function placesUnder(shape: readonly number[], strides: readonly number[]): number[] {
  const places: number[] = [];
  forEachPlace(shape, strides, 0, (_, place) => places.push(place));
  return places;
}

function broadcast(op: Operation, t: Translator): void {
  const [[source], to] = [op.operands, shapeOf(op.results[0])];
  if (source.type instanceof VectorType) {
    const from = [...to.slice(source.type.rank).map(() => 1), ...source.type.shape];
    pickLanes(
      op,
      t,
      placesUnder(
        to,
        denseStrides(from).map((stride, axis) => (from[axis] === 1 ? 0 : stride)),
      ),
    );
    return;
  }
  const blank = blanks(product(to));
  t.apply([source], (scalar) => blank.slice().fill(scalar));
}

export function extractLanes(op: Operation, t: Translator, source: Value, position: readonly Mixed[]): void {
  const [shape, [result]] = [shapeOf(source), op.results];
  const count = product(shapeOf(result));
  t.apply([source, ...position], (lanes: Datum[], ...indices) => {
    const place = placeIn(shape, indices);
    return result.type instanceof VectorType ? lanes.slice(place, place + count) : mustBeSet(lanes[place]);
  });
}

export function insertLanes(t: Translator, part: Value, whole: Value, position: readonly Mixed[]): void {
  const shape = shapeOf(whole);
  t.apply([part, whole, ...position], (inserted, lanes: Datum[], ...indices) => {
    const place = placeIn(shape, indices);
    return part.type instanceof VectorType
      ? lanes.toSpliced(place, inserted.length, ...inserted)
      : lanes.with(place, inserted);
  });
}

function maskOf(shape: readonly number[]): (...bounds: number[]) => Datum[] {
  const [steps, blank] = [denseStrides(shape), blanks(product(shape))];
  return (...bounds) =>
    blank.map((_, lane) =>
      truth(bounds.every((bound, axis) => Math.floor(lane / (steps[axis] ?? 1)) % (shape[axis] ?? 1) < bound)),
    );
}

function formatLanes(lanes: Datum[], [size, ...inner]: readonly number[], type: NumberType): string {
  const count = product(inner);
  const parts = Array.from({ length: size }, (_, i) =>
    inner.length > 0 ? formatLanes(lanes.slice(i * count, (i + 1) * count), inner, type) : formatNumber(lanes[i], type),
  );
  return PUNCTUATION.open + parts.join(PUNCTUATION.comma) + PUNCTUATION.close;
}

function formatNumber(value: Datum, type: NumberType): string {
  mustBeSet(value);
  if (type instanceof FloatType) return formatPrintf("%g", [value]);
  const isUnsigned = type instanceof IndexType || type.width === 1 || (type as IntegerType).signedness === "ui";
  return String(isUnsigned ? unsigned(value, type.width) : value);
}

export const VECTOR: Table = [
  ...VECTOR_MEMORY,
  [vector.FMA.name, fma],
  [vector.ShapeCast.name, identity],
  [vector.Broadcast.name, broadcast],
  [vector.Splat.name, broadcast],
  on(vector.Extract, (view, t) => extractLanes(view.op, t, view.vector, vector.positionOf(view))),
  on(vector.Insert, (view, t) => insertLanes(t, view.source, view.dest, vector.positionOf(view))),
  on(vector.ExtractElement, ({ op, vector: source }, t) => extractLanes(op, t, source, op.operands.slice(1))),
  on(vector.InsertElement, ({ op, source, dest }, t) => insertLanes(t, source, dest, op.operands.slice(2))),
  on(vector.CreateMask, ({ op }, t) => t.apply(op.operands, maskOf(shapeOf(op.results[0])))),
  on(vector.ConstantMask, ({ op: { results }, mask_dim_sizes }, t) =>
    t.constant(results[0], maskOf(shapeOf(results[0]))(...mask_dim_sizes)),
  ),
  on(vector.Shuffle, ({ op, v1, mask }, t) => {
    const count = product(shapeOf(v1).slice(1));
    pickLanes(
      op,
      t,
      mask.flatMap((row) => Array.from({ length: count }, (_, i) => row * count + i)),
    );
  }),
  on(vector.Transpose, ({ op, vector: source, permutation }, t) => {
    const strides = denseStrides(shapeOf(source));
    pickLanes(
      op,
      t,
      placesUnder(
        shapeOf(op.results[0]),
        permutation.map((axis) => strides[axis]),
      ),
    );
  }),
  on(vector.Reduction, ({ kind, vector: source, acc }, t) => {
    const suffix = scalarTypeOf(source) instanceof FloatType ? "f" : "i";
    reduceLanes(t, /^m(in|ax)/.test(kind) ? kind : kind + suffix, source, acc);
  }),
  on(vector.Print, ({ op, source, stringLiteral, punctuation }, t) =>
    t.apply(op.operands, (value) => {
      let text = "";
      if (source?.type instanceof VectorType)
        text = formatLanes(value, source.type.rank > 0 ? source.type.shape : [1], scalarTypeOf(source));
      else if (source) text = formatNumber(value, scalarTypeOf(source));
      t.machine.host.stdout(stringLiteral === undefined ? text + PUNCTUATION[punctuation] : textOf(stringLiteral));
    }),
  ),
];
