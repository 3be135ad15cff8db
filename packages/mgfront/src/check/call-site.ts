import type { Builder, Diagnostic } from "@mountain-goat/ir-core";
import type { mg } from "@mountain-goat/ir-core/dialects";
import { asTensor, type Datum, shapeOf } from "../emit/datum.ts";
import { counted, quoted, reject } from "../errors.ts";
import type { Span } from "../syntax/source.ts";
import type { Call } from "../syntax/tree.ts";
import { described, type Operand, originNotes } from "./operand.ts";

/** A built-in, or a function of the user's. */
export interface Callable {
  /** How many arguments it takes, at the least and at the most. */
  readonly arity: readonly [number, number];
  /** Shows how it is called. */
  usage(name: string): Diagnostic | undefined;
  /** Checks the arguments, and emits the call. Undefined if the function's own body has an error. */
  apply(site: CallSite): Datum | undefined;
}

/** The one value of something that might have been a list. */
export function single(operands: readonly Operand[], span: Span): Operand {
  if (operands.length === 1) return operands[0];
  return reject(span, `expected one value, but ${quoted(span)} is a list of ${operands.length}`);
}

export function requireArity({ arity: [least, most], usage }: Callable, call: Call): void {
  const { callee, args } = call;
  if (args.length >= least && args.length <= most) return;
  const takes = `${most > least ? "at least " : ""}${counted(least, "argument")}`;
  reject(call, `${quoted(callee)} takes ${takes}, but got ${args.length}`, usage(callee.text));
}

/** A call whose arguments have been evaluated. Each way to read one refuses what does not suit it. */
export class CallSite {
  constructor(
    readonly builder: Builder,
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
