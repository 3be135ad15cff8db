// The memory accesses of one function, and whether two of them can touch the same element.
import {
  type AffineExpr,
  affineAdd,
  affineDim,
  affineSub,
  type Effect,
  effectsOf,
  formatAffine,
  type Operation,
  recursiveEffects,
  simplifyAffine,
  substituteAffine,
  type Value,
  VectorType,
} from "@mountain-goat/ir-core";
import { affine } from "@mountain-goat/ir-core/dialects";
import type { Aliasing } from "./aliasing.ts";
import { type Buffer, Buffers, isMemRef, withoutCasts } from "./buffers.ts";
import { below, type Clause, maySatisfy } from "./constraints.ts";
import { type Domain, IterationSpace, isKnown, type Known, numberIn } from "./iteration-space.ts";

export interface Access {
  readonly op: Operation;
  readonly writes: boolean;
  /** Undefined may be any memory, or the world outside. */
  readonly buffer?: Buffer;
  /** What the subscripts index. Undefined where they say nothing, and the whole buffer may be touched. */
  readonly view?: Value;
  /** For each axis, the first element touched and how many are. */
  readonly subscripts: readonly { readonly start: Known; readonly count: number }[];
  readonly domain: Domain;
  /** Equal for accesses that, in one trip of the loops around both, touch just the same elements. */
  readonly place?: string;
  /** Equal for accesses that the constraints cannot tell apart, if their views are the same. */
  readonly shape: number;
}

/** Why a reordering may be wrong. */
export type Obstacle = readonly [source: Access, target: Access] | "too many accesses";

const MOST_ACCESSES = 2048;
const MOST_PAIRS = 4096;

const AFFINE_ACCESSES = [affine.Load, affine.Store, affine.VectorLoad, affine.VectorStore];

export const isAffineAccess = (op: Operation): boolean => AFFINE_ACCESSES.some((kind) => kind.is(op));

/** The value that an affine access loads or stores. */
export const valueMovedBy = (op: Operation): Value => op.results[0] ?? op.uses[0].value;

/** How far the counter at a level is ahead at the target of a dependence, compared with its source. */
export const distanceAt = (level: number): AffineExpr => affineSub(affineDim(2 * level + 1), affineDim(2 * level));

export const forwardAt = (level: number): Clause => below(0, distanceAt(level));
export const backwardAt = (level: number): Clause => below(distanceAt(level), 0);

/** The source has the even dimensions. The target has the odd ones, but for the counters that the two share. */
const renamer =
  (shared: number) =>
  (expr: AffineExpr): AffineExpr =>
    substituteAffine(expr, (variable) =>
      variable.kind === "dim" ? affineDim(2 * variable.position + (variable.position < shared ? 0 : 1)) : variable,
    );

function sameElement(source: Access, target: Access, shared: number, compareSubscripts: boolean): Clause[] {
  const [atSource, atTarget] = [renamer(Infinity), renamer(shared)];
  const meeting = (compareSubscripts ? source.subscripts : []).flatMap(({ start, count }, axis) => {
    const other = target.subscripts[axis];
    if (!isKnown(start) || !isKnown(other?.start)) return [];
    const [from, to] = [atSource(start), atTarget(other.start)];
    return [below(from, affineAdd(to, other.count)), below(to, affineAdd(from, count))];
  });
  return [
    ...meeting,
    ...source.domain.clauses.map((clause) => clause.map(atSource)),
    ...target.domain.clauses.map((clause) => clause.map(atTarget)),
  ];
}

/** What it has learnt about an op holds for as long as the op stays at its depth, in loops with the same bounds. */
export class Dependences {
  readonly space = new IterationSpace();
  readonly buffers: Buffers;
  private readonly accesses = new Map<Operation, readonly Access[]>();
  private readonly numbers = new Map<Value | Buffer | string | undefined, number>();
  private readonly answers = new Map<string, boolean>();

  constructor(
    owner: Operation,
    readonly aliasing: Aliasing,
  ) {
    this.buffers = new Buffers(owner);
  }

  /** Those of the op itself, without the ops inside it. */
  accessesOf(op: Operation): readonly Access[] {
    if (op.has(recursiveEffects)) return [];
    const effects: readonly Effect[] = effectsOf(op) ?? [{ kind: "write" }];
    const known =
      this.accesses.get(op) ?? effects.filter(({ kind }) => kind !== "allocate").map((each) => this.describe(op, each));
    this.accesses.set(op, known);
    return known;
  }

