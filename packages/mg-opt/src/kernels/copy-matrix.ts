import type { Value } from "@mountain-goat/ir-core";
import type { Index } from "../emit/index-math.ts";
import { type Matrix, transposed, type VectorEmitter } from "./vectors.ts";

/** Transposes a square held in registers, by swapping ever larger blocks across its diagonal. */
export function transposeRegisters(e: VectorEmitter, square: readonly Value[]): readonly Value[] {
  const lanes = square.length;
  let rows = square;
  for (let block = 1; block < lanes; block *= 2) {
    const before = rows;
    rows = before.map((_, row) => {
      const mask = before.map((_, lane) => (lane & block ? lanes : 0) + ((lane & ~block) | (row & block)));
      return e.shuffle(before[row & ~block], before[row | block], mask);
    });
  }
  return rows;
}

function copyElements(e: VectorEmitter, source: Matrix, target: Matrix, rows: Index, columns: Index): void {
  if (rows === 0 || columns === 0) return;
  e.loop({ to: rows }, (row) =>
    e.loop({ to: columns }, (column) => e.store(e.element(source, row, column), target, row, e.chunk(column, 1))),
  );
}

function copyTransposing(e: VectorEmitter, source: Matrix, target: Matrix, rows: Index, columns: Index): void {
  const { index } = e;
  const { lanes } = e.target;
  const [wholeRows, wholeColumns] = [index.roundDown(rows, lanes), index.roundDown(columns, lanes)];
  const copyPart = (row: Index, column: Index, height: Index, width: Index): void =>
    copyElements(e, e.shifted(source, row, column), e.shifted(target, row, column), height, width);
  e.loop({ to: wholeColumns, step: lanes }, (column) => {
    e.loop({ to: wholeRows, step: lanes }, (row) => {
      const [from, to] = [transposed(e.shifted(source, row, column)), e.shifted(target, row, column)];
      const square = Array.from({ length: lanes }, (_, line) => e.load(from, line, e.chunk(0, lanes)));
      for (const [line, value] of transposeRegisters(e, square).entries()) e.store(value, to, line, e.chunk(0, lanes));
    });
  });
  copyPart(0, wholeColumns, wholeRows, index.sub(columns, wholeColumns));
  copyPart(wholeRows, 0, index.sub(rows, wholeRows), columns);
}

/** Copies a matrix of any strides to one whose rows are contiguous. */
export function copyMatrix(e: VectorEmitter, source: Matrix, target: Matrix, rows: Index, columns: Index): void {
  if (source.columnStride === 1) {
    e.loop({ to: rows }, (row) =>
      e.forEachChunk(columns, (chunk) => e.store(e.load(source, row, chunk), target, row, chunk)),
    );
  } else (source.rowStride === 1 ? copyTransposing : copyElements)(e, source, target, rows, columns);
}
