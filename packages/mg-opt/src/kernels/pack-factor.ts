// The right side of a product is read in panels, each straight through. Unless it is small, that takes a copy.
import { DYNAMIC, f64, memrefType, type Value } from "@mountain-goat/ir-core";
import { castBuffer, rowMajorStridesOf } from "../emit/buffers.ts";
import { type Index, isKnown } from "../emit/index-math.ts";
import { copyMatrix } from "./copy-matrix.ts";
import { atPoint, type Operand } from "./layout.ts";
import type { Panels, ProductShape } from "./product.ts";
import { LINE_ELEMENTS, type Scratch } from "./scratch.ts";
import { outgrowsCache } from "./target.ts";
import { ACCESS_WORK, forEachTask } from "./tasks.ts";
import type { Matrix, VectorEmitter } from "./vectors.ts";

/** A right side this small stays in the first-level cache however it lies. */
const MOST_ELEMENTS_IN_PLACE = 4096;
const LEAST_WIDTH_TO_STREAM = 128;

/** Gives a task the panels for its point of the batch. */
export type PanelSource = (point: readonly Index[], scratch: Scratch) => Panels;

export const panelsInPlace =
  (e: VectorEmitter, factor: Matrix): Panels =>
  ({ start, firstColumn }) =>
  (offset) =>
    e.shifted(factor, start, e.index.add(firstColumn, offset));

/** The part from `column` on, of panels of this depth that lie one after the other. */
function panelAt(
  { index }: VectorEmitter,
  { panelWidth }: ProductShape,
  panels: Matrix,
  depth: Index,
  column: Index,
): Matrix {
  const panel = index.roundDown(column, panelWidth);
  return { ...panels, offset: index.add(panels.offset, index.mul(panel, depth), index.sub(column, panel)) };
}

/** Copies a few rows, so that each is read straight through, into the panels that `target` finds by column. */
function copyRows(
  e: VectorEmitter,
  { panelWidth }: ProductShape,
  source: Matrix,
  rows: Index,
  columns: Index,
  target: (column: Index) => Matrix,
): void {
  e.pieces(columns, panelWidth, (column, width) =>
    copyMatrix(e, e.shifted(source, 0, column), target(column), rows, width),
  );
}

/** With one block of rows, each part is read by one task, which copies it into its own cache just before. */
function packAsNeeded(e: VectorEmitter, shape: ProductShape, factor: Matrix, scratch: Scratch): Panels {
  const { width, columnBlock, panelWidth, depthBlock } = shape;
  const mostColumns = isKnown(width) ? e.index.min(e.index.roundUp(width, panelWidth), columnBlock) : columnBlock;
  const copy = { buffer: scratch.take(depthBlock, mostColumns), offset: 0, rowStride: panelWidth, columnStride: 1 };
  return ({ start, depth, firstColumn, columns }) => {
    const panels = (column: Index): Matrix => panelAt(e, shape, copy, depth, column);
    e.pieces(depth, LINE_ELEMENTS, (first, rows) =>
      copyRows(e, shape, e.shifted(factor, e.index.add(start, first), firstColumn), rows, columns, (column) =>
        e.shifted(panels(column), first, 0),
      ),
    );
    return panels;
  };
}

/** One copy for all the blocks of rows, made before the first: one block of the depth after another. */
function packAhead(
  e: VectorEmitter,
  shape: ProductShape,
  factor: Operand,
  batch: readonly Index[],
  scratch: Scratch,
): PanelSource {
  const { index } = e;
  const { depth, width, panelWidth, depthBlock } = shape;
  const paddedWidth = index.roundUp(width, panelWidth);
  const copies = batch.map((size, axis) => (factor.batchStrides[axis] === 0 ? 1 : size));
  const batchStrides = rowMajorStridesOf(e, [...copies, depth, paddedWidth]).map((stride, axis) =>
    copies[axis] === 1 ? 0 : stride,
  );
  const copiedDepth = index.select(shape.isShort, 0, depth);
  const packed: Operand = {
    buffer: scratch.take(...copies, copiedDepth, paddedWidth),
    offset: 0,
    rowStride: panelWidth,
    columnStride: 1,
    batchStrides,
  };
  const blockAt = (point: readonly Index[], start: Index): Matrix => {
    const whole = atPoint(e, packed, point);
    return { ...whole, offset: index.add(whole.offset, index.mul(start, paddedWidth)) };
  };
  forEachTask(
    e,
    [...copies, index.ceilDiv(copiedDepth, LINE_ELEMENTS)],
    index.mul(LINE_ELEMENTS, width, 2 * ACCESS_WORK),
    (place) => {
      const [point, first] = [place.slice(0, -1), index.mul(place[place.length - 1], LINE_ELEMENTS)];
      const start = index.roundDown(first, depthBlock);
      const [block, blockDepth] = [blockAt(point, start), index.pieceSize(depth, start, depthBlock)];
      copyRows(
        e,
        shape,
        e.shifted(atPoint(e, factor, point), first, 0),
        index.pieceSize(depth, first, LINE_ELEMENTS),
        width,
        (column) => e.shifted(panelAt(e, shape, block, blockDepth, column), index.sub(first, start), 0),
      );
    },
  );
  return (point) => (part) => (offset) =>
    panelAt(e, shape, blockAt(point, part.start), part.depth, index.add(part.firstColumn, offset));
}

function either(e: VectorEmitter, condition: Value, first: Matrix, second: Matrix): Matrix {
  const type = memrefType([DYNAMIC], f64);
  const [yes, no] = [first, second].map(({ buffer }) => () => [castBuffer(e.builder, buffer, type)]);
  return {
    buffer: e.choose(condition, [type], yes, no)[0],
    offset: e.index.select(condition, first.offset, second.offset),
    rowStride: e.index.select(condition, first.rowStride, second.rowStride),
    columnStride: 1,
  };
}

const isSmall = (depth: Index, width: Index): boolean =>
  isKnown(width) && isKnown(depth) && depth * width <= MOST_ELEMENTS_IN_PLACE;

/** Whether a product with few rows would do well to stream this right side where it lies. */
export const canStream = (factor: Operand, depth: Index, width: Index): boolean =>
  factor.columnStride === 1 && !isSmall(depth, width) && !(isKnown(width) && width < LEAST_WIDTH_TO_STREAM);

export function panelSource(
  e: VectorEmitter,
  shape: ProductShape,
  factor: Operand,
  { batch, isOneBlock }: { batch: readonly Index[]; isOneBlock: boolean },
  scratch: Scratch,
): PanelSource {
  const { depth, width, panelWidth, isShort } = shape;
  const inPlace: PanelSource = (point) => panelsInPlace(e, atPoint(e, factor, point));
  const isNear = isSmall(depth, width) || (isKnown(width) && width <= panelWidth);
  if (isShort === true || (isNear && (factor.columnStride === 1 || width === 1))) return inPlace;
  if (isOneBlock && !isShort) return (point, own) => packAsNeeded(e, shape, atPoint(e, factor, point), own);
  const packed = packAhead(e, shape, factor, batch, scratch);
  const ready: PanelSource = isShort
    ? (point, own) => (part) => (offset) =>
        either(e, isShort, inPlace(point, own)(part)(offset), packed(point, own)(part)(offset))
    : packed;
  const areFar = !isKnown(depth) || !isKnown(width) || outgrowsCache(e.target, depth * width);
  return (point, own) => Object.assign(ready(point, own), { areFar });
}
