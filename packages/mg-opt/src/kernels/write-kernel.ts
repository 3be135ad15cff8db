import type { Operation, Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import type { Index } from "../emit/index-math.ts";
import { isColumnReduction } from "../fusion/kernel-ops.ts";
import { type Blocking, chooseBlocking } from "./blocking.ts";
import { ColumnTotals } from "./column-totals.ts";
import { copyMatrix } from "./copy-matrix.ts";
import { atPoint, type Layout, type Operand } from "./layout.ts";
import { packFactor } from "./pack-factor.ts";
import { type Panels, ProductShape, writeProduct } from "./product.ts";
import type { Scratch } from "./scratch.ts";
import { planStages, type Stages } from "./stages.ts";
import { forEachTask } from "./tasks.ts";
import type { Matrix, VectorEmitter } from "./vectors.ts";
import { writeRows } from "./write-rows.ts";

interface Product {
  readonly shape: ProductShape;
  panelsAt(point: readonly Index[]): Panels;
}

/** What is settled before the first block starts. */
interface Plan {
  readonly layout: Layout;
  readonly stages: Stages;
  readonly blocking: Blocking;
  readonly products: ReadonlyMap<Operation, Product>;
  readonly totals: readonly ColumnTotals[];
}

/** Takes one block of rows through all the stages. What passes between them stays in scratch, and so in the cache. */
function writeBlock(
  e: VectorEmitter,
  { layout, stages, blocking, products, totals }: Plan,
  place: readonly Index[],
  scratch: Scratch,
): void {
  const { index } = e;
  const [point, [rowBlock, columnBlock]] = [place.slice(0, -2), place.slice(-2)];
  const [firstRow, firstColumn] = [index.mul(rowBlock, blocking.rows), index.mul(columnBlock, blocking.columns ?? 0)];
  const rows = index.pieceSize(layout.rows, firstRow, blocking.rows);
  const mostWidthOf = (value: Value): Index => blocking.columns ?? layout.widthOf(value);
  const tileWidth = blocking.columns && index.pieceSize(layout.commonWidth ?? 0, firstColumn, blocking.columns);
  const widthOf = (value: Value): Index => tileWidth ?? layout.widthOf(value);
  const blockOf = (operand: Operand): Matrix => e.shifted(atPoint(e, operand, point), firstRow, firstColumn);

  const inMemory = new Map([...layout.inputs].map(([value, operand]) => [value, blockOf(operand)]));
  const unwritten = new Map([...layout.outputs].map(([value, operand]) => [value, blockOf(operand)]));
  for (const total of totals)
    unwritten.set(total.reduce.result, total.start(point, rowBlock, firstColumn, widthOf(total.reduce.result)));
  const homeFor = (value: Value): Matrix => {
    const home = unwritten.get(value) ?? scratch.matrix(blocking.rows, mostWidthOf(value));
    unwritten.delete(value);
    inMemory.set(value, home);
    return home;
  };

  for (const value of stages.gathered)
    copyMatrix(e, inMemory.get(value) as Matrix, homeFor(value), rows, widthOf(value));
  for (const { products: productOps, rowOps } of stages.list) {
    for (const op of productOps) {
      const { shape, panelsAt } = products.get(op) as Product;
      const lhs = inMemory.get(op.uses[0].value) as Matrix;
      writeProduct(
        e,
        shape,
        { lhs, panels: panelsAt(point), out: homeFor(op.results[0]), rows, mostRows: blocking.rows },
        scratch,
      );
    }
    const sources = new Map(inMemory);
    const copied = [...unwritten.keys()].filter((value) => sources.has(value) || layout.uniforms.has(value));
    const computed = rowOps
      .map((op) => op.results[0])
      .filter((value) => unwritten.has(value) || stages.held.has(value));
    const targets = new Map([...copied, ...computed].map((value) => [value, homeFor(value)]));
    writeRows(e, { ops: rowOps, uniforms: layout.uniforms, sources, targets, widthOf }, rows, scratch);
  }
}

export function writeKernel(e: VectorEmitter, layout: Layout, scratch: Scratch): void {
  const { index } = e;
  const { batch, rows, widthOf } = layout;
  const products = new Map(
    [...layout.factors].map(([op, factor]): [Operation, Product] => {
      const shape = new ProductShape(e, rows, widthOf(op.uses[0].value), widthOf(op.results[0]));
      return [op, { shape, panelsAt: packFactor(e, shape, factor, batch, scratch) }];
    }),
  );
  const stages = planStages(layout);
  const blocking = chooseBlocking(
    e,
    layout,
    stages,
    [...products.values()].map(({ shape }) => shape),
  );
  const rowBlocks = index.ceilDiv(rows, blocking.rows);
  const columnBlocks = index.ceilDiv(layout.commonWidth ?? 1, blocking.columns ?? 1);
  const totals = layout.ops
    .filter(isColumnReduction)
    .map((op) => new ColumnTotals(e, layout, mg.Reduce.view(op), rowBlocks, scratch));
  const plan = { layout, stages, blocking, products, totals };
  forEachTask(e, [...batch, rowBlocks, columnBlocks], blocking.work, (place, own) => writeBlock(e, plan, place, own));
  for (const total of totals) total.finish();
}
