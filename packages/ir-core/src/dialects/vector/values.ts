// Making vectors, rearranging them and computing with them.

import { arrayAttribute, integerArrayAttribute, integerAttribute, tryDecode } from "../../define/attribute-specs.ts";
import { keywordEnum } from "../../define/enums.ts";
import { definedBy, defineOp } from "../../define/op.ts";
import type { Folded } from "../../define/op-spec.ts";
import { pure } from "../../define/traits.ts";
import { anyType, anyVector, defaultingFrom, optionalValue, sameAs, typeWhere } from "../../define/value-specs.ts";
import { type Attributes, arrayAttr, integerAttr } from "../../ir/attributes.ts";
import { DenseElementsAttr, denseAttr } from "../../ir/dense.ts";
import type { Type } from "../../ir/interned.ts";
import { elementCount, elementTypeOf, FloatType, i1, i64, VectorType, vectorType } from "../../ir/types.ts";
import { sameElements, type Value } from "../../ir/value.ts";
import { constantOf } from "../../rewrite/fold.ts";
import { splatAttr } from "../arith/constant.ts";
import { FASTMATH, fastMath } from "../arith/flags.ts";
import { uniformOf } from "../arith/folding.ts";
import { NEWER, withoutPoisonIndices } from "../common/newer-text.ts";
import { CAST_FORMAT, elementOf, indexList } from "../common/shaped.ts";

/** No axes, for a scalar. */
export const shapeOf = (type: Type): readonly number[] => (type instanceof VectorType ? type.shape : []);

/** The result of an op that only moves elements about, if its source is the result already or is one constant. */
function foldMove(source: Value, result: Value): Folded {
  const uniform = uniformOf(source);
  return source.type === result.type ? source : uniform && splatAttr(uniform, result.type);
}

export const expectSameElementType = (source: Value, result: Value): string | undefined =>
  elementTypeOf(source.type) === elementTypeOf(result.type)
    ? undefined
    : "requires its source and result to have the same element type";

export const Broadcast = defineOp("vector.broadcast", {
  summary: "Repeats a scalar or a vector along new leading axes, and along axes of size 1.",
  operands: { source: anyType },
  results: { result: anyVector },
  traits: [pure],
  format: CAST_FORMAT,
  verify({ source, result }) {
    const from = shapeOf(source.type);
    const added = result.type.rank - from.length;
    const fits = added >= 0 && from.every((size, axis) => size === 1 || size === result.type.shape[added + axis]);
    const isAllowed = source.type instanceof VectorType || source.type === result.type.elementType;
    return fits && isAllowed
      ? expectSameElementType(source, result)
      : `cannot broadcast '${source.type}' to '${result.type}'`;
  },
  fold: ({ source, result }) => foldMove(source, result),
});

export const Splat = defineOp("vector.splat", {
  summary: "A vector that is full of one scalar.",
  operands: { input: elementOf("result") },
  results: { result: anyVector },
  traits: [pure],
  format: "$input attr-dict `:` type($result)",
  fold: ({ input, result }) => foldMove(input, result),
});

export const ShapeCast = defineOp("vector.shape_cast", {
  summary: "The same elements, in row-major order, in another shape.",
  operands: { source: anyVector },
  results: { result: anyVector },
  traits: [pure],
  format: CAST_FORMAT,
  verify: ({ source, result }) =>
    elementCount(source.type.shape) === elementCount(result.type.shape)
      ? expectSameElementType(source, result)
      : "source/result number of elements must match",
  fold({ source, result }): Folded {
    const constant = constantOf(source);
    if (constant instanceof DenseElementsAttr) return denseAttr(result.type, constant.bytes);
    return [source, definedBy(source, ShapeCast)?.source].find((each) => each?.type === result.type);
  },
});

const denseIntegers = integerArrayAttribute(i64);
const integers = arrayAttribute(integerAttribute(i64));

/** MLIR 21 stores the list as a dense array. */
const listFromDenseArray =
  (name: string) =>
  (properties: Attributes): Attributes => {
    const numbers = tryDecode(denseIntegers, properties[name]);
    return numbers ? { ...properties, [name]: arrayAttr(numbers.map((number) => integerAttr(number))) } : properties;
  };

function permuted(type: Type, order: readonly number[] | undefined): VectorType | undefined {
  if (!(type instanceof VectorType) || order?.length !== type.rank) return undefined;
  if (!type.shape.every((_, axis) => order.includes(axis))) return undefined;
  const scalable = order.flatMap((axis, place) => (type.scalableAxes.includes(axis) ? [place] : []));
  return vectorType(
    order.map((axis) => type.shape[axis]),
    type.elementType,
    scalable,
  );
}

export const Transpose = defineOp("vector.transpose", {
  summary: "Axis `i` of the result is axis `permutation[i]` of the vector.",
  operands: { vector: anyVector },
  results: {
    result: defaultingFrom(
      "vector",
      (type, attributes) => permuted(type, tryDecode(denseIntegers, attributes.permutation)),
      anyVector,
    ),
  },
  attributes: { permutation: denseIntegers },
  traits: [pure],
  format: "$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)",
  verify({ vector, permutation, result }) {
    const expected = permuted(vector.type, permutation);
    if (!expected) return "expects a permutation of its vector's axes";
    return expected === result.type ? undefined : `expects result type '${expected}'`;
  },
  fold: ({ vector, permutation, result }) =>
    uniformOf(vector) || permutation.every((axis, i) => axis === i) ? foldMove(vector, result) : undefined,
});

