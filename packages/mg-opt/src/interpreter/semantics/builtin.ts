// The casts that join the parts of a module that is partly lowered.
import { MemRefType, type Operation, type Type, UnrankedMemRefType, VectorType } from "@mountain-goat/ir-core";
import { builtin, llvm } from "@mountain-goat/ir-core/dialects";
import { assemble } from "../constants.ts";
import { type Descriptor, descriptorOfRank, loadDescriptor } from "../descriptor.ts";
import { withAxes } from "../layout.ts";
import type { Thread } from "../thread.ts";
import { on, type Table } from "../translator.ts";
import { type Datum, Fault } from "../values.ts";

/** Most types are held just as what they are lowered to. */
function conversion(from: Type, to: Type, op: Operation): (datum: Datum, thread: Thread) => Datum {
  if (from instanceof llvm.StructType && to instanceof MemRefType) return withAxes;
  if (from instanceof llvm.StructType && to instanceof UnrankedMemRefType)
    return ([rank, pointer], { machine }) => loadDescriptor(machine, rank, pointer, op);
  if (from instanceof UnrankedMemRefType && to instanceof llvm.StructType) {
    return (descriptor: Descriptor, { machine: { layouts, memory } }) => {
      const rank = descriptor[3].length;
      const layout = layouts.of(descriptorOfRank(rank));
      const pointer = memory.allocate(layout.size, "global", op);
      layout.write(pointer.block, 0, descriptor);
      return [rank, pointer];
    };
  }
  if (from instanceof llvm.ArrayType && to instanceof VectorType) return (rows) => rows.flat(to.rank);
  if (from instanceof VectorType && to instanceof llvm.ArrayType) {
    return (lanes) => {
      let next = 0;
      return assemble(to, () => lanes[next++]);
    };
  }
  return (datum) => datum;
}

export const BUILTIN: Table = [
  on(builtin.UnrealizedConversionCast, ({ op }, t) => {
    const { operands, results } = op;
    if (operands.length !== results.length) throw new Fault("the interpreter can cast values only one for one");
    for (const [i, result] of results.entries()) {
      const [from, convert] = [t.slot(operands[i]), conversion(operands[i].type, result.type, op)];
      t.define(result, (slots, thread) => convert(slots[from], thread));
    }
  }),
];
