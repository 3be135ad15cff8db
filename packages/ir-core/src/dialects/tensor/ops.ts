import { definedBy, defineOp } from "../../define/op.ts";
import type { Folded } from "../../define/op-spec.ts";
import { pure } from "../../define/traits.ts";
import { anyTensor, rankedTensor, sameAs } from "../../define/value-specs.ts";
import type { Builder } from "../../ir/builder.ts";
import { DenseElementsAttr } from "../../ir/dense.ts";
import type { Type } from "../../ir/interned.ts";
import { elementTypeOf, shapesCompatible, TensorType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { constantIntegerOf, constantOf } from "../../rewrite/fold.ts";
import { indexConstant } from "../arith/constant.ts";
import { uniformOf } from "../arith/folding.ts";
import {
  CAST_FORMAT,
  castIncompatible,
  dimSpec,
  elementOf,
  expectDynamicSizes,
  expectIndices,
  indexList,
  sizesOf,
} from "../common/shaped.ts";

export const Empty = defineOp("tensor.empty", {
  summary: "A tensor of a shape, with unspecified elements.",
  operands: { dynamicSizes: indexList },
  results: { result: rankedTensor },
  traits: [pure],
  format: "`(` $dynamicSizes `)` attr-dict `:` type($result)",
  verify: ({ dynamicSizes, result }) => expectDynamicSizes(result, dynamicSizes),
});

export const canCast = (from: Type, to: Type): boolean =>
  elementTypeOf(from) === elementTypeOf(to) &&
  (!(from instanceof TensorType && to instanceof TensorType) || shapesCompatible(from.shape, to.shape));

export const Cast = defineOp("tensor.cast", {
  summary: "The same tensor, with more or less of its shape in its type.",
  operands: { source: anyTensor },
  results: { result: anyTensor },
  traits: [pure],
  format: CAST_FORMAT,
  resultNames: () => ["cast"],
  verify: ({ source, result }) => (canCast(source.type, result.type) ? undefined : castIncompatible(source, result)),
  fold: ({ source, result }) => (source.type === result.type ? source : undefined),
});

export const Dim = defineOp(
  "tensor.dim",
  dimSpec(anyTensor, (source) => {
    const empty = definedBy(source, Empty);
    return empty && sizesOf(empty.result, empty.dynamicSizes);
  }),
);

export const Extract = defineOp("tensor.extract", {
  summary: "One element of a tensor.",
  operands: { tensor: rankedTensor, indices: indexList },
  results: { result: elementOf("tensor") },
  traits: [pure],
  format: "$tensor `[` $indices `]` attr-dict `:` type($tensor)",
  resultNames: () => ["extracted"],
  verify: ({ tensor, indices }) => expectIndices(tensor, indices),
  fold({ tensor, indices }): Folded {
    const constant = constantOf(tensor);
    if (!(constant instanceof DenseElementsAttr)) return undefined;
    if (constant.splat) return constant.splat;
    let position = 0;
    for (const [axis, size] of (constant.type.shape as number[]).entries()) {
      const known = constantIntegerOf(indices[axis]);
      if (known === undefined || known < 0 || known >= size) return undefined;
      position = position * size + known;
    }
    return constant.element(position);
  },
});

export const Insert = defineOp("tensor.insert", {
  summary: "A tensor with one element replaced.",
  operands: { scalar: elementOf("dest"), dest: rankedTensor, indices: indexList },
  results: { result: sameAs("dest", rankedTensor) },
  traits: [pure],
  format: "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
  resultNames: () => ["inserted"],
  verify: ({ dest, indices }) => expectIndices(dest, indices),
  fold: ({ scalar, dest }) => (uniformOf(scalar) && uniformOf(scalar) === uniformOf(dest) ? dest : undefined),
});

export const dim = (builder: Builder, source: Value, axis: number): Value =>
  builder.value(Dim, { source, index: indexConstant(builder, axis) });
