import { rowMajorStridesOf } from "../emit/buffers.ts";
import { type Index, isKnown } from "../emit/index-math.ts";
import { copyMatrix } from "./copy-matrix.ts";
import { atPoint, type Operand } from "./layout.ts";
import type { Panels, ProductShape } from "./product.ts";
import { LINE_ELEMENTS, type Scratch } from "./scratch.ts";
import { ACCESS_WORK, forEachTask } from "./tasks.ts";
import type { Matrix, VectorEmitter } from "./vectors.ts";

/** A right side this small stays in the first-level cache however it lies. */
const MOST_ELEMENTS_IN_PLACE = 4096;

function isGoodInPlace({ rows, depth, width, tileRows, panelWidth }: ProductShape, factor: Matrix): boolean {
  const isSmall =
    isKnown(width) && (width <= panelWidth || (isKnown(depth) && depth * width <= MOST_ELEMENTS_IN_PLACE));
  return (factor.columnStride === 1 || width === 1) && (isSmall || (isKnown(rows) && rows <= tileRows));
}

/**
 * Makes the right side of a product ready, once for all the blocks of rows, and gives its panels for each point of the
 * batch. A copy has one depth block after another, and in each the panels in turn, so it is read straight through.
 */
export function packFactor(
  e: VectorEmitter,
  shape: ProductShape,
  factor: Operand,
  batch: readonly Index[],
  scratch: Scratch,
): (point: readonly Index[]) => Panels {
  if (isGoodInPlace(shape, factor))
    return (point) => (start, _, column) => e.shifted(atPoint(e, factor, point), start, column);
  const { index } = e;
  const { depth, width, panelWidth, depthBlock } = shape;
  const paddedWidth = index.roundUp(width, panelWidth);
  const copies = batch.map((size, axis) => (factor.batchStrides[axis] === 0 ? 1 : size));
  const batchStrides = rowMajorStridesOf(e, [...copies, depth, paddedWidth]).map((stride, axis) =>
    copies[axis] === 1 ? 0 : stride,
  );
  const packed: Operand = {
    buffer: scratch.take(...copies, depth, paddedWidth),
    offset: 0,
    rowStride: panelWidth,
    columnStride: 1,
    batchStrides,
  };
  const panelsAt =
    (point: readonly Index[]): Panels =>
    (start, blockDepth, column) => {
      const { offset } = atPoint(e, packed, point);
      const panel = index.roundDown(column, panelWidth);
      return {
        ...packed,
        offset: index.add(
          offset,
          index.mul(start, paddedWidth),
          index.mul(panel, blockDepth),
          index.sub(column, panel),
        ),
      };
    };
  const strip = LINE_ELEMENTS;
  forEachTask(e, [...copies, index.ceilDiv(depth, strip)], index.mul(strip, width, 2 * ACCESS_WORK), (place) => {
    const point = place.slice(0, -1);
    const first = index.mul(place[place.length - 1], strip);
    const start = index.roundDown(first, depthBlock);
    const [blockDepth, rows] = [index.pieceSize(depth, start, depthBlock), index.pieceSize(depth, first, strip)];
    e.pieces(width, panelWidth, (column, columns) => {
      const target = e.shifted(panelsAt(point)(start, blockDepth, column), index.sub(first, start), 0);
      copyMatrix(e, e.shifted(atPoint(e, factor, point), first, column), target, rows, columns);
    });
  });
  return panelsAt;
}
