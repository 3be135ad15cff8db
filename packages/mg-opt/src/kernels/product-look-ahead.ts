// A large product fetches what it will read next while it multiplies. Otherwise the first tiles of each part of the
// right side wait for the far cache.
import type { Index } from "../emit/index-math.ts";
import type { Part, ProductBlock, ProductShape } from "./product.ts";
import { LINE_ELEMENTS } from "./scratch.ts";
import { type Matrix, transposed, type VectorEmitter } from "./vectors.ts";

/** Given a part and the left side that it meets, what the tile at a row and column is to fetch for later ones. */
type LookAhead = (part: Part, left: Matrix) => (row: Index, column: Index) => Matrix[];

/** The part that is read after this one. The next block of rows starts again from the first. */
function partAfter({ index }: VectorEmitter, shape: ProductShape, block: ProductBlock, part: Part): Part {
  const [right, below] = [index.add(part.firstColumn, part.columns), index.add(part.start, part.depth)];
  const goesRight = index.less(right, index.add(block.firstColumn, block.columns));
  const start = index.select(goesRight, part.start, index.select(index.less(below, shape.depth), below, 0));
  return {
    start,
    depth: index.pieceSize(shape.depth, start, shape.depthBlock),
    firstColumn: index.select(goesRight, right, block.firstColumn),
    columns: part.columns,
  };
}

export function lookAhead(e: VectorEmitter, shape: ProductShape, block: ProductBlock): LookAhead {
  const { index } = e;
  const { lanes, tileRows, panelWidth, depthBlock, isShort } = shape;
  // With narrower vectors, a step of a tile is too short to hide more instructions.
  if (!block.panels.areFar || lanes < LINE_ELEMENTS) return () => () => [];
  // The tiles that read one panel share out the same panel of the next part.
  const sharePerRow = index.ceilDiv(index.mul(panelWidth, depthBlock), block.mostRows);
  const rowStride = index.min(index.ceilDiv(panelWidth * tileRows, block.mostRows), LINE_ELEMENTS);
  return (part, left) => {
    const next = partAfter(e, shape, block, part);
    const panels = block.panels(next)(0);
    return (row, column) => {
      const offset = index.add(panels.offset, index.mul(column, next.depth), index.mul(row, sharePerRow));
      // A product that turns out short streams its right side, and asks for one line only.
      const share = {
        ...panels,
        offset: index.select(isShort, 0, offset),
        rowStride: index.select(isShort, 0, rowStride),
      };
      if (!left.isFar || left.columnStride !== 1) return [share];
      const laterRow = index.min(index.add(row, tileRows, index.div(column, panelWidth)), index.sub(block.rows, 1));
      return [share, transposed(e.shifted(left, laterRow, 0))];
    };
  };
}
