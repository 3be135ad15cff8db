// The functions that derivatives call. Each is made once, however many calls need it.
import {
  type Block,
  Builder,
  isRemovable,
  type Operation,
  type SymbolTable,
  symbolRefAttr,
  type Type,
  terminator,
  typesOf,
  type Value,
} from "@mountain-goat/ir-core";
import { func, mg } from "@mountain-goat/ir-core/dialects";
import { addOwnFunction, ownName } from "../tensors/seal-symbols.ts";
import { SizeTracker } from "../tensors/size-tracker.ts";
import { passedOnBy } from "../tensors/tensor-code.ts";
import { bodyOf, type Flow } from "./flow.ts";
import { prune } from "./prune.ts";
import { Sweep, type Task } from "./sweep.ts";

/** A pullback takes a function's arguments and the cotangents of some results. All here are places. */
interface Signature {
  readonly results: readonly number[];
  /** It returns the cotangents of these parameters, */
  readonly wanted: readonly number[];
  /** and then whether each of these was reached. */
  readonly unsure: readonly number[];
}

const nameOf = (op: Operation): string => func.Func.view(op).sym_name;

export class Callees {
  readonly made: Operation[] = [];
  private readonly pullbacks = new Map<string, string>();
  /** For each function, one that computes the same and neither prints nor asserts. It may be the function itself. */
  private readonly quiet = new Map<Operation | undefined, Operation>();
  /** Bodies are written later, so that a long chain of calls needs no deep recursion. */
  private readonly unwritten: (() => void)[] = [];

  constructor(
    private readonly symbols: SymbolTable,
    private readonly flow: Flow,
  ) {}

  /** The name of the pullback for a call, unless the callee has no body. */
  pullback(call: Operation, signature: Signature, { location }: Task): string | undefined {
    const callee = this.flow.calleeOf(call);
    const forward = bodyOf(callee);
    if (!callee || !forward) return undefined;
    const { results, wanted, unsure } = signature;
    const key = `${results} ${wanted} ${nameOf(callee)}`;
    const known = this.pullbacks.get(key);
    if (known) return known;
    const outputs = results.map((place) => forward.terminator.uses[place].value);
    const parameters = wanted.map((place) => forward.arguments[place]);
    const { op, name, body } = this.declare(
      callee,
      "pullback",
      [...forward.arguments, ...outputs],
      [...typesOf(parameters), ...unsure.map(() => mg.scalarType)],
    );
    this.pullbacks.set(key, name);
    this.unwritten.push(() => {
      const path = this.flow.between(parameters, outputs);
      this.writePullback(forward, body, signature, {
        flow: this.flow,
        callees: this,
        location,
        variables: new Set(),
        path,
      });
      this.tidyReplay(op);
    });
    return name;
  }

  /** Leaves, of code that has been copied to run again, only what the way back reads. */
  tidyReplay(root: Operation): void {
    // A tensor whose size alone is needed is not needed.
    new SizeTracker(() => {}).run(root);
    prune(root, () => false);
    for (const op of root.descendants()) {
      const callee = this.flow.calleeOf(op);
      if (callee) op.setAttribute("callee", symbolRefAttr(nameOf(this.quietTwin(callee))));
    }
  }

  writeBodies(): void {
    for (let write = this.unwritten.pop(); write; write = this.unwritten.pop()) write();
  }

  private writePullback(forward: Block, body: Block, { results, wanted, unsure }: Signature, task: Task): void {
    const sweep = new Sweep(task, Builder.atEnd(body));
    const given = body.arguments.slice(forward.arguments.length) as mg.Tensor[];
    const seeds = new Map(results.map((place, i) => [place, { value: given[i] }]));
    sweep.replay(
      forward,
      body.arguments,
      passedOnBy(forward).map((_, place) => seeds.get(place)),
    );
    const part = (which: number) => (place: number) => sweep.cotangents.spelledOut(body.arguments[place])[which];
    sweep.t.builder.create(func.Return, { values: [...wanted.map(part(0)), ...unsure.map(part(1))] });
  }

  private quietTwin(callee: Operation): Operation {
    for (const op of this.flow.calleesFirst(callee, (each) => this.quiet.has(each))) {
      const body = bodyOf(op);
      this.quiet.set(
        op,
        body && !op.descendants().every((inner) => this.mayRepeat(inner)) ? this.silence(op, body) : op,
      );
    }
    return this.quiet.get(callee) ?? callee;
  }

  private mayRepeat(op: Operation): boolean {
    const callee = this.flow.calleeOf(op);
    if (callee) return this.quiet.get(callee) === callee;
    return (
      op.regions.length > 0 || op.has(terminator) || mg.CheckEqual.is(op) || mg.CheckAtMost.is(op) || isRemovable(op)
    );
  }

  private silence(callee: Operation, forward: Block): Operation {
    const { op, body } = this.declare(callee, "quiet", forward.arguments, typesOf(passedOnBy(forward)));
    const mapping = new Map(forward.arguments.map((argument, i) => [argument, body.arguments[i]]));
    for (const inner of forward.ops) body.insert(inner.clone(mapping));
    this.unwritten.push(() => this.tidyReplay(op));
    return op;
  }

  private declare(callee: Operation, suffix: string, inputs: readonly Value[], results: readonly Type[]) {
    const stem = nameOf(callee).replace(ownName(""), "");
    const added = addOwnFunction(this.symbols, `${stem}.${suffix}`, callee, typesOf(inputs), results);
    this.quiet.set(added.op, added.op);
    this.made.push(added.op);
    return added;
  }
}
