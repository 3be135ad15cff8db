import {
  type AffineExpr,
  affineAdd,
  affineSub,
  Builder,
  booleanOption,
  definePass,
  type Operation,
  type PassContext,
  substituteAffine,
  type Value,
} from "@mountain-goat/ir-core";
import { affine } from "@mountain-goat/ir-core/dialects";
import { type Access, backwardAt, type Dependences, forwardAt } from "../analysis/dependence.ts";
import { ELEMENT_BYTES } from "../emit/buffers.ts";
import { counterOf, Expressions, type Loop, moveBody, tripCountOf } from "./bounds.ts";
import { analyseEachFunction, remark, remarkOnObstacle } from "./loop-pass.ts";
import { countOption, sizesOption } from "./options.ts";

/** As in MLIR, for the loops that `tile-sizes` does not reach. */
const UNLISTED_SIZE = 4;
const LARGEST_CHOSEN_SIZE = 1024;
const DEEPEST_BAND = 12;

function outermostLoops(parent: Operation): Loop[] {
  const ops = parent.regions.flatMap((region) => region.blocks).flatMap((block) => block.ops);
  return ops.flatMap((op) => affine.For.match(op) ?? outermostLoops(op));
}

/** The perfectly nested loops, from this one in, that carry no values and whose bounds do not depend on each other. */
function bandAt(outer: Loop): { band: Loop[]; cut?: string } {
  const band: Loop[] = [];
  for (let loop: Loop | undefined = outer; loop && band.length < DEEPEST_BAND; ) {
    if (loop.inits.length > 0) return { band, cut: "a loop carries values from one trip to the next" };
    if (loop.op.operands.some((operand) => outer.region.defines(operand)))
      return { band, cut: "the bounds of an inner loop depend on an outer one" };
    band.push(loop);
    const { first, last }: { first?: Operation; last?: Operation } = loop.region.entry;
    loop = first?.next === last ? affine.For.match(first) : undefined;
  }
  return { band };
}

/** The largest power of two for which the elements that one tile touches fit in the cache. */
function sizeForCache(accesses: readonly Access[], level: number, depth: number, bytes: number): number {
  const ranks = accesses.map(({ subscripts, buffer, shape }) => {
    const counters = new Set<number>();
    for (const { start = 0 } of subscripts) {
      substituteAffine(start, (variable) => {
        const { kind, position } = variable;
        if (kind === "dim" && position >= level && position < level + depth) counters.add(position);
        return variable;
      });
    }
    return [`${buffer?.position} ${buffer?.origin.position} ${shape}`, counters.size] as const;
  });
  const distinct = [...new Map(ranks).values()];
  let size = LARGEST_CHOSEN_SIZE;
  while (size > 2 && distinct.reduce((total, rank) => total + size ** rank * ELEMENT_BYTES, 0) > bytes) size /= 2;
  return size;
}

type Range = readonly [lower: affine.Application, upper: affine.Application, step: number];
type Body = (builder: Builder, counters: readonly Value[]) => void;

function buildNest(builder: Builder, ranges: readonly Range[], body: Body, counters: readonly Value[] = []): void {
  if (counters.length === ranges.length) {
    body(builder, counters);
    return;
  }
  const [lower, upper, step] = ranges[counters.length];
  affine.buildFor(builder, lower, upper, (inner, i) => buildNest(inner, ranges, body, [...counters, i]), { step });
}

