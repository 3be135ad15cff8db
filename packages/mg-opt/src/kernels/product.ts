// The matrix product. A tile of the result stays in registers while a panel of the right side streams past it.
import type { Value } from "@mountain-goat/ir-core";
import { ELEMENT_BYTES } from "../emit/buffers.ts";
import { type Index, isKnown } from "../emit/index-math.ts";
import { copyMatrix } from "./copy-matrix.ts";
import { lookAhead } from "./product-look-ahead.ts";
import { writeTile } from "./product-tile.ts";
import { LINE_ELEMENTS, type Scratch } from "./scratch.ts";
import type { Matrix, VectorEmitter } from "./vectors.ts";

/** The sum over the depth is taken this much at a time, so that a tile's rows of the left side stay in the cache. */
const MOST_DEPTH = 256;
/** A thin product reads those rows only once or twice, and memory serves long runs faster. */
const MOST_THIN_DEPTH = 1024;
/** Up to this many rows do not repay a copy of the right side. They take a few of its rows at a time, end to end. */
const [MOST_SHORT_ROWS, SHORT_DEPTH] = [16, 8];
/** Heights whose least common multiple is small, since one block of rows may go through several products. */
const TILE_HEIGHTS = [8, 6, 4, 3, 2, 1];

/** How one product is cut up. */
export class ProductShape {
  readonly isAdded: boolean;
  readonly isShort: Value | boolean;
  readonly lanes: number;
  /** The size of the tile. The right side is cut into panels as wide as it. */
  readonly tileRows: number;
  readonly panelWidth: number;
  readonly depthBlock: Index;
  /** How many columns of a block of the right side fit in half of the second-level cache. */
  readonly columnBlock: number;

  constructor(
    e: VectorEmitter,
    readonly rows: Index,
    readonly depth: Index,
    readonly width: Index,
    /** Whether it is added to what its target holds. Its depth is then one block of rows, and not cut up again. */
    { isAdded = false, mayBeShort = false, isLeftScattered = false } = {},
  ) {
    this.isAdded = isAdded;
    const { index, target } = e;
    this.lanes = e.lanesFor(width);
    this.isShort = mayBeShort && index.less(rows, MOST_SHORT_ROWS + 1);
    const [usual, across] = [target.registers / 8, isKnown(width) ? Math.ceil(width / this.lanes) : target.registers];
    const vectors = across <= usual + 1 ? Math.max(across, 1) : usual;
    // One register holds an element of the left side, and a row of the panel takes one for each vector.
    const mostRows = (target.registers - 1 - vectors) / vectors;
    this.tileRows = TILE_HEIGHTS.find((height) => height <= mostRows) ?? 1;
    this.panelWidth = vectors * this.lanes;
    // Of unknown width, it copies a scattered left side, and so deep a copy would not stay in the cache.
    const isThin = (isKnown(width) || !isLeftScattered) && index.less(width, 2 * this.panelWidth + 1);
    const mostDepth = index.select(isThin, MOST_THIN_DEPTH, MOST_DEPTH);
    const even = index.roundUp(index.ceilDiv(depth, index.max(index.ceilDiv(depth, mostDepth), 1)), LINE_ELEMENTS);
    this.depthBlock = isAdded ? depth : index.max(index.min(index.select(this.isShort, SHORT_DEPTH, even), depth), 1);
    const blockDepth = Math.max([this.depthBlock, mostDepth].find(isKnown) ?? MOST_DEPTH, MOST_DEPTH / 4);
    this.columnBlock =
      Math.max(Math.floor(target.cacheBytes / 2 / ELEMENT_BYTES / blockDepth / this.panelWidth), 1) * this.panelWidth;
  }
}

/** A block of the right side: `depth` rows from `start`, and `columns` from `firstColumn`. */
export interface Part {
  readonly start: Index;
  readonly depth: Index;
  readonly firstColumn: Index;
  readonly columns: Index;
}

export interface Panels {
  /** Makes a block of the right side ready, and then finds its part from any of its columns on. */
  (part: Part): (offset: Index) => Matrix;
  /** Whether all blocks are ready from the start, each in one run of memory, and too large to stay in the cache. */
  readonly areFar?: boolean;
}

