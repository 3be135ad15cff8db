import { Builder, constantIntegerOf, DYNAMIC, type Operation, sameElements, Value } from "@mountain-goat/ir-core";
import { arith, mg, scf, tensor } from "@mountain-goat/ir-core/dialects";
import { Emitter } from "../emit/emitter.ts";
import { type Index, isKnown } from "../emit/index-math.ts";
import { isMarker } from "./expand.ts";
import { blocksOf, carriedBy, isTensor, passedOnBy } from "./tensor-code.ts";

/**
 * Follows sizes through a function, in order. Two sizes that are known to be equal are the same `Index`, and none
 * depends on a tensor that an op with a shape rule computes, so such a tensor is needed only for its elements.
 */
export class SizeTracker {
  private readonly sizes = new Map<Value, Index[]>();
  /** What checks have shown, each in the block that holds the check. */
  private readonly equalities: Map<Value, Index>[] = [];

  /** Calls `visit` on each op of a function, except for the `tensor.dim`s, which it answers. */
  constructor(private readonly visit: (op: Operation, sizes: SizeTracker) => void) {}

  run(parent: Operation): void {
    const ends: (Index[] | undefined)[][] = [];
    for (const block of blocksOf(parent)) {
      this.equalities.push(new Map());
      for (const op of block.ops) {
        if (tensor.Dim.is(op)) this.answer(op);
        else this.visit(op, this);
        if (op.block) this.record(op);
        if (op.regions.length > 0) this.run(op);
      }
      if (scf.If.is(parent))
        ends.push(passedOnBy(block).map((value) => (isTensor(value) ? this.of(value) : undefined)));
      this.equalities.pop();
    }
    for (const [i, sizes] of ends[0]?.entries() ?? []) {
      if (sizes && sameElements(sizes, ends[1][i] ?? [])) this.set(parent.results[i], sizes);
    }
  }

  /** The sizes of a tensor. For one whose sizes follow from nothing else, they are read where it is defined. */
  of(value: mg.Tensor): Index[] {
    const known = this.sizes.get(value) ?? this.measure(value);
    this.sizes.set(value, known);
    return known.map((size) => this.simplest(size));
  }

  set(value: Value, sizes: Index[]): void {
    this.sizes.set(value, sizes);
  }

  /** Any arithmetic goes in front of `user`. */
  resolve(extent: mg.Extent, user: Operation): Index {
    if (typeof extent === "number" || extent instanceof Value) return this.simplest(extent);
    if ("tensor" in extent) return this.of(extent.tensor)[extent.axis];
    const factors = extent.map((factor) => this.resolve(factor, user));
    return new Emitter(Builder.before(user)).index.mul(...factors);
  }

  /** From here to the end of the block, the two are equal. */
  equate(a: Index, b: Index): void {
    const [kept, dropped] = isKnown(b) ? [b, a] : [a, b];
    if (!isKnown(dropped) && kept !== dropped) this.equalities[this.equalities.length - 1].set(dropped, kept);
  }

  /** What the rule of an op says of its result's sizes, apart from what its type says. */
  ruledSizes(op: Operation): Index[] | undefined {
    const cast = tensor.Cast.match(op);
    if (cast && isTensor(cast.source) && isTensor(cast.result)) return this.of(cast.source);
    if (isMarker(op)) return this.of(op.uses[0].value as mg.Tensor);
    const rule = mg.shapeRuleOf(op);
    return typeof rule === "object" ? rule.result.map((extent) => this.resolve(extent, op)) : undefined;
  }

  private simplest(size: Index): Index {
    if (isKnown(size)) return size;
    const equal = this.equalities.findLast((known) => known.has(size))?.get(size);
    return equal === undefined ? (constantIntegerOf(size) ?? size) : this.simplest(equal);
  }

  private measure(source: mg.Tensor): Index[] {
    const { definingOp, block } = source;
    const builder = definingOp ? Builder.after(definingOp) : block && Builder.atStart(block);
    return source.type.shape.map((size, axis) => {
      if (size !== DYNAMIC) return size;
      if (!builder) throw new Error("the tensor is in no block");
      return builder.value(tensor.Dim, { source, index: arith.indexConstant(builder, axis) });
    });
  }

  private answer(op: Operation): void {
    const { source, index, result } = tensor.Dim.view(op);
    const axis = this.simplest(index);
    const size = isTensor(source) && isKnown(axis) ? this.of(source)[axis] : undefined;
    if (size !== undefined && size !== result) op.replaceWith([new Emitter(Builder.before(op)).index.value(size)]);
  }

  private record(op: Operation): void {
    const check = mg.CheckEqual.match(op);
    if (check) this.equate(this.simplest(check.first), this.simplest(check.second));
    for (const [i, variable] of mg.Grad.match(op)?.variables.entries() ?? [])
      this.set(op.results[i], this.of(variable));
    // What a loop carries keeps its shape.
    for (const [i, initial] of carriedBy(op).entries()) {
      const holders = [op.results, ...blocksOf(op).map((block) => block.arguments.slice(-op.results.length))].map(
        (values) => values[i],
      );
      for (const holder of holders)
        if (isTensor(initial) && holder?.type === initial.type) this.set(holder, this.of(initial));
    }
    const [result] = op.results;
    if (!result || !isTensor(result) || !result.type.shape.includes(DYNAMIC)) return;
    const ruled = this.ruledSizes(op);
    if (ruled)
      this.set(
        result,
        result.type.shape.map((size, axis) => (size === DYNAMIC ? ruled[axis] : size)),
      );
  }
}
