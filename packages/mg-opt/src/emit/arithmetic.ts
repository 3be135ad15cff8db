// What the ops of `mg` do to single elements, exactly as the language defines it.
import { type OpDefinition, type Operation, StringAttr, type Value } from "@mountain-goat/ir-core";
import { math, mg } from "@mountain-goat/ir-core/dialects";
import type { FloatMath } from "./float-math.ts";

export type ElementRule = (f: FloatMath, ...operands: Value[]) => Value;

export const ELEMENT_RULES: ReadonlyMap<OpDefinition, ElementRule> = new Map<OpDefinition, ElementRule>([
  [mg.Add, (f, a, b) => f.add(a, b)],
  [mg.Sub, (f, a, b) => f.sub(a, b)],
  [mg.Mul, (f, a, b) => f.mul(a, b)],
  [mg.Div, (f, a, b) => f.div(a, b)],
  [mg.Ge, (f, a, b) => f.select(f.compare(a, "oge", b), 1, 0)],
  [mg.Neg, (f, x) => f.neg(x)],
  // The same as `maximum(x, 0)`, NaN and -0 included, in fewer instructions.
  [mg.Relu, (f, x) => f.select(f.compare(x, "ole", 0), 0, x)],
  [mg.Exp, (f, x) => f.apply(math.Exp, x)],
  [mg.Log, (f, x) => f.apply(math.Log, x)],
  [mg.Sqrt, (f, x) => f.apply(math.Sqrt, x)],
]);

export const isElementwise = (op: Operation): boolean => ELEMENT_RULES.has(op.definition) || mg.Scalar.is(op);

const SCALAR_OPERATORS: Readonly<Record<string, typeof mg.Add>> = {
  add: mg.Add,
  sub: mg.Sub,
  mul: mg.Mul,
  div: mg.Div,
};

/** An `mg.scalar` as a binary op and its operands, given what stands for its input and for its number. */
export function asBinary<T>(
  op: Operation,
  input: T,
  number: (value: number) => T,
): { definition: typeof mg.Add; lhs: T; rhs: T } {
  const { reversed, value } = mg.Scalar.view(op);
  const definition = SCALAR_OPERATORS[op.attributes.op instanceof StringAttr ? op.attributes.op.value : ""];
  return reversed ? { definition, lhs: number(value), rhs: input } : { definition, lhs: input, rhs: number(value) };
}

/** One element of an elementwise op's result, from those of its operands. */
export function computeElement(f: FloatMath, op: Operation, operands: readonly Value[]): Value {
  const scalar = mg.Scalar.is(op)
    ? asBinary(op, operands[0], (value) => f.constant(value, operands[0].type))
    : undefined;
  const rule = ELEMENT_RULES.get(scalar?.definition ?? op.definition);
  if (!rule) throw new Error(`'${op.name}' is not elementwise`);
  return rule(f, ...(scalar ? [scalar.lhs, scalar.rhs] : operands));
}

export interface ReductionRule {
  readonly identity: number;
  combine(f: FloatMath, total: Value, element: Value): Value;
  /** Whether `combine` is an addition. */
  readonly adds?: boolean;
  /** Whether the total is divided by the number of elements. */
  readonly averages?: boolean;
}

const SUM: ReductionRule = { identity: 0, adds: true, combine: (f, total, element) => f.add(total, element) };

export const REDUCTION_RULES: Readonly<Record<mg.Reduction, ReductionRule>> = {
  sum: SUM,
  mean: { ...SUM, averages: true },
  max: { identity: Number.NEGATIVE_INFINITY, combine: (f, total, element) => f.maximum(total, element) },
};
