// What the lowerings of `vector.transfer_read` and `vector.transfer_write` share.
import {
  type AffineMap,
  affineMap,
  type Builder,
  isStatic,
  MemRefType,
  type Operation,
  type OpView,
  type Value,
  VectorType,
  vectorType,
} from "@mountain-goat/ir-core";
import { arith, memref, tensor, vector } from "@mountain-goat/ir-core/dialects";

export type Read = OpView<typeof vector.TransferRead>;
export type Write = OpView<typeof vector.TransferWrite>;

/** A scalable vector's length is known only at run time. */
export const hasScalableVector = ({ operands, results }: Operation): boolean =>
  [...operands, ...results].some(({ type }) => type instanceof VectorType && type.scalableAxes.length > 0);

/** The type of what lies at `depth` indices, as a vector even where that is one scalar. */
export const innerType = ({ shape, elementType }: VectorType, depth = 1): VectorType =>
  vectorType(shape.slice(depth), elementType);

/** Whether the vector is made of the source's own elements, not of their bits seen as another type. */
export function movesElements({ vector: { type }, source, permutation_map }: vector.Transfer): boolean {
  const { elementType } = source.type;
  if (!(elementType instanceof VectorType)) return elementType === type.elementType;
  return elementType.rank > 0 && elementType === innerType(type, permutation_map.results.length);
}

/** Whether the transfer is of one element of a memref, or of a row of neighbours. */
export function isOneAccess({ source: { type }, permutation_map: map }: vector.Transfer): boolean {
  if (!(type instanceof MemRefType) || map.results.length > 1) return false;
  if (map.results.length === 0) return true;
  return !(type.elementType instanceof VectorType) && vector.isMinorIdentity(map) && vector.hasUnitStride(type);
}

/** The attributes of a transfer of all but the first axis. */
export const withoutFirstAxis = ({
  permutation_map: { dims, results },
  in_bounds,
}: vector.Transfer): { permutation_map: AffineMap; in_bounds: boolean[] } => ({
  permutation_map: affineMap(dims, 0, results.slice(1)),
  in_bounds: in_bounds.slice(1),
});

/** The axis of the source that the vector's first axis runs along. */
export const firstAxis = ({ permutation_map }: vector.Transfer): number | undefined =>
  vector.sourceAxes(permutation_map)[0];

/** How many elements the source has from the transfer's start on, along `axis`. Undefined if they are known to do. */
export function room(
  builder: Builder,
  { source, indices, in_bounds }: vector.Transfer,
  axis: number,
): Value | undefined {
  if (in_bounds[0]) return undefined;
  const declared = source.type.shape[axis];
  const size = isStatic(declared)
    ? arith.indexConstant(builder, declared)
    : builder.value(source.type instanceof MemRefType ? memref.Dim : tensor.Dim, {
        source,
        index: arith.indexConstant(builder, axis),
      });
  return builder.value(arith.SubI, { lhs: size, rhs: indices[axis] });
}

/** Both conditions or masks, of which an absent one always holds. */
export const both = (builder: Builder, lhs: Value | undefined, rhs: Value | undefined): Value | undefined =>
  lhs && rhs ? builder.value(arith.AndI, { lhs, rhs }) : (lhs ?? rhs);

/** A read whose first axis is broadcast reads the rest once. */
export function repeatRead(read: Read, builder: Builder): Value | undefined {
  const { source, indices, padding, mask, permutation_map } = read;
  if (permutation_map.results[0] !== 0) return undefined;
  const { type } = read.vector;
  const fields = { source, indices, padding, mask, ...withoutFirstAxis(read), vector: innerType(type) };
  return builder.value(vector.Broadcast, { source: builder.value(vector.TransferRead, fields), result: type });
}
