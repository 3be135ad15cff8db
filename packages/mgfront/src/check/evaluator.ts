import { type Block, Builder } from "@mountain-goat/ir-core";
import { asVariable, constantOf, type Datum, shapeOf } from "../emit/datum.ts";
import { unary } from "../emit/elementwise.ts";
import { assemble } from "../emit/parts.ts";
import { type ErrorLog, FatalError, type Mark } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { stretchWarning } from "../lint/stretching.ts";
import type { Token } from "../syntax/lexer.ts";
import { locationOf, type Span, spanning } from "../syntax/source.ts";
import {
  type Call,
  type Chain,
  COMPARISONS,
  type Expression,
  type Index,
  type Power,
  type Subscript,
  type TensorLiteral,
} from "../syntax/tree.ts";
import { CallSite, requireArity, single } from "./call-site.ts";
import type { Frame } from "./frame.ts";
import { checkIndex, type Selection } from "./indexing.ts";
import { flatten } from "./literals.ts";
import { requireScalar } from "./numbers.ts";
import { allSound, type Checked, type Operand, requireWithinLimits } from "./operand.ts";
import { OPERATORS } from "./operators.ts";
import { type Binding, Scope } from "./scope.ts";

/** Checks expressions in one scope, and emits the sound ones into one block. */
export class Evaluator {
  readonly log: ErrorLog;

  constructor(
    readonly scope: Scope,
    readonly block: Block,
    readonly frame: Frame,
  ) {
    this.log = frame.session.log;
  }

  /** For a block of statements, whose ops go into `block`. */
  inside(block: Block): Evaluator {
    return new Evaluator(new Scope(this.scope.surroundings, this.scope), block, this.frame);
  }

  /** Its ops have the location of `span`. */
  builderAt(span: Span): Builder {
    return Builder.atEnd(this.block, this.frame.location ?? locationOf(span));
  }

  /** Applies a rule, which may reject the program. */
  attempt<T>(mark: Mark, rule: (builder: Builder) => T): T | undefined {
    const { session, isDry } = this.frame;
    if (session.depth > 0 && ++session.operations > LIMITS.operations) {
      throw new FatalError(
        mark,
        `the instances of functions have more than the limit of ${LIMITS.operations} operations`,
      );
    }
    return isDry ? undefined : this.log.attempt(() => rule(this.builderAt(mark.caret ?? mark)));
  }

  /** The value of a name, which is not reported if there is none. */
  find(name: string): Binding | undefined {
    const binding = this.scope.find(name);
    return binding && (this.frame.passedIn.get(binding) ?? binding);
  }

  bind(name: Pick<Token, "text"> & Span, datum: Datum | undefined, details: Omit<Binding, "datum"> = {}): void {
    const isVariable = datum !== undefined && this.frame.variables.has(name.text);
    const bound = isVariable ? asVariable(this.builderAt(name), datum) : datum;
    this.scope.own.set(name.text, { datum: bound, origin: name, ...details });
    this.frame.session.observer?.variable(name, { datum, origin: name }, this.frame);
  }

  /** Tells the observer what a name means here. */
  mention(name: Token): void {
    this.frame.session.observer?.variable(name, this.find(name.text), this.frame);
  }

  evaluate(expression: Expression): Checked {
    this.frame.session.nesting++;
    const result = this.evaluateByKind(expression);
    this.frame.session.nesting--;
    if (result) this.frame.session.observer?.value(expression, [result.datum], this.frame);
    return result;
  }

  private evaluateByKind(expression: Expression): Checked {
    switch (expression.kind) {
      case "number":
        return this.frame.isDry ? undefined : { datum: expression.value, span: expression };
      case "variable":
        return this.variable(expression.name);
      case "tensor":
        return this.literal(expression);
      case "group":
      case "call": {
        const items = this.evaluateList(expression);
        return items && this.log.attempt(() => ({ ...single(items, expression), span: expression }));
      }
      case "negation":
        return this.negated(this.evaluate(expression.operand), expression.signs);
      case "chain":
        return this.chain(expression);
      case "power":
        return this.power(expression);
      case "index":
        return this.index(expression);
    }
  }

  /** For a place where a list, or a call with several results, may stand. */
  evaluateList(expression: Expression): readonly Operand[] | undefined {
    if (expression.kind === "call") return this.call(expression);
    const items = expression.kind === "group" ? expression.items : [expression];
    const operands = allSound(items.map((item) => this.evaluate(item)));
    return this.frame.isDry ? undefined : operands;
  }

  /** The right side of a `let` or a `return`. Undefined if not even their number is known. */
  evaluateAll(values: readonly Expression[]): readonly Checked[] | undefined {
    return values.length === 1 ? this.evaluateList(values[0]) : values.map((value) => this.evaluate(value));
  }