  /** One of each kind that the op, or any inside it, makes. */
  accessesIn(root: Operation): Map<string, Access> {
    const distinct = new Map<string, Access>();
    root.walk((op) => {
      for (const access of this.accessesOf(op)) {
        const key = `${numberIn(this.numbers, access.view ?? access.buffer)} ${access.shape} ${access.writes}`;
        if (!distinct.has(key)) distinct.set(key, access);
      }
    });
    return distinct;
  }

  /** Whether their order could matter, judging by their buffers alone. */
  mayConflict(a: Access, b: Access): boolean {
    return (a.writes || b.writes) && this.aliasing.mayAlias(a.buffer, b.buffer);
  }

  /**
   * Whether the two may touch one element in the same trip of their `shared` outermost loops, with distances that
   * satisfy `order`. If both are inside a further loop, `order` must put them in different trips of it.
   */
  mayMeet(source: Access, target: Access, shared: number, order: readonly Clause[] = []): boolean {
    const { buffer, view } = source;
    if (!this.aliasing.mayAlias(buffer, target.buffer)) return false;
    const isPerTrip = (value: Value): boolean => this.space.domainOf(value.block).depth > shared;
    if (buffer?.kind === "allocation" && buffer === target.buffer && isPerTrip(buffer.origin)) return false;
    const isComparable = view !== undefined && view === target.view && !isPerTrip(view);
    const orderText = order.map((clause) => clause.map((expr) => formatAffine(expr)).join("|"));
    const key = `${source.shape} ${target.shape} ${shared} ${isComparable} ${orderText}`;
    const answer =
      this.answers.get(key) ?? maySatisfy([...order, ...sameElement(source, target, shared, isComparable)]);
    this.answers.set(key, answer);
    return answer;
  }

  /** A source and a target, one of which writes, that may meet in that order. */
  findObstacle(
    sources: readonly Access[],
    targets: readonly Access[],
    shared: number,
    order: readonly Clause[],
  ): Obstacle | undefined {
    if (Math.min(sources.length, targets.length) > MOST_ACCESSES) return "too many accesses";
    let pairs = 0;
    for (const source of sources) {
      for (const target of targets) {
        if (!this.mayConflict(source, target)) continue;
        if (++pairs > MOST_PAIRS) return "too many accesses";
        if (this.mayMeet(source, target, shared, order)) return [source, target];
      }
    }
    return undefined;
  }

  private describe(op: Operation, { kind, on }: Effect): Access {
    const domain = this.space.domainOf(op.block);
    const memory = on && isMemRef(on) ? this.buffers.viewOf(on) : undefined;
    const view = on && isAffineAccess(op) && !memory?.overlapsItself ? withoutCasts(on) : undefined;
    const subscripts = view ? this.subscriptsOf(op) : [];
    const text = subscripts.map(({ start, count }) => `${isKnown(start) ? formatAffine(start) : "?"}:${count}`).join();
    const isExact = view && subscripts.every(({ start }) => isKnown(start));
    return {
      op,
      writes: kind !== "read",
      buffer: memory?.buffer,
      view,
      subscripts,
      domain,
      place: isExact ? `${numberIn(this.numbers, view)} ${valueMovedBy(op).type.id} ${text}` : undefined,
      shape: numberIn(this.numbers, `${domain.id} ${text}`),
    };
  }

  private subscriptsOf(op: Operation): Access["subscripts"] {
    const { map, indices } = op.definition.view(op) as affine.Access;
    const { type } = valueMovedBy(op);
    const isVectorAccess = affine.VectorLoad.is(op) || affine.VectorStore.is(op);
    const lanes = isVectorAccess && type instanceof VectorType ? type.shape : [];
    const starts = this.space.resultsOf({ map, operands: indices });
    // A scalable vector has no known length.
    const isOpenEnded = isVectorAccess && type instanceof VectorType && type.scalableAxes.length > 0;
    return starts.map((start, axis) => ({
      start: isKnown(start) && !isOpenEnded ? simplifyAffine(start) : undefined,
      count: lanes[axis - starts.length + lanes.length] ?? 1,
    }));
  }
}
