import { DYNAMIC, MemRefType, type Operation, type OpView, stridedLayoutOf, type Value } from "@mountain-goat/ir-core";
import { memref, mixedList } from "@mountain-goat/ir-core/dialects";
import { byteOffset, copyElements, type Descriptor, denseDescriptor, elementTypeIn } from "../descriptor.ts";
import type { Pointer } from "../memory.ts";
import type { Slots, Thread } from "../thread.ts";
import { on, read, type Table, type Translator } from "../translator.ts";
import { denseStrides, Fault, product } from "../values.ts";

/** The indices are slots. */
export function loadElement(op: Operation, t: Translator, buffer: Value, indices: readonly number[]): void {
  const { layouts } = t.machine;
  const [from, to, layout] = [t.slot(buffer), t.slot(op.results[0]), layouts.of(elementTypeIn(buffer))];
  t.step((slots) => {
    const source: Descriptor = slots[from];
    slots[to] = layouts.load(layout, source[1].block, byteOffset(source, layout, slots, indices), op);
  });
}

export function storeElement(
  op: Operation,
  t: Translator,
  value: Value,
  buffer: Value,
  indices: readonly number[],
): void {
  const { layouts } = t.machine;
  const [from, to, layout] = [t.slot(value), t.slot(buffer), layouts.of(elementTypeIn(buffer))];
  t.step((slots) => {
    const target: Descriptor = slots[to];
    layouts.store(layout, target[1].block, byteOffset(target, layout, slots, indices), slots[from], op);
  });
}

export function sizeOfAxis(shape: readonly number[], axis: number): number {
  if (!(axis in shape)) throw new Fault(`there is no dimension ${axis} in a value of rank ${shape.length}`);
  return shape[axis];
}

export function allocate(
  { result, dynamicSizes }: Pick<OpView<typeof memref.Alloc>, "result" | "dynamicSizes">,
  t: Translator,
  take: (bytes: number, thread: Thread) => Pointer,
): void {
  const { type } = result;
  const layout = stridedLayoutOf(type);
  if (!layout || (type.layout && [layout.offset, ...layout.strides].includes(DYNAMIC)))
    throw new Fault(`the interpreter cannot allocate the layout of '${type}'`);
  const [places, { size }] = [t.slots(mixedList(type.shape, dynamicSizes)), t.machine.layouts.of(type.elementType)];
  t.define(result, (slots, thread): Descriptor => {
    const sizes = read(slots, places).map(Number);
    if (sizes.some((each) => each < 0)) throw new Fault(`a memref cannot have the sizes ${sizes.join(", ")}`);
    const [offset, strides] = [
      layout.offset as number,
      type.layout ? (layout.strides as number[]) : denseStrides(sizes),
    ];
    const last = sizes.reduce((place, each, axis) => place + (each - 1) * strides[axis], offset);
    const start = take(product(sizes) === 0 ? 0 : (last + 1) * size, thread);
    return [start, start, offset, sizes, strides];
  });
}

/** A view of the first operand. */
function derive(op: Operation, t: Translator, view: (source: Descriptor, slots: Slots) => Descriptor): void {
  const source = t.slot(op.operands[0]);
  t.define(op.results[0], (slots) => view(slots[source], slots));
}

type Window = OpView<typeof memref.SubView>;

const windowSlots = (
  t: Translator,
  view: Pick<Window, "offsets" | "sizes" | "strides" | `static_${"offsets" | "sizes" | "strides"}`>,
) => (["offsets", "sizes", "strides"] as const).map((part) => t.slots(mixedList(view[`static_${part}`], view[part])));

