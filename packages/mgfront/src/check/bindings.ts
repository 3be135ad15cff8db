// `let`, and what it means inside a block.
import { type Builder, shapesCompatible } from "@mountain-goat/ir-core";
import { asTensor, cast, type Datum, shapeOf } from "../emit/datum.ts";
import { checkEqual, type Length, lengthsOf, shapeFrom } from "../emit/lengths.ts";
import { counted, hint, noteAt, quoted, reject } from "../errors.ts";
import type { Token } from "../syntax/lexer.ts";
import { spanning } from "../syntax/source.ts";
import type { Let, Parameter, TypeAnnotation, Update } from "../syntax/tree.ts";
import type { Evaluator } from "./evaluator.ts";
import { checkUpdate } from "./indexing.ts";
import { type Checked, described, type Operand, originNotes, shapeText } from "./operand.ts";
import { Dimensions, dimensionNames, sizesByName } from "./types.ts";

/** The shape that a name must keep, because it exists outside this block. */
function carriedLengths(at: Evaluator, name: Token): Length[] | undefined {
  const datum = at.scope.outer?.find(name.text) && at.find(name.text)?.datum;
  if (datum === undefined) return undefined;
  const builder = at.builderAt(name);
  return shapeOf(datum).length === 0 ? [] : lengthsOf(builder, asTensor(builder, datum));
}

function keepShape(at: Evaluator, builder: Builder, name: Token, value: Operand, lengths: readonly Length[]): Datum {
  const shape = shapeFrom(lengths);
  if (!shapesCompatible(shapeOf(value.datum), shape)) {
    const origin = at.scope.outer?.find(name.text)?.origin;
    reject(
      value.span,
      `${quoted(name)} must stay ${shapeText(shape)} inside this block, but got ${described(value)}`,
      origin && noteAt(origin, `${quoted(name)} is ${shapeText(shape)} from here`),
      ...originNotes(value),
      hint("a name from outside a block keeps its shape; give it that shape before the block, or use another name"),
    );
  }
  const input = asTensor(builder, value.datum);
  for (const [axis, length] of lengthsOf(builder, input).entries()) {
    checkEqual(
      builder,
      length,
      lengths[axis],
      `${quoted(name)} must keep its size in dimension ${axis} inside a block`,
    );
  }
  return cast(builder, input, shape);
}

/** `lengths` are those that a carried name must keep. */
function rebind(at: Evaluator, name: Token, value: Checked, lengths: readonly Length[] | undefined): void {
  const { isCounter, origin } = at.find(name.text) ?? {};
  if (isCounter) {
    const where = origin && noteAt(origin, "the loop binds it here");
    at.log.attempt(() =>
      reject(name, `cannot rebind ${quoted(name)}, which counts a loop's trips`, where, hint("use another name")),
    );
  } else if (value && lengths)
    at.bind(
      name,
      at.attempt(name, (builder) => keepShape(at, builder, name, value, lengths)),
    );
  else at.bind(name, value?.datum);
}

/** Checks what `make` gives against the type, and binds the named dimensions that are not yet scalars. */
export function withType(
  at: Evaluator,
  name: Token,
  type: TypeAnnotation,
  make: (dimensions: Dimensions) => Checked,
): Checked {
  const isScalar = (text: string): boolean => {
    const binding = at.find(text);
    return binding !== undefined && shapeOf(binding.datum ?? 0).length === 0;
  };
  const fresh = dimensionNames(type).filter(({ text }) => !isScalar(text));
  const fitted = at.attempt(name, (builder) => {
    const dimensions = new Dimensions(builder, (text) => (isScalar(text) ? at.find(text)?.datum : undefined));
    const value = make(dimensions);
    if (!value) return undefined;
    const refuse = (words: string): never =>
      reject(value.span, `${quoted(name)} is declared as ${words}, but got ${described(value)}`, ...originNotes(value));
    const datum = dimensions.fit(value, type, refuse);
    return { operand: { ...value, datum }, sizes: sizesByName(builder, type, datum, isScalar) };
  });
  for (const [dimension, datum] of fitted?.sizes ?? fresh.map((each) => [each, undefined] as const)) {
    rebind(at, dimension, datum === undefined ? undefined : { datum, span: dimension }, carriedLengths(at, dimension));
  }
  for (const dimension of dimensionNames(type)) at.mention(dimension);
  return fitted?.operand;
}

function requireCount(targets: readonly Parameter[], values: Let["values"], count: number): void {
  const twice = new Map<string, Token>();
  for (const { name } of targets) {
    const first = twice.get(name.text);
    if (first && name.text !== "_") reject(name, `${quoted(name)} is bound twice`, noteAt(first, "the first is here"));
    twice.set(name.text, name);
  }
  if (count === targets.length) return;
  const right = spanning(values[0], values[values.length - 1]);
  reject(
    right,
    `this 'let' has ${counted(targets.length, "name")}, but ${quoted(right)} gives ${counted(count, "value")}`,
  );
}

export function checkLet(at: Evaluator, { targets, values }: Let): void {
  // These sizes are read first, so that the old values need not outlive the making of the new.
  const kept = targets.map(({ name }) => carriedLengths(at, name));
  const operands = at.evaluateAll(values);
  const isMatched = operands && at.log.attempt(() => requireCount(targets, values, operands.length) ?? true);
  for (const [position, { name, type }] of targets.entries()) {
    const value = isMatched ? operands[position] : undefined;
    rebind(at, name, type ? withType(at, name, type, () => value) : value, kept[position]);
  }
}

export function checkLetPart(at: Evaluator, { name, subscript, value }: Update): void {
  const [part, owner, selection] = [at.evaluate(value), at.variable(name), at.select(subscript)];
  const datum =
    part && owner && selection && at.attempt(subscript, (builder) => checkUpdate(builder, owner, selection, part));
  if (datum) at.bind(name, datum, { origin: owner?.origin });
  else rebind(at, name, undefined, undefined);
}
