import type { Builder, Diagnostic } from "@mountain-goat/ir-core";
import type { mg } from "@mountain-goat/ir-core/dialects";
import { asTensor, type Datum, shapeOf } from "../emit/datum.ts";
import { counted, excerpt, hint, quoted, reject } from "../errors.ts";
import type { Call, Def, Expression, Extern } from "../syntax/tree.ts";
import type { Frame } from "./frame.ts";
import { described, type Operand, originNotes } from "./operand.ts";
import type { Binding } from "./scope.ts";

/** A built-in, or a function of the user's. */
export interface Callable {
  /** Undefined for a built-in. */
  readonly def?: Def | Extern;
  /** A built-in's, as the hint spells them. */
  readonly parameters?: readonly string[];
  /** How many arguments it takes, at the least and at the most. */
  readonly arity: readonly [number, number];
  /** Shows how it is called. */
  usage(name: string): Diagnostic | undefined;
  /** The top-level constants that it reads, itself or through its calls, and that a `grad` may follow. */
  readonly tracked?: ReadonlySet<Binding>;
  /** Checks the arguments, and emits the call. Undefined if the function's own body has an error. */
  apply(site: CallSite): Datum | Datum[] | undefined;
}

/** Parameters are spelled as the hint shows them. `...` stands for any number more, and `[name]` may be left out. */
export function builtIn(parameters: readonly string[], apply: Callable["apply"]): Callable {
  const required = parameters.filter((name) => !/^[.[]/.test(name)).length;
  return {
    parameters,
    arity: [required, parameters.includes("...") ? Number.POSITIVE_INFINITY : parameters.length],
    usage: (name) => hint(`call it as '${name}(${parameters.join(", ")})'`),
    apply,
  };
}

/** The one value of something that might have been a list. */
export function single(operands: readonly Operand[], source: Expression): Operand {
  if (operands.length === 1) return operands[0];
  const isCall = source.kind === "call";
  const message = `expected one value, but ${quoted(source)} ${isCall ? "gives" : "is a list of"} ${operands.length}`;
  const advice = isCall
    ? `name them first: 'let a, b = ${excerpt(source)}'`
    : operands.length > 1 && "sizes are separate arguments, with no parentheses of their own; a vector is '[a, b]'";
  return reject(source, message, hint(advice));
}

export function requireArity({ arity: [least, most], usage }: Callable, call: Call): void {
  const { callee, args } = call;
  if (args.length >= least && args.length <= most) return;
  const [bound, count] = args.length < least ? ["at least ", least] : ["at most ", most];
  const takes = `${most > least ? bound : ""}${counted(count, "argument")}`;
  reject(call, `${quoted(callee)} takes ${takes}, but got ${args.length}`, usage(callee.text));
}

/** A call whose arguments have been evaluated. Each way to read one refuses what does not suit it. */
export class CallSite {
  constructor(
    readonly builder: Builder,
    readonly frame: Frame,
    readonly call: Call,
    private readonly args: readonly (readonly Operand[])[],
  ) {}

  operand(position: number): Operand {
    return single(this.args[position], this.call.args[position]);
  }

  /** Those from `position` on. */
  rest(position: number): Operand[] {
    return this.args.slice(position).map((_, offset) => this.operand(position + offset));
  }

  /** An argument such as `(0, 1)`. */
  list(position: number): readonly Operand[] {
    return this.args[position];
  }

  tensor(position: number, leastRank: number = 0): mg.Tensor {
    const operand = this.operand(position);
    if (shapeOf(operand.datum).length >= leastRank) return asTensor(this.builder, operand.datum);
    const message = `${quoted(this.call.callee)} needs rank ${leastRank} or more, but got ${described(operand)}`;
    return reject(operand.span, message, ...originNotes(operand));
  }
}