export const MEMREF: Table = [
  on(memref.Alloc, (view, t) => allocate(view, t, (bytes) => t.machine.memory.allocate(bytes, "heap", view.op))),
  on(memref.Alloca, (view, t) => allocate(view, t, (bytes, thread) => thread.allocateOnStack(bytes, view.op))),
  on(memref.Dealloc, ({ op }, t) =>
    t.apply(op.operands, ([allocated]: Descriptor) => t.machine.memory.free(allocated, op)),
  ),
  on(memref.GetGlobal, ({ op, name, result }, t) =>
    t.constant(result, denseDescriptor(t.machine.addressOf(t.machine.symbol(op, name)), result.type.shape as number[])),
  ),
  on(memref.Load, (view, t) => loadElement(view.op, t, view.memref, t.slots(view.indices))),
  on(memref.Store, (view, t) => storeElement(view.op, t, view.value, view.memref, t.slots(view.indices))),
  // A hint, which may name any address.
  on(memref.Prefetch, () => {}),
  on(memref.Copy, ({ op, source }, t) => {
    const element = t.machine.layouts.of(elementTypeIn(source));
    t.apply(op.operands, (from, to) => copyElements(t.machine, from, to, element, op));
  }),
  on(memref.Dim, ({ op }, t) => t.apply(op.operands, (source: Descriptor, axis) => sizeOfAxis(source[3], axis))),
  on(memref.Rank, ({ op }, t) => t.apply(op.operands, (source: Descriptor) => source[3].length)),
  on(memref.ExtractAlignedPointerAsIndex, ({ op }, t) =>
    t.apply(op.operands, (source: Descriptor) => source[1].address),
  ),
  on(memref.ExtractStridedMetadata, ({ op, source }, t) => {
    const [from, ...places] = t.slots([source, ...op.results]);
    t.step((slots) => {
      const [allocated, aligned, offset, sizes, strides]: Descriptor = slots[from];
      const parts = [[allocated, aligned, 0, [], []], offset, ...sizes, ...strides];
      for (let i = 0; i < places.length; i++) slots[places[i]] = parts[i];
    });
  }),
  on(memref.Cast, ({ op, result: { type } }, t) =>
    derive(op, t, (source) => {
      const sizes = source[3];
      const fits =
        !(type instanceof MemRefType) ||
        (type.rank === sizes.length && type.shape.every((size, axis) => size === DYNAMIC || size === sizes[axis]));
      if (!fits) throw new Fault(`a memref of sizes [${sizes.join(", ")}] does not fit '${type}'`);
      return source;
    }),
  ),
  on(memref.ReinterpretCast, (view, t) => {
    const [[offset], sizes, strides] = windowSlots(t, view);
    derive(view.op, t, (source, slots) => [
      source[0],
      source[1],
      slots[offset],
      read(slots, sizes),
      read(slots, strides),
    ]);
  }),
  on(memref.SubView, (view, t) => {
    const [offsets, sizes, steps] = windowSlots(t, view);
    const kept = memref.keptAxes(view) as number[];
    derive(view.op, t, ([allocated, aligned, start, , strides], slots) => [
      allocated,
      aligned,
      offsets.reduce((place, offset, axis) => place + slots[offset] * strides[axis], start),
      kept.map((axis) => slots[sizes[axis]]),
      kept.map((axis) => slots[steps[axis]] * strides[axis]),
    ]);
  }),
  on(memref.View, ({ op, byte_shift, sizes, result }, t) => {
    const [shift, ...places] = t.slots([byte_shift, ...mixedList(result.type.shape, sizes)]);
    derive(op, t, ([allocated, aligned], slots) => {
      const shape = read(slots, places);
      return [allocated, aligned.plus(slots[shift]), 0, shape, denseStrides(shape)];
    });
  }),
  on(memref.ExpandShape, ({ op, reassociation, static_output_shape, output_shape }, t) => {
    const places = t.slots(mixedList(static_output_shape, output_shape));
    derive(op, t, ([allocated, aligned, offset, , strides], slots) => {
      const sizes = read(slots, places);
      const split = reassociation.flatMap((group, axis) =>
        denseStrides(group.map((each) => sizes[each])).map((stride) => stride * strides[axis]),
      );
      return [allocated, aligned, offset, sizes, split.length > 0 ? split : sizes.map(() => 1)];
    });
  }),
  on(memref.CollapseShape, ({ op, reassociation }, t) =>
    derive(op, t, ([allocated, aligned, offset, sizes, strides]) => [
      allocated,
      aligned,
      offset,
      reassociation.map((group) => product(group.map((axis) => sizes[axis]))),
      reassociation.map((group) => strides[group.findLast((axis) => sizes[axis] !== 1) ?? group[group.length - 1]]),
    ]),
  ),
];
