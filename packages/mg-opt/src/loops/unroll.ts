import {
  type AffineExpr,
  affineAdd,
  affineCeilDiv,
  affineDim,
  affineFloorDiv,
  affineMap,
  affineMul,
  affineSub,
  Builder,
  booleanOption,
  definePass,
  type Operation,
  type PassContext,
  type Value,
} from "@mountain-goat/ir-core";
import { affine, arith } from "@mountain-goat/ir-core/dialects";
import { counterOf, Expressions, type Loop, tripCountOf } from "./bounds.ts";
import { functionsIn, remark } from "./loop-pass.ts";
import { countOption } from "./options.ts";

const MOST_UNROLLED_OPS = 100_000;

/** Writes out `trips` trips of the loop, from `first` on, and gives the values that the last one yields. */
function repeatBody(builder: Builder, loop: Loop, first: Value, carried: readonly Value[], trips: number): Value[] {
  const body = loop.region.entry;
  const ops = body.ops.slice(0, -1);
  let values = [...carried];
  for (let trip = 0; trip < trips; trip++) {
    const map = affineMap(1, 0, [affineAdd(affineDim(0), trip * loop.step)]);
    const counter =
      trip > 0 && counterOf(loop).isUsed ? builder.value(affine.Apply, { map, mapOperands: [first] }) : first;
    const mapping = new Map([counter, ...values].map((value, i) => [body.arguments[i], value]));
    for (const op of ops) builder.clone(op, mapping);
    values = body.terminator.operands.map((value) => mapping.get(value) ?? value);
  }
  return values;
}

class Unroller {
  private readonly exprs = new Expressions();
  private readonly lower: AffineExpr[];
  private readonly upper: AffineExpr[];
  private readonly builder: Builder;

  constructor(private readonly loop: Loop) {
    [this.lower, this.upper] = this.exprs.boundsOf(loop);
    if (this.lower.every((bound) => typeof bound === "number")) this.lower = [Math.max(...this.lower)];
    this.builder = Builder.before(loop.op);
  }

  get hasOneStart(): boolean {
    return this.lower.length === 1;
  }

  /** For a loop with one start, and a known number of trips. */
  byKnownTrips(trips: number, factor: number, unrollsCleanup: boolean): Value[] {
    const { loop, builder } = this;
    const [[start], left] = [this.lower, trips % factor];
    const [split, end] = [trips - left, trips].map((count) => affineAdd(start, count * loop.step));
    const values =
      trips < 2 * factor
        ? this.straight(start, loop.inits, trips - left)
        : this.rolled(builder, [start], [split], loop.inits, factor);
    if (left <= 1 || unrollsCleanup) return this.straight(split, values, left);
    return this.rolled(builder, [split], [end], values, 1);
  }

  byUnknownTrips(factor: number): Value[] {
    const { loop, builder, lower, upper } = this;
    if (lower.length > 1 || upper.length > 1) return this.guarded(factor);
    const groups = affineFloorDiv(affineCeilDiv(affineSub(upper[0], lower[0]), loop.step), factor);
    const split = affineAdd(lower[0], affineMul(groups, factor * loop.step));
    // Where the end is below the start, so is the split, and the cleanup loop must not start from there.
    return this.rolled(builder, [lower[0], split], upper, this.rolled(builder, lower, [split], loop.inits, factor), 1);
  }

  /** With `min` or `max`, no affine bound says where the last whole group ends, so each group asks if it is whole. */
  private guarded(factor: number): Value[] {
    const { loop, exprs, upper } = this;
    const group = (builder: Builder, first: Value, carried: readonly Value[]): Value[] => {
      const last = affineAdd(exprs.dim(first), (factor - 1) * loop.step);
      const margins = upper.map((end) => affineSub(end, affineAdd(last, 1)));
      const branch = exprs.buildIf(builder, margins, carried);
      const [whole, part] = [branch.thenRegion, branch.elseRegion].map((region) => builder.at(region.addBlock()));
      whole.create(affine.Yield, { operands: repeatBody(whole, loop, first, carried, factor) });
      part.create(affine.Yield, { operands: this.rolled(part, [exprs.dim(first)], upper, carried, 1) });
      return [...branch.results];
    };
    const [start, end] = affine.boundsOf(loop);
    return affine.buildFor(this.builder, start, end, group, { step: factor * loop.step, inits: loop.inits });
  }

