// The way back through an `scf.for`: its trips in reverse, each computed again from the values that it started with.
import {
  Builder,
  constantIntegerOf,
  type Operation,
  type OpView,
  terminator,
  typesOf,
  type Value,
} from "@mountain-goat/ir-core";
import { mg, scf } from "@mountain-goat/ir-core/dialects";
import { Emitter } from "../emit/emitter.ts";
import type { Index } from "../emit/index-math.ts";
import { isTensor } from "../tensors/tensor-code.ts";
import { Algebra } from "./algebra.ts";
import type { Cotangent } from "./cotangents.ts";
import type { Sweep } from "./sweep.ts";

type Loop = OpView<typeof scf.For>;

/** Relates a loop's counter to its trips, which count from 0. */
class Trips {
  readonly count: Index;
  private readonly first: Index;
  private readonly step: Index;

  constructor({ op, lowerBound, upperBound, step }: Loop) {
    const [first, end, stride] = [lowerBound, upperBound, step].map((bound) => constantIntegerOf(bound) ?? bound);
    const { index } = new Emitter(Builder.before(op));
    this.count = index.ceilDiv(index.max(index.sub(end, first), 0), stride);
    [this.first, this.step] = [first, stride];
  }

  counterOf({ index }: Emitter, trip: Index): Value {
    return index.value(index.add(this.first, index.mul(trip, this.step)));
  }

  /** The trip that has `later` more after it. */
  fromLast({ index }: Emitter, later: Value): Index {
    return index.sub(index.sub(this.count, 1), later);
  }

  tripOf({ index }: Emitter, counter: Value): Index {
    return index.div(index.sub(counter, this.first), this.step);
  }
}

const offsetsOf = ({ index }: Emitter, trip: Index, { type }: mg.Tensor): Value[] =>
  [trip, ...type.shape.map(() => 0)].map((offset) => index.value(offset));

/** Has the loop also give a tensor that holds, for each trip, what it started with at one place. */
function save({ op, region }: Loop, trips: Trips, place: number, initial: mg.Tensor): mg.Tensor {
  const body = region.entry;
  const empty = new Algebra(Builder.before(op)).stretch(0, [trips.count, ...mg.extentsOf(initial)]);
  const carried = body.arguments[place + 1] as mg.Tensor;
  const t = new Algebra(Builder.atStart(body));
  const e = new Emitter(t.builder);
  const offsets = offsetsOf(e, trips.tripOf(e, body.arguments[0]), initial);
  const entry = carried.type.rank === 0 ? carried : t.reshape(carried, [1, ...mg.extentsOf(initial)]);
  body.terminator.setOperands([...body.terminator.operands, t.update(body.addArgument(empty.type), offsets, entry)]);
  op.setOperands([...op.operands, empty]);
  return op.addResult(empty.type);
}

/** The values from outside the loop through which the path enters its body. */
function entrances({ op, region }: Loop, path: ReadonlySet<Value>): Value[] {
  const isOnPath = (inner: Operation): boolean => inner.has(terminator) || inner.results.some((each) => path.has(each));
  const used = new Set(
    op
      .descendants()
      .filter(isOnPath)
      .flatMap((inner) => inner.operands),
  );
  return [...used].filter((value) => path.has(value) && !region.defines(value));
}

/** What the loop back carries: for each cotangent its value and then whether it is reached, unless it is sure to be. */
const cotangentsIn = (state: readonly Value[], isSure: readonly boolean[]): Cotangent[] =>
  isSure.map((sure, i) => ({
    value: state[2 * i] as mg.Tensor,
    reached: sure ? undefined : (state[2 * i + 1] as mg.Tensor),
  }));

export function reverseLoop(loop: Loop, sweep: Sweep): void {
  const { path, flow, callees } = sweep.task;
  const { op, initArgs, results } = loop;
  const body = loop.region.entry;
  if (!initArgs.every(isTensor)) sweep.refuse(op, "a loop that carries anything but tensors");
  const places = [...results.keys()].filter((place) => path.has(results[place]) || path.has(body.arguments[place + 1]));
  const outside = entrances(loop, path);
  const isCertain = (known: Cotangent | undefined): boolean => !!known && !known.reached;
  const steady = new Set(
    flow.steadyPlaces(
      body,
      places.filter((place) => isCertain(sweep.cotangentOf(results[place]))),
    ).places,
  );
  const isSure = [
    ...places.map((place) => steady.has(place)),
    ...outside.map((value) => isCertain(sweep.cotangents.get(value))),
  ];

  const trips = new Trips(loop);
  const { index } = new Emitter(sweep.t.builder);
  const [lowerBound, upperBound, step] = [0, trips.count, 1].map((bound) => index.value(bound));
  const initial = [...places.map((place) => results[place]), ...outside].flatMap((value) =>
    sweep.cotangents.spelledOut(value),
  );
  const back = sweep.t.builder.create(scf.For, { lowerBound, upperBound, step, initArgs: initial });
  const block = back.region.addBlock(typesOf([step, ...initial]));

  const inner = sweep.inside(block);
  const e = new Emitter(inner.t.builder);
  const trip = trips.fromLast(e, block.arguments[0]);
  // Stand-ins of the right sizes, until it is known which of them the way back reads.
  const starts = initArgs.map((input) => e.create(mg.Variable, { input }));
  const running = cotangentsIn(block.arguments.slice(1), isSure);
  for (const [i, value] of outside.entries()) inner.cotangents.own.set(value, running[places.length + i]);
  const seeds = new Map(places.map((place, i) => [place, running[i]]));
  inner.replay(
    body,
    [trips.counterOf(e, trip), ...starts.map(({ result }) => result)],
    results.map((_, place) => seeds.get(place)),
  );
  const next = [...places.map((place) => starts[place].result), ...outside].flatMap((value) =>
    inner.cotangents.spelledOut(value),
  );
  e.create(scf.Yield, { results: next });
  callees.tidyReplay(back.op);

  for (const [place, start] of starts.entries()) {
    if (!start.op.block) continue;
    const t = new Algebra(Builder.before(start.op));
    const [here, extents] = [new Emitter(t.builder), mg.extentsOf(start.input)];
    const offsets = offsetsOf(here, trips.fromLast(here, block.arguments[0]), start.input);
    const entry = t.slice(save(loop, trips, place, start.input), offsets, [1, ...extents]);
    start.op.replaceWith([t.reshape(entry, extents)]);
  }

  const final = cotangentsIn(back.results, isSure);
  for (const [i, value] of outside.entries()) sweep.cotangents.own.set(value, final[places.length + i]);
  for (const [i, place] of places.entries()) sweep.cotangents.add(initArgs[place], final[i].value, final[i].reached);
}
