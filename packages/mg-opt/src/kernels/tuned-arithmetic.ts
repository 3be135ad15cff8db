// Where a kernel's arithmetic differs from the plain lowering's, within the language's rules for rounding.
// Each choice follows from the op alone, so a value that is worked out twice comes out the same both times.
import { definedBy, type OpDefinition, type Operation, type Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { computeElement, isElementwise, type ReductionRule } from "../emit/arithmetic.ts";
import { erf, exp, log, reciprocalOf, tanh } from "./vector-math.ts";
import { cos, sin } from "./vector-trig.ts";
import type { VectorEmitter } from "./vectors.ts";

/** Gives the elements of tensors at one place in a row. */
export interface Evaluator {
  elementsOf(tensor: Value): Value;
  /** Whether it works the tensor out from its operands, so that those are at hand too. */
  isInline(tensor: Value): boolean;
  /** The tensor's one number for the row, if it has one and the row is long enough to repay a reciprocal. */
  rowDivisor?(tensor: Value): Value | undefined;
}

const WORK = new Map<OpDefinition, number>([
  [mg.Div, 16],
  [mg.Sqrt, 24],
  [mg.Exp, 28],
  [mg.Log, 44],
  [mg.Tanh, 64],
  [mg.Erf, 72],
  [mg.Sin, 36],
  [mg.Cos, 36],
  [mg.Random, 24],
  // These call the C library for each element.
  ...[mg.Pow, mg.Mod, mg.Atan2].map((definition): [OpDefinition, number] => [definition, 600]),
]);

/** Roughly how many simple operations one element takes. */
export const workOf = (op: Operation): number => WORK.get(op.definition) ?? 1;

/** The factors of a product that nothing but one addition uses, and which therefore need not be rounded. */
function factorsOf(tensor: Value, lanes: Evaluator): [Value, Value] | undefined {
  const product = tensor.hasOneUse && lanes.isInline(tensor) ? definedBy(tensor, mg.Mul) : undefined;
  return product && [lanes.elementsOf(product.lhs), lanes.elementsOf(product.rhs)];
}

function addOrSubtract(e: VectorEmitter, op: Operation, lanes: Evaluator): Value | undefined {
  const [lhs, rhs] = op.operands;
  const signed = (value: Value): Value => (mg.Sub.is(op) ? e.float.neg(value) : value);
  const right = factorsOf(rhs, lanes);
  if (right) return e.multiplyAdd(signed(right[0]), right[1], lanes.elementsOf(lhs));
  const left = factorsOf(lhs, lanes);
  return left && e.multiplyAdd(...left, signed(lanes.elementsOf(rhs)));
}

function divideByReciprocal(e: VectorEmitter, op: Operation, lanes: Evaluator): Value | undefined {
  const divisor = lanes.rowDivisor?.(op.uses[1].value);
  if (!divisor) return undefined;
  const dividend = lanes.elementsOf(op.uses[0].value);
  const { scale, factor } = reciprocalOf(e, divisor);
  return [scale, factor].reduce(
    (product, number) => e.float.mul(product, e.float.splat(number, product.type)),
    dividend,
  );
}

type Tuning = (e: VectorEmitter, op: Operation, lanes: Evaluator) => Value | undefined;

const inline =
  (compute: typeof exp, { needsFma = false } = {}): Tuning =>
  (e, op, lanes) =>
    needsFma && !e.target.hasFma ? undefined : compute(e, lanes.elementsOf(op.uses[0].value));

const TUNED = new Map<OpDefinition, Tuning>([
  [mg.Add, addOrSubtract],
  [mg.Sub, addOrSubtract],
  [mg.Div, divideByReciprocal],
  [mg.Exp, inline(exp)],
  [mg.Tanh, inline(tanh)],
  [mg.Log, inline(log)],
  [mg.Erf, inline(erf)],
  [mg.Sin, inline(sin, { needsFma: true })],
  [mg.Cos, inline(cos, { needsFma: true })],
]);

/** For an elementwise op, or a view that leaves each row in its place. */
export function computeTuned(e: VectorEmitter, op: Operation, lanes: Evaluator): Value {
  if (!isElementwise(op)) return lanes.elementsOf(op.uses[0].value);
  return e.from(
    op.location,
    () => TUNED.get(op.definition)?.(e, op, lanes) ?? computeElement(e.float, op, op.operands.map(lanes.elementsOf)),
  );
}

/** `total`, with the tensor's elements reduced into it. */
export function accumulate(
  e: VectorEmitter,
  rule: ReductionRule,
  total: Value,
  tensor: Value,
  lanes: Evaluator,
): Value {
  const factors = rule.adds ? factorsOf(tensor, lanes) : undefined;
  return factors ? e.multiplyAdd(...factors, total) : rule.combine(e.float, total, lanes.elementsOf(tensor));
}
