import {
  type Block,
  type Builder,
  type Location,
  type OpDefinition,
  pure,
  type Type,
  type Value,
} from "@mountain-goat/ir-core";
import { scf } from "@mountain-goat/ir-core/dialects";
import { FloatMath } from "./float-math.ts";
import { type Index, IndexMath } from "./index-math.ts";

export interface Range {
  readonly from?: Index;
  readonly to: Index;
  readonly step?: Index;
}

/** Writes straight-line code and loops at a cursor that follows the nesting, and never writes one pure op twice. */
export class Emitter {
  readonly index = new IndexMath(this);
  readonly float: FloatMath = new FloatMath(this);
  private readonly scopes = [new Map<string, Value>()];
  private readonly numbers = new Map<Value, number>();

  constructor(public builder: Builder) {}

  create<View, Fields>(definition: OpDefinition<View, Fields>, fields: Fields): View {
    return this.builder.create(definition, fields);
  }

  /** The op's one result. For a pure op, that of its twin, if one is in reach. */
  value<View, Fields>(definition: OpDefinition<View, Fields>, fields: Fields): Value {
    const op = definition.make(this.builder.location, fields);
    if (!op.has(pure)) return this.builder.insert(op).results[0];
    const parts = [...Object.values(op.attributes), op.results[0].type].map(({ id }) => id);
    const key = `${op.name} ${op.operands.map((operand) => this.numberOf(operand))} ${parts}`;
    const twin = this.scopes.findLast((scope) => scope.has(key))?.get(key);
    if (twin) op.erase();
    else this.scopes[this.scopes.length - 1].set(key, this.builder.insert(op).results[0]);
    return twin ?? op.results[0];
  }

  /** Moves the cursor into a nested block for the length of `write`. */
  inside<T>(builder: Builder, write: () => T): T {
    const outer = this.builder;
    this.builder = builder;
    this.scopes.push(new Map());
    const result = write();
    this.scopes.pop();
    this.builder = outer;
    return result;
  }

  /** What `write` makes is told, in a debugger or a profile, as coming from `location`. */
  from<T>(location: Location, write: () => T): T {
    const outer = this.builder;
    this.builder = outer.located(location);
    const result = write();
    this.builder = outer;
    return result;
  }

  /** Fills a block of `scf`, and ends it with what `write` gives. */
  fill(block: Block, write: () => readonly Value[]): void {
    this.inside(this.builder.at(block), () => this.create(scf.Yield, { results: write() }));
  }

  /** A loop that carries values from trip to trip. One that is known to make one trip or none is no loop. */
  fold(
    { from = 0, to, step = 1 }: Range,
    initial: readonly Value[],
    body: (i: Index, carried: readonly Value[]) => readonly Value[],
  ): readonly Value[] {
    if (from === to) return initial;
    if (typeof from === "number" && typeof to === "number" && typeof step === "number" && to <= from + step) {
      return to <= from ? initial : body(from, initial);
    }
    const [lower, upper, stride] = [from, to, step].map((bound) => this.index.value(bound));
    return scf.buildFor(this.builder, { lower, upper, step: stride, inits: initial }, (builder, i, carried) =>
      this.inside(builder, () => body(i, carried)),
    );
  }

  loop(range: Range, body: (i: Index) => void): void {
    this.fold(range, [], (i) => {
      body(i);
      return [];
    });
  }

  /** Goes on from `initial` for as long as `holds`, and gives the values for which it first does not. */
  repeatWhile(
    initial: readonly Value[],
    holds: (carried: readonly Value[]) => Value,
    body: (carried: readonly Value[]) => readonly Value[],
  ): readonly Value[] {
    const types = initial.map(({ type }) => type);
    const { before, after, results } = this.create(scf.While, { inits: initial, results: types });
    const [test, trip] = [before.addBlock(types), after.addBlock(types)];
    this.inside(this.builder.at(test), () =>
      this.create(scf.Condition, { condition: holds(test.arguments), args: test.arguments }),
    );
    this.fill(trip, () => body(trip.arguments));
    return results;
  }

  /** Calls `body` with the start and the size of each piece of `0..total`. Only the last can be short. */
  pieces(total: Index, size: Index, body: (start: Index, size: Index) => void): void {
    this.loop({ to: total, step: size }, (start) => body(start, this.index.pieceSize(total, start, size)));
  }

  when(condition: Value | boolean, body: () => void): void {
    if (condition === true) body();
    if (typeof condition === "boolean") return;
    scf.buildIf(this.builder, condition, [], (builder) => {
      this.inside(builder, body);
      return [];
    });
  }

  choose(
    condition: Value | boolean,
    types: readonly Type[],
    ifTrue: () => readonly Value[],
    ifFalse: () => readonly Value[],
  ): readonly Value[] {
    if (typeof condition === "boolean") return condition ? ifTrue() : ifFalse();
    const branch = (write: () => readonly Value[]) => (builder: Builder) => this.inside(builder, write);
    return scf.buildIf(this.builder, condition, types, branch(ifTrue), branch(ifFalse));
  }

  private numberOf(value: Value): number {
    const number = this.numbers.get(value) ?? this.numbers.size;
    this.numbers.set(value, number);
    return number;
  }
}
