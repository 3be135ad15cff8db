// Which values a derivative flows through.
import {
  type Block,
  constantIntegerOf,
  type Operation,
  type OpView,
  type SymbolTable,
  type Value,
} from "@mountain-goat/ir-core";
import { func, scf } from "@mountain-goat/ir-core/dialects";
import { blocksOf, capturedBy, passedOnBy } from "../tensors/tensor-code.ts";
import { slopesOf } from "./rules.ts";

/** The values that a result or a block's argument of a loop or a branch can be. Undefined for any other value. */
export function mergedInto(value: Value): Value[] | undefined {
  const op = value.definingOp ?? value.block?.parentOp;
  if (!op) return undefined;
  const passed = (block: Block, position: number): Value => block.terminator.uses[position].value;
  const { position } = value;
  if (scf.If.is(op)) return blocksOf(op).map((block) => passed(block, position));
  if (scf.For.is(op)) {
    const place = value.definingOp ? position : position - 1;
    return place < 0 ? [] : [scf.For.view(op).initArgs[place], passed(op.regions[0].entry, place)];
  }
  if (!scf.While.is(op)) return undefined;
  const [test, body] = blocksOf(op);
  return value.block === test && !value.definingOp
    ? [op.uses[position].value, passed(body, position)]
    : [passed(test, position + 1)];
}

/** The body of a function, if it is one that can be differentiated. */
export function bodyOf(callee: Operation | undefined): Block | undefined {
  const body = callee?.regions[0]?.first;
  return func.Return.is(body?.last) ? body : undefined;
}

/** The places of the parameters that one result of a function passes a derivative on to. */
interface Summary {
  readonly possibly: readonly number[];
  /** Whichever way its branches go. */
  readonly surely: readonly number[];
}

export class Flow {
  private readonly summaries = new Map<Operation | undefined, Summary[]>();

  constructor(private readonly symbols: SymbolTable) {}

  calleeOf(op: Operation | undefined): Operation | undefined {
    const call = func.Call.match(op);
    return call && this.symbols.lookup(call.callee);
  }

  /** Each function that `root` leads to, and `root`, after those that it calls. None that `isDone`. */
  calleesFirst(root: Operation, isDone: (op: Operation) => boolean): Operation[] {
    const [order, seen]: [Operation[], Set<Operation>] = [[], new Set()];
    const pending = [{ op: root, isEntered: false }];
    for (let top = pending.pop(); top; top = pending.pop()) {
      if (top.isEntered) order.push(top.op);
      if (seen.has(top.op) || isDone(top.op)) continue;
      seen.add(top.op);
      pending.push({ op: top.op, isEntered: true });
      top.op.walk((inner) => {
        const op = this.calleeOf(inner);
        if (op) pending.push({ op, isEntered: false });
      });
    }
    return order;
  }

  /** For a result of a call. Of a function with no body, or one that calls itself, all must be feared. */
  summaryOf(call: Operation, result: number): Summary {
    const callee = this.calleeOf(call);
    if (callee && !this.summaries.has(callee)) {
      const order = this.calleesFirst(callee, (op) => this.summaries.has(op));
      for (const op of order) this.summaries.set(op, []);
      for (const op of order) this.summaries.set(op, this.summarize(op));
    }
    return this.summaries.get(callee)?.[result] ?? { possibly: [...call.uses.keys()], surely: [] };
  }

  /** The values on a path from a variable to an output. The search goes no further back than where it `stops`. */
  between(
    variables: readonly Value[],
    outputs: readonly Value[],
    stops: (value: Value) => boolean = () => false,
  ): Set<Value> {
    const users = new Map<Value, Value[]>(outputs.map((output) => [output, []]));
    for (const value of users.keys()) {
      for (const source of stops(value) ? [] : this.sourcesOf(value)) {
        if (!users.has(source)) users.set(source, []);
        users.get(source)?.push(value);
      }
    }
    const path = new Set(variables.filter((variable) => users.has(variable)));
    for (const value of path) for (const user of users.get(value) ?? []) path.add(user);
    return path;
  }

  /** What the outputs reach through these ops, whichever way branches go and however many trips loops make. */
  surelyReached(ops: readonly Operation[], outputs: readonly Value[]): Set<Value> {
    const reached = new Set(outputs);
    for (const op of ops.toReversed()) {
      const results = op.results.filter((result) => reached.has(result));
      if (results.length > 0)
        for (const value of this.sureSources(
          op,
          results.map(({ position }) => position),
        ))
          reached.add(value);
    }
    return reached;
  }

  /** Of some places of carried values, those that every trip surely reaches again; and all that a trip then reaches. */
  steadyPlaces(body: Block, initial: readonly number[]): { places: readonly number[]; reached: Set<Value> } {
    for (let places = initial; ; ) {
      const reached = this.reachedIn(body, places);
      const kept = places.filter((place) => reached.has(body.arguments[place + 1]));
      if (kept.length === places.length) return { places, reached };
      places = kept;
    }
  }

  private sourcesOf(value: Value): readonly Value[] {
    const op = value.definingOp;
    const merged = mergedInto(value);
    if (merged || !op) return merged ?? [];
    if (func.Call.is(op)) return this.summaryOf(op, value.position).possibly.map((place) => op.uses[place].value);
    return slopesOf(op)?.map(({ operand }) => operand) ?? capturedBy(op);
  }

  private sureSources(op: Operation, places: readonly number[]): readonly Value[] {
    if (func.Call.is(op))
      return places.flatMap((place) => this.summaryOf(op, place).surely).map((place) => op.uses[place].value);
    if (scf.For.is(op)) return this.sureSourcesOfLoop(scf.For.view(op), places);
    if (!scf.If.is(op)) return slopesOf(op)?.map(({ operand }) => operand) ?? [];
    const [first, second] = blocksOf(op).map((block) => this.reachedIn(block, places));
    return [...first].filter((value) => second.has(value));
  }

  private sureSourcesOfLoop(
    { lowerBound, upperBound, initArgs, region }: OpView<typeof scf.For>,
    initial: readonly number[],
  ): Value[] {
    const { places, reached } = this.steadyPlaces(region.entry, initial);
    const [from = Number.NaN, to = Number.NaN] = [lowerBound, upperBound].map(constantIntegerOf);
    return from < to
      ? [...reached, ...initArgs.filter((_, place) => reached.has(region.entry.arguments[place + 1]))]
      : places.map((place) => initArgs[place]);
  }

  private reachedIn(block: Block, places: readonly number[]): Set<Value> {
    const passed = passedOnBy(block);
    return this.surelyReached(
      block.ops,
      places.map((place) => passed[place]),
    );
  }

  private summarize(callee: Operation): Summary[] {
    const body = bodyOf(callee);
    if (!body) return [];
    const placesIn = (values: Set<Value>): number[] =>
      body.arguments.filter((each) => values.has(each)).map(({ position }) => position);
    return passedOnBy(body).map((result, place) => ({
      possibly: placesIn(this.between(body.arguments, [result])),
      surely: placesIn(this.reachedIn(body, [place])),
    }));
  }
}
