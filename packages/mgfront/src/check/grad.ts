import { type Block, note, type Operation } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import type { Datum } from "../emit/datum.ts";
import { excerpt, hint, noteAt, quoted, reject } from "../errors.ts";
import type { Statement } from "../syntax/tree.ts";
import { expressionsIn } from "../syntax/walk.ts";
import type { CallSite } from "./call-site.ts";
import type { Path } from "./flow.ts";
import type { Frame } from "./frame.ts";
import { soleElement } from "./numbers.ts";
import type { Operand } from "./operand.ts";

/** A `grad`, whose paths can be checked once the loops around it are whole. */
export interface GradSite {
  readonly op: Operation;
  readonly output: Operand;
  readonly variables: readonly Operand[];
}

/** The names that any `grad` in these statements is given. */
export function namesGivenToGrad(statements: readonly Statement[]): Set<string> {
  const names = new Set<string>();
  expressionsIn(statements, (expression) => {
    if (expression.kind !== "call" || expression.callee.text !== "grad") return;
    for (const argument of expression.args.slice(1)) if (argument.kind === "variable") names.add(argument.name.text);
  });
  return names;
}

export function checkGrad(site: CallSite): Datum[] {
  const [y, ...names] = site.rest(0);
  const unnamed = site.call.args.slice(1).find(({ kind }) => kind !== "variable");
  if (unnamed) {
    const advice = "bind it with 'let', and compute the value from that name";
    reject(unnamed, `'grad' takes the names of variables, but got ${quoted(unnamed)}`, hint(advice));
  }
  const advice = `reduce it first, as in 'sum(${excerpt(y.span)})'`;
  const output = soleElement(site.builder, y, "the value that 'grad' differentiates", advice);
  const variables = names.map((_, position) => site.tensor(position + 1));
  const { op, results } = site.builder.create(mg.Grad, { output, variables });
  site.frame.grads.push({ op, output: y, variables: names });
  return [...results];
}

const OBSTACLES = {
  while: { what: "a 'while'", place: "the loop is here", advice: "use a 'for' loop, or cut the path with 'stop_grad'" },
  trip: {
    what: "an earlier trip of a loop that holds this 'grad'",
    place: "the loop is here",
    advice: "move the 'grad' after the loop, or cut the carried value with 'stop_grad'",
  },
  extern: { what: "an 'extern' function", place: "it is declared here", advice: "cut the path with 'stop_grad'" },
};

function requireDerivative(output: Operand, variable: Operand, paths: readonly Path[]): void {
  const [y, x] = [quoted(output.span), quoted(variable.span)];
  if (paths.length === 0) {
    reject(
      variable.span,
      `${y} is not computed from ${x}`,
      output.origin && noteAt(output.origin, `${y} is bound here`),
      variable.origin && noteAt(variable.origin, `${x} has its current binding from here`),
      hint(
        `'grad' follows only what is computed from the current binding; a 'let', a loop or an 'if' that rebinds ${x} starts a new one`,
      ),
    );
  }
  const blocked = paths.find((path) => "through" in path);
  if (!blocked) return;
  const { what, place, advice } = OBSTACLES[blocked.kind];
  const message = `cannot differentiate ${y} with respect to ${x}: the path runs through ${what}`;
  reject(variable.span, message, note(blocked.through.location, place), hint(advice));
}

/** For when all of a frame's ops are in its body. */
export function checkGradPaths({ grads, session: { flow, log } }: Frame, body: Block): void {
  for (const { op, output, variables } of grads) {
    const [target, ...sources] = op.operands;
    for (const [position, variable] of variables.entries()) {
      log.attempt(() => requireDerivative(output, variable, flow.between(sources[position], target, op, body)));
    }
  }
}
