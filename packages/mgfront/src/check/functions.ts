import { Block, type Shape, shapesCompatible } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { asTensor, cast, type Datum, shapeOf } from "../emit/datum.ts";
import { type Callee, call, type ModuleEmitter } from "../emit/module.ts";
import { excerpt, hint, noteAt, quoted, reject } from "../errors.ts";
import { locationOf } from "../syntax/source.ts";
import type { Def, Parameter } from "../syntax/tree.ts";
import type { Callable, CallSite } from "./call-site.ts";
import { Evaluator } from "./evaluator.ts";
import { described, type Operand, originNotes, requireWithinLimits, shapeText, transposeAdvice } from "./operand.ts";

/** A function of the user's. */
export interface Definition extends Callable {
  readonly def: Def;
  /** Undefined if its body has an error. */
  readonly callee: Callee | undefined;
}

export const sizesOf = ({ type }: Parameter): Shape =>
  type?.sizes.map((size) => (typeof size === "object" ? "?" : size)) ?? [];

function adviceForMisfit(operand: Operand, wanted: Shape): string | false {
  const shape = shapeOf(operand.datum);
  if (shapesCompatible(mg.swapLastTwo(shape), wanted)) return transposeAdvice(operand);
  if (shape.length === 0)
    return wanted.length === 2 && `a number is not a matrix; '[[${excerpt(operand.span)}]]' is 1x1`;
  return shape.includes(1) && shape.length === wanted.length && "an argument is not stretched to fit";
}

function fitArgument(site: CallSite, parameter: Parameter, position: number): mg.Tensor {
  const operand = site.operand(position);
  const sizes = sizesOf(parameter);
  if (shapesCompatible(shapeOf(operand.datum), sizes)) return cast(site.builder, site.tensor(position), sizes);
  return reject(
    operand.span,
    `${quoted(site.call.callee)} takes ${shapeText(sizes)} for ${quoted(parameter.name)}, but got ${described(operand)}`,
    noteAt(parameter, "the parameter is declared here"),
    ...originNotes(operand),
    hint(adviceForMisfit(operand, sizes)),
  );
}

function bindParameters({ scope, block, log }: Evaluator, parameters: readonly Parameter[]): void {
  const seen = new Map<string, Parameter>();
  for (const parameter of parameters) {
    const { name } = parameter;
    const datum = log.attempt(() => {
      const twin = seen.get(name.text);
      if (twin) reject(name, `two parameters are called ${quoted(name)}`, noteAt(twin, "the first is here"));
      requireWithinLimits(sizesOf(parameter), parameter);
      return block.addArgument(mg.tensorOf(sizesOf(parameter)), locationOf(name));
    });
    seen.set(name.text, parameter);
    scope.bind(name, { datum, origin: parameter });
  }
}

/** Checks and emits the body now, whether or not anything calls it. */
export function checkDefinition(def: Def, { scope, log }: Evaluator, emitter: ModuleEmitter): Definition {
  const { name, parameters } = def;
  const body = new Evaluator(scope.bodyOf(name), new Block(), log);
  bindParameters(body, parameters);
  const result = def.body.kind === "body" ? undefined : body.evaluate(def.body)?.datum;
  const emit = (datum: Datum): Callee =>
    emitter.addFunction(name.text, locationOf(name), body.block, asTensor(body.builderAt(def.body), datum));
  const callee = result === undefined ? undefined : emit(result);
  return {
    def,
    callee,
    arity: [parameters.length, parameters.length],
    usage: () => noteAt(name, `${quoted(name)} is defined here`),
    apply(site) {
      const args = parameters.map((parameter, position) => log.attempt(() => fitArgument(site, parameter, position)));
      if (!callee || !args.every((argument) => argument !== undefined)) return undefined;
      const returned = call(site.builder, callee, args);
      return typeof result === "number" ? result : returned;
    },
  };
}
