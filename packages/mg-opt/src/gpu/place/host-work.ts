// What memory planning leaves for `mg-move-buffers-to-device` to read.
import { Builder, type Type, typesOf, unitAttr } from "@mountain-goat/ir-core";
import { func, mg } from "@mountain-goat/ir-core/dialects";
import { castBuffer } from "../../emit/buffers.ts";
import { Emitter } from "../../emit/emitter.ts";
import type { Lowering } from "../../memory/lowering.ts";
import { writeArgsort } from "../../plain/argsort.ts";
import { NestWriter } from "../../plain/nest-writer.ts";
import { addOwnFunction } from "../../tensors/seal-symbols.ts";

/** On a function: the buffers that it takes, allocates and returns are tensors, and belong on the device. */
export const DEVICE_BUFFERS = "mg.device_buffers";

/** On a function of the host: it fills its last argument, and only reads the others. */
export const FILLS_LAST = "mg.fills_last";

/** For one module. The host sorts in a function of its own, so that whole buffers are copied around the call. */
export function hostLowerings(): ReadonlyMap<unknown, Lowering> {
  const sorters = new Map<Type, string>();
  const sort: Lowering = (op, { e, buffers, shared }) => {
    const input = buffers.of(op.uses[0].value);
    const output = buffers.provide(e, op.results[0], () => e.index.sizesOf(input));
    const args = [castBuffer(e.builder, input, output.type), output];
    if (!sorters.has(output.type)) {
      const sorter = addOwnFunction(shared.runtime.symbols, "argsort", op, typesOf(args));
      const inner = new Emitter(Builder.atEnd(sorter.body));
      writeArgsort(new NestWriter(inner), sorter.body.arguments[0], sorter.body.arguments[1]);
      inner.create(func.Return, {});
      sorter.op.setAttribute(FILLS_LAST, unitAttr);
      sorters.set(output.type, sorter.name);
    }
    e.create(func.Call, { callee: sorters.get(output.type) as string, args, results: [] });
  };
  return new Map([[mg.Argsort, sort]]);
}
