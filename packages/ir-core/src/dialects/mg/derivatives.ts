// What `--mg-autodiff` reads, and replaces.
import { allocates } from "../../define/effects.ts";
import { defineOp } from "../../define/op.ts";
import { pure } from "../../define/traits.ts";
import { derivedFrom, sameAs, variadic } from "../../define/value-specs.ts";
import { floatTensor } from "./shape-rule.ts";

const IDENTITY = {
  operands: { input: floatTensor },
  results: { result: derivedFrom("input", undefined, floatTensor) },
  format: "$input attr-dict `:` type($input)",
};

export const Variable = defineOp("mg.variable", {
  summary: "Its input, as a binding of its own: no pass takes two of these for one, whatever their values.",
  ...IDENTITY,
  effects: ({ result }) => [allocates(result)],
});

export const StopGrad = defineOp("mg.stop_grad", {
  summary: "Its input, with no derivative.",
  ...IDENTITY,
  traits: [pure],
});

export const Grad = defineOp("mg.grad", {
  summary:
    "The derivative of a value of one element with respect to each variable, through all that is computed from it.",
  operands: { output: floatTensor, variables: variadic(floatTensor) },
  results: { results: variadic(sameAs("variables", floatTensor)) },
  traits: [pure],
  format: "$output `wrt` $variables attr-dict `:` type($output) `wrt` type($variables)",
  verify: ({ output }) =>
    output.type.shape.every((size) => size === 1 || size === "?") ? undefined : "expects a value of one element",
});
