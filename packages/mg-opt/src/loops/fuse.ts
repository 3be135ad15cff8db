// Fuses sibling loops one level at a time, from the outside in. The earlier loop moves down to the later one.
import {
  type Block,
  blockOf,
  booleanOption,
  choiceOption,
  definePass,
  type Operation,
  type PassContext,
} from "@mountain-goat/ir-core";
import { affine, memref } from "@mountain-goat/ir-core/dialects";
import { type Access, backwardAt, type Dependences } from "../analysis/dependence.ts";
import { EqualSizes, sizesCheckedBy } from "../analysis/equal-sizes.ts";
import { isKnown } from "../analysis/iteration-space.ts";
import { counterOf, type Loop, moveBody } from "./bounds.ts";
import { analyseEachFunction, remark, remarkOnObstacle } from "./loop-pass.ts";
import { countOption, fractionOption } from "./options.ts";

/** These keep the work for each op bounded, and with it the number of temporaries that are alive at once. */
const MOST_OPEN_NESTS = 8;
const MOST_FUSED_ACCESSES = 1024;

/** Which two accesses to one buffer make their loops worth fusing. */
const MODES = {
  greedy: () => true,
  producer: (earlier: Access) => earlier.writes,
  sibling: (earlier: Access, later: Access) => !earlier.writes && !later.writes,
};

interface Nest {
  readonly loop: Loop;
  readonly accesses: Map<string, Access>;
  /** The later `memref.dealloc` ops that must stay behind it. */
  readonly frees: Set<Operation>;
}

class Fuser {
  private readonly sizes: EqualSizes;
  /** Where in the original text a loop that has moved now stands. */
  private readonly positions = new Map<Operation, number>();

  constructor(
    owner: Operation,
    private readonly dependences: Dependences,
    private readonly isWorthwhile: (earlier: Access, later: Access) => boolean,
    private readonly context: PassContext,
  ) {
    this.sizes = new EqualSizes(owner, dependences);
  }

  fuseInside(parent: Operation, outerPosition: number): void {
    for (const block of parent.regions.flatMap((region) => region.blocks)) {
      const positionOf = (op: Operation): number =>
        Math.max(outerPosition, this.positions.get(op) ?? this.dependences.buffers.positionOf(op));
      this.fuseBlock(block, positionOf);
      for (const op of block.ops) this.fuseInside(op, positionOf(op));
    }
  }

  private fuseBlock(block: Block, positionOf: (op: Operation) => number): void {
    /** The nests that could move down to here. None of them conflicts with another. */
    let open: Nest[] = [];
    for (const op of block.ops) {
      const loop = affine.For.match(op);
      if (loop?.inits.length !== 0) {
        open = open.filter((nest) => this.passes(nest, op));
        continue;
      }
      let current: Nest = { loop, accesses: this.dependences.accessesIn(op), frees: new Set() };
      const [own, position] = [[...current.accesses.values()], positionOf(op)];
      const stillOpen: Nest[] = [];
      for (const nest of open.toReversed()) {
        if (this.canFuse(nest, current, own, position)) current = this.fuse(nest, current, position);
        else if (!this.conflicts(nest, own)) stillOpen.unshift(nest);
      }
      open = [...stillOpen, current].slice(-MOST_OPEN_NESTS);
    }
  }

  private conflicts({ accesses }: Nest, others: readonly Access[]): boolean {
    return this.anyPair(accesses, others, (a, b) => this.dependences.mayConflict(a, b));
  }

  private anyPair(earlier: Nest["accesses"], later: readonly Access[], test: (a: Access, b: Access) => boolean) {
    for (const b of later) for (const a of earlier.values()) if (test(a, b)) return true;
    return false;
  }

