// Turns a function, once, into closures over numbered slots. Loops and branches become jumps between runs of them.
import { type Block, fail, type OpDefinition, type Operation, type Region, type Value } from "@mountain-goat/ir-core";
import type { Mixed } from "@mountain-goat/ir-core/dialects";
import { wrapping } from "./integers.ts";
import type { Machine } from "./machine.ts";
import { type Callee, type Code, type Exit, Run, type Slots, type Step, type Thread } from "./thread.ts";
import { type Datum, Fault, type Integer } from "./values.ts";

/** Says what an op does, by giving the translator its steps. */
export type Semantics = (op: Operation, t: Translator) => void;
/** A dialect's ops, by name. */
export type Table = readonly (readonly [string, Semantics])[];

/** An entry that sees the op's parts by name. */
export const on = <View, Named>(
  definition: OpDefinition<View, Named>,
  translate: (view: View, t: Translator) => void,
): [string, Semantics] => [definition.name, (op, t) => translate(definition.view(op), t)];

/** Entries for a family of ops, which `meaning` tells apart by their rules. */
export const family = <Rule>(
  prefix: string,
  rules: Readonly<Record<string, Rule>>,
  meaning: (rule: Rule) => Semantics,
): Table => Object.entries(rules).map(([name, rule]) => [prefix + name, meaning(rule)]);

export const named = (prefix: string, ops: Readonly<Record<string, Semantics>>): Table =>
  family(prefix, ops, (each) => each);

export function read(slots: Slots, places: readonly number[]): Datum[] {
  const values = [];
  for (let i = 0; i < places.length; i++) values.push(slots[places[i]]);
  return values;
}

export class Translator {
  private readonly initial: Slots = [undefined];
  private readonly places = new Map<Value, number>();
  private readonly runs = new Map<Block, Run>();
  private current = new Run();
  private onLeave: ((terminator: Operation) => void) | undefined;

  /** `op` owns the region, and later is the op being translated. */
  constructor(
    readonly machine: Machine,
    private op: Operation,
  ) {}

  translate(body: Region): Code {
    const entry = this.current;
    this.blocks(body);
    return { entry, slots: this.initial, parameters: this.slots(body.entry.arguments) };
  }

  /** A slot that belongs to no value. */
  temporary(initial?: Datum): number {
    return this.initial.push(initial) - 1;
  }

  slot(value: Mixed): number {
    if (typeof value === "number") return this.temporary(value);
    const place = this.places.get(value) ?? this.temporary();
    this.places.set(value, place);
    return place;
  }

  slots(values: readonly Mixed[]): number[] {
    return values.map((value) => this.slot(value));
  }

  constant(result: Value, datum: Datum): void {
    this.initial[this.slot(result)] = datum;
  }

  step(step: Step): void {
    this.current.steps.push(step);
    this.current.ops.push(this.op);
  }

  define(result: Value, compute: (slots: Slots, thread: Thread) => Datum): void {
    const place = this.slot(result);
    this.step((slots, thread) => {
      slots[place] = compute(slots, thread);
    });
  }

  /** A step that is a function of the operands, and gives the op's result if it has one. */
  apply(operands: readonly Mixed[], compute: (...operands: Datum[]) => Datum): void {
    const places = this.slots(operands);
    const [a, b, c] = places;
    const to = this.op.results.length > 0 ? this.slot(this.op.results[0]) : this.temporary();
    const byCount: Step[] = [
      (slots) => {
        slots[to] = compute();
      },
      (slots) => {
        slots[to] = compute(slots[a]);
      },
      (slots) => {
        slots[to] = compute(slots[a], slots[b]);
      },
      (slots) => {
        slots[to] = compute(slots[a], slots[b], slots[c]);
      },
    ];
    this.step(
      byCount[places.length] ??
        ((slots) => {
          slots[to] = compute(...read(slots, places));
        }),
    );
  }

  /** Copies all at once, so that values may swap places. */
  move(from: readonly number[], to: readonly number[]): void {
    const targets = new Set(to);
    if (from.some((place, i) => place !== to[i] && targets.has(place))) {
      const between = from.map(() => this.temporary());
      this.move(from, between);
      this.move(between, to);
    } else if (from.length > 0) {
      this.step((slots) => {
        for (let i = 0; i < from.length; i++) slots[to[i]] = slots[from[i]];
      });
    }
  }

