// The derivative of each op. `dy` is the cotangent of its result: the derivative of the output with respect to that.
import { definedBy, type OpDefinition, type Operation, type OpView, stringAttr } from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";
import { type Algebra, numberOf } from "./algebra.ts";

type Tensor = mg.Tensor;

/** What to add to an operand's cotangent or, where that touches only a part, how to add it. */
export type Contribution = Tensor | ((running: Tensor) => Tensor);

type Rule<View> = (view: View, dy: Tensor, t: Algebra) => Contribution;

/** By operand, in the order in which they are worked out. An operand that is left out gets 0. */
type Derivative<View> = { readonly [Operand in keyof View]?: Rule<View> };

type Mg = typeof mg;
type OpNames = { [Name in keyof Mg]: Mg[Name] extends { view(op: Operation): unknown } ? Name : never }[keyof Mg];
type DerivativeTable = {
  readonly [Name in Exclude<OpNames, "Grad" | "Read" | "Write" | "WritePart">]: Derivative<OpView<Mg[Name]>>;
};

const ZERO = {};
const unchanged = (_: unknown, dy: Tensor): Tensor => dy;
const negated = (_: unknown, dy: Tensor, t: Algebra): Tensor => t.neg(dy);

const squaredLength = (t: Algebra, x: Tensor, y: Tensor): Tensor => t.add(t.mul(x, x), t.mul(y, y));

/** The winner takes all, and a tie is shared. */
function choice(loses: typeof mg.Lt): Derivative<OpView<typeof mg.Maximum>> {
  const share = (t: Algebra, dy: Tensor, own: Tensor, other: Tensor): Tensor =>
    t.where(t.apply(loses, own, other), 0, t.where(t.apply(mg.Eq, own, other), t.mul(dy, 0.5), dy));
  return { lhs: ({ lhs, rhs }, dy, t) => share(t, dy, lhs, rhs), rhs: ({ lhs, rhs }, dy, t) => share(t, dy, rhs, lhs) };
}

const powerByBase: Rule<OpView<typeof mg.Pow>> = ({ lhs, rhs }, dy, t) => {
  const known = numberOf(rhs);
  if (known === 0) return t.zerosLike(dy);
  if (known === 1) return dy;
  if (known === 2) return t.mul(t.mul(dy, 2), lhs);
  // The exponent stays at 0 ** 0, whose slope is 0 and not 0 times infinity.
  const lowered = known === undefined ? t.sub(rhs, t.apply(mg.Or, lhs, rhs)) : known - 1;
  return t.mul(t.mul(dy, rhs), t.apply(mg.Pow, lhs, lowered));
};

const withNumber: Rule<OpView<typeof mg.Scalar>> = ({ op, input, value, reversed, result }, dy, t) => {
  const is = (name: string): boolean => op.attributes.op === stringAttr(name);
  if (is("mul")) return t.mul(dy, value);
  if (is("div")) return reversed ? t.neg(t.mul(t.div(dy, input), result)) : t.div(dy, value);
  return is("sub") && reversed ? t.neg(dy) : dy;
};

/** `argmax` and `argmin` were expanded when the sizes were checked. */
const reduction: Rule<OpView<typeof mg.Reduce>> = ({ input, axis, kind, result }, dy, t) => {
  const spread = (value: Tensor): Tensor => t.stretch(value, mg.extentsOf(input));
  if (kind === "sum") return spread(dy);
  if (kind === "mean") return spread(t.div(dy, t.size(input, axis)));
  const isBest = t.apply(mg.Eq, input, spread(result));
  return t.where(isBest, spread(t.div(dy, t.sum(isBest, axis))), 0);
};

/** A product reads its operands transposed for nothing, but its result would have to be copied. */
const transposed: Rule<unknown> = (_, dy, t) => {
  const product = dy.isUsed ? undefined : definedBy(dy, mg.Matmul);
  return product ? t.matmul(t.transpose(product.rhs), t.transpose(product.lhs)) : t.transpose(dy);
};