/** The loops within one tile. Their body is that of the band, moved, or copied for the full tiles. */
function buildTile(builder: Builder, band: Loop[], sizes: number[], corners: readonly Value[], separate: boolean) {
  const body = band[band.length - 1].region.entry;
  const exprs = new Expressions();
  const axes = band.map((loop, i) => {
    const [start, trips] = [exprs.dim(corners[i]), tripCountOf(loop)];
    const size = Math.min(sizes[i], trips || Infinity);
    const limits: AffineExpr[] = trips !== undefined && trips % size === 0 ? [] : exprs.boundsOf(loop)[1];
    return { start, end: affineAdd(start, size * loop.step), limits, step: loop.step };
  });
  const ranges = (isFull: boolean): Range[] =>
    axes.map(({ start, end, limits, step }) => [
      exprs.apply([start]),
      exprs.apply(isFull ? [end] : [end, ...limits]),
      step,
    ]);
  const margins = axes.flatMap(({ end, limits, step }) =>
    limits.map((limit) => affineAdd(affineSub(limit, end), step - 1)),
  );
  if (separate && margins.length > 0) {
    const branch = exprs.buildIf(builder, margins);
    const [full, partial] = [branch.thenRegion, branch.elseRegion].map((region) =>
      Builder.before(builder.at(region.addBlock()).create(affine.Yield, { operands: [] }).op),
    );
    buildNest(full, ranges(true), (inner, counters) => {
      const mapping = new Map(band.map((loop, i) => [counterOf(loop), counters[i]]));
      for (const op of body.ops.slice(0, -1)) inner.clone(op, mapping);
    });
    builder = partial;
  }
  buildNest(builder, ranges(false), (inner, counters) => {
    for (const [i, loop] of band.entries()) counterOf(loop).replaceUsesWith(counters[i]);
    moveBody(body, inner.block, inner.anchor);
  });
}

/** The part of the band in which no dependence runs backwards along any loop, so that the loops may be permuted. */
function permutablePart(outer: Loop, accesses: readonly Access[], dependences: Dependences, context: PassContext) {
  const { band, cut } = bandAt(outer);
  const { depth: level } = dependences.space.domainOf(outer.op.block);
  const outcome = (depth: number): string => (depth < 2 ? "not tiled" : `only the outer ${depth} loops are tiled`);
  const upTo = (depth: number): Loop[] => (depth < 2 ? [] : band.slice(0, depth));
  for (let inner = 1; inner < band.length; inner++) {
    for (let carrier = level; carrier < level + inner; carrier++) {
      const order = [forwardAt(carrier), backwardAt(level + inner)];
      const obstacle = dependences.findObstacle(accesses, accesses, carrier, order);
      if (!obstacle) continue;
      remarkOnObstacle(context, outer.op, outcome(inner), "tiles could reverse a dependence", obstacle);
      return upTo(inner);
    }
  }
  if (cut) remark(context, outer.op, `${outcome(band.length)}: ${cut}`);
  return cut ? upTo(band.length) : band;
}

export const affineLoopTile = definePass({
  name: "affine-loop-tile",
  summary: "Tiles perfect nests of affine loops",
  options: {
    tileSize: countOption("The size of a tile along every loop; 0 leaves it to the other options", 0),
    tileSizes: sizesOption("The size of a tile along each loop of a nest, outermost first"),
    cacheSize: countOption("With no size given, the KiB that the data of one tile should fit in", 512),
    separate: booleanOption("Gives full tiles a nest of their own, with no `min` in its bounds"),
  },
  run(root, options, context) {
    const { tileSize, tileSizes, cacheSize, separate } = options;
    analyseEachFunction(root, options, (owner, dependences) => {
      for (const outer of outermostLoops(owner)) {
        const accesses = [...dependences.accessesIn(outer.op).values()];
        const band = permutablePart(outer, accesses, dependences, context);
        if (band.length === 0) continue;
        const { depth: level } = dependences.space.domainOf(outer.op.block);
        const rest =
          tileSizes.length > 0 ? UNLISTED_SIZE : sizeForCache(accesses, level, band.length, cacheSize * 1024);
        const sizes = band.map((_, i) => tileSize || (tileSizes[i] ?? rest));
        const tiles = band.map((loop, i): Range => [...affine.boundsOf(loop), loop.step * sizes[i]]);
        if (tiles.some(([, , step]) => !Number.isSafeInteger(step))) {
          remark(context, outer.op, "not tiled: the step from tile to tile would be too large");
          continue;
        }
        buildNest(Builder.before(outer.op), tiles, (inner, corners) =>
          buildTile(inner, band, sizes, corners, separate),
        );
        outer.op.erase();
      }
    });
  },
});
