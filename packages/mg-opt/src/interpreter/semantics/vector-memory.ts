// The ops of `vector` that read and write.
import { type Operation, TensorType, type Value, VectorType } from "@mountain-goat/ir-core";
import { vector } from "@mountain-goat/ir-core/dialects";
import { byteOffset, type Descriptor, elementTypeIn, outOfBounds } from "../descriptor.ts";
import { Pointer } from "../memory.ts";
import type { Tensor } from "../tensor.ts";
import type { Slots } from "../thread.ts";
import { on, read, type Table, type Translator } from "../translator.ts";
import { blanks, type Datum, denseStrides, Fault, forEachPlace, mustBeSet, outsideAxis, product } from "../values.ts";
import { loadElement, storeElement } from "./memref.ts";

/** The start of a vector. It may run on into the next row, so it is the block that bounds its lanes. */
function startOf(t: Translator, buffer: Value, indices: readonly number[]): (slots: Slots) => Pointer {
  const [slot, { size }] = [t.slot(buffer), t.machine.layouts.of(elementTypeIn(buffer))];
  return (slots) => {
    const descriptor: Descriptor = slots[slot];
    let place = descriptor[2];
    for (let axis = 0; axis < indices.length; axis++) place += Number(slots[indices[axis]]) * descriptor[4][axis];
    return descriptor[1].plus(place * size);
  };
}

/** Calls `visit` with the number of the first lane of each row of a vector, and that row's place in memory. */
function rowsOf(t: Translator, { shape, elementType }: VectorType, buffer: Value, indices: readonly number[]) {
  const [slot, lane, width] = [t.slot(buffer), t.machine.layouts.of(elementType), shape.at(-1) ?? 1];
  return (slots: Slots, visit: (first: number, start: Pointer) => void): void => {
    const descriptor: Descriptor = slots[slot];
    const [, { block }, , sizes, strides] = descriptor;
    const start = byteOffset(descriptor, lane, slots, indices);
    for (let back = 1; back <= Math.min(shape.length, sizes.length); back++) {
      const axis = sizes.length - back;
      const last = slots[indices[axis]] + shape[shape.length - back] - 1;
      // The lanes of a row may run on into the next, but not past the last.
      if (last >= sizes[axis] && (back > 1 || sizes.length === 1))
        throw outOfBounds(descriptor, outsideAxis(last, axis, sizes[axis]));
    }
    if (shape.length <= 1) visit(0, new Pointer(block, start));
    else
      forEachPlace(shape.slice(0, -1), strides.slice(-shape.length, -1), 0, (row, place) =>
        visit(row * width, new Pointer(block, start + place * lane.size)),
      );
  };
}

const rowLayout = (t: Translator, type: VectorType) => t.machine.layouts.of(type.with(type.shape.slice(-1)));

/** The indices are slots. */
export function loadVector(op: Operation, t: Translator, buffer: Value, indices: readonly number[]): void {
  if (elementTypeIn(buffer) instanceof VectorType) {
    loadElement(op, t, buffer, indices);
    return;
  }
  const type = op.results[0].type as VectorType;
  const [rows, layout] = [rowsOf(t, type, buffer, indices), rowLayout(t, type)];
  t.define(op.results[0], (slots) => {
    let lanes: Datum[] | undefined;
    rows(slots, (_, { block, offset }) => {
      const row = t.machine.layouts.load(layout, block, offset, op);
      lanes = lanes ? lanes.concat(row) : row;
    });
    return lanes;
  });
}

export function storeVector(
  op: Operation,
  t: Translator,
  value: Value,
  buffer: Value,
  indices: readonly number[],
): void {
  if (elementTypeIn(buffer) instanceof VectorType) {
    storeElement(op, t, value, buffer, indices);
    return;
  }
  const type = value.type as VectorType;
  const [rows, layout, from] = [rowsOf(t, type, buffer, indices), rowLayout(t, type), t.slot(value)];
  t.step((slots) =>
    rows(slots, (first, { block, offset }) =>
      t.machine.layouts.store(layout, block, offset, first ? slots[from].slice(first) : slots[from], op),
    ),
  );
}

