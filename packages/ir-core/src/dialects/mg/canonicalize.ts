// Exact rules, none of which drops a size check that is still implicit.
import { definedBy } from "../../define/op.ts";
import type { Operation } from "../../ir/operation.ts";
import { DYNAMIC, isStaticShape, type TensorType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { constantIntegerOf } from "../../rewrite/fold.ts";
import { named, type Pattern, rule } from "../../rewrite/pattern.ts";
import { type Bindings, simplify } from "../../rewrite/term-rule.ts";
import { Neg, Relu } from "./elementwise.ts";
import { Slice } from "./indexing.ts";
import { CheckAtMost, CheckEqual } from "./program.ts";
import type { Tensor } from "./shape-rule.ts";
import { Broadcast, Permute, Reshape, Transpose } from "./structure.ts";

const areStatic = (...tensors: Tensor[]): boolean => tensors.every(({ type }) => isStaticShape(type.shape));

const unknownsIn = ({ type }: Value): number => (type as TensorType).shape.filter((size) => size === DYNAMIC).length;

/** Whether the op's operand claims to know no size that its result does not, which would be a check. */
const checksNothing = (_: Bindings, op: Operation): boolean =>
  unknownsIn(op.uses[0].value) === unknownsIn(op.results[0]);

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
  simplify([Transpose, [Transpose, "x"]], "x", checksNothing),
  simplify([Neg, [Neg, "x"]], "x", checksNothing),
  simplify([Relu, [Relu, "x"]], [Relu, "x"], checksNothing),
  simplify([Permute, "x"], "x", (_, op) => Permute.view(op).permutation.every((axis, i) => axis === i)),
  ...named({
    mergePermutations: rule(Permute, ({ input, permutation, result }, b) => {
      const inner = definedBy(input, Permute);
      if (!inner?.permutation.every((axis, i) => inner.input.type.shape[axis] === input.type.shape[i]))
        return undefined;
      return b.value(Permute, {
        input: inner.input,
        permutation: permutation.map((axis) => inner.permutation[axis]),
        result: result.type,
      });
    }),
    simplifyReshape: resizeRules(Reshape),
    simplifyBroadcast: resizeRules(Broadcast),
    dropTrueEquality: rule(CheckEqual, ({ first, second }) => {
      const [a, b] = [first, second].map((size) => constantIntegerOf(size) ?? size);
      return a === b && [];
    }),
    dropTrueBound: rule(
      CheckAtMost,
      ({ first, second }) =>
        (constantIntegerOf(first) ?? Number.NaN) <= (constantIntegerOf(second) ?? Number.NaN) && [],
    ),
    dropWholeSlice: rule(Slice, ({ input, result }) =>
      input.type === result.type && areStatic(input) ? input : undefined,
    ),
  }),
];