  variable(name: Token): Checked {
    this.mention(name);
    const { datum, origin } = (this.log.attempt(() => this.scope.variable(name)) && this.find(name.text)) ?? {};
    return datum === undefined || this.frame.isDry ? undefined : { datum, span: name, origin };
  }

  select(subscript: Subscript): Selection | undefined {
    const items = subscript.items.map((item) => {
      if (item.kind !== "range") return this.evaluate(item);
      const [lo, hi] = [item.lo, item.hi].map((bound) => bound && this.evaluate(bound));
      return (lo || !item.lo) && (hi || !item.hi) ? { range: item, lo, hi } : undefined;
    });
    const sound = allSound(items);
    return sound && { subscript, items: sound };
  }

  /** Applies a rule to make the value of what is marked. */
  private apply(mark: Mark, rule: (builder: Builder) => Datum | undefined): Checked {
    return this.attempt(mark, (builder) => {
      const datum = rule(builder);
      if (datum !== undefined) this.frame.session.observer?.value(mark, [datum], this.frame);
      return datum === undefined ? undefined : resultAt(mark, datum);
    });
  }

  private literal(literal: TensorLiteral): Checked {
    const flat = this.log.attempt(() => flatten(literal));
    const entries =
      flat && allSound(flat.entries.map((entry) => (entry.kind === "number" ? entry.value : this.entry(entry))));
    return entries && this.apply(literal, (builder) => assemble(builder, flat.shape, entries));
  }

  private entry(entry: Expression): Datum | undefined {
    const operand = this.evaluate(entry);
    if (!operand) return undefined;
    return this.log.attempt(() => {
      requireScalar(operand, "an entry", "a literal cannot join tensors; use 'concat'");
      return operand.datum;
    });
  }

  private call(call: Call): Operand[] | undefined {
    const callable = this.log.attempt(() => this.scope.surroundings.function(call.callee));
    const { observer } = this.frame.session;
    if (callable) observer?.function(call.callee, callable, this.frame);
    this.frame.session.nesting++;
    const args = allSound(call.args.map((argument) => this.evaluateList(argument)));
    this.frame.session.nesting--;
    if (!callable || !this.log.attempt(() => requireArity(callable, call) ?? true) || !args) return undefined;
    return this.attempt(call, (builder) => {
      const results = callable.apply(new CallSite(builder, this.frame, call, args));
      if (results !== undefined) observer?.value(call, [results].flat(), this.frame);
      return results === undefined ? undefined : [results].flat().map((datum) => resultAt(call, datum));
    });
  }

  private negated(operand: Checked, signs: readonly Span[]): Checked {
    if (!operand || signs.length === 0) return operand;
    const negate = (datum: Datum, sign: Span): Datum => unary(this.builderAt(sign), "neg", datum);
    return { datum: signs.reduceRight(negate, operand.datum), span: spanning(signs[0], operand.span) };
  }

  private join(lhs: Checked, operator: Span, rule: keyof typeof OPERATORS, rhs: Checked): Checked {
    if (!lhs || !rhs) return undefined;
    const mark = { ...spanning(lhs.span, rhs.span), caret: operator };
    const result = this.apply(mark, (builder) => OPERATORS[rule](builder, lhs, rhs, mark));
    if (result && rule !== "@") this.log.warn(stretchWarning([lhs, rhs], result.datum, mark));
    if (result && COMPARISONS.some((each) => each === rule)) return { ...result, isMask: true };
    return result && rule === "+" ? { ...result, addend: constantOf(rhs.datum) } : result;
  }

  private chain({ first, links }: Chain): Checked {
    let result = this.evaluate(first);
    for (const { operator, operand } of links)
      result = this.join(result, operator, operator.text, this.evaluate(operand));
    return result;
  }

  private power({ base, exponents }: Power): Checked {
    const operands = [base, ...exponents.map(({ operand }) => operand)].map((operand) => this.evaluate(operand));
    return exponents.reduceRight(
      (right, { operator, signs }, position) =>
        this.join(operands[position], operator, "**", this.negated(right, signs)),
      operands.at(-1),
    );
  }

  private index({ target, subscripts }: Index): Checked {
    let result = this.evaluate(target);
    for (const subscript of subscripts) {
      const [owner, selection] = [result, this.select(subscript)];
      const mark = { ...spanning(target, subscript), caret: subscript };
      result = owner && selection && this.apply(mark, (builder) => checkIndex(builder, owner, selection));
    }
    return result;
  }
}

function resultAt(mark: Mark, datum: Datum): Operand {
  requireWithinLimits(shapeOf(datum), mark);
  return { datum, span: spanning(mark, mark) };
}
