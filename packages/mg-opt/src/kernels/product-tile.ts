// The inner loop of the matrix product, on a tile of the result that stays in registers.
import { typesOf, type Value } from "@mountain-goat/ir-core";
import type { Index } from "../emit/index-math.ts";
import type { Chunk, Matrix, VectorEmitter } from "./vectors.ts";

interface Tile {
  readonly lhs: Matrix;
  readonly rhs: Matrix;
  readonly out: Matrix;
  readonly height: number;
  readonly chunks: readonly Chunk[];
  readonly depth: Index;
  /** Whether `out` holds the sum over earlier blocks of the depth. */
  readonly continues: Value | boolean;
  /** Memory that later tiles will read. Each step of the depth asks for one row's first element. */
  readonly upcoming: readonly Matrix[];
}

export function writeTile(e: VectorEmitter, { lhs, rhs, out, height, chunks, depth, continues, upcoming }: Tile): void {
  const cells = Array.from({ length: height }, (_, row) =>
    chunks.map((chunk, vector) => ({ row, chunk, vector })),
  ).flat();
  const zeros = cells.map(({ chunk }) => e.float.constant(0, chunk.type));
  if (out.isFar)
    for (const { row, chunk } of cells) e.prefetch(out, row, chunk.column, { isWrite: true, localityHint: 2 });
  const sums = e.fold({ to: depth }, zeros, (k, carried) => {
    const right = chunks.map((chunk) => e.load(rhs, k, chunk));
    for (const matrix of upcoming) e.prefetch(matrix, k, 0, { localityHint: 2 });
    const column = e.shifted(lhs, 0, k);
    const left: Value[] = [];
    return cells.map(({ row, chunk, vector }, cell) => {
      left[row] ??= e.float.splat(e.element(column, row, 0), chunk.type);
      return e.multiplyAdd(left[row], right[vector], carried[cell]);
    });
  });
  const added = (): Value[] => cells.map(({ row, chunk }, cell) => e.float.add(e.load(out, row, chunk), sums[cell]));
  const totals = e.choose(continues, typesOf(sums), added, () => sums);
  for (const [cell, { row, chunk }] of cells.entries()) e.store(totals[cell], out, row, chunk);
}
