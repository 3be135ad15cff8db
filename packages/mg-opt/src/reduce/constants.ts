// Constants that stand in for computed values, and simpler values for those that are there.
import {
  type Attribute,
  Builder,
  DenseElementsAttr,
  denseAttr,
  elementCount,
  elementTypeOf,
  FloatAttr,
  IntegerAttr,
  integerAttr,
  isNumberType,
  isStaticShape,
  numberAttr,
  type Operation,
  type Registry,
  TensorType,
  type Type,
  type Value,
  VectorType,
} from "@mountain-goat/ir-core";

const MOST_VARIED_ELEMENTS = 4096;

/** Neither 0 nor 1, and not all alike, since each of those hides some faults. */
const VARIED = [2, 3, 5, 7, 4, 6, 3];

function attributeOf(type: Type, pattern: readonly number[]): Attribute | undefined {
  const element = elementTypeOf(type);
  if (!isNumberType(element)) return undefined;
  const at = (place: number) => numberAttr(element.width === 1 ? Math.sign(pattern[0]) : pattern[place], element);
  if (type === element) return at(0);
  if (!(type instanceof TensorType || type instanceof VectorType) || !isStaticShape(type.shape)) return undefined;
  const count = elementCount(type.shape) as number;
  const length = count > MOST_VARIED_ELEMENTS ? 1 : count;
  return denseAttr(
    type,
    Array.from({ length }, (_, place) => at(place % pattern.length)),
  );
}

/** Made before `anchor`, in its dialect if that has constants. */
export function standInFor(
  { type, definingOp }: Value,
  kind: "varied" | "zero",
  registry: Registry,
  anchor = definingOp as Operation,
): Value | undefined {
  const value = attributeOf(type, kind === "zero" ? [0] : VARIED);
  if (!value) return undefined;
  const own = anchor.definition.dialect;
  const isProgramTensor = type instanceof TensorType && String(type.elementType) === "f64";
  const dialect = registry.dialects.get(isProgramTensor ? "mg" : own === "llvm" ? own : "arith");
  return dialect?.materializeConstant?.(Builder.before(anchor), value, type);
}

function towardsOne(value: Attribute): Attribute | undefined {
  if (value instanceof IntegerAttr) return value.value > 1n ? integerAttr(1, value.type) : undefined;
  if (!(value instanceof FloatAttr || value instanceof DenseElementsAttr)) return undefined;
  const ones = attributeOf(value.type, [1]);
  return value === ones || value === attributeOf(value.type, [0]) ? undefined : ones;
}

const towardsSplat = (value: Attribute): Attribute | undefined =>
  value instanceof DenseElementsAttr && value.listedLength > 1 ? denseAttr(value.type, [value.element(0)]) : undefined;

const halved = (value: Attribute): Attribute | undefined =>
  value instanceof IntegerAttr && value.value > 3n ? integerAttr(value.value / 2n, value.type) : undefined;

/** Each gives nothing for a value that it cannot simplify, so that repeating them comes to an end. */
export const simplerValues = [towardsOne, towardsSplat, halved];
