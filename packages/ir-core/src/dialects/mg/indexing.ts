// Ops that pick elements by their places, and the step between numbers and `index` values.
import { flagAttribute, stringAttribute } from "../../define/attribute-specs.ts";
import { reads } from "../../define/effects.ts";
import { definedBy, defineOp } from "../../define/op.ts";
import { pure } from "../../define/traits.ts";
import { exactly, variadic } from "../../define/value-specs.ts";
import { floatAttr, integerAttr } from "../../ir/attributes.ts";
import { denseAttr } from "../../ir/dense.ts";
import { i1, index } from "../../ir/types.ts";
import { constantIntegerOf } from "../../rewrite/fold.ts";
import { numberIn } from "./program.ts";
import {
  defineTensorOp,
  extentsOf,
  floatTensor,
  givenExtents,
  type Requirement,
  SIZES,
  scalarType,
} from "./shape-rule.ts";

const anyIndex = exactly(index);
const scalar = exactly(scalarType);

/** It can fail, so it may be dropped when unused but not moved. */
const mayFail = { effects: () => [reads()] };

export const FromIndex = defineOp("mg.from_index", {
  summary: "An index as a scalar.",
  operands: { input: anyIndex },
  results: { result: scalar },
  traits: [pure],
  format: "$input attr-dict",
  fold({ input }) {
    const known = constantIntegerOf(input);
    return known === undefined ? undefined : denseAttr(scalarType, [floatAttr(known)]);
  },
});

export const ToIndex = defineOp("mg.to_index", {
  summary: "A scalar as an index. Stops the program, naming `what` it is, unless it is a whole number.",
  operands: { input: scalar },
  attributes: { what: stringAttribute },
  results: { result: anyIndex },
  ...mayFail,
  format: "$input `,` $what attr-dict",
  fold({ input }) {
    const known = numberIn(input);
    return known !== undefined && Number.isSafeInteger(known)
      ? integerAttr(known, index)
      : definedBy(input, FromIndex)?.input;
  },
});

export const Position = defineOp("mg.position", {
  summary:
    "Counts a negative index from the end of an axis, and stops the program unless it is inside. A `bound` may be the end itself.",
  operands: { input: anyIndex, size: anyIndex },
  attributes: { bound: flagAttribute },
  results: { result: anyIndex },
  ...mayFail,
  format: "(`bound` $bound^)? $input `in` $size attr-dict",
  fold({ input, size, bound }) {
    const [given, end] = [input, size].map(constantIntegerOf);
    if (given === undefined || end === undefined || given < -end || given >= end + Number(bound)) return undefined;
    return integerAttr(given < 0 ? given + end : given, index);
  },
});

export const IsTrue = defineOp("mg.is_true", {
  summary: "Whether a scalar is other than 0, for a branch.",
  operands: { input: scalar },
  results: { result: exactly(i1) },
  traits: [pure],
  format: "$input attr-dict",
  fold: ({ input }) => (numberIn(input) === undefined ? undefined : integerAttr(Number(numberIn(input) !== 0), i1)),
});

export const Iota = defineTensorOp("mg.iota", {
  summary: "The vector 0, 1, 2, ...",
  operands: { sizes: variadic(anyIndex) },
  format: `${SIZES} attr-dict \`:\` type($result)`,
  shape({ sizes, result }) {
    const extents = result.type.rank === 1 ? givenExtents(result, sizes) : "expects a result of rank 1";
    return typeof extents === "string" ? extents : { result: extents };
  },
});

const OFFSET_FOR_EACH_AXIS = "expects an offset for each axis, and one rank throughout";

export const Slice = defineTensorOp("mg.slice", {
  summary: "The part of the input that starts at the offsets. It must lie inside: nothing here checks that.",
  operands: { input: floatTensor, offsets: variadic(anyIndex), sizes: variadic(anyIndex) },
  format: `$input \`[\` $offsets \`]\` ${SIZES} attr-dict \`:\` type($input) \`->\` type($result)`,
  shape({ input, offsets, sizes, result }) {
    const fits = offsets.length > 0 && offsets.length === input.type.rank && offsets.length === result.type.rank;
    const extents = fits ? givenExtents(result, sizes) : OFFSET_FOR_EACH_AXIS;
    return typeof extents === "string" ? extents : { result: extents };
  },
});

export const Update = defineTensorOp("mg.update", {
  summary:
    "The input, with `part`, or one scalar, in place of what starts at the offsets. It must lie inside: nothing here checks that.",
  operands: { input: floatTensor, part: floatTensor, offsets: variadic(anyIndex) },
  format: "$input `[` $offsets `]` `=` $part attr-dict `:` type($input) `,` type($part) `->` type($result)",
  shape: ({ input, part, offsets }) =>
    offsets.length > 0 && offsets.length === input.type.rank && [0, offsets.length].includes(part.type.rank)
      ? { result: extentsOf(input) }
      : OFFSET_FOR_EACH_AXIS,
});

export const Take = defineTensorOp("mg.take", {
  summary: "The input's entries along axis 0 at each of the indices, which are checked as `mg.position` checks.",
  operands: { input: floatTensor, indices: floatTensor },
  traits: [],
  ...mayFail,
  format: "$input `[` $indices `]` attr-dict `:` type($input) `,` type($indices) `->` type($result)",
  shape: ({ input, indices }) =>
    input.type.rank > 0 ? { result: [...extentsOf(indices), ...extentsOf(input).slice(1)] } : "expects rank 1 or more",
});

export const AddAt = defineTensorOp("mg.add_at", {
  summary: "The input, with each of the values added, in order, to the entry that `mg.take` would take.",
  operands: { input: floatTensor, indices: floatTensor, values: floatTensor },
  traits: [],
  ...mayFail,
  format:
    "$input `[` $indices `]` `,` $values attr-dict `:` type($input) `,` type($indices) `,` type($values) `->` type($result)",
  shape({ input, indices, values }) {
    const taken = [...extentsOf(indices), ...extentsOf(input).slice(1)];
    if (input.type.rank === 0 || taken.length !== values.type.rank)
      return "expects values of the shape that mg.take would give";
    const requires = extentsOf(values).map(
      (second, axis): Requirement => ({
        first: taken[axis],
        second,
        what: "operand shapes",
        where: `in dimension ${axis}`,
      }),
    );
    return { result: extentsOf(input), requires };
  },
});
