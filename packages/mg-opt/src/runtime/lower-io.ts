// What a program reads and writes.
import {
  DYNAMIC,
  f64,
  index,
  type MemRefType,
  memrefType,
  type OpView,
  unrankedMemRefType,
  type Value,
} from "@mountain-goat/ir-core";
import { memref, mg } from "@mountain-goat/ir-core/dialects";
import { castBuffer } from "../emit/buffers.ts";
import type { Index } from "../emit/index-math.ts";
import type { Lowering, LoweringContext } from "../memory/lowering.ts";
import { entry } from "../op-table.ts";

type Input = OpView<typeof mg.Input>;

const unranked = ({ e }: LoweringContext, buffer: Value): Value =>
  castBuffer(e.builder, buffer, unrankedMemRefType((buffer.type as MemRefType).elementType));

function readNumber({ name, result }: Input, context: LoweringContext): void {
  const {
    e,
    buffers,
    shared: { runtime },
  } = context;
  const cell = e.value(memref.Alloca, { result: memrefType([], f64) });
  runtime.call(e.builder, "mg_read_number", [runtime.string(e.builder, name), unranked(context, cell)]);
  buffers.borrow(result, e.value(memref.Load, { memref: cell, indices: [] }));
}

/** The runtime gives the sizes and then fills the buffer, which is ours to place and to free like any other. */
function readTensor({ name, result, sizes }: Input, context: LoweringContext): void {
  const {
    e,
    buffers,
    shared: { runtime },
  } = context;
  const { shape } = result.type;
  const list = e.value(memref.Alloca, { result: memrefType([shape.length], index) });
  const place = (axis: number) => ({ memref: list, indices: [e.index.value(axis)] });
  for (const [axis, wanted] of (mg.givenExtents(result, sizes) as Index[]).entries())
    e.create(memref.Store, { value: e.index.value(wanted), ...place(axis) });
  runtime.call(e.builder, "mg_open_input", [runtime.string(e.builder, name), unranked(context, list)]);
  const found = shape.map((size, axis) => (size === DYNAMIC ? e.value(memref.Load, place(axis)) : size));
  runtime.call(e.builder, "mg_read_input", [
    unranked(
      context,
      buffers.provide(e, result, () => found),
    ),
  ]);
}

export const IO_LOWERINGS = new Map<unknown, Lowering>([
  entry(mg.Print, ({ op, input }, { e, buffers, shared }) =>
    shared.unranked(e.builder, op, "print", [buffers.of(input)], (b, args) => {
      shared.runtime.call(b, "mg_print_tensor", args);
      shared.runtime.call(b, "mg_print_end", []);
    }),
  ),
  entry(mg.PrintItem, ({ op, input }, { e, buffers, shared }) =>
    shared.unranked(e.builder, op, "print_item", [buffers.of(input)], (b, args) =>
      shared.runtime.call(b, "mg_print_tensor", args),
    ),
  ),
  entry(mg.PrintText, ({ text }, { e, shared: { runtime } }) =>
    runtime.call(e.builder, "mg_print_text", [runtime.string(e.builder, text)]),
  ),
  entry(mg.PrintEnd, (_, { e, shared }) => shared.runtime.call(e.builder, "mg_print_end", [])),
  entry(mg.Input, (input, context) => (input.result.type.rank === 0 ? readNumber : readTensor)(input, context)),
  entry(mg.Output, ({ op, name, input }, { e, buffers, shared }) =>
    shared.unranked(
      e.builder,
      op,
      "output",
      [buffers.of(input), shared.runtime.string(e.builder, name)],
      (b, [tensor, text]) => shared.runtime.call(b, "mg_write_output", [text, tensor]),
    ),
  ),
]);
