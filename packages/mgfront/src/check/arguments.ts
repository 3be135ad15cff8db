// A program's `input` and `output`.
import { utf8Bytes } from "@mountain-goat/ir-core";
import { arith, mg } from "@mountain-goat/ir-core/dialects";
import { asTensor } from "../emit/datum.ts";
import { sizeFrom } from "../emit/lengths.ts";
import { excerpt, hint, noteAt, quoted, reject } from "../errors.ts";
import { textOf } from "../syntax/source.ts";
import type { Input, Output } from "../syntax/tree.ts";
import { withType } from "./bindings.ts";
import type { Evaluator } from "./evaluator.ts";
import { requireWithinLimits } from "./operand.ts";

function fallbackText({ type, fallback }: Input): string | undefined {
  if (!fallback) return undefined;
  const isScalar = type.sizes.length === 0;
  if (isScalar !== (fallback.kind === "number")) {
    reject(fallback, `the default of ${isScalar ? "a scalar is a number" : "a tensor is a path in quotes"}`);
  }
  return fallback.kind === "string" ? utf8Bytes(fallback.value) : textOf(fallback).replace(/\s/g, "");
}

function checkInput(at: Evaluator, statement: Input): void {
  const { name, type } = statement;
  const value = withType(at, name, type, (dimensions) => {
    const builder = at.builderAt(statement);
    const lengths = type.sizes.map((size) => dimensions.wanted(size));
    const shape = lengths.map((length) => (length === undefined ? "?" : sizeFrom(length)));
    requireWithinLimits(shape, type);
    const { result } = builder.create(mg.Input, {
      name: name.text,
      sizes: lengths
        .filter((length) => typeof length !== "number")
        .map((length) => arith.asIndex(builder, length ?? -1)),
      spelling: textOf(type).replace(/#.*/g, "").replace(/\s+/g, " "),
      fallback: fallbackText(statement),
      result: mg.tensorOf(shape),
    });
    return { datum: result, span: name };
  });
  at.bind(name, value?.datum);
}

function checkOutput(at: Evaluator, statement: Output): void {
  const { name, value } = statement;
  const [operand, builder] = [value ? at.evaluate(value) : at.variable(name), at.builderAt(statement)];
  if (operand) builder.create(mg.Output, { name: name.text, input: asTensor(builder, operand.datum) });
}

/** `taken` holds the inputs and outputs so far, by name. */
export function checkArgument(at: Evaluator, statement: Input | Output, taken: Map<string, Input | Output>): void {
  const { name } = statement;
  const first = taken.get(name.text);
  if (first) {
    const shown = statement.kind === "output" && excerpt(statement.value ?? name);
    const advice = shown ? `write 'output ${name.text}_out = ${shown}'` : "give it another name";
    const message = `${quoted(name)} already names an ${first.kind}`;
    at.log.attempt(() => reject(name, message, noteAt(first.name, "it is here"), hint(advice)));
  } else taken.set(name.text, statement);
  if (statement.kind === "input") checkInput(at, statement);
  else checkOutput(at, statement);
}
