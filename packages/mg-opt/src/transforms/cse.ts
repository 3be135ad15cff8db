import {
  type Block,
  commutative,
  Dominance,
  definePass,
  effectsOf,
  isDead,
  isolatedFromAbove,
  type Operation,
  terminator,
  type Value,
} from "@mountain-goat/ir-core";
import { tensorFunctions } from "../tensors/tensor-code.ts";

/** The last op met with each key. Blocks come in dominance order, so one that does not dominate never will again. */
type Known = Map<string, Operation>;

class Eliminator {
  private readonly dominance = new Dominance();
  private readonly numbers = new Map<Value, number>();
  /** Changes with each block and each write, so that two reads with the same one see the same memory. */
  private lastEpoch = 0;

  visitRegions(op: Operation, outer: Known): void {
    const known: Known = op.has(isolatedFromAbove) || !op.definition.isRegistered ? new Map() : outer;
    for (const region of op.regions) {
      for (const block of this.dominance.preorder(region)) this.visitBlock(block, known);
    }
  }

  private visitBlock(block: Block, known: Known): void {
    let epoch = ++this.lastEpoch;
    for (const op of block.ops) {
      if (op.regions.length > 0) this.visitRegions(op, known);
      if (op.has(terminator)) continue;
      const effects = effectsOf(op);
      if (!effects || effects.some(({ kind }) => kind === "write")) epoch = ++this.lastEpoch;
      else if (isDead(op)) op.erase();
      else if (effects.every(({ kind }) => kind === "read")) this.merge(op, effects.length > 0 ? epoch : 0, known);
    }
  }

  private merge(op: Operation, epoch: number, known: Known): void {
    const key = `${epoch} ${this.keyOf(op, new Map())}`;
    const twin = known.get(key);
    if (twin?.block && this.dominance.dominates(twin.results[0], op)) op.replaceWith(twin.results);
    else known.set(key, op);
  }

  /** Equal for ops that compute the same. What is defined inside the op goes by its place, in `local`. */
  private keyOf(op: Operation, local: Map<Value | Block, number>): string {
    const operands = op.uses.map(({ value }) => (local.has(value) ? `$${local.get(value)}` : this.numberOf(value)));
    let key = `${op.name} ${op.has(commutative) ? operands.sort() : operands}`;
    for (const name of Object.keys(op.attributes).sort()) key += ` ${name.length}:${name}=${op.attributes[name].id}`;
    for (const block of op.successors) key += ` ^${local.get(block)}`;
    const define = (value: Value): void => {
      local.set(value, local.size);
      key += ` :${value.type.id}`;
    };
    op.results.forEach(define);
    for (const { blocks } of op.regions) {
      key += " {";
      for (const block of blocks) local.set(block, local.size);
      for (const block of blocks) {
        block.arguments.forEach(define);
        for (const inner of block.ops) key += `(${this.keyOf(inner, local)})`;
      }
    }
    return key;
  }

  private numberOf(value: Value): number {
    const number = this.numbers.get(value) ?? this.numbers.size;
    this.numbers.set(value, number);
    return number;
  }
}

export const eliminateCommonSubexpressions = (root: Operation): void => new Eliminator().visitRegions(root, new Map());

export const cse = definePass({
  name: "cse",
  summary: "Replaces an op by an equal one that dominates it; a read, if no write comes between",
  run: eliminateCommonSubexpressions,
});

export const tensorCse = definePass({
  name: "mg-cse",
  summary: "cse, in the functions that hold tensors",
  run: (module) => tensorFunctions(module).forEach(eliminateCommonSubexpressions),
});
