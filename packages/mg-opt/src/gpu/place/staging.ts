// Copies buffers across, where the host meets the device.
import { Builder, definedBy, type MemRefType, type Operation, type Use, type Value } from "@mountain-goat/ir-core";
import { gpu, memref } from "@mountain-goat/ir-core/dialects";
import { allocate, castBuffer } from "../../emit/buffers.ts";
import { Emitter } from "../../emit/emitter.ts";

/** An op that gives its first operand's memory another type. */
export const isRenaming = (op: Operation | undefined): boolean =>
  memref.Cast.is(op) || memref.ReinterpretCast.is(op) || memref.View.is(op);

export function originOf(buffer: Value): Value {
  let origin = buffer;
  while (origin.definingOp && isRenaming(origin.definingOp)) origin = origin.definingOp.uses[0].value;
  return origin;
}

/** The copies in one function, which is on one side. All allocations are still `memref.alloc`. */
export class Staging {
  /** The allocations and the frees that belong to the host, and those that belong to the device. */
  readonly host: Operation[] = [];
  readonly device: Operation[] = [];

  /** Gives the operand's op a stand-in on the other side, which it reads or else fills. */
  lend(use: Use, side: "host" | "device", isFilled = false): void {
    const { owner: op, value } = use;
    const buffer = definedBy(value, memref.Cast)?.source ?? value;
    const [before, after] = [Builder.before(op), Builder.after(op)];
    const standIn = this.allocateLike(before, buffer, side);
    if (isFilled) after.create(gpu.Memcpy, { dst: buffer, src: standIn });
    else before.create(gpu.Memcpy, { dst: standIn, src: buffer });
    use.set(castBuffer(before, standIn, value.type));
    this[side].push(after.create(memref.Dealloc, { memref: standIn }).op);
  }

  /** Moves a buffer that a call returns to this side, and frees it on the other. */
  adopt(result: Value, side: "host" | "device"): void {
    const [b, uses] = [Builder.after(result.definingOp as Operation), result.uses];
    const copy = this.allocateLike(b, result, side);
    b.create(gpu.Memcpy, { dst: copy, src: result });
    this[side === "host" ? "device" : "host"].push(b.create(memref.Dealloc, { memref: result }).op);
    for (const use of uses) use.set(copy);
  }

  private allocateLike(b: Builder, model: Value, side: "host" | "device"): Value {
    const e = new Emitter(b);
    const buffer = allocate(e, e.index.sizesOf(model), model.type as MemRefType);
    this[side].push(buffer.definingOp as Operation);
    return buffer;
  }
}
