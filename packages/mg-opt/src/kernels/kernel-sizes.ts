import { DYNAMIC, type Operation, Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import type { Emitter } from "../emit/emitter.ts";
import { type Index, isKnown } from "../emit/index-math.ts";

/** The sizes of a kernel's tensors. Its caller has checked them, so those that must be equal are one `Index`. */
export class KernelSizes {
  private readonly sizes = new Map<Value, readonly Index[]>();
  private readonly equal = new Map<Value, Index>();

  constructor(
    private readonly e: Emitter,
    body: readonly Operation[],
  ) {
    for (const op of body) {
      const result = op.results[0] as mg.Tensor | undefined;
      if (!result) continue;
      const { shape } = result.type;
      const rule = mg.shapeRuleOf(op);
      let sizes: readonly Index[] = [];
      if (typeof rule === "object") {
        for (const { first, second } of rule.requires ?? []) this.equate(this.resolve(first), this.resolve(second));
        sizes = rule.result.map((extent) => this.resolve(extent));
      } else if (shape.length > 0)
        sizes = mg.Read.is(op) ? e.index.sizesOf(op.uses[0].value) : this.of(op.uses[0].value);
      for (const [axis, size] of shape.entries()) if (size !== DYNAMIC) this.equate(sizes[axis], size);
      this.sizes.set(
        result,
        shape.map((size, axis) => (size === DYNAMIC ? sizes[axis] : size)),
      );
    }
  }

  of(value: Value): Index[] {
    return (this.sizes.get(value) ?? []).map((size) => this.simplest(size));
  }

  private resolve(extent: mg.Extent): Index {
    if (typeof extent === "number" || extent instanceof Value) return extent;
    return "tensor" in extent
      ? this.of(extent.tensor)[extent.axis]
      : this.e.index.mul(...extent.map((factor) => this.resolve(factor)));
  }

  private simplest(size: Index): Index {
    const equal = isKnown(size) ? undefined : this.equal.get(size);
    return equal === undefined ? size : this.simplest(equal);
  }

  private equate(first: Index, second: Index): void {
    const [a, b] = [this.simplest(first), this.simplest(second)];
    if (a !== b && !isKnown(b)) this.equal.set(b, a);
    else if (a !== b && !isKnown(a)) this.equal.set(a, b);
  }
}
