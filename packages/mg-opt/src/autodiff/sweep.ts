// The way back through a list of ops.
import {
  type Block,
  type Builder,
  fail,
  type Location,
  note,
  type Operation,
  typesOf,
  type Value,
} from "@mountain-goat/ir-core";
import { func, mg, scf } from "@mountain-goat/ir-core/dialects";
import { blocksOf, passedOnBy } from "../tensors/tensor-code.ts";
import { Algebra } from "./algebra.ts";
import { reverseBranch, reverseWhere } from "./branches.ts";
import type { Callees } from "./callees.ts";
import { type Cotangent, Cotangents } from "./cotangents.ts";
import type { Flow } from "./flow.ts";
import { reverseLoop } from "./loops.ts";
import { slopesOf } from "./rules.ts";

/** What all the sweeps for one derivative share. */
export interface Task {
  readonly flow: Flow;
  readonly callees: Callees;
  /** Of the `mg.grad`. */
  readonly location: Location;
  /** Those whose cotangents are wanted in the end. */
  readonly variables: ReadonlySet<Value>;
  /** The values between them and the output, and the copies made of those. */
  readonly path: Set<Value>;
}

export class Sweep {
  readonly t: Algebra;
  readonly cotangents: Cotangents;
  private sure: ReadonlySet<Value> = new Set();

  constructor(
    readonly task: Task,
    builder: Builder,
    outer?: Sweep,
  ) {
    this.t = new Algebra(builder);
    this.cotangents = new Cotangents(this.t, task.path, outer?.cotangents);
  }

  /** A sweep that writes at the end of a block in this one's code. */
  inside(block: Block): Sweep {
    return new Sweep(this.task, this.t.builder.at(block), this);
  }

  /** The finished cotangent of a value. */
  cotangentOf(value: Value): Cotangent | undefined {
    const known = this.cotangents.get(value);
    return known && this.sure.has(value) ? { value: known.value } : known;
  }

  /** Takes the cotangents of some values back through the ops, which are in the order in which they run. */
  run(ops: readonly Operation[], seeds: readonly (readonly [Value, Cotangent | undefined])[]): void {
    for (const [output, seed] of seeds) if (seed) this.cotangents.add(output, seed.value, seed.reached);
    const certain = seeds.flatMap(([output, seed]) => (seed && !seed.reached ? [output] : []));
    this.sure = this.task.flow.surelyReached(ops, certain);
    const pending = ops.filter(({ results }) => results.some((result) => this.task.path.has(result)));
    for (let op = pending.pop(); op; op = pending.pop()) {
      this.t.builder = this.t.builder.located(op.location);
      if (op.results.some((result) => this.cotangents.get(result))) this.reverse(op, pending);
      this.forget(op);
    }
  }

  /** Computes a block again and goes back through the copy, from the cotangents of what it passes on. */
  replay(block: Block, values: readonly Value[], seeds: readonly (Cotangent | undefined)[]): void {
    const { path } = this.task;
    const mapping = new Map(block.arguments.map((argument, i) => [argument, values[i]]));
    const copies = block.ops.slice(0, -1).map((op) => this.t.builder.clone(op, mapping));
    for (const [original, copy] of mapping) if (path.has(original)) path.add(copy);
    this.run(
      copies,
      passedOnBy(block).map((value, i) => [mapping.get(value) ?? value, seeds[i]]),
    );
  }

  refuse(op: Operation, what: string): never {
    return fail(
      this.task.location,
      `cannot take a derivative through ${what}`,
      note(op.location, "the path runs through here"),
    );
  }

  private reverse(op: Operation, earlier: Operation[]): void {
    const { path } = this.task;
    if (scf.For.is(op)) reverseLoop(scf.For.view(op), this);
    else if (scf.If.is(op)) reverseBranch(op, this);
    else if (func.Call.is(op)) this.reverseCall(op);
    else if (op.operands.some((operand) => path.has(operand)) || blocksOf(op).length > 0) {
      const reached = this.cotangentOf(op.results[0])?.reached;
      if (reached) reverseWhere(reached, this, (inner) => this.reverseRun(op, earlier, reached, inner));
      else this.applyRules(op);
    }
  }

  /** The ops in a row that are reached together share one branch, in which they can fuse. */
  private reverseRun(first: Operation, earlier: Operation[], reached: mg.Tensor, inner: Sweep): void {
    const joins = (op: Operation | undefined): boolean =>
      !!op && !!slopesOf(op) && (this.cotangentOf(op.results[0]) ?? { reached }).reached === reached;
    for (let op: Operation | undefined = first; op; op = joins(earlier.at(-1)) ? earlier.pop() : undefined) {
      inner.applyRules(op);
      for (const sweep of [inner, this]) sweep.forget(op);
    }
  }

  private applyRules(op: Operation): void {
    const slopes = slopesOf(op) ?? this.refuse(op, scf.While.is(op) ? "a 'while' loop" : `'${op.name}'`);
    const dy = this.cotangents.get(op.results[0])?.value;
    this.t.builder = this.t.builder.located(op.location);
    for (const { operand, contribution } of slopes) {
      if (dy && this.task.path.has(operand)) this.cotangents.add(operand, contribution(dy, this.t));
    }
  }

  /** One call of a pullback for each set of results that are reached together. */
  private reverseCall(call: Operation): void {
    const groups = new Map<mg.Tensor | undefined, Value[]>();
    for (const result of call.results) {
      const known = this.cotangentOf(result);
      if (known) groups.set(known.reached, [...(groups.get(known.reached) ?? []), result]);
    }
    for (const [reached, results] of groups) {
      if (reached) reverseWhere(reached, this, (inner) => inner.callPullback(call, results));
      else this.callPullback(call, results);
    }
  }

  private callPullback(call: Operation, results: readonly Value[]): void {
    const { flow, callees, path } = this.task;
    const summaries = results.map(({ position }) => flow.summaryOf(call, position));
    const [possibly, surely] = [
      new Set(summaries.flatMap((each) => each.possibly)),
      new Set(summaries.flatMap((each) => each.surely)),
    ];
    const { operands } = call;
    const wanted = [...operands.keys()].filter((place) => possibly.has(place) && path.has(operands[place]));
    if (wanted.length === 0) return;
    const unsure = wanted.filter((place) => !surely.has(place));
    const callee =
      callees.pullback(call, { results: results.map(({ position }) => position), wanted, unsure }, this.task) ??
      this.refuse(call, "an extern function");
    const returned = this.t.builder.create(func.Call, {
      callee,
      args: [...operands, ...results.flatMap((result) => this.cotangents.get(result)?.value ?? [])],
      results: [...typesOf(wanted.map((place) => operands[place])), ...unsure.map(() => mg.scalarType)],
    }).results as mg.Tensor[];
    const reached = new Map(unsure.map((place, i) => [place, returned[wanted.length + i]]));
    for (const [i, place] of wanted.entries()) this.cotangents.add(operands[place], returned[i], reached.get(place));
  }

  private forget({ results }: Operation): void {
    for (const result of results) if (!this.task.variables.has(result)) this.cotangents.own.delete(result);
  }
}
