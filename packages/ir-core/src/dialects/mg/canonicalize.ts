// Exact rules, none of which drops a size check that is still implicit.
import { definedBy } from "../../define/op.ts";
import { isStaticShape } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { constantIntegerOf } from "../../rewrite/fold.ts";
import { type Pattern, rule } from "../../rewrite/pattern.ts";
import { Neg, Relu } from "./elementwise.ts";
import { CheckEqual } from "./program.ts";
import type { Tensor } from "./shape-rule.ts";
import { Broadcast, Permute, Reshape, Transpose } from "./structure.ts";

const areStatic = (...tensors: Tensor[]): boolean => tensors.every(({ type }) => isStaticShape(type.shape));

/** `source`, if it can stand for `result` with no change of type on the way through `middle`. */
function undone(source: Tensor | undefined, middle: Tensor, result: Tensor): Value | undefined {
  const unknowns = ({ type }: Tensor): number => type.shape.filter((size) => size === "?").length;
  return source?.type === result.type && unknowns(middle) === unknowns(result) ? source : undefined;
}

const resizeRules = (definition: typeof Reshape): Pattern[] => [
  rule(definition, ({ input, result }) => (input.type === result.type && areStatic(input) ? input : undefined)),
  rule(definition, ({ input, sizes, result }, b) => {
    const source = definedBy(input, definition)?.input;
    return source && areStatic(source, input)
      ? b.value(definition, { input: source, sizes, result: result.type })
      : undefined;
  }),
];

export const canonicalizations: readonly Pattern[] = [
  rule(Transpose, ({ input, result }) => undone(definedBy(input, Transpose)?.input, input, result)),
  rule(Neg, ({ input, result }) => undone(definedBy(input, Neg)?.input, input, result)),
  rule(Relu, ({ input, result }) => definedBy(input, Relu) && undone(input, input, result)),
  rule(
    Permute,
    ({ input, permutation, result }) => permutation.every((axis, i) => axis === i) && undone(input, input, result),
  ),
  rule(Permute, ({ input, permutation, result }, b) => {
    const inner = definedBy(input, Permute);
    if (!inner?.permutation.every((axis, i) => inner.input.type.shape[axis] === input.type.shape[i])) return undefined;
    return b.value(Permute, {
      input: inner.input,
      permutation: permutation.map((axis) => inner.permutation[axis]),
      result: result.type,
    });
  }),
  ...resizeRules(Reshape),
  ...resizeRules(Broadcast),
  rule(CheckEqual, ({ first, second }) => {
    const [a, b] = [first, second].map((size) => constantIntegerOf(size) ?? size);
    return a === b && [];
  }),
];
