import { type Block, Builder } from "@mountain-goat/ir-core";
import { constant, type Datum, shapeOf } from "../emit/datum.ts";
import { unary } from "../emit/elementwise.ts";
import { type ErrorLog, hint, type Mark, reject } from "../errors.ts";
import { locationOf, type Span, spanning } from "../syntax/source.ts";
import type { Call, Chain, Expression, Negation, TensorLiteral, Variable } from "../syntax/tree.ts";
import { CallSite, requireArity, single } from "./call-site.ts";
import { flatten } from "./literals.ts";
import { described, type Operand, originNotes, requireWithinLimits } from "./operand.ts";
import { OPERATORS } from "./operators.ts";
import type { Scope } from "./scope.ts";

/** Undefined stands for a part with an error that has been reported, and whatever uses it stays silent. */
type Checked = Operand | undefined;

const allSound = <T>(parts: (T | undefined)[]): T[] | undefined =>
  parts.every((part) => part !== undefined) ? parts : undefined;

/** Checks expressions in one scope, and emits the sound ones into one block. */
export class Evaluator {
  constructor(
    readonly scope: Scope,
    readonly block: Block,
    readonly log: ErrorLog,
  ) {}

  /** Its ops have the location of `span`. */
  builderAt(span: Span): Builder {
    return Builder.atEnd(this.block, locationOf(span));
  }

  evaluate(expression: Expression): Checked {
    switch (expression.kind) {
      case "number":
        return { datum: expression.value, span: expression };
      case "variable":
        return this.variable(expression);
      case "tensor":
        return this.literal(expression);
      case "group": {
        const items = this.evaluateList(expression);
        return items && this.log.attempt(() => ({ ...single(items, expression), span: expression }));
      }
      case "call":
        return this.call(expression);
      case "negation":
        return this.negation(expression);
      case "chain":
        return this.chain(expression);
      default:
        return this.log.attempt(() => reject(expression, "this cannot be compiled yet"));
    }
  }

  /** For a place where a list may stand. */
  private evaluateList(expression: Expression): Operand[] | undefined {
    const items = expression.kind === "group" ? expression.items : [expression];
    return allSound(items.map((item) => this.evaluate(item)));
  }

  /** Applies a rule, which may reject the program, to make the value of what is marked. */
  private apply(mark: Mark, rule: (builder: Builder) => Datum | undefined): Checked {
    return this.log.attempt(() => {
      const datum = rule(this.builderAt(mark.caret ?? mark));
      if (datum === undefined) return undefined;
      requireWithinLimits(shapeOf(datum), mark);
      return { datum, span: spanning(mark, mark) };
    });
  }

  private variable({ name }: Variable): Checked {
    const binding = this.log.attempt(() => this.scope.variable(name));
    return binding?.datum === undefined ? undefined : { datum: binding.datum, span: name, origin: binding.origin };
  }

  private literal(literal: TensorLiteral): Checked {
    return this.apply(literal, (builder) => {
      const { shape, entries } = flatten(literal);
      const elements = allSound(entries.map((entry) => (entry.kind === "number" ? entry.value : this.entry(entry))));
      return elements && constant(builder, shape, elements);
    });
  }

  private entry(entry: Expression): number | undefined {
    const operand = this.evaluate(entry);
    if (!operand) return undefined;
    if (typeof operand.datum === "number") return operand.datum;
    const advice = hint("a literal cannot join tensors");
    return reject(entry, `an entry must be a number, but got ${described(operand)}`, ...originNotes(operand), advice);
  }

  private call(call: Call): Checked {
    const callable = this.log.attempt(() => this.scope.function(call.callee));
    const args = allSound(call.args.map((argument) => this.evaluateList(argument)));
    return this.apply(call, (builder) => {
      if (callable) requireArity(callable, call);
      return args && callable?.apply(new CallSite(builder, call, args));
    });
  }

  private negation(negation: Negation): Checked {
    const operand = this.evaluate(negation.operand);
    const negate = (datum: Datum, sign: Span): Datum => unary(this.builderAt(sign), "neg", datum);
    return operand && { datum: negation.signs.reduceRight(negate, operand.datum), span: negation };
  }

  private chain({ first, links }: Chain): Checked {
    let result = this.evaluate(first);
    for (const { operator, operand } of links) {
      const [lhs, rhs] = [result, this.evaluate(operand)];
      const mark = { ...spanning(first, operand), caret: operator };
      result = lhs && rhs && this.apply(mark, (builder) => OPERATORS[operator.text]?.(builder, lhs, rhs, mark));
    }
    return result;
  }
}