const DERIVATIVES: DerivativeTable = {
  Neg: { input: negated },
  Relu: { input: ({ result }, dy, t) => t.where(t.apply(mg.Le, result, 0), 0, dy) },
  Exp: { input: ({ result }, dy, t) => t.mul(dy, result) },
  Log: { input: ({ input }, dy, t) => t.div(dy, input) },
  Sqrt: { input: ({ result }, dy, t) => t.div(t.mul(dy, 0.5), result) },
  Abs: { input: ({ input }, dy, t) => t.mul(dy, t.apply(mg.Sign, input)) },
  Tanh: { input: ({ result }, dy, t) => t.mul(dy, t.sub(1, t.mul(result, result))) },
  Sin: { input: ({ input }, dy, t) => t.mul(dy, t.apply(mg.Cos, input)) },
  Cos: { input: ({ input }, dy, t) => t.mul(t.neg(dy), t.apply(mg.Sin, input)) },
  Erf: {
    input: ({ input }, dy, t) => t.mul(t.mul(dy, 2 / Math.sqrt(Math.PI)), t.apply(mg.Exp, t.neg(t.mul(input, input)))),
  },

  Add: { lhs: unchanged, rhs: unchanged },
  Sub: { lhs: unchanged, rhs: negated },
  Mul: { lhs: ({ rhs }, dy, t) => t.mul(dy, rhs), rhs: ({ lhs }, dy, t) => t.mul(dy, lhs) },
  Div: {
    lhs: ({ rhs }, dy, t) => t.div(dy, rhs),
    rhs: ({ rhs, result }, dy, t) => t.neg(t.mul(t.div(dy, rhs), result)),
  },
  Pow: {
    lhs: powerByBase,
    rhs: ({ lhs, result }, dy, t) => t.mul(dy, t.mul(result, t.apply(mg.Log, t.where(lhs, lhs, 1)))),
  },
  Mod: {
    lhs: unchanged,
    rhs: ({ lhs, rhs, result }, dy, t) => t.mul(dy, t.apply(mg.Round, t.div(t.sub(result, lhs), rhs))),
  },
  Atan2: {
    lhs: ({ lhs, rhs }, dy, t) => t.div(t.mul(dy, rhs), squaredLength(t, lhs, rhs)),
    rhs: ({ lhs, rhs }, dy, t) => t.neg(t.div(t.mul(dy, lhs), squaredLength(t, lhs, rhs))),
  },
  Maximum: choice(mg.Lt),
  Minimum: choice(mg.Gt),
  Where: {
    lhs: ({ condition }, dy, t) => t.where(condition, dy, 0),
    rhs: ({ condition }, dy, t) => t.where(condition, 0, dy),
  },
  Scalar: { input: withNumber },

  Variable: { input: unchanged },
  Broadcast: { input: ({ input }, dy, t) => t.sumTo(dy, input) },
  Reshape: { input: ({ input }, dy, t) => t.reshape(dy, mg.extentsOf(input)) },
  Transpose: { input: transposed },
  Permute: {
    input: ({ permutation }, dy, t) =>
      t.permute(
        dy,
        permutation.map((_, axis) => permutation.indexOf(axis)),
      ),
  },
  Reduce: { input: reduction },
  Cumsum: {
    input: ({ axis, reverse }, dy, t) =>
      t.builder.create(mg.Cumsum, { input: dy, axis, reverse: !reverse, result: dy.type }).result,
  },
  // The left side first: it follows the rows of `dy`, and so can join the kernel that makes it.
  Matmul: {
    lhs: ({ rhs }, dy, t) => t.matmul(dy, t.transpose(rhs)),
    rhs: ({ lhs }, dy, t) => t.matmul(t.transpose(lhs), dy),
  },
  Gram: {
    lhs: ({ rhs }, dy, t) => t.matmul(rhs, t.transpose(dy)),
    rhs: ({ lhs }, dy, t) => t.matmul(lhs, dy),
  },

  Slice: {
    input:
      ({ offsets }, dy, t) =>
      (running) =>
        t.update(running, offsets, t.add(t.slice(running, offsets, mg.extentsOf(dy)), dy)),
  },
  // The part is read first, so that `dy` can be overwritten.
  Update: {
    part: ({ part, offsets }, dy, t) =>
      t.slice(dy, offsets, part.type.rank === 0 ? offsets.map(() => 1) : mg.extentsOf(part)),
    input: ({ part, offsets }, dy, t) => t.update(dy, offsets, t.zerosLike(part)),
  },
  Take: {
    input:
      ({ indices }, dy, t) =>
      (running) =>
        t.builder.create(mg.AddAt, { input: running, indices, values: dy, result: running.type }).result,
  },
  AddAt: {
    values: ({ indices, values }, dy, t) =>
      t.builder.create(mg.Take, { input: dy, indices, result: values.type }).result,
    input: unchanged,
  },

  ...{ StopGrad: ZERO, Sign: ZERO, Floor: ZERO, Round: ZERO, Argsort: ZERO, Random: ZERO },
  ...{ And: ZERO, Or: ZERO, Eq: ZERO, Ne: ZERO, Lt: ZERO, Le: ZERO, Gt: ZERO, Ge: ZERO },
  ...{ Constant: ZERO, Input: ZERO, Iota: ZERO, FromIndex: ZERO, ToIndex: ZERO, Position: ZERO, IsTrue: ZERO },
  ...{ Print: ZERO, PrintItem: ZERO, PrintText: ZERO, PrintEnd: ZERO, Output: ZERO },
  ...{ Assert: ZERO, CheckEqual: ZERO, CheckAtMost: ZERO },
};

const BY_DEFINITION = new Map<OpDefinition, object>([
  ...Object.entries(DERIVATIVES).map(([name, rules]) => [mg[name as OpNames], rules] as const),
  [tensor.Cast, { source: unchanged }],
  [tensor.Dim, ZERO],
]);

/** The rules of an op, by operand: from the table or, for a plugin's, from its declaration. */
export const derivativeOf = (definition: OpDefinition) =>
  (BY_DEFINITION.get(definition) ?? definition.spec.derivative) as Record<string, Rule<unknown>> | undefined;

/** One operand that an op passes a derivative on to. */
export interface Slope {
  readonly operand: Tensor;
  contribution(dy: Tensor, t: Algebra): Contribution;
}

/** Undefined for an op that has no derivative. */
export function slopesOf(op: Operation): Slope[] | undefined {
  const rules = op.results.length === 1 ? derivativeOf(op.definition) : undefined;
  const view = op.definition.view(op) as Record<string, Tensor>;
  return (
    rules &&
    Object.entries(rules).map(([name, rule]) => ({ operand: view[name], contribution: (dy, t) => rule(view, dy, t) }))
  );
}