interface Cover {
  readonly total: Index;
  readonly piece: number;
  /** What whole pieces leave over, if they leave anything. */
  readonly leftover: Index;
  /** A leftover whose size is not known goes in pieces of this size, the last of which may reach past the end. */
  readonly least: number;
}

/** Cuts `0..total` into pieces whose sizes are known. `body` also hears how much of its piece is inside. */
function cover(
  e: VectorEmitter,
  { total, piece, leftover, least }: Cover,
  body: (start: Index, size: number, inside: Index) => void,
): void {
  const whole = leftover === 0 ? total : e.index.roundDown(total, piece);
  e.loop({ to: whole, step: piece }, (start) => body(start, piece, piece));
  if (leftover === 0) return;
  if (isKnown(leftover)) e.when(e.index.less(whole, total), () => body(whole, leftover, leftover));
  else e.loop({ from: whole, to: total, step: least }, (start) => body(start, least, e.index.sub(total, start)));
}

/** Rows this many elements apart crowd into the same sets of the first-level cache. */
const CROWDING_STRIDE = 512;
const LEAST_WIDTH_TO_SPREAD = 512;

/** The left side is read where it lies, unless its rows are scattered or crowded, and are read often enough to repay a copy. */
function needsCopy(
  { width, panelWidth, isAdded, isShort }: ProductShape,
  { rowStride, columnStride }: Matrix,
): boolean {
  if (isAdded || columnStride === 0) return false;
  if (columnStride !== 1) return !(isKnown(width) && width <= 2 * panelWidth);
  const isCrowded = isKnown(rowStride) && rowStride > 0 && rowStride % CROWDING_STRIDE === 0;
  return isCrowded && isShort !== true && isKnown(width) && width >= LEAST_WIDTH_TO_SPREAD;
}

export interface ProductBlock {
  readonly lhs: Matrix;
  readonly panels: Panels;
  readonly out: Matrix;
  /** Every block but the last has `mostRows`, a whole number of tiles. */
  readonly rows: Index;
  readonly mostRows: Index;
  /** The strip of the result that `out` is. It starts at a panel. */
  readonly firstColumn: Index;
  readonly columns: Index;
}

/** Multiplies one block of rows. */
export function writeProduct(e: VectorEmitter, shape: ProductShape, block: ProductBlock, scratch: Scratch): void {
  const { index } = e;
  const { lhs, out, rows } = block;
  const { lanes, tileRows, panelWidth, depthBlock } = shape;
  const copy = needsCopy(shape, lhs) ? scratch.matrix(block.mostRows, depthBlock) : undefined;
  const rowCover = { total: rows, piece: tileRows, leftover: index.rem(shape.rows, tileRows), least: 1 };
  const columnCover = { piece: panelWidth, leftover: index.rem(shape.width, panelWidth), least: lanes };
  const upcomingAfter = lookAhead(e, shape, block);
  const multiplyDepthBlock = (start: Index, depth: Index): void => {
    const continues = shape.isAdded || index.less(0, start);
    const left = copy ?? e.shifted(lhs, 0, start);
    if (copy) copyMatrix(e, e.shifted(lhs, 0, start), copy, rows, depth);
    e.pieces(block.columns, shape.columnBlock, (first, columns) => {
      const part = { start, depth, firstColumn: index.add(block.firstColumn, first), columns };
      const panels = block.panels(part);
      const upcoming = upcomingAfter(part, left);
      cover(e, rowCover, (row, height) => {
        cover(e, { ...columnCover, total: columns }, (offset, size, inside) => {
          const chunks = Array.from({ length: Math.ceil(size / lanes) }, (_, vector) =>
            e.chunk(vector * lanes, lanes, index.sub(inside, vector * lanes)),
          );
          const target = e.shifted(out, row, index.add(first, offset));
          writeTile(e, {
            lhs: e.shifted(left, row, 0),
            rhs: panels(offset),
            out: target,
            height,
            chunks,
            depth,
            continues,
            upcoming: upcoming(row, offset),
          });
        });
      });
    });
  };
  // With no depth at all, one empty block still has to write the zeros.
  if (shape.isAdded || shape.depth === 0) multiplyDepthBlock(0, shape.depth);
  else
    e.loop({ to: index.max(shape.depth, 1), step: depthBlock }, (start) =>
      multiplyDepthBlock(start, index.pieceSize(shape.depth, start, depthBlock)),
    );
}
