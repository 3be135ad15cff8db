import type { Block, Operation, Value } from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";
import { groupBy } from "../group-by.ts";
import { rankOf } from "../tensors/tensor-code.ts";

/** Whether the op's result is its operand's buffer, under another type. */
export const isAlias = (op: Operation): boolean =>
  (mg.Reshape.is(op) || tensor.Cast.is(op)) && rankOf(op.uses[0].value) > 0 && rankOf(op.results[0]) > 0;

/** Says which tensors share a buffer, and after which op of a block no one needs that buffer. */
export class Lifetimes {
  private readonly roots = new Map<Value, Value>();
  private readonly lastUses = new Map<Value, Operation>();
  private readonly deaths: ReadonlyMap<Operation | undefined, Value[]>;

  constructor(block: Block) {
    for (let op = block.first; op; op = op.next) {
      const outer = op;
      outer.walk((inner) => {
        if (isAlias(inner)) this.roots.set(inner.results[0], this.rootOf(inner.uses[0].value));
        for (const { value } of inner.uses) if (rankOf(value) > 0) this.lastUses.set(this.rootOf(value), outer);
      });
      for (const result of op.results) if (rankOf(result) > 0) this.lastUses.set(this.rootOf(result), op);
    }
    this.deaths = groupBy(this.lastUses.keys(), (root) => this.lastUses.get(root));
  }

  /** The tensor that the buffer was made for. */
  rootOf(value: Value): Value {
    return this.roots.get(value) ?? value;
  }

  endsAt(value: Value, op: Operation): boolean {
    return this.lastUses.get(this.rootOf(value)) === op;
  }

  /** The roots whose buffers are last needed by the op. */
  endingAt(op: Operation): readonly Value[] {
    return this.deaths.get(op) ?? [];
  }
}
