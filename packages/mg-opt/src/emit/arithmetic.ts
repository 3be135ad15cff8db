// What the ops of `mg` do to single elements, exactly as the language defines it.
import { type OpDefinition, type Operation, StringAttr, type Value } from "@mountain-goat/ir-core";
import { arith, math, mg } from "@mountain-goat/ir-core/dialects";
import type { FloatMath, Predicate } from "./float-math.ts";

export type ElementRule = (f: FloatMath, ...operands: Value[]) => Value;

const applying =
  (definition: typeof math.Exp): ElementRule =>
  (f, x) =>
    f.apply(definition, x);
const comparison =
  (predicate: Predicate): ElementRule =>
  (f, a, b) =>
    f.select(f.compare(a, predicate, b), 1, 0);
const isTrue = (f: FloatMath, x: Value): Value => f.compare(x, "une", 0);

/** C's remainder has the dividend's sign; ours has the divisor's. */
function remainder(f: FloatMath, a: Value, b: Value): Value {
  const truncated = f.binary(arith.RemF, a, b);
  const isOpposite = f.onBits(arith.XOrI, f.compare(truncated, "olt", 0), f.compare(b, "olt", 0));
  return f.select(
    f.compare(truncated, "oeq", 0),
    f.binary(math.CopySign, 0, b),
    f.select(isOpposite, f.add(truncated, b), truncated),
  );
}

/** SplitMix64, which gives any element of its stream without those before it. */
function uniform(f: FloatMath, seed: Value, counter: Value): Value {
  const scramble = (z: Value, shift: bigint): Value => f.onBits(arith.XOrI, z, f.onBits(arith.ShRUI, z, shift));
  const round = (z: Value, shift: bigint, multiplier: bigint): Value =>
    f.onBits(arith.MulI, scramble(z, shift), multiplier);
  const mix = (z: Value): Value => scramble(round(round(z, 30n, 0xbf58476d1ce4e5b9n), 27n, 0x94d049bb133111ebn), 31n);
  const step = f.onBits(arith.MulI, f.onBits(arith.AddI, f.toInteger(counter), 1n), 0x9e3779b97f4a7c15n);
  return f.mul(
    f.fromInteger(f.onBits(arith.ShRUI, mix(f.onBits(arith.AddI, mix(f.toInteger(seed)), step)), 11n)),
    2 ** -53,
  );
}

const ELEMENT_RULES: ReadonlyMap<OpDefinition, ElementRule> = new Map<OpDefinition, ElementRule>([
  [mg.Add, (f, a, b) => f.add(a, b)],
  [mg.Sub, (f, a, b) => f.sub(a, b)],
  [mg.Mul, (f, a, b) => f.mul(a, b)],
  [mg.Div, (f, a, b) => f.div(a, b)],
  [mg.Mod, remainder],
  [mg.Pow, (f, a, b) => f.binary(math.PowF, a, b)],
  [mg.Atan2, (f, y, x) => f.binary(math.Atan2, y, x)],
  [mg.Maximum, (f, a, b) => f.maximum(a, b)],
  [mg.Minimum, (f, a, b) => f.minimum(a, b)],
  [mg.Random, uniform],
  [mg.Eq, comparison("oeq")],
  [mg.Ne, comparison("une")],
  [mg.Lt, comparison("olt")],
  [mg.Le, comparison("ole")],
  [mg.Gt, comparison("ogt")],
  [mg.Ge, comparison("oge")],
  [mg.And, (f, a, b) => f.select(f.onBits(arith.AndI, isTrue(f, a), isTrue(f, b)), 1, 0)],
  [mg.Or, (f, a, b) => f.select(f.onBits(arith.OrI, isTrue(f, a), isTrue(f, b)), 1, 0)],
  [mg.Where, (f, condition, a, b) => f.select(isTrue(f, condition), a, b)],
  [mg.Sign, (f, x) => f.select(f.compare(x, "ogt", 0), 1, f.select(f.compare(x, "olt", 0), -1, f.add(x, 0)))],
  [mg.Neg, (f, x) => f.neg(x)],
  // The same as `maximum(x, 0)`, NaN and -0 included, in fewer instructions.
  [mg.Relu, (f, x) => f.select(f.compare(x, "ole", 0), 0, x)],
  [mg.Exp, applying(math.Exp)],
  [mg.Log, applying(math.Log)],
  [mg.Sqrt, applying(math.Sqrt)],
  [mg.Abs, applying(math.AbsF)],
  [mg.Floor, applying(math.Floor)],
  [mg.Round, applying(math.RoundEven)],
  [mg.Tanh, applying(math.Tanh)],
  [mg.Sin, applying(math.Sin)],
  [mg.Cos, applying(math.Cos)],
  [mg.Erf, applying(math.Erf)],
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

const REDUCTION_RULES: Readonly<Partial<Record<mg.Reduction, ReductionRule>>> = {
  sum: SUM,
  mean: { ...SUM, averages: true },
  max: { identity: Number.NEGATIVE_INFINITY, combine: (f, total, element) => f.maximum(total, element) },
  min: { identity: Number.POSITIVE_INFINITY, combine: (f, total, element) => f.minimum(total, element) },
};

export function reductionRule(kind: mg.Reduction): ReductionRule {
  const rule = REDUCTION_RULES[kind];
  if (!rule) throw new Error(`${kind} should have been expanded`);
  return rule;
}
