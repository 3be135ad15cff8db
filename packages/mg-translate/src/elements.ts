// Sparse, complex and resource constants, as the plain list of numbers that LLVM knows.
import {
  type Attribute,
  byteWidth,
  ComplexType,
  DenseComplexAttr,
  DenseElementsAttr,
  DenseResourceAttr,
  denseAttrFromBytes,
  ElementsAttr,
  failOp,
  isNumberType,
  type Operation,
  resourceBytes,
  type SparseElementsAttr,
  tensorType,
} from "@mountain-goat/ir-core";

/** A few words of text can stand for any number of bytes, and each takes three characters of the output. */
const MOST_MEBIBYTES = 128;

/** The bytes of all the elements, of which each has `width`. */
function bytesOf(op: Operation, value: ElementsAttr, width: number): Uint8Array {
  if (value instanceof DenseElementsAttr) return value.allBytes();
  if (value instanceof DenseResourceAttr) {
    const bytes =
      resourceBytes(op, value.key) ?? failOp(op, `uses the resource '${value.key}', which the file does not have`);
    if (bytes.length === value.length * width) return bytes;
    failOp(op, `expects ${value.length * width} bytes in the resource '${value.key}', but got ${bytes.length}`);
  }
  const bytes = new Uint8Array(value.length * width);
  if (value instanceof DenseComplexAttr) {
    const parts = value.parts.allBytes();
    return bytes.map((_, i) => parts[i % parts.length]);
  }
  const { indices, values, type } = value as SparseElementsAttr;
  const listed = bytesOf(op, values, width);
  // Of two values for one place, the first counts.
  for (let i = values.length - 1; i >= 0; i--) {
    const place = type.shape.reduce<number>(
      (flat, size, axis) => flat * Number(size) + Number(indices.element(i * type.rank + axis).value),
      0,
    );
    bytes.set(listed.subarray(i * width, (i + 1) * width), place * width);
  }
  return bytes;
}

/** A complex number becomes its two parts. What is no constant tensor, or is dense already, stays as it is. */
export function asDense(op: Operation, value: Attribute): Attribute {
  if (!(value instanceof ElementsAttr) || value instanceof DenseElementsAttr) return value;
  const { elementType } = value.type;
  const [number, parts] = elementType instanceof ComplexType ? [elementType.partType, 2] : [elementType, 1];
  if (!isNumberType(number)) failOp(op, `has elements of type '${elementType}', which LLVM cannot hold`);
  const width = parts * byteWidth(number);
  if (!(value.length * width <= MOST_MEBIBYTES * 2 ** 20)) {
    failOp(op, `expects a '${value.keyword}' constant of a fixed size, at most ${MOST_MEBIBYTES} MiB`);
  }
  return denseAttrFromBytes(tensorType([value.length * parts], number), bytesOf(op, value, width));
}
