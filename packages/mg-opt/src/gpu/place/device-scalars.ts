// Which scalars live on the device: those that are computed from a tensor's elements.
import type { Operation, SymbolTable, Use, Value } from "@mountain-goat/ir-core";
import { func, mg, scf, tensor } from "@mountain-goat/ir-core/dialects";
import { isElementwise } from "../../emit/arithmetic.ts";
import { blocksOf, carriedBy, isTensor, passedOnBy, rankOf } from "../../tensors/tensor-code.ts";

export const isScalar = (value: Value): boolean => isTensor(value) && value.type.rank === 0;

export const isLoop = (op: Operation): boolean => scf.For.is(op) || scf.While.is(op);

/** The outermost loop around the op that all the values are defined ahead of, or else the op. */
export function outermostLoop(user: Operation, values: readonly Value[]): Operation {
  let anchor = user;
  for (let op = user; op.parentOp && !func.Func.is(op.parentOp); op = op.parentOp) {
    if (values.some(({ block }) => block === op.block)) break;
    if (isLoop(op.parentOp)) anchor = op.parentOp;
  }
  return anchor;
}

/** An op that takes a `tensor<1xf64>` wherever it takes a scalar. */
export const takesEitherForm = (op: Operation): boolean =>
  isElementwise(op) || mg.Broadcast.is(op) || mg.Reshape.is(op) || tensor.Cast.is(op);

const hasElements = (op: Operation): boolean => [...op.operands, ...op.results].some((value) => rankOf(value) > 0);

export class DeviceScalars {
  readonly values = new Set<Value>();
  /** For an operand that is only handed on, the values that it becomes. They are all in the same place. */
  private readonly receivers = new Map<Use, readonly Value[]>();
  /** Values that share a place with others. */
  private readonly partners = new Map<Value, readonly Value[]>();
  /** For the ops of a loop that has no tensor in it or in a loop around it, that loop. The host runs it faster. */
  private readonly hostLoops = new Map<Operation, Operation>();

  /** `functions` are all those with tensor code, and `isOurs` says of one whether its signature may change. */
  constructor(functions: readonly Operation[], symbols: SymbolTable, isOurs: (owner: Operation) => boolean) {
    const results = new Map<Operation | undefined, Value[][]>();
    for (const owner of functions.filter(isOurs)) {
      const { terminator } = owner.regions[0].entry;
      results.set(
        owner,
        terminator.uses.map((use) => this.link([use], [])),
      );
    }
    for (const op of functions.flatMap((owner) => owner.descendants())) {
      if (isLoop(op)) this.noteLoop(op);
      else if (scf.If.is(op)) this.noteBranch(op);
      else if (mg.Reshape.is(op) && isScalar(op.results[0]) && hasElements(op)) this.values.add(op.results[0]);
      else if (func.Call.is(op)) {
        const callee = symbols.lookup(func.Call.view(op).callee);
        for (const [i, group] of results.get(callee)?.entries() ?? []) {
          group.push(op.results[i]);
          this.partners.set(op.results[i], group);
        }
        if (callee && results.has(callee))
          for (const [i, use] of op.uses.entries()) this.link([use], [callee.regions[0].entry.arguments[i]]);
      }
    }
    this.spread();
  }

  /** Whether the operand is handed on to a scalar on the device, and so must be there itself. */
  isWantedOnDevice(use: Use): boolean {
    const [receiver] = this.receivers.get(use) ?? [];
    return this.values.has(receiver);
  }

  private link(uses: readonly Use[], group: Value[]): Value[] {
    for (const use of uses) this.receivers.set(use, group);
    for (const value of group) this.partners.set(value, group);
    return group;
  }

  private noteLoop(loop: Operation): void {
    let around = loop.parentOp;
    while (around && !isLoop(around)) around = around.parentOp;
    if (!around && !hasElements(loop) && !loop.holds(hasElements))
      for (const op of [loop, ...loop.descendants()]) this.hostLoops.set(op, loop);
    const [count, blocks] = [loop.results.length, blocksOf(loop)];
    if (carriedBy(loop).length !== count || blocks.some((block) => passedOnBy(block).length !== count)) return;
    const senders = [loop, ...blocks.map(({ terminator }) => terminator)];
    for (const [i, result] of loop.results.entries()) {
      const group = [result, ...blocks.map((block) => block.arguments.at(i - count) as Value)];
      if (!group.every(isScalar)) continue;
      this.link(
        senders.map(({ uses }) => uses.at(i - count) as Use),
        group,
      );
    }
  }

  private noteBranch(branch: Operation): void {
    for (const [i, result] of branch.results.entries()) {
      this.link(
        blocksOf(branch).map(({ terminator }) => terminator.uses[i]),
        [result],
      );
    }
  }

  private spread(): void {
    const reached = new Set<readonly Value[]>();
    const reach = (group: readonly Value[] | undefined): void => {
      if (!group || reached.has(group)) return;
      reached.add(group);
      for (const value of group) if (isScalar(value)) this.values.add(value);
    };
    for (const value of this.values) {
      reach(this.partners.get(value));
      for (const use of value.uses) {
        const loop = this.hostLoops.get(use.owner);
        if (loop && !loop.regions.some((region) => region.defines(value))) continue;
        reach(takesEitherForm(use.owner) ? use.owner.results : this.receivers.get(use));
      }
    }
  }
}