  assign(from: readonly Value[], to: readonly Value[]): void {
    this.move(this.slots(from), this.slots(to));
  }

  /** Ends the current run. Steps from here on go to `following`. */
  exit(exit: Exit, following: Run = new Run()): void {
    this.current.exit = exit;
    this.current.ops.push(this.op);
    this.current = following;
  }

  jump(target: Run, following?: Run): void {
    this.exit(() => target, following);
  }

  /** Goes to the arm whose number `choose` gives, and from the end of each to what follows. */
  choose(choose: (slots: Slots) => number, arms: readonly (() => void)[]): void {
    const [starts, after] = [arms.map(() => new Run()), new Run()];
    this.exit((slots) => starts[choose(slots)], starts[0]);
    for (const [i, arm] of arms.entries()) {
      arm();
      this.jump(after, starts[i + 1] ?? after);
    }
  }

  /** Goes to the successor whose number `choose` gives. */
  branch(choose: (slots: Slots) => number, edges: readonly { block: Block; operands: readonly Value[] }[]): void {
    const starts = edges.map(({ block, operands }) => (operands.length > 0 ? new Run() : this.runOf(block)));
    if (edges.length > 1) this.exit((slots) => starts[choose(slots)]);
    for (const [i, { block, operands }] of edges.entries()) {
      if (edges.length > 1 && operands.length === 0) continue;
      if (edges.length > 1) this.current = starts[i];
      this.assign(operands, block.arguments);
      this.jump(this.runOf(block));
    }
  }

  /** All four are slots. */
  loop(counter: number, lower: number, upper: number, stride: number, body: () => void): void {
    const [start, after] = [new Run(), new Run()];
    this.exit((slots) => {
      slots[counter] = slots[lower];
      if (!(slots[lower] < slots[upper])) return after;
      if (slots[stride] <= 0) throw new Fault(`the loop's step is ${slots[stride]}, and must be positive`);
      return start;
    }, start);
    body();
    this.exit((slots) => {
      slots[counter] = advance(slots[counter], slots[stride]);
      return slots[counter] < slots[upper] ? start : after;
    }, after);
  }

  call(calleeIn: (slots: Slots) => Callee, args: readonly Value[]): void {
    const continuation = { call: this.op, results: this.slots(this.op.results), next: new Run() };
    const places = this.slots(args);
    this.exit((slots, thread) => thread.call(calleeIn(slots), read(slots, places), continuation), continuation.next);
  }

  /** Puts a region's code here. `onLeave` translates each terminator that leaves it, after which control goes on. */
  inline(region: Region, onLeave: (terminator: Operation) => void): void {
    if (region.isEmpty) return;
    const [outer, after] = [this.onLeave, region.entry.next && new Run()];
    this.onLeave = (terminator) => {
      onLeave(terminator);
      if (after) this.jump(after);
    };
    this.blocks(region);
    this.onLeave = outer;
    if (after) this.current = after;
  }

  /** The semantics of a terminator whose meaning is up to the op around it. */
  leave(terminator: Operation): void {
    if (!this.onLeave) throw new Fault(`'${terminator.name}' has no region to leave`);
    this.onLeave(terminator);
  }

  private runOf(block: Block): Run {
    const run = this.runs.get(block) ?? new Run();
    this.runs.set(block, run);
    return run;
  }

  private blocks(region: Region): void {
    const owner = this.op;
    for (let block = region.first; block; block = block.next) {
      if (block !== region.first) this.current = this.runOf(block);
      for (let op = block.first; op; op = op.next) {
        this.op = op;
        try {
          this.machine.semanticsOf(op)(op, this);
        } catch (error) {
          if (error instanceof Fault) fail(op.location, error.message, ...error.notes);
          throw error;
        }
      }
    }
    this.op = owner;
  }
}

function advance(counter: Integer, stride: Integer): Integer {
  const next = typeof counter === "number" && typeof stride === "number" ? counter + stride : Number.NaN;
  return Number.isSafeInteger(next) ? next : wrapWide(BigInt(counter) + BigInt(stride));
}

/** Wide enough that a counter passes its bound and does not wrap. */
const wrapWide = wrapping(256);