  /** Whether the nest can move past the op. A free that is in its way will move along with it. */
  private passes(nest: Nest, op: Operation): boolean {
    if (nest.accesses.size > MOST_FUSED_ACCESSES || nest.frees.size > MOST_FUSED_ACCESSES) return false;
    if (sizesCheckedBy(op)) return [...nest.accesses.values()].every(({ buffer }) => buffer);
    if (!this.conflicts(nest, [...this.dependences.accessesIn(op).values()])) return true;
    if (memref.Dealloc.is(op)) nest.frees.add(op);
    return memref.Dealloc.is(op);
  }

  /** `own` are the accesses that the later nest had before other open nests were fused into it. */
  private canFuse(earlier: Nest, later: Nest, own: readonly Access[], position: number): boolean {
    const { dependences, context } = this;
    const { op } = later.loop;
    const isRelated = (a: Access, b: Access): boolean =>
      a.buffer !== undefined && a.buffer === b.buffer && this.isWorthwhile(a, b);
    if (!this.anyPair(earlier.accesses, own, isRelated)) return false;
    const outcome = "not fused with an earlier loop";
    const isLarge = earlier.accesses.size + later.accesses.size > MOST_FUSED_ACCESSES;
    if (isLarge || !this.haveSameTrips(earlier.loop, later.loop, position)) {
      const why = isLarge
        ? `together they have over ${MOST_FUSED_ACCESSES} accesses`
        : "their bounds or steps may differ";
      remark(context, op, `${outcome}: ${why}`);
      return false;
    }
    const { depth } = dependences.space.domainOf(op.block);
    const obstacle = dependences.findObstacle([...earlier.accesses.values()], own, depth, [backwardAt(depth)]);
    if (obstacle) remarkOnObstacle(context, op, outcome, "that could reverse a dependence", obstacle);
    return !obstacle;
  }

  private haveSameTrips(a: Loop, b: Loop, position: number): boolean {
    const [ours, theirs] = [a, b].map((loop) =>
      affine.boundsOf(affine.For.view(loop.op)).map((bound) => this.dependences.space.resultsOf(bound)),
    );
    const isSame = (side: number): boolean =>
      ours[side].length === theirs[side].length &&
      ours[side].every((expr, i) => {
        const other = theirs[side][i];
        return isKnown(expr) && isKnown(other) && this.sizes.areEqual(expr, other, position);
      });
    return a.step === b.step && isSame(0) && isSame(1);
  }

  private fuse(earlier: Nest, later: Nest, position: number): Nest {
    const [kept, dropped] = [earlier.loop, later.loop];
    const block = blockOf(dropped.op);
    counterOf(dropped).replaceUsesWith(counterOf(kept));
    moveBody(dropped.region.entry, kept.region.entry, kept.region.entry.terminator);
    block.insert(kept.op, dropped.op);
    for (const free of earlier.frees) block.insert(free, dropped.op);
    dropped.op.erase();
    for (const [key, access] of later.accesses) earlier.accesses.set(key, access);
    for (const free of later.frees) earlier.frees.add(free);
    this.positions.set(kept.op, position);
    return earlier;
  }
}

const NO_EFFECT = "Changes nothing: fusion here goes as deep as is legal, repeats no work and makes no buffers";
const tolerance = fractionOption(NO_EFFECT, 0.3);
const count = countOption(NO_EFFECT, 0);
const flag = booleanOption(NO_EFFECT);

export const affineLoopFusion = definePass({
  name: "affine-loop-fusion",
  summary: "Fuses affine loops that have the same bounds and share a buffer",
  options: {
    mode: choiceOption("Fuses a writer with later users, readers of one buffer, or both", [
      "greedy",
      "producer",
      "sibling",
    ]),
    maximal: flag,
    computeTolerance: tolerance,
    fastMemSpace: count,
    localBufThreshold: count,
    fusionMaximal: flag,
    fusionComputeTolerance: tolerance,
    fusionFastMemSpace: count,
    fusionLocalBufThreshold: count,
  },
  run(root, options, context) {
    analyseEachFunction(root, options, (owner, dependences) =>
      new Fuser(owner, dependences, MODES[options.mode], context).fuseInside(owner, 0),
    );
  },
});
