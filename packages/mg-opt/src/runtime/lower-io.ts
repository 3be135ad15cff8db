// What a program reads and writes.
import { mg } from "@mountain-goat/ir-core/dialects";
import type { Lowering } from "../memory/lowering.ts";
import { entry } from "../op-table.ts";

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
]);
