// Reading and replacing a part of a vector.
import { tryDecode } from "../../define/attribute-specs.ts";
import { definedBy, defineOp } from "../../define/op.ts";
import type { Folded } from "../../define/op-spec.ts";
import { pure } from "../../define/traits.ts";
import {
  anyType,
  anyVector,
  defaultingFrom,
  optionalValue,
  sameAs,
  signlessIntegerOrIndex,
} from "../../define/value-specs.ts";
import type { NumberAttr } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import { DenseElementsAttr, denseAttr } from "../../ir/dense.ts";
import type { Type } from "../../ir/interned.ts";
import { elementCount, isStatic, isStaticShape, type Shape, VectorType, vectorType } from "../../ir/types.ts";
import { sameElements, type Value } from "../../ir/value.ts";
import { constantIntegerOf, constantOf } from "../../rewrite/fold.ts";
import { splatAttr } from "../arith/constant.ts";
import { uniformOf } from "../arith/folding.ts";
import {
  dynamicPart,
  expectMixedList,
  type Mixed,
  mixedList,
  mixedListSyntax,
  sizesAttribute,
  staticPart,
} from "../common/mixed-list.ts";
import { NEWER, withoutPoisonIndices } from "../common/newer-text.ts";
import { elementOf, indexList } from "../common/shaped.ts";
import { Broadcast, Splat, shapeOf } from "./values.ts";

/** The type of what lies at a position of `depth` indices. */
function partType(type: Type, depth = 0): Type | undefined {
  if (!(type instanceof VectorType)) return undefined;
  const scalable = type.scalableAxes.map((axis) => axis - depth).filter((axis) => axis >= 0);
  return depth >= type.rank ? type.elementType : vectorType(type.shape.slice(depth), type.elementType, scalable);
}

interface Positioned {
  readonly static_position: Shape;
  readonly dynamic_position: readonly Value[];
}

export const positionOf = (view: Positioned): Mixed[] => mixedList(view.static_position, view.dynamic_position);

function verifyPosition(
  { static_position: position, dynamic_position }: Positioned,
  { type }: Value<VectorType>,
  part: Value,
): string | undefined {
  if (position.length > type.rank) return "expected position attribute of rank no greater than vector rank";
  const wrong = position.findIndex((entry, axis) => isStatic(entry) && (entry < 0 || entry >= type.shape[axis]));
  if (wrong >= 0)
    return `expected position attribute #${wrong + 1} to be a non-negative integer smaller than the corresponding vector dimension`;
  const expected = partType(type, position.length);
  const isWrappedScalar = elementCount(shapeOf(part.type)) === 1 && partType(part.type, 1) === expected;
  if (part.type !== expected && !isWrappedScalar)
    return `expects the part at its position to be '${expected}', but got '${part.type}'`;
  return expectMixedList("position", position, dynamic_position);
}

/** Where a position's elements start, in row-major order. Undefined outside the vector. */
function startOf({ type: { shape } }: Value<VectorType>, position: Shape): number | undefined {
  if (!isStaticShape(position) || position.some((entry, axis) => entry < 0 || entry >= shape[axis])) return undefined;
  return shape.reduce((start, size, axis) => start * size + (position[axis] ?? 0), 0);
}

function foldRead(vector: Value<VectorType>, position: Shape, { type }: Value): Folded {
  const repeated = definedBy(vector, Broadcast)?.source ?? definedBy(vector, Splat)?.input;
  if (repeated?.type === type) return repeated;
  const constant = constantOf(vector);
  if (!(constant instanceof DenseElementsAttr)) return undefined;
  if (constant.splat) return splatAttr(constant.splat, type);
  const start = startOf(vector, position);
  if (start === undefined) return undefined;
  if (!(type instanceof VectorType)) return constant.element(start);
  return denseAttr(
    type,
    Array.from({ length: elementCount(type.shape) as number }, (_, i) => constant.element(start + i)),
  );
}

/** A larger constant is copied only if the op is its one user. */
const MOST_COPIED_ELEMENTS = 256;

function foldWrite(source: Value, dest: Value<VectorType>, position: Shape): Folded {
  const [part, whole, start] = [constantOf(source), constantOf(dest), startOf(dest, position)];
  if (!part || !(whole instanceof DenseElementsAttr) || start === undefined) return undefined;
  if (whole.splat && whole.splat === uniformOf(source)) return dest;
  if (dest.type.scalableAxes.length > 0 || (whole.length > MOST_COPIED_ELEMENTS && !dest.hasOneUse)) return undefined;
  const written = part instanceof DenseElementsAttr ? part.elements() : [part as NumberAttr];
  return denseAttr(
    dest.type,
    whole.elements().map((element, i) => written[i - start] ?? element),
  );
}

