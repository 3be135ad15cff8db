// The values that attributes stand for.
import {
  ArrayAttr,
  type Attribute,
  DenseElementsAttr,
  elementCount,
  FloatAttr,
  FloatType,
  f64,
  IntegerAttr,
  type IntegerType,
  MemRefType,
  type NumberType,
  StringAttr,
  TensorType,
  type Type,
  VectorType,
} from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import { denseDescriptor } from "./descriptor.ts";
import { wrapping } from "./integers.ts";
import { NULL } from "./memory.ts";
import { newElements, Tensor } from "./tensor.ts";
import { blanks, type Datum, Fault, product } from "./values.ts";

function numberOf(attribute: IntegerAttr | FloatAttr, type: Type): Datum {
  if (attribute instanceof FloatAttr && type instanceof FloatType) return attribute.value;
  return wrapping((type as IntegerType).width)(attribute instanceof FloatAttr ? attribute.bits : attribute.value);
}

/** Row-major. */
export function elementsOf(attribute: Attribute, type?: NumberType): Float64Array {
  if (!(attribute instanceof DenseElementsAttr))
    throw new Fault("the interpreter reads only dense constants of numbers");
  const { elementType, splat } = attribute;
  const elements = newElements([attribute.length], elementType);
  if (splat) return elements.fill(numberOf(splat, type ?? elementType));
  if (elementType === f64) new Uint8Array(elements.buffer).set(attribute.bytes);
  else for (let i = 0; i < elements.length; i++) elements[i] = numberOf(attribute.element(i), type ?? elementType);
  return elements;
}

/** A value of the type, with its scalars taken in order from `next`. */
export function assemble(type: Type, next: (scalar: Type) => Datum): Datum {
  const members =
    type instanceof VectorType ? blanks(product(type.shape)).fill(type.elementType) : llvm.membersOf(type);
  return members ? members.map((member) => assemble(member, next)) : next(type);
}

/** Also what stands for poison, which may be anything. */
export function zeroOf(type: Type): Datum {
  if (type instanceof MemRefType)
    return denseDescriptor(
      NULL,
      type.shape.map(() => 0),
    );
  if (type instanceof TensorType) {
    const shape = elementCount(type.shape) === "?" ? type.shape.map(() => 0) : (type.shape as number[]);
    return Tensor.of(shape, newElements(shape, type.elementType));
  }
  return assemble(type, (scalar) => (scalar instanceof llvm.PointerType ? NULL : 0));
}

export function datumOf(attribute: Attribute, type: Type): Datum {
  if (attribute instanceof IntegerAttr || attribute instanceof FloatAttr)
    return assemble(type, (scalar) => numberOf(attribute, scalar));
  if (attribute instanceof StringAttr) return Array.from(attribute.value, (byte) => (byte.charCodeAt(0) << 24) >> 24);
  if (attribute instanceof ArrayAttr)
    return llvm.membersOf(type)?.map((member, i) => datumOf(attribute.elements[i], member));
  if (type instanceof TensorType) return Tensor.of(type.shape as number[], elementsOf(attribute));
  const scalar = type instanceof VectorType ? type.elementType : llvm.scalarsOf(type).scalar;
  const elements = elementsOf(attribute, scalar as NumberType);
  let position = 0;
  return assemble(type, () => elements[position++]);
}