  private rolled(builder: Builder, lower: AffineExpr[], upper: AffineExpr[], inits: readonly Value[], factor: number) {
    const { loop, exprs } = this;
    const body = (inner: Builder, first: Value, carried: readonly Value[]): Value[] =>
      repeatBody(inner, loop, first, carried, factor);
    return affine.buildFor(builder, exprs.apply(lower), exprs.apply(upper), body, { step: factor * loop.step, inits });
  }

  private straight(start: AffineExpr, carried: readonly Value[], trips: number): Value[] {
    const { loop, builder } = this;
    if (trips === 0) return [...carried];
    const { map, operands } = this.exprs.apply([start]);
    const first =
      typeof start === "number"
        ? arith.indexConstant(builder, start)
        : builder.value(affine.Apply, { map, mapOperands: operands });
    const values = repeatBody(builder, loop, first, carried, trips);
    if (!first.isUsed && !values.includes(first)) first.definingOp?.erase();
    return values;
  }
}

interface Request {
  readonly unrollFactor: number;
  readonly unrollFull: boolean;
  readonly unrollUpToFactor: boolean;
  readonly cleanupUnroll: boolean;
}

/** The loop's new results, or why it stays. */
function unrolled(loop: Loop, { unrollFactor, unrollFull, unrollUpToFactor, cleanupUnroll }: Request) {
  const unroller = new Unroller(loop);
  const trips = unroller.hasOneStart ? tripCountOf(loop) : undefined;
  if (unrollFull && trips === undefined) return "its number of trips is not a constant";
  const isShort = trips !== undefined && trips < unrollFactor;
  if (isShort && trips > 1 && !(unrollFull || unrollUpToFactor || cleanupUnroll))
    return `it makes ${trips} trips, fewer than the factor of ${unrollFactor}`;
  const factor = trips !== undefined && (unrollFull || isShort) ? Math.max(trips, 1) : unrollFactor;
  if (factor * loop.op.descendants().length > MOST_UNROLLED_OPS || !Number.isSafeInteger(factor * loop.step))
    return `${factor} copies of its body would be too large`;
  return trips === undefined ? unroller.byUnknownTrips(factor) : unroller.byKnownTrips(trips, factor, cleanupUnroll);
}

function unroll(loop: Loop, request: Request, context: PassContext): boolean {
  const results = unrolled(loop, request);
  if (typeof results === "string") remark(context, loop.op, `not unrolled: ${results}`);
  else loop.op.replaceWith(results);
  return typeof results !== "string";
}

/** Inner loops first. */
const loopsIn = (owner: Operation): Operation[] => owner.descendants("post").filter((op) => affine.For.is(op));

function innermostLoops(owner: Operation): Operation[] {
  const [loops, outer] = [loopsIn(owner), new Set<Operation>()];
  for (const loop of loops) for (let op = loop.parentOp; op && !outer.has(op); op = op.parentOp) outer.add(op);
  return loops.filter((loop) => !outer.has(loop));
}

export const affineLoopUnroll = definePass({
  name: "affine-loop-unroll",
  summary: "Unrolls innermost affine loops",
  options: {
    unrollFactor: countOption("How many trips become one", 4, 1),
    unrollUpToFactor: booleanOption("Unrolls fully a loop with fewer trips than the factor"),
    unrollFull: booleanOption("Unrolls fully each loop with a constant number of trips"),
    unrollNumReps: countOption("How many times the innermost loops are found and unrolled", 1),
    unrollFullThreshold: countOption("With unroll-full: the loops, at any depth, with at most this many trips", 0),
    cleanupUnroll: booleanOption("Unrolls fully the loop over the trips that are left over, if their number is known"),
  },
  run(root, options, context) {
    const { unrollFull, unrollFullThreshold, unrollFactor, unrollNumReps } = options;
    if (unrollFactor === 1 && !unrollFull) return;
    for (const owner of functionsIn(root)) {
      if (unrollFull && unrollFullThreshold > 0) {
        for (const op of loopsIn(owner)) {
          const loop = affine.For.view(op);
          if ((tripCountOf(loop) ?? Infinity) <= unrollFullThreshold) unroll(loop, options, context);
        }
        continue;
      }
      for (let round = 0; round < unrollNumReps; round++) {
        const done = innermostLoops(owner).filter((op) => unroll(affine.For.view(op), options, context));
        if (done.length === 0) break;
      }
    }
  },
});
