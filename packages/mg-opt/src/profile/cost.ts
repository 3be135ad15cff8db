// The work that a kernel, or an op on its own, has to do.
import { type Operation, Value } from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";
import { isElementwise } from "../emit/arithmetic.ts";
import { ELEMENT_BYTES } from "../emit/buffers.ts";
import type { Emitter } from "../emit/emitter.ts";
import type { Index } from "../emit/index-math.ts";
import { isView } from "../fusion/kernel-ops.ts";
import { changesItsInput } from "../plain/nests.ts";
import { rankOf } from "../tensors/tensor-code.ts";

export interface Cost {
  readonly flops: Index;
  /** Each element of an input that is needed, read once, and each of a result that changes, written once. */
  readonly bytes: Index;
}

export interface Work {
  readonly ops: readonly Operation[];
  /** What the ops use and do not define, each with the value that stands for it at the emitter's cursor. */
  readonly inputs: ReadonlyMap<Value, Value>;
  readonly outputs: readonly Value[];
}

/** It asks only the inputs for sizes, and does so ahead of the work, so that no buffer lives any longer. */
class Meter {
  private readonly sizes = new Map<Value, readonly Index[]>();
  private readonly reads = new Map<Value, Index>();

  constructor(
    private readonly e: Emitter,
    private readonly work: Work,
  ) {}

  cost(): Cost {
    const { index } = this.e;
    const { ops, inputs, outputs } = this.work;
    const read = [...inputs.keys()].filter((input) => rankOf(input) > 0).map((input) => this.read(input));
    return {
      flops: index.add(...ops.map((op) => this.flops(op))),
      bytes: index.mul(index.add(...read, ...outputs.map((output) => this.written(output))), ELEMENT_BYTES),
    };
  }

  private flops(op: Operation): Index {
    const [[first], [result]] = [op.operands, op.results];
    if (mg.Matmul.is(op) || mg.Gram.is(op))
      return this.e.index.mul(2, this.count(result), this.sizesOf(first).at(mg.Gram.is(op) ? 0 : -1) ?? 1);
    if (mg.Reduce.is(op) || mg.Cumsum.is(op)) return this.count(first);
    if (mg.AddAt.is(op)) return this.written(result);
    return isElementwise(op) ? this.count(result) : 0;
  }

  private read(value: Value): Index {
    const { index } = this.e;
    const { ops, outputs } = this.work;
    if (outputs.includes(value)) return this.count(value);
    const readBy = (user: Operation): Index => {
      const [result] = user.results;
      if (user.uses[0].value !== value) return this.count(value);
      if (mg.Update.is(user)) return 0;
      if (mg.Take.is(user) || mg.AddAt.is(user)) return this.written(result);
      return isView(user) ? this.read(result) : this.count(value);
    };
    const amount =
      this.reads.get(value) ??
      index.min(this.count(value), index.add(...ops.filter((op) => op.operands.includes(value)).map(readBy)));
    this.reads.set(value, amount);
    return amount;
  }

  private written(result: Value): Index {
    const op = result.definingOp;
    return this.count(op && changesItsInput(op) ? op.uses[mg.Update.is(op) ? 1 : 2].value : result);
  }

  private count(value: Value): Index {
    return this.e.index.mul(...this.sizesOf(value));
  }

  private sizesOf(value: Value): readonly Index[] {
    const sizes =
      this.sizes.get(value) ??
      mg.extentsOf(value as mg.Tensor).map((size, axis) => (typeof size === "number" ? size : this.find(value, axis)));
    this.sizes.set(value, sizes);
    return sizes;
  }

  private find(value: Value, axis: number): Index {
    const source = this.work.inputs.get(value);
    if (source) return this.e.value(tensor.Dim, { source, index: this.e.index.value(axis) });
    const op = value.definingOp as Operation;
    const rule = mg.shapeRuleOf(op);
    return typeof rule === "object" ? this.resolve(rule.result[axis]) : this.sizesOf(op.uses[0].value)[axis];
  }

  private resolve(extent: mg.Extent): Index {
    if (typeof extent === "number") return extent;
    if (extent instanceof Value) return this.work.inputs.get(extent) ?? extent;
    return "tensor" in extent
      ? this.sizesOf(extent.tensor)[extent.axis]
      : this.e.index.mul(...extent.map((factor) => this.resolve(factor)));
  }
}

/** Writes whatever arithmetic on run-time sizes the cost needs. */
export const costOf = (e: Emitter, work: Work): Cost => new Meter(e, work).cost();
