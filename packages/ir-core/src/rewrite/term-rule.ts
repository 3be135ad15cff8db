// Rules over nested ops, written as lists: simplify([Transpose, [Transpose, "x"]], "x").

import { inferTypes } from "../define/infer-types.ts";
import type { OpDefinition } from "../define/op.ts";
import { commutative } from "../define/traits.ts";
import { FloatAttr, IntegerAttr } from "../ir/attributes.ts";
import { DenseElementsAttr } from "../ir/dense.ts";
import type { Type } from "../ir/interned.ts";
import type { Operation } from "../ir/operation.ts";
import { typesOf, type Value } from "../ir/value.ts";
import { constantOf } from "./fold.ts";
import { type Pattern, type Rewriter, type Rewritten, rule } from "./pattern.ts";

/** An op with its operands in order, and last, if any matter, attributes as passes see them. */
export type OpTerm = readonly [OpDefinition, ...(Term | AttributeValues)[]];
type AttributeValues = Readonly<Record<string, unknown>>;

/** A name stands for any value, and the same one wherever it appears. A number stands for that constant. */
export type Term = string | number | OpTerm;

export type Bindings = Readonly<Record<string, Value>>;

const isTerm = (part: Term | AttributeValues): part is Term => typeof part !== "object" || Array.isArray(part);

function partsOf([definition, ...parts]: OpTerm): {
  definition: OpDefinition;
  operands: Term[];
  attributes: AttributeValues;
} {
  return {
    definition,
    operands: parts.filter(isTerm),
    attributes: Object.assign({}, ...parts.filter((part) => !isTerm(part))),
  };
}

const termText = (term: Term): string =>
  typeof term === "object" ? `${term[0].name}(${partsOf(term).operands.map(termText).join(", ")})` : String(term);

function isConstant(value: Value, wanted: number): boolean {
  const constant = constantOf(value);
  const number = constant instanceof DenseElementsAttr ? constant.splat : constant;
  if (number instanceof IntegerAttr) return Number.isInteger(wanted) && number.value === BigInt(wanted);
  return number instanceof FloatAttr && Object.is(number.value, wanted);
}

/** Each way in which the values fit the terms, one to one, as the bindings that it adds to those given. */
function* matchAll(terms: readonly Term[], values: readonly Value[], bound: Bindings): Generator<Bindings> {
  if (terms.length !== values.length) return;
  if (terms.length === 0) yield bound;
  else for (const more of match(terms[0], values[0], bound)) yield* matchAll(terms.slice(1), values.slice(1), more);
}

function* match(term: Term, value: Value, bound: Bindings): Generator<Bindings> {
  if (typeof term === "object") yield* matchOp(term, value.definingOp, bound);
  else if (typeof term === "number") yield* isConstant(value, term) ? [bound] : [];
  else if (!Object.hasOwn(bound, term) || bound[term] === value) yield { ...bound, [term]: value };
}

function* matchOp(term: OpTerm, op: Operation | undefined, bound: Bindings): Generator<Bindings> {
  if (op?.definition !== term[0]) return;
  const { definition, operands, attributes } = partsOf(term);
  for (const [name, wanted] of Object.entries(attributes)) {
    const spec = definition.attributes.get(name);
    if ((op.attributes[name] ?? spec?.usual) !== spec?.encode(wanted)) return;
  }
  yield* matchAll(operands, op.operands, bound);
  if (op.has(commutative)) yield* matchAll(operands, op.operands.reverse(), bound);
}

/** An op whose result's type does not follow from its operands gets `type`. */
function build(term: Term, bound: Bindings, rewriter: Rewriter, type: Type): Value {
  if (typeof term === "number") throw new Error("a replacement that holds a constant must be written as a function");
  if (typeof term === "string") return bound[term];
  const { definition, operands, attributes } = partsOf(term);
  const values = operands.map((operand) => build(operand, bound, rewriter, type));
  const groups = definition.operands.map(
    ({ name, arity }, i) => [name, values.slice(i, arity === "variadic" ? undefined : i + 1)] as const,
  );
  const types = Object.fromEntries(groups.map(([name, members]) => [name, typesOf(members)]));
  inferTypes(definition, types, {});
  const [{ name: result }] = definition.results;
  return rewriter.value(definition, { ...attributes, ...Object.fromEntries(groups), [result]: types[result] ?? type });
}

/**
 * Replaces an op that fits `pattern`: by a term in the pattern's names, or by what a function makes of them.
 * The operands of a commutative op match in either order. A lone name replaces only a result of its own type.
 */
export function simplify(
  pattern: OpTerm,
  replacement: Term | ((bound: Bindings, rewriter: Rewriter, op: Operation) => Rewritten),
  where: (bound: Bindings, op: Operation) => boolean = () => true,
): Pattern {
  const replace = (bound: Bindings, rewriter: Rewriter, op: Operation): Rewritten => {
    if (typeof replacement === "function") return replacement(bound, rewriter, op);
    const { type } = op.results[0];
    return (
      (typeof replacement !== "string" || bound[replacement].type === type) && build(replacement, bound, rewriter, type)
    );
  };
  const made = rule(pattern[0], (view, rewriter) => {
    const { op } = view as { op: Operation };
    for (const bound of matchOp(pattern, op, {})) {
      const outcome = where(bound, op) && replace(bound, rewriter, op);
      if (outcome) return outcome;
    }
    return undefined;
  });
  return {
    ...made,
    name: termText(pattern) + (typeof replacement === "function" ? "" : ` = ${termText(replacement)}`),
  };
}
