// Shrinks one size in every tensor type at once, so that shapes that agreed still do.
import {
  type Attribute,
  DenseElementsAttr,
  denseAttr,
  elementCount,
  FunctionType,
  functionType,
  isStatic,
  type Operation,
  TensorType,
  type Type,
  TypeAttr,
  tensorType,
  typeAttr,
  type Value,
} from "@mountain-goat/ir-core";

const valuesOf = (op: Operation): Value[] => [
  ...op.results,
  ...op.regions.flatMap((region) => region.blocks).flatMap((block) => block.arguments),
];

function resize(module: Operation, from: number, to: number): void {
  const resized = (type: Type): Type => {
    if (type instanceof FunctionType) return functionType(type.inputs.map(resized), type.results.map(resized));
    if (!(type instanceof TensorType)) return type;
    const shape = type.shape.map((size) => (size === from ? to : size));
    return tensorType(shape, type.elementType, type.encoding);
  };
  const withResized = (attribute: Attribute): Attribute => {
    if (attribute instanceof TypeAttr) return typeAttr(resized(attribute.value));
    if (!(attribute instanceof DenseElementsAttr) || resized(attribute.type) === attribute.type) return attribute;
    const type = resized(attribute.type) as TensorType;
    const length = attribute.isSplat ? 1 : (elementCount(type.shape) as number);
    return denseAttr(
      type,
      Array.from({ length }, (_, place) => attribute.element(place)),
    );
  };
  module.walk((op) => {
    for (const value of valuesOf(op)) value.type = resized(value.type);
    for (const [name, attribute] of Object.entries(op.attributes)) op.setAttribute(name, withResized(attribute));
  });
}

/** An edit for each size above `target` in the module. */
export function shapeEdits(module: Operation, target: number): (() => void)[] {
  const sizes = module
    .descendants()
    .flatMap(valuesOf)
    .flatMap(({ type }) => (type instanceof TensorType ? type.shape.filter(isStatic) : []));
  return [...new Set(sizes)].filter((size) => size > target).map((size) => () => resize(module, size, target));
}
