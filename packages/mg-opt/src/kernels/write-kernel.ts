import type { Operation, Value } from "@mountain-goat/ir-core";
import type { Index } from "../emit/index-math.ts";
import { spansRows } from "../fusion/kernel-ops.ts";
import { type Blocking, chooseBlocking } from "./blocking.ts";
import { ColumnTotals } from "./column-totals.ts";
import { copyMatrix } from "./copy-matrix.ts";
import { atPoint, type Layout, type Operand } from "./layout.ts";
import { canStream, type PanelSource, panelSource, panelsInPlace } from "./pack-factor.ts";
import { ProductShape, writeProduct } from "./product.ts";
import type { Scratch } from "./scratch.ts";
import { planStages, type Stages } from "./stages.ts";
import { forEachTask } from "./tasks.ts";
import { type Matrix, transposed, type VectorEmitter } from "./vectors.ts";
import { writeRows } from "./write-rows.ts";

/** What is settled before the first block starts. */
interface Plan {
  readonly layout: Layout;
  readonly stages: Stages;
  readonly blocking: Blocking;
  readonly products: ReadonlyMap<Operation, { readonly shape: ProductShape; readonly source: PanelSource }>;
}

interface Block {
  readonly point: readonly Index[];
  readonly firstRow: Index;
  readonly rows: Index;
  readonly firstColumn: Index;
  /** Only where no column needs another. */
  readonly columns: Index | undefined;
  /** Where the results that span the rows are added up. */
  readonly partials: ReadonlyMap<Value, Matrix>;
}

/** Takes one block of rows through all the stages. What passes between them stays in scratch, and so in the cache. */
function writeBlock(
  e: VectorEmitter,
  { layout, stages, blocking, products }: Plan,
  block: Block,
  scratch: Scratch,
): void {
  const { point, firstRow, rows, firstColumn } = block;
  const widthOf = (value: Value): Index => block.columns ?? layout.widthOf(value);
  const blockOf = (operand: Operand, column: Index = firstColumn): Matrix =>
    e.shifted(atPoint(e, operand, point), firstRow, column);
  const inMemory = new Map([...layout.inputs].map(([value, operand]) => [value, blockOf(operand)]));
  const unwritten = new Map(
    [...layout.outputs].map(([value, operand]) => [value, block.partials.get(value) ?? blockOf(operand)]),
  );
  const homeFor = (value: Value): Matrix => {
    const isPadded = !stages.gathered.includes(value);
    const spent = stages.heirs.get(value);
    const home = unwritten.get(value) ??
      (spent && inMemory.get(spent)) ?? {
        ...scratch.matrix(blocking.rows, blocking.columns ?? layout.widthOf(value)),
        isPadded,
      };
    unwritten.delete(value);
    inMemory.set(value, home);
    return home;
  };
  const multiply = (op: Operation): void => {
    const [[lhs, rhs], [result]] = [op.operands, op.results];
    const whole = block.columns === undefined ? undefined : layout.inputs.get(lhs);
    const left = whole ? blockOf(whole, 0) : (inMemory.get(lhs) as Matrix);
    const common = { out: homeFor(result), firstColumn, columns: widthOf(result) };
    const product = products.get(op);
    if (product)
      writeProduct(
        e,
        product.shape,
        { ...common, lhs: left, panels: product.source(point, scratch), rows, mostRows: blocking.rows },
        scratch,
      );
    else {
      const shape = new ProductShape(e, widthOf(lhs), rows, widthOf(result), { isAdded: true });
      const panels = panelsInPlace(e, inMemory.get(rhs) as Matrix);
      writeProduct(
        e,
        shape,
        { ...common, lhs: transposed(left), panels, rows: shape.rows, mostRows: shape.rows },
        scratch,
      );
    }
  };

  for (const value of stages.gathered)
    copyMatrix(e, inMemory.get(value) as Matrix, homeFor(value), rows, widthOf(value));
  for (const { products: productOps, rowOps } of stages.list) {
    for (const op of productOps) e.from(op.location, () => multiply(op));
    const sources = new Map(inMemory);
    const copied = [...unwritten.keys()].filter((value) => sources.has(value) || layout.uniforms.has(value));
    const computed = rowOps
      .map((op) => op.results[0])
      .filter((value) => unwritten.has(value) || stages.held.has(value));
    const targets = new Map([...copied, ...computed].map((value) => [value, homeFor(value)]));
    writeRows(
      e,
      { ops: rowOps, uniforms: layout.uniforms, sources, targets, widthOf },
      { rows, allRows: layout.rows },
      scratch,
    );
  }
}

export function writeKernel(e: VectorEmitter, layout: Layout, scratch: Scratch): void {
  const { index } = e;
  const { batch, widthOf, commonWidth } = layout;
  const stages = planStages(layout);
  const shapes = new Map(
    [...layout.factors].map(([op, factor]) => {
      const [depth, width] = [op.uses[0].value, op.results[0]].map(widthOf);
      const mayBeShort = canStream(factor, depth, width);
      const isLeftScattered = (layout.inputs.get(op.uses[0].value)?.columnStride ?? 1) !== 1;
      return [op, new ProductShape(e, layout.rows, depth, width, { mayBeShort, isLeftScattered })];
    }),
  );
  const blocking = chooseBlocking(e, layout, stages, [...shapes.values()]);
  const isOneBlock = blocking.rows === layout.rows;
  const products = new Map(
    [...shapes].map(([op, shape]) => [
      op,
      {
        shape,
        source: e.from(op.location, () =>
          panelSource(e, shape, layout.factors.get(op) as Operand, { batch, isOneBlock }, scratch),
        ),
      },
    ]),
  );
  const spans = index.ceilDiv(layout.rows, blocking.span);
  const totals = layout.ops.filter(spansRows).map((op) => new ColumnTotals(e, layout, op, spans, scratch));
  forEachTask(
    e,
    [...batch, spans, index.ceilDiv(commonWidth ?? 1, blocking.columns ?? 1)],
    blocking.work,
    (place, own) => {
      const [point, [span, strip]] = [place.slice(0, -2), place.slice(-2)];
      const [start, firstColumn] = [index.mul(span, blocking.span), index.mul(strip, blocking.columns ?? 0)];
      const columns = blocking.columns && index.pieceSize(commonWidth ?? 0, firstColumn, blocking.columns);
      const partials = new Map(
        totals.map((total) => [
          total.op.results[0],
          total.start(point, span, firstColumn, columns ?? widthOf(total.op.results[0])),
        ]),
      );
      const writeAt = (offset: Index, rows: Index): void =>
        writeBlock(
          e,
          { layout, stages, blocking, products },
          { point, firstRow: index.add(start, offset), rows, firstColumn, columns, partials },
          own,
        );
      const spanRows = index.pieceSize(layout.rows, start, blocking.span);
      if (blocking.span === blocking.rows) writeAt(0, spanRows);
      else e.pieces(spanRows, blocking.rows, writeAt);
    },
  );
  for (const total of totals) total.finish();
}
