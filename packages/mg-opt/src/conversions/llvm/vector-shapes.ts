// The vector ops that move elements about.
import {
  denseAttr,
  elementCount,
  i32,
  i64,
  type Type,
  type Value,
  VectorType,
  vectorType,
} from "@mountain-goat/ir-core";
import { arith, llvm, vector } from "@mountain-goat/ir-core/dialects";
import { type Emitter, type Lowerer, type Lowering, lower } from "./emitter.ts";
import { buildRows } from "./rows.ts";

type Position = readonly number[];

const lengthOf = (row: Type): number => (row as VectorType).shape[0];

export const laneOf = (e: Emitter, row: Value, lane: number | Value): Value =>
  e.op(
    llvm.ExtractElement,
    [row, typeof lane === "number" ? e.number(lane, i64) : lane],
    (row.type as VectorType).elementType,
  );

const withLane = (e: Emitter, row: Value, lane: number | Value, value: Value): Value =>
  e.op(llvm.InsertElement, [row, value, typeof lane === "number" ? e.number(lane, i64) : lane]);

export function buildLanes(e: Emitter, type: Type, laneAt: (lane: number) => Value): Value {
  let row = e.undef(type);
  for (let lane = 0; lane < lengthOf(type); lane++) row = withLane(e, row, lane, laneAt(lane));
  return row;
}

const shuffle = (e: Emitter, v1: Value, v2: Value, mask: Position): Value =>
  e.builder.value(llvm.ShuffleVector, { v1, v2, mask, result: llvm.shuffledType(v1.type, mask) });

function splatRow(e: Emitter, scalar: Value, type: Type): Value {
  const undef = e.undef(type);
  const first = e.op(llvm.InsertElement, [undef, scalar, e.number(0, i32)]);
  return shuffle(e, first, undef, new Array(lengthOf(type)).fill(0));
}

function splat(e: Lowerer, scalar: Value, result: Value): Value {
  let row: Value | undefined;
  return buildRows(e, e.typeOf(result), (_, type) => {
    row ??= splatRow(e, scalar, type);
    return row;
  });
}

/** The result, element by element. `sourceOf` gives the vector and the position that each comes from. */
function gather(e: Lowerer, result: Value<VectorType>, sourceOf: (position: Position) => [Value, Position]): Value {
  return buildRows(e, e.typeOf(result), (row, type) =>
    buildLanes(e, type, (lane) => {
      const [source, position] = sourceOf([...row, lane]);
      return laneOf(e, e.extract(e.operand(source), position.slice(0, -1)), position.at(-1) ?? 0);
    }),
  );
}

const flatten = (shape: Position, position: Position): number =>
  shape.reduce((flat, size, axis) => flat * size + position[axis], 0);

const unflatten = (shape: Position, flat: number): Position =>
  shape.map((size, axis) => Math.floor(flat / (elementCount(shape.slice(axis + 1)) as number)) % size);

type Place = number | Value;

/** A position as the row or rows, and the lane if it reaches that far. */
function splitPosition(e: Lowerer, { rank }: VectorType, position: readonly Place[]): { rows: Place[]; lane?: Place } {
  const places = position.map((place) => (typeof place === "number" ? place : e.operand(place)));
  return { rows: places.slice(0, Math.max(rank - 1, 0)), lane: rank === 0 ? 0 : places[rank - 1] };
}

const isKnown = (rows: readonly Place[]): rows is Position => rows.every((place) => typeof place === "number");

const placesIn = ({ type }: Value): number[] => Array.from({ length: (type as llvm.ArrayType).length }, (_, i) => i);

/** LLVM indexes an array only by constants, so a place that is a value is compared with each. */
function choose(e: Emitter, place: Value, candidate: number, chosen: Value, otherwise: Value): Value {
  const isChosen = e.builder.value(llvm.ICmp, { predicate: "eq", lhs: place, rhs: e.index(candidate) });
  return e.op(llvm.Select, [isChosen, chosen, otherwise], chosen.type);
}

function rowsAt(e: Emitter, whole: Value, rows: readonly Place[]): Value {
  if (isKnown(rows)) return e.extract(whole, rows);
  const [place, ...rest] = rows;
  if (typeof place === "number") return rowsAt(e, e.extract(whole, [place]), rest);
  const parts = placesIn(whole).map((i) => e.extract(whole, [i]));
  return rowsAt(
    e,
    parts.reduce((otherwise, part, i) => choose(e, place, i, part, otherwise)),
    rest,
  );
}

function withRows(e: Emitter, whole: Value, rows: readonly Place[], value: Value): Value {
  if (isKnown(rows)) return e.insert(whole, rows, value);
  const [place, ...rest] = rows;
  const part = rest.length > 0 ? withRows(e, rowsAt(e, whole, [place]), rest, value) : value;
  if (typeof place === "number") return e.insert(whole, [place], part);
  return placesIn(whole).reduce(
    (updated, i) => e.insert(updated, [i], choose(e, place, i, part, e.extract(whole, [i]))),
    whole,
  );
}

