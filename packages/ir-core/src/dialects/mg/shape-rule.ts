// One rule for each op says how its sizes relate. Verifying, run-time checks and shape specialisation all read it.
import { defineOp, type OpDefinition } from "../../define/op.ts";
import type { AttributeSpecs, Behaviour, FieldsOf, Structure, ValueSpecs, ViewOf } from "../../define/op-spec.ts";
import { pure } from "../../define/traits.ts";
import { typeWhere, type ValueSpec } from "../../define/value-specs.ts";
import type { Operation } from "../../ir/operation.ts";
import {
  DYNAMIC,
  elementCount,
  f64,
  type Shape,
  type Size,
  shapesCompatible,
  sizesCompatible,
  TensorType,
  tensorType,
} from "../../ir/types.ts";
import { Value } from "../../ir/value.ts";

export type Tensor = Value<TensorType>;

export const floatTensor = typeWhere<TensorType>(
  "ranked tensor of f64",
  (type) => type instanceof TensorType && type.elementType === f64,
);

export const tensorOf = (shape: Shape): TensorType => tensorType(shape, f64);

export const scalarType = tensorOf([]);

/** A size, by where it comes from: a number, an `index`, an axis of a tensor, or a product of such. */
export type Extent = number | Value | { readonly tensor: Tensor; readonly axis: number } | readonly Extent[];

export const extentsOf = (tensor: Tensor): Extent[] =>
  tensor.type.shape.map((size, axis) => (size === DYNAMIC ? { tensor, axis } : size));

/** The result's shape, each `?` replaced by the next of `sizes`. */
export function givenExtents({ type }: Tensor, sizes: readonly Value[]): Extent[] | string {
  const needed = type.shape.filter((size) => size === DYNAMIC).length;
  if (sizes.length !== needed) return `expects a size for each '?' of its result: ${needed}, but got ${sizes.length}`;
  let next = 0;
  return type.shape.map((size) => (size === DYNAMIC ? sizes[next++] : size));
}

/** How a format spells the operands that `givenExtents` takes. */
export const SIZES = "(`sizes` `(` $sizes^ `)`)?";

/** What types alone say of it, unless `ofIndex` knows more. */
export function staticSize(extent: Extent, ofIndex?: (index: Value) => number | undefined): Size {
  if (typeof extent === "number") return extent;
  if (extent instanceof Value) return ofIndex?.(extent) ?? DYNAMIC;
  return "tensor" in extent ? DYNAMIC : elementCount(extent.map((factor) => staticSize(factor, ofIndex)));
}

/** Two sizes that must be equal. */
export interface Requirement {
  readonly first: Extent;
  readonly second: Extent;
  /** A message reads `WHAT differ at runtime WHERE (3 vs 2)`. */
  readonly what: string;
  readonly where?: string;
}

export interface ShapeRule {
  readonly result: readonly Extent[];
  readonly requires?: readonly Requirement[];
}

/** The rule, or what is wrong with the op's ranks or attributes. */
type RuleOf<View> = (view: View) => ShapeRule | string;

const rules = new Map<OpDefinition, RuleOf<never>>();

/** Undefined for an op that has none. */
export function shapeRuleOf(op: Operation): ShapeRule | string | undefined {
  return rules.get(op.definition)?.(op.definition.view(op) as never);
}

/** What types alone show to be wrong with an op that has this rule and a result of this shape. */
export function violation(rule: ShapeRule | string, shape: Shape): string | undefined {
  if (typeof rule === "string") return rule;
  for (const { first, second, what, where } of rule.requires ?? []) {
    const [a, b] = [staticSize(first), staticSize(second)];
    if (!sizesCompatible(a, b)) return `${what} differ${where ? ` ${where}` : ""} (${a} vs ${b})`;
  }
  const expected = rule.result.map((extent) => staticSize(extent));
  return shapesCompatible(expected, shape)
    ? undefined
    : `expects its result to be '${tensorOf(expected)}', but got '${tensorOf(shape)}'`;
}

type Results = { result: ValueSpec<TensorType, "one"> };
type None = Record<never, never>;
type TensorOpView<O, A> = ViewOf<O, Results, Omit<A, "op">, None, None>;

/** `defineOp` for an op whose one result is a tensor, pure unless it has other traits. */
export function defineTensorOp<O extends ValueSpecs, A extends AttributeSpecs = None>(
  name: string,
  {
    shape,
    ...spec
  }: Structure<O, never, A, never, never> &
    Behaviour<NoInfer<TensorOpView<O, A>>> & { shape: RuleOf<NoInfer<TensorOpView<O, A>>> },
): OpDefinition<TensorOpView<O, A>, FieldsOf<O, Results, A, None, None>> {
  const definition = defineOp<O, Results, A>(name, {
    traits: [pure],
    ...spec,
    results: { result: floatTensor },
    verify: (view) => violation(shape(view), (view.op.results[0] as Tensor).type.shape),
  });
  rules.set(definition, shape);
  return definition;
}
