// Fitting a call's arguments to a function's parameters.
import { type Builder, type Shape, shapesCompatible } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { type Datum, shapeOf } from "../emit/datum.ts";
import { type ErrorLog, excerpt, hint, noteAt, quoted, reject } from "../errors.ts";
import type { Token } from "../syntax/lexer.ts";
import type { Def, Parameter } from "../syntax/tree.ts";
import type { Callable, CallSite } from "./call-site.ts";
import { allSound, described, type Operand, originNotes, transposeAdvice } from "./operand.ts";
import { isInPrelude } from "./prelude-text.ts";
import { Dimensions, dimensionNames } from "./types.ts";

type Head = Pick<Def, "name" | "parameters">;

function adviceForMisfit(operand: Operand, wanted: Shape): string | false {
  const shape = shapeOf(operand.datum);
  if (shapesCompatible(mg.swapLastTwo(shape), wanted)) return transposeAdvice(operand);
  if (shape.length === 0)
    return wanted.length === 2 && `a number is not a matrix; '[[${excerpt(operand.span)}]]' is 1x1`;
  return shape.includes(1) && shape.length === wanted.length && "an argument is not stretched to fit";
}

export function fitArguments(site: CallSite, parameters: readonly Parameter[]): readonly Datum[] | undefined {
  const scalars = new Map<string, Datum>();
  const dimensions = new Dimensions(site.builder, (name) => scalars.get(name));
  const fit = (parameter: Parameter, operand: Operand): Datum => {
    const { name, type } = parameter;
    const refuse = (words: string, wanted: Shape): never =>
      reject(
        operand.span,
        `${quoted(site.call.callee)} takes ${words} for ${quoted(name)}, but got ${described(operand)}`,
        !isInPrelude(parameter) && noteAt(parameter, "the parameter is declared here"),
        ...originNotes(operand),
        hint(adviceForMisfit(operand, wanted)),
      );
    const datum = type ? dimensions.fit(operand, type, refuse, true) : operand.datum;
    if (shapeOf(datum).length === 0) scalars.set(name.text, datum);
    return datum;
  };
  const { log } = site.frame.session;
  return allSound(parameters.map((parameter, position) => log.attempt(() => fit(parameter, site.operand(position)))));
}

/** Whether a named dimension is given its size in one place and must then have it in another. */
export function tiesSizes(parameters: readonly Parameter[]): boolean {
  const names = parameters.flatMap(({ name, type }) => [name, ...dimensionNames(type)]).map(({ text }) => text);
  return new Set(names).size < names.length;
}

/** What `fitArguments` checks at a call, for a function that a library's caller enters directly. */
export function checkTiedSizes(builder: Builder, parameters: readonly Parameter[], data: readonly Datum[]): void {
  const scalars = new Map<string, Datum>();
  const dimensions = new Dimensions(builder, (name) => scalars.get(name));
  for (const [position, { name, type }] of parameters.entries()) {
    const datum = data[position];
    if (type?.sizes.length)
      dimensions.fit({ datum, span: name }, type, (words) => reject(type, `nothing can have the type ${words}`), true);
    else scalars.set(name.text, datum);
  }
}

/** A dimension may share its name only with an earlier parameter that gives its size. */
function requireUnhidden(dimension: Token, owner: Parameter, twin: Parameter | undefined): void {
  if (!twin || (twin.start < owner.start && !twin.type?.sizes.length)) return;
  reject(
    twin.name,
    `${quoted(dimension)} names both a parameter and a dimension`,
    noteAt(dimension, "the dimension is here"),
    hint("rename one of them; a scalar that gives a size comes before the tensor that has it"),
  );
}

export function requireDistinct(parameters: readonly Parameter[], log: ErrorLog): void {
  const seen = new Map<string, Parameter>();
  for (const parameter of parameters) {
    const { name } = parameter;
    const twin = seen.get(name.text);
    if (twin)
      log.attempt(() => reject(name, `two parameters are called ${quoted(name)}`, noteAt(twin, "the first is here")));
    seen.set(name.text, parameter);
  }
  for (const parameter of parameters) {
    for (const dimension of dimensionNames(parameter.type)) {
      log.attempt(() => requireUnhidden(dimension, parameter, seen.get(dimension.text)));
    }
  }
}

export function usageOf({ name, parameters }: Head): Pick<Callable, "arity" | "usage"> {
  const written = `call it as '${name.text}(${parameters.map((each) => each.name.text).join(", ")})'`;
  return {
    arity: [parameters.length, parameters.length],
    usage: () => (isInPrelude(name) ? hint(written) : noteAt(name, `${quoted(name)} is defined here`)),
  };
}