const shuffled = (type: Type, mask: readonly number[] | undefined): VectorType | undefined =>
  type instanceof VectorType && mask?.length
    ? vectorType([mask.length, ...type.shape.slice(1)], type.elementType)
    : undefined;

const rowsOf = ({ type }: Value<VectorType>): number => type.shape[0] ?? 1;

const newerMask = withoutPoisonIndices("mask", integers);

export const Shuffle = defineOp("vector.shuffle", {
  summary: "Picks along the first axis from two vectors that are laid end to end.",
  operands: { v1: anyVector, v2: anyVector },
  results: { result: defaultingFrom("v1", (type, { mask }) => shuffled(type, tryDecode(integers, mask)), anyVector) },
  attributes: { mask: integers },
  fromNewer: (properties) => newerMask.fromNewer(listFromDenseArray("mask")(properties)),
  directives: { Newer: newerMask.Newer },
  traits: [pure],
  format: `operands $mask ${NEWER} attr-dict \`:\` type(operands)`,
  verify({ v1, v2, mask, result }) {
    if (v1.type.rank !== v2.type.rank || [v1, v2].some(({ type }) => shuffled(type, mask) !== result.type)) {
      return "expects vectors that differ only in their first size, which for the result is the mask's length";
    }
    const wrong = mask.findIndex((row) => row < 0 || row >= rowsOf(v1) + rowsOf(v2));
    return wrong < 0 ? undefined : `mask index #${wrong + 1} out of range`;
  },
  fold({ v1, v2, mask, result }) {
    const takesWhole = (vector: Value, start: number): boolean =>
      vector.type === result.type && mask.every((row, i) => row === start + i);
    if (takesWhole(v1, 0)) return v1;
    if (takesWhole(v2, rowsOf(v1))) return v2;
    const [first, second] = [constantOf(v1), constantOf(v2)];
    if (result.type.rank !== 1 || !(first instanceof DenseElementsAttr && second instanceof DenseElementsAttr))
      return undefined;
    return denseAttr(
      result.type,
      mask.map((row) => (row < first.length ? first.element(row) : second.element(row - first.length))),
    );
  },
});

export const FMA = defineOp("vector.fma", {
  summary: "`lhs * rhs + acc`, fused where the machine can.",
  operands: {
    lhs: typeWhere<VectorType>(
      "vector of floating-point values",
      (type) => type instanceof VectorType && type.elementType instanceof FloatType,
    ),
    rhs: sameAs("lhs", anyVector),
    acc: sameAs("lhs", anyVector),
  },
  results: { result: sameAs("lhs", anyVector) },
  traits: [pure],
  format: "operands attr-dict `:` type($lhs)",
});

const INTEGER_KINDS = ["minui", "minsi", "maxui", "maxsi", "and", "or", "xor"] as const;
const FLOAT_KINDS = ["minnumf", "maxnumf", "minimumf", "maximumf"] as const;
const KINDS = ["add", "mul", ...INTEGER_KINDS, ...FLOAT_KINDS] as const;

export type CombiningKind = (typeof KINDS)[number];
export const combiningKind = keywordEnum("vector.kind", KINDS);

export const Reduction = defineOp("vector.reduction", {
  summary: "Combines the elements of a vector, and `acc` if there is one, into a scalar.",
  operands: { vector: anyVector, acc: optionalValue(elementOf("vector")) },
  results: { result: elementOf("vector") },
  attributes: { kind: combiningKind, ...fastMath },
  traits: [pure],
  format: `$kind \`,\` $vector (\`,\` $acc^)? ${FASTMATH} attr-dict \`:\` type($vector) \`into\` type($result)`,
  verify({ vector: { type }, kind }) {
    if (type.rank > 1) return `unsupported reduction rank: ${type.rank}`;
    const unfit: readonly string[] = type.elementType instanceof FloatType ? INTEGER_KINDS : FLOAT_KINDS;
    return unfit.includes(kind) ? `unsupported reduction type '${type.elementType}' for kind '${kind}'` : undefined;
  },
});

export const maskVector = typeWhere<VectorType>(
  "vector of i1 values",
  (type) => type instanceof VectorType && type.elementType === i1,
);

/** A mask of rank 0 takes one size too. */
export const maskShape = ({ type }: Value<VectorType>): readonly number[] => (type.rank === 0 ? [1] : type.shape);

export const CreateMask = defineOp("vector.create_mask", {
  summary: "A mask that is set where every index is below the operand for its axis.",
  operands: { operands: indexList },
  results: { result: maskVector },
  traits: [pure],
  format: "$operands attr-dict `:` type($result)",
  verify: ({ operands, result }) =>
    operands.length === maskShape(result).length
      ? undefined
      : "must specify an operand for each result vector dimension",
});

export const ConstantMask = defineOp("vector.constant_mask", {
  summary: "`vector.create_mask` with constant sizes.",
  results: { result: maskVector },
  attributes: { mask_dim_sizes: integers },
  fromNewer: listFromDenseArray("mask_dim_sizes"),
  traits: [pure],
  format: "$mask_dim_sizes attr-dict `:` type($result)",
  verify({ mask_dim_sizes: sizes, result }) {
    const clamped = maskShape(result).map((most, axis) => Math.min(Math.max(sizes[axis], 0), most));
    if (!sameElements(sizes, clamped)) return "expects a size within bounds for each axis of its result";
    return sizes.includes(0) && sizes.some(Boolean)
      ? "expected all mask dim sizes to be zeros, as one of them is"
      : undefined;
  },
});
