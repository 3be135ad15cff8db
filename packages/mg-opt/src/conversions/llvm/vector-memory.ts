// The vector ops that touch memory.
import {
  elementCount,
  i1,
  type MemRefType,
  type Type,
  type Value,
  VectorType,
  withElementType,
} from "@mountain-goat/ir-core";
import { llvm, vector } from "@mountain-goat/ir-core/dialects";
import { both, firstAxis, isOneAccess, movesElements, repeatRead, room } from "../vector/slices.ts";
import { ALIGNED, ALLOCATED, Descriptor, denseDescriptor, denseLayout, pointerOf } from "./descriptor.ts";
import { type Lowerer, type Lowering, lower } from "./emitter.ts";
import { naturalAlignment } from "./memref-buffers.ts";
import { buildRows, rowPositions } from "./rows.ts";

type Position = readonly number[];

interface Place {
  readonly base: Value<MemRefType>;
  readonly indices: readonly Value[];
}

/** A row of a vector, and where it lies. Only a memref's elements are known to be aligned. */
interface Row {
  readonly position: Position;
  readonly addr: Value;
  readonly alignment: number;
}

/** An element of a memref of vectors moves as one, whatever its rank. */
const movesWhole = ({ base }: Place): boolean => base.type.elementType instanceof VectorType;

/** Whether the vector's rows are runs of neighbours in the memref's last axes. */
const isInRows = (place: Place, { type }: Value<VectorType>): boolean =>
  movesWhole(place) ||
  elementCount(type.shape) === 1 ||
  (vector.hasUnitStride(place.base.type) && type.rank <= Math.max(place.indices.length, 1));

function locate(e: Lowerer, { base, indices }: Place, position: Position): Row {
  const descriptor = Descriptor.of(e, base);
  const skipped = indices.length - 1 - position.length;
  const moved = e.operands(indices).map((index, axis) => {
    const offset = position[axis - skipped];
    return offset ? e.add(index, e.index(offset)) : index;
  });
  return { position, addr: descriptor.address(moved), alignment: naturalAlignment(descriptor.element) };
}

function loadRows(
  e: Lowerer,
  place: Place,
  result: Value<VectorType>,
  load: (row: Row, type: Type) => Value,
): Value | false {
  if (!isInRows(place, result)) return false;
  const rowAt = (position: Position, type: Type): Value => load(locate(e, place, position), type);
  return movesWhole(place) ? rowAt([], e.typeOf(result)) : buildRows(e, e.typeOf(result), rowAt);
}

function storeRows(
  e: Lowerer,
  place: Place,
  stored: Value<VectorType>,
  store: (row: Row, value: Value) => unknown,
): Value[] | false {
  if (!isInRows(place, stored)) return false;
  for (const position of movesWhole(place) ? [[]] : rowPositions(e.typeOf(stored))) {
    store(locate(e, place, position), e.extract(e.operand(stored), position));
  }
  return [];
}

/** The lanes of a transfer that are in bounds and not masked off. Undefined if all are. */
function activeLanes({ builder }: Lowerer, transfer: vector.Transfer): Value | undefined {
  const axis = firstAxis(transfer);
  const available = axis === undefined ? undefined : room(builder, transfer, axis);
  const result = withElementType(transfer.vector.type, i1);
  return both(builder, available && builder.value(vector.CreateMask, { operands: [available], result }), transfer.mask);
}

/** `--convert-vector-to-scf` makes these of the others. */
const isMachineTransfer = (transfer: vector.Transfer): boolean =>
  isOneAccess(transfer) && movesElements(transfer) && !(transfer.mask && transfer.vector.type.rank === 0);

export const MEMORY_LOWERINGS: readonly Lowering[] = [
  lower(vector.Load, (view, e) =>
    loadRows(e, view, view.result, ({ addr, alignment }, result) =>
      e.builder.value(llvm.Load, { addr, alignment, nontemporal: view.nontemporal, result }),
    ),
  ),
  lower(vector.Store, (view, e) =>
    storeRows(e, view, view.valueToStore, ({ addr, alignment }, value) =>
      e.builder.create(llvm.Store, { addr, alignment, nontemporal: view.nontemporal, value }),
    ),
  ),
  lower(vector.MaskedLoad, (view, e) =>
    loadRows(e, view, view.result, ({ position, addr: data, alignment }, result) => {
      const [mask, ...pass_thru] = e.operands([view.mask, view.pass_thru]).map((each) => e.extract(each, position));
      return e.builder.value(llvm.MaskedLoad, { data, alignment, mask, pass_thru, result });
    }),
  ),
  lower(vector.MaskedStore, (view, e) =>
    storeRows(e, view, view.valueToStore, ({ position, addr: data, alignment }, value) =>
      e.builder.create(llvm.MaskedStore, { data, alignment, mask: e.extract(e.operand(view.mask), position), value }),
    ),
  ),

  lower(vector.TransferRead, (read, e) => {
    const { builder } = e;
    if (!isMachineTransfer(read)) return repeatRead(read, builder);
    const fields = { base: read.source, indices: read.indices, result: read.vector.type };
    const mask = activeLanes(e, read);
    if (!mask) return builder.value(vector.Load, fields);
    const pass_thru = builder.value(vector.Splat, { input: read.padding, result: fields.result });
    return builder.value(vector.MaskedLoad, { ...fields, mask, pass_thru });
  }),
  lower(vector.TransferWrite, (write, e) => {
    if (!isMachineTransfer(write)) return false;
    const fields = { base: write.source, indices: write.indices, valueToStore: write.vector };
    const mask = activeLanes(e, write);
    if (mask) e.builder.create(vector.MaskedStore, { ...fields, mask });
    else e.builder.create(vector.Store, fields);
    return [];
  }),

  lower(vector.TypeCast, ({ source, result: { type } }, e) => {
    const [allocated, aligned] = [ALLOCATED, ALIGNED].map((field) => pointerOf(e, source, field));
    return denseDescriptor(e, type, allocated, aligned, denseLayout(e, type, []));
  }),
];