const { fromNewer, Newer } = withoutPoisonIndices("static_position", sizesAttribute);

const PLACE = `custom<Position>($static_position) ${NEWER} attr-dict \`:\``;

const positioned = {
  fromNewer,
  attributes: { static_position: sizesAttribute },
  traits: [pure],
  directives: { Position: mixedListSyntax("dynamic_position", "static_position"), Newer },
};

export const Insert = defineOp("vector.insert", {
  ...positioned,
  summary: "A vector with the scalar or the smaller vector at a position replaced.",
  operands: { source: anyType, dest: anyVector, dynamic_position: indexList },
  results: { result: sameAs("dest", anyVector) },
  format: `$source \`,\` $dest ${PLACE} type($source) \`into\` type($dest)`,
  verify: (view) =>
    view.source.type === view.dest.type && view.static_position.length === 0
      ? undefined
      : verifyPosition(view, view.dest, view.source),
  fold: ({ source, dest, static_position }) =>
    source.type === dest.type && static_position.length === 0 ? source : foldWrite(source, dest, static_position),
});

/** How many insertions elsewhere an extraction looks past. The limit keeps long chains linear. */
const MOST_INSERTS_SKIPPED = 64;

function insertedAt(vector: Value, position: readonly Mixed[]): Value | undefined {
  for (let insert = definedBy(vector, Insert), left = MOST_INSERTS_SKIPPED; insert && left > 0; left--) {
    const written = positionOf(insert);
    if (sameElements(written, position)) return insert.source;
    const isApart = written.some(
      (entry, axis) => typeof entry === "number" && typeof position[axis] === "number" && entry !== position[axis],
    );
    insert = isApart ? definedBy(insert.dest, Insert) : undefined;
  }
  return undefined;
}

export const Extract = defineOp("vector.extract", {
  ...positioned,
  summary: "The scalar or the smaller vector at a position.",
  operands: { vector: anyVector, dynamic_position: indexList },
  results: {
    result: defaultingFrom(
      "vector",
      (type, { static_position }) => partType(type, tryDecode(sizesAttribute, static_position)?.length),
      anyType,
    ),
  },
  format: `$vector \`\` ${PLACE} type($result) \`from\` type($vector)`,
  verify: (view) => verifyPosition(view, view.vector, view.result),
  fold(view) {
    const { vector, static_position, result } = view;
    if (static_position.length === 0 && vector.type === result.type) return vector;
    return insertedAt(vector, positionOf(view)) ?? foldRead(vector, static_position, result);
  },
});

const position = optionalValue(signlessIntegerOrIndex);
const POSITION = "`[` ($position^ `:` type($position))? `]` attr-dict `:`";

const lane = (position: Value | undefined): Shape => (position ? [constantIntegerOf(position) ?? "?"] : []);

const verifyLane = ({ type }: Value<VectorType>, position: Value | undefined): string | undefined =>
  type.rank === (position ? 1 : 0) ? undefined : "expects a 1-D vector and a position, or a 0-D vector and none";

export const ExtractElement = defineOp("vector.extractelement", {
  summary: "The element of a 1-D vector at a position that is known at run time.",
  operands: { vector: anyVector, position },
  results: { result: elementOf("vector") },
  traits: [pure],
  format: `$vector ${POSITION} type($vector)`,
  verify: ({ vector, position }) => verifyLane(vector, position),
  fold: ({ vector, position, result }) => foldRead(vector, lane(position), result),
});

export const InsertElement = defineOp("vector.insertelement", {
  summary: "A 1-D vector with the element at a position that is known at run time replaced.",
  operands: { source: elementOf("dest"), dest: anyVector, position },
  results: { result: sameAs("dest", anyVector) },
  traits: [pure],
  format: `$source \`,\` $dest ${POSITION} type($result)`,
  verify: ({ dest, position }) => verifyLane(dest, position),
  fold: ({ source, dest, position }) => foldWrite(source, dest, lane(position)),
});

export const positionFields = (position: readonly Mixed[]): Positioned => ({
  static_position: staticPart(position),
  dynamic_position: dynamicPart(position),
});

export const extract = (builder: Builder, vector: Value, position: readonly Mixed[]): Value =>
  builder.value(Extract, { vector, ...positionFields(position) });

export const insert = (builder: Builder, source: Value, dest: Value, position: readonly Mixed[]): Value =>
  builder.value(Insert, { source, dest, ...positionFields(position) });
