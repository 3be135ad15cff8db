// Matrix products with their epilogues: a tile of the result for each block, and a long sum cut up if tiles are few.
import type { Operation, Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { reductionRule } from "../../emit/arithmetic.ts";
import { type Index, isKnown } from "../../emit/index-math.ts";
import { either, isInside, partsFor } from "./blocks.ts";
import { reducePartials } from "./columns.ts";
import type { DeviceEmitter, Guard } from "./device-emitter.ts";
import { Elements } from "./elements.ts";
import type { Kernel } from "./kernel.ts";
import { extentOf, multiplyTile, type Side, type Tiling, threadsOf } from "./product-tile.ts";

/** 32 multiply-adds for each 12 reads of shared memory. */
const LARGE: Tiling = { down: { threads: 16, lines: 8 }, across: { threads: 16, lines: 4 }, depth: 8 };
const SMALL: Tiling = { down: { threads: 8, lines: 4 }, across: { threads: 16, lines: 2 }, depth: 8 };
const ONE_WARP: Tiling = { down: { threads: 4, lines: 2 }, across: { threads: 8, lines: 1 }, depth: 8 };

/** Large tiles must give most of a large GPU's multiprocessors one each. */
const LEAST_LARGE_TILES = 96;
/** A sum is cut up to make about this many blocks, in parts no shorter than this. */
const [WANTED_BLOCKS, LEAST_PART] = [512, 128];

interface Output {
  readonly indices: readonly Index[];
  readonly guard: Guard;
  readonly sum: Value;
}

class Product {
  readonly result: Value;
  /** Of the result. */
  readonly sizes: readonly Index[];
  readonly depth: Index;

  constructor(
    private readonly kernel: Kernel,
    private readonly op: Operation,
  ) {
    [this.result] = op.results;
    this.sizes = kernel.sizes.of(this.result);
    this.depth = kernel.sizes.of(op.uses[1].value).at(-2) as Index;
  }

  gridFor({ down, across }: Tiling): Index[] {
    const { index } = this.kernel.host;
    const [rows, columns] = this.sizes.slice(-2);
    return [...this.sizes.slice(0, -2), index.ceilDiv(rows, extentOf(down)), index.ceilDiv(columns, extentOf(across))];
  }

  /** `write` gets a thread's sums over one of `parts`, a row at a time. */
  launch(
    tiling: Tiling,
    parts: Index,
    write: (d: DeviceEmitter, outputs: readonly Output[], part: Index) => void,
  ): void {
    const { kernel, depth } = this;
    const length =
      parts === 1 ? depth : kernel.host.index.roundUp(kernel.host.index.ceilDiv(depth, parts), tiling.depth);
    const [sizes, extents] = [this.sizes.slice(-2), [tiling.down, tiling.across].map(extentOf)];
    kernel.launch({ grid: [parts, ...this.gridFor(tiling)], threads: threadsOf(tiling) }, (d, [part, ...place]) => {
      const { index } = d;
      const batch = place.slice(0, -2);
      const lineAt = (axis: number, line: Index): { at: Index; guard: Guard } => {
        const at = index.add(index.mul(place[batch.length + axis], extents[axis]), line);
        return { at, guard: isInside(d, at, sizes[axis], extents[axis]) };
      };
      const sides = [0, 1].map((axis) => this.side(d, axis, batch, (line) => lineAt(axis, line)));
      const from = parts === 1 ? 0 : index.min(index.mul(part, length), depth);
      for (const cells of multiplyTile(d, tiling, sides, { from, to: index.min(index.add(from, length), depth) })) {
        const outputs = cells.map(({ row, column, sum }) => {
          const [i, j] = [lineAt(0, row), lineAt(1, column)];
          return { indices: [...batch, i.at, j.at], guard: d.all(i.guard, j.guard), sum };
        });
        write(d, outputs, part);
      }
    });
  }

  private side(
    d: DeviceEmitter,
    axis: number,
    batch: readonly Index[],
    lineAt: (line: Index) => { at: Index; guard: Guard },
  ): Side {
    const { placements, uniforms } = this.kernel.operands;
    const tensor = this.op.uses[axis].value;
    const placement = placements.get(tensor);
    const linesAreRows = axis === 0 && mg.Matmul.is(this.op);
    return {
      runsAlongDepth: placement?.strides.at(linesAreRows ? -1 : -2) === 1,
      element(line, depth, isInSpan) {
        const { at, guard } = lineAt(line);
        if (placement) {
          const address = d.addressOf(placement, [...batch, ...(linesAreRows ? [at, depth] : [depth, at])]);
          return d.load(placement.buffer, address, d.all(guard, isInSpan));
        }
        const number = uniforms.get(tensor) as Value;
        return d.choose(
          isInSpan,
          [number.type],
          () => [number],
          () => [d.float.constant(0)],
        )[0];
      },
    };
  }
}

export function writeProduct(kernel: Kernel, op: Operation): void {
  const { index } = kernel.host;
  const product = new Product(kernel, op);
  const { result, sizes, depth } = product;
  const finish = (d: DeviceEmitter, outputs: readonly Output[]): void => {
    const places = outputs.map(({ indices, guard, sum }) =>
      new Elements(d, kernel, indices, guard).set(result, sum).fetch(),
    );
    for (const place of places) place.store();
  };

  const inParts = (tiling: Tiling, parts: Index): void => {
    const columns = index.mul(...sizes);
    kernel.withScratch(index.mul(parts, columns), (partials) => {
      product.launch(tiling, parts, (d, outputs, part) => {
        for (const { indices, guard, sum } of outputs) {
          const cell = indices.reduce((flat, i, axis) => d.index.add(d.index.mul(flat, sizes[axis]), i), part);
          d.store(sum, partials, cell, guard);
        }
      });
      reducePartials(kernel, { partials, parts, columns }, [reductionRule("sum")], (d, cell, [sum]) =>
        finish(d, [{ indices: d.index.unflatten(cell, sizes), guard: true, sum }]),
      );
    });
  };
  const inSmallTiles = (): void => {
    const isTiny = sizes.slice(-2).every((size) => isKnown(size) && size <= 2 * extentOf(ONE_WARP.across));
    const tiling = isTiny ? ONE_WARP : SMALL;
    const parts = partsFor(
      kernel.host,
      index.mul(...product.gridFor(tiling)),
      WANTED_BLOCKS,
      index.div(depth, LEAST_PART),
    );
    either(
      kernel.host,
      index.less(1, parts),
      () => inParts(tiling, parts),
      () => product.launch(tiling, 1, finish),
    );
  };

  // A side that fills no more than a small tile would waste most of a large one.
  const [rows, columns] = sizes.slice(-2);
  const fills = [index.less(extentOf(SMALL.down), rows), index.less(extentOf(SMALL.across), columns)];
  const tiles = fills.reduce<Index>(
    (count, isFilled) => index.select(isFilled, count, 0),
    index.mul(...product.gridFor(LARGE)),
  );
  either(
    kernel.host,
    !fills.includes(false) && index.less(LEAST_LARGE_TILES - 1, tiles),
    () => product.launch(LARGE, 1, finish),
    inSmallTiles,
  );
}
