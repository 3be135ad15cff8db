import type { Block, Operation, Value } from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";
import { groupBy } from "../group-by.ts";
import { rankOf } from "../tensors/tensor-code.ts";

/** Whether the op's result is its operand's buffer, under another type. */
export const isAlias = (op: Operation): boolean =>
  (mg.Reshape.is(op) || tensor.Cast.is(op)) && rankOf(op.uses[0].value) > 0 && rankOf(op.results[0]) > 0;

/** Says which tensors share a buffer, and after which op of a block no one needs that buffer. */
export class Lifetimes {
  /** For each root, the op of this block that last needs it, and how often that op uses it, its regions included. */
  private readonly lastUses = new Map<Value, { op: Operation; count: number }>();
  private readonly deaths: ReadonlyMap<Operation | undefined, Value[]>;

  constructor(
    block: Block,
    /** Shared by all the blocks of a function. */
    private readonly roots: Map<Value, Value>,
  ) {
    const note = (value: Value, op: Operation): void => {
      if (rankOf(value) === 0) return;
      const earlier = this.lastUses.get(this.rootOf(value));
      this.lastUses.set(this.rootOf(value), { op, count: earlier?.op === op ? earlier.count + 1 : 1 });
    };
    for (const outer of block.ops) {
      outer.walk((inner) => {
        if (isAlias(inner)) roots.set(inner.results[0], this.rootOf(inner.uses[0].value));
        for (const { value } of inner.uses) note(value, outer);
      });
      for (const result of outer.results) note(result, outer);
    }
    this.deaths = groupBy(this.lastUses.keys(), (root) => this.lastUses.get(root)?.op);
  }

  /** The tensor that the buffer was made for. */
  rootOf(value: Value): Value {
    return this.roots.get(value) ?? value;
  }

  isNeeded(value: Value): boolean {
    return this.lastUses.has(this.rootOf(value));
  }

  /** How often the op uses the tensor's buffer, if nothing after it does; else 0. */
  finalUses(value: Value, op: Operation): number {
    const last = this.lastUses.get(this.rootOf(value));
    return last?.op === op ? last.count : 0;
  }

  /** The roots whose buffers are last needed by the op. */
  endingAt(op: Operation): readonly Value[] {
    return this.deaths.get(op) ?? [];
  }
}