/** For each lane of a transfer, its place among the source's elements, or undefined if it is left out. */
function placesOf(t: Translator, transfer: vector.Transfer): (slots: Slots) => (number | undefined)[] {
  const { source, mask, permutation_map, in_bounds } = transfer;
  if (source.type.elementType instanceof VectorType)
    throw new Fault("the interpreter cannot transfer from elements that are vectors");
  const { shape } = transfer.vector.type;
  const [along, masked, steps] = [
    vector.sourceAxes(permutation_map),
    vector.maskAxes(permutation_map),
    denseStrides(shape),
  ];
  const [from, indices, maskSlot] = [t.slot(source), t.slots(transfer.indices), mask && t.slot(mask)];
  return (slots) => {
    const held = slots[from];
    const [start, sizes, strides] =
      source.type instanceof TensorType ? [0, held.shape, denseStrides(held.shape)] : held.slice(2);
    return blanks(product(shape)).map((_, lane) => {
      const position = shape.map((size, axis) => Math.floor(lane / steps[axis]) % size);
      const inMask = masked.reduce((place, axis) => place * shape[axis] + position[axis], 0);
      if (maskSlot !== undefined && !mustBeSet(slots[maskSlot][inMask])) return undefined;
      const at = read(slots, indices);
      for (const [axis, target] of along.entries()) if (target !== undefined) at[target] += position[axis];
      if (along.some((target, axis) => target !== undefined && !in_bounds[axis] && at[target] >= sizes[target]))
        return undefined;
      return at.reduce((place, index, axis) => {
        if (index >= 0 && index < sizes[axis]) return place + index * strides[axis];
        const what = outsideAxis(index, axis, sizes[axis]);
        throw source.type instanceof TensorType ? new Fault(`out-of-bounds access: ${what}`) : outOfBounds(held, what);
      }, start);
    });
  };
}

export const VECTOR_MEMORY: Table = [
  on(vector.Load, ({ op, base, indices }, t) => loadVector(op, t, base, t.slots(indices))),
  on(vector.Store, ({ op, valueToStore, base, indices }, t) =>
    storeVector(op, t, valueToStore, base, t.slots(indices)),
  ),
  on(vector.MaskedLoad, ({ op, base, indices, mask, pass_thru }, t) => {
    const { layouts } = t.machine;
    const [start, lane] = [startOf(t, base, t.slots(indices)), layouts.of(elementTypeIn(base))];
    const [chosen, others] = t.slots([mask, pass_thru]);
    t.define(op.results[0], (slots) => layouts.loadMasked(lane, start(slots), slots[chosen], slots[others], op));
  }),
  on(vector.MaskedStore, ({ op, base, indices, mask, valueToStore }, t) => {
    const { layouts } = t.machine;
    const [start, lane] = [startOf(t, base, t.slots(indices)), layouts.of(elementTypeIn(base))];
    const [chosen, lanes] = t.slots([mask, valueToStore]);
    t.step((slots) => layouts.storeMasked(lane, start(slots), slots[chosen], slots[lanes], op));
  }),
  on(vector.TransferRead, (view, t) => {
    const { op, source } = view;
    const { layouts, memory } = t.machine;
    const [places, lane] = [placesOf(t, view), layouts.of(source.type.elementType)];
    const [from, padding] = t.slots([source, view.padding]);
    const load = ([, { block, offset }]: Descriptor, place: number): Datum => {
      memory.check(block, offset + place * lane.size, lane.size, "read", op);
      return lane.read(block, offset + place * lane.size, op);
    };
    const element = source.type instanceof TensorType ? ({ data }: Datum, place: number) => data[place] : load;
    t.define(view.vector, (slots) =>
      places(slots).map((place) => (place === undefined ? slots[padding] : element(slots[from], place))),
    );
  }),
  on(vector.TransferWrite, (view, t) => {
    const { op, source } = view;
    const { layouts } = t.machine;
    const [places, lane] = [placesOf(t, view), layouts.of(source.type.elementType)];
    const [from, to] = t.slots([view.vector, source]);
    const written = (slots: Slots): [place: number, lane: Datum][] =>
      places(slots).flatMap((place, i) => (place === undefined ? [] : [[place, slots[from][i]]]));
    if (source.type instanceof TensorType) {
      t.define(op.results[0], (slots) => {
        const changes = written(slots);
        return (slots[to] as Tensor).updated(
          changes.map(([place]) => place),
          (data) => {
            for (const [place, value] of changes) data[place] = mustBeSet(value);
          },
        );
      });
      return;
    }
    t.step((slots) => {
      const [, { block, offset }]: Descriptor = slots[to];
      for (const [place, value] of written(slots)) layouts.store(lane, block, offset + place * lane.size, value, op);
    });
  }),
  on(vector.TypeCast, ({ op }, t) =>
    t.apply(op.operands, ([allocated, aligned]: Descriptor) => [allocated, aligned, 0, [], []]),
  ),
];