function lowerCreateMask(e: Lowerer, bounds: readonly Value[], result: Value<VectorType>): Value {
  const { builder } = e;
  const width = vector.maskShape(result).at(-1) as number;
  const laneType = e.target.settings["force-32bitVectorIndices"] ? i32 : i64;
  const lanes = vectorType([width], laneType);
  const numbers =
    laneType === i32
      ? Int32Array.from({ length: width }, (_, i) => i)
      : BigInt64Array.from({ length: width }, (_, i) => BigInt(i));
  const rhs = arith.constant(builder, denseAttr(lanes, numbers));
  const bound = builder.value(arith.IndexCast, { in: bounds[bounds.length - 1], result: laneType });
  const row = builder.value(arith.CmpI, { predicate: "sgt", lhs: splatRow(e, bound, lanes), rhs });
  return buildRows(e, e.typeOf(result), (position, type) =>
    position.reduce((mask, place, axis) => {
      const isInside = builder.value(llvm.ICmp, {
        predicate: "slt",
        lhs: e.index(place),
        rhs: e.operand(bounds[axis]),
      });
      return e.op(llvm.Select, [isInside, mask, e.op(llvm.Zero, [], type)], type);
    }, row),
  );
}

export const SHAPE_LOWERINGS: readonly Lowering[] = [
  lower(vector.Splat, ({ input, result }, e) => splat(e, e.operand(input), result)),
  lower(vector.Broadcast, ({ source, result }, e) => {
    if (!(source.type instanceof VectorType)) return splat(e, e.operand(source), result);
    const outerSizes = source.type.shape.slice(0, -1);
    return buildRows(e, e.typeOf(result), (position, type) => {
      const added = position.length - outerSizes.length;
      const row = e.extract(
        e.operand(source),
        outerSizes.map((size, axis) => (size === 1 ? 0 : position[added + axis])),
      );
      return row.type === type ? row : splatRow(e, laneOf(e, row, 0), type);
    });
  }),

  lower(vector.Extract, (view, e) => {
    const place = splitPosition(e, view.vector.type, vector.positionOf(view));
    const part = rowsAt(e, e.operand(view.vector), place.rows);
    if (place.lane === undefined) return part;
    const element = laneOf(e, part, place.lane);
    return view.result.type instanceof VectorType ? splat(e, element, view.result) : element;
  }),
  lower(vector.Insert, (view, e) => {
    const place = splitPosition(e, view.dest.type, vector.positionOf(view));
    const [whole, source] = e.operands([view.dest, view.source]);
    if (place.lane === undefined) return withRows(e, whole, place.rows, source);
    const element = source.type instanceof VectorType ? laneOf(e, source, 0) : source;
    return withRows(e, whole, place.rows, withLane(e, rowsAt(e, whole, place.rows), place.lane, element));
  }),
  lower(vector.ExtractElement, ({ vector, position }, e) =>
    laneOf(e, e.operand(vector), position ? e.operand(position) : 0),
  ),
  lower(vector.InsertElement, ({ source, dest, position }, e) =>
    withLane(e, e.operand(dest), position ? e.operand(position) : 0, e.operand(source)),
  ),

  lower(vector.Shuffle, ({ v1, v2, mask, result }, e) => {
    if (v1.type === v2.type && v1.type.rank <= 1) return shuffle(e, e.operand(v1), e.operand(v2), mask);
    const [split] = v1.type.shape;
    return gather(e, result, ([place, ...rest]) =>
      mask[place] < split ? [v1, [mask[place], ...rest]] : [v2, [mask[place] - split, ...rest]],
    );
  }),
  lower(vector.Transpose, ({ vector, permutation, result }, e) =>
    gather(e, result, (position) => [vector, permutation.map((_, axis) => position[permutation.indexOf(axis)])]),
  ),
  lower(vector.ShapeCast, ({ source, result }, e) =>
    gather(e, result, (position) => [source, unflatten(source.type.shape, flatten(result.type.shape, position))]),
  ),

  lower(vector.CreateMask, ({ operands, result }, e) => lowerCreateMask(e, operands, result)),
  lower(vector.ConstantMask, ({ mask_dim_sizes: bounds, result }, e) => {
    const shape = vector.maskShape(result);
    const bits = Uint8Array.from({ length: elementCount(shape) as number }, (_, flat) =>
      Number(unflatten(shape, flat).every((place, axis) => place < bounds[axis])),
    );
    return arith.constant(e.builder, denseAttr(result.type, bits));
  }),
];
