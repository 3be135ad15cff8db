// The size of the block of rows that goes through all the stages of a kernel before the next one starts.
import { gcd, type Operation, type Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { ELEMENT_BYTES } from "../emit/buffers.ts";
import { type Index, isKnown } from "../emit/index-math.ts";
import { isColumnReduction } from "../fusion/kernel-ops.ts";
import type { Layout } from "./layout.ts";
import type { ProductShape } from "./product.ts";
import { LINE_ELEMENTS } from "./scratch.ts";
import type { Stages } from "./stages.ts";
import { ACCESS_WORK, itemsPerGrain } from "./tasks.ts";
import { workOf } from "./tuned-arithmetic.ts";
import type { VectorEmitter } from "./vectors.ts";

export interface Blocking {
  readonly rows: Index;
  /** Only where no column needs another. */
  readonly columns: Index | undefined;
  readonly work: Index;
}

/** Each block reads the whole right side of a product from the far cache, which this many rows repay. */
const [LEAST_PRODUCT_ROWS, MOST_PRODUCT_ROWS] = [48, 192];
/** A product's blocks come in multiples of this, so that the usual numbers of threads finish together. */
const PRODUCT_BLOCKS_MULTIPLE = 4;
/** A tile that is transposed on its way in. */
const [GATHER_ROWS, GATHER_COLUMNS] = [64, 64];
/** Each block of a reduction down the columns leaves a row of partial results, which one thread then combines. */
const [LEAST_ROWS_PER_PARTIAL, MOST_PARTIALS] = [32, 32];

function workPerRow({ index }: VectorEmitter, layout: Layout, widthOf: (value: Value) => Index): Index {
  const work = (op: Operation): Index => {
    const [source, result] = [op.uses[0].value, op.results[0]];
    if (mg.Matmul.is(op)) return index.mul(widthOf(source), widthOf(result));
    return index.mul(widthOf(mg.Reduce.is(op) ? source : result), workOf(op));
  };
  const traffic = [...layout.inputs.keys(), ...layout.outputs.keys()].map((value) =>
    index.mul(widthOf(value), ACCESS_WORK),
  );
  return index.add(...layout.ops.map(work), ...traffic);
}

function rowsForProducts(
  e: VectorEmitter,
  layout: Layout,
  stages: Stages,
  shapes: readonly ProductShape[],
  grainRows: Index,
): Index {
  const { index } = e;
  const tile = shapes.reduce((multiple, { tileRows }) => (multiple * tileRows) / gcd(multiple, tileRows), 1);
  const heldWidth = index.add(1, ...[...stages.held].filter((value) => !layout.outputs.has(value)).map(layout.widthOf));
  const fitting = index.div(e.target.cacheBytes / 2 / ELEMENT_BYTES, heldWidth);
  const needed = index.ceilDiv(layout.rows, index.max(index.min(fitting, MOST_PRODUCT_ROWS), LEAST_PRODUCT_ROWS));
  const wanted = index.min(index.ceilDiv(layout.rows, grainRows), index.roundUp(needed, PRODUCT_BLOCKS_MULTIPLE));
  return index.roundUp(index.ceilDiv(layout.rows, index.max(index.max(needed, wanted), 1)), tile);
}

export function chooseBlocking(
  e: VectorEmitter,
  layout: Layout,
  stages: Stages,
  shapes: readonly ProductShape[],
): Blocking {
  const { index } = e;
  const { commonWidth, ops } = layout;
  const gathers = stages.gathered.length > 0;
  let columns: Index | undefined;
  if (commonWidth !== undefined) {
    const grain = index.roundUp(
      itemsPerGrain(
        e,
        commonWidth,
        workPerRow(e, layout, () => 1),
      ),
      LINE_ELEMENTS ** 2,
    );
    columns = index.max(index.min(gathers ? GATHER_COLUMNS : grain, commonWidth), 1);
  }
  const rowWork = workPerRow(e, layout, (value) => columns ?? layout.widthOf(value));
  let rows = itemsPerGrain(e, layout.rows, rowWork);
  if (shapes.length > 0) rows = rowsForProducts(e, layout, stages, shapes, rows);
  else if (gathers) rows = commonWidth === undefined ? 2 * LINE_ELEMENTS : GATHER_ROWS;
  else if (ops.some(isColumnReduction))
    rows = index.max(index.max(rows, LEAST_ROWS_PER_PARTIAL), index.ceilDiv(layout.rows, MOST_PARTIALS));
  rows = index.max(isKnown(layout.rows) ? index.min(rows, layout.rows) : rows, 1);
  return { rows, columns, work: index.mul(rows, rowWork) };
}
