// What a program reads and writes.
import { mg } from "@mountain-goat/ir-core/dialects";
import type { Lowering } from "../memory/lowering.ts";
import { entry } from "../op-table.ts";

export const IO_LOWERINGS = new Map<unknown, Lowering>([
  entry(mg.Print, ({ op, input }, { e, buffers, shared }) => shared.print(e.builder, op, buffers.of(input))),
]);
