// The size of the block of rows that goes through all the stages of a kernel before the next one starts.
import { gcd, type Operation, type Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { ELEMENT_BYTES } from "../emit/buffers.ts";
import { type Index, isKnown } from "../emit/index-math.ts";
import { isProduct, spansRows } from "../fusion/kernel-ops.ts";
import type { Layout } from "./layout.ts";
import type { ProductShape } from "./product.ts";
import { LINE_ELEMENTS } from "./scratch.ts";
import type { Stages } from "./stages.ts";
import { ACCESS_WORK, grainsIn, itemsPerGrain } from "./tasks.ts";
import { workOf } from "./tuned-arithmetic.ts";
import type { VectorEmitter } from "./vectors.ts";

interface Tile {
  readonly rows: Index;
  /** Only where no column needs another. */
  readonly columns: Index | undefined;
}

export interface Blocking extends Tile {
  /** The rows of one task, a whole number of blocks, and the work that they are. */
  readonly span: Index;
  readonly work: Index;
}

/** Each block reads the whole right side of a product from the far cache, which this many rows repay. */
const [LEAST_PRODUCT_ROWS, MOST_PRODUCT_ROWS] = [48, 192];
/** A product's tasks come in multiples of this, so that the usual numbers of threads finish together. */
const PRODUCT_TASKS_MULTIPLE = 4;
/** A strip of a product is at least this wide, since each one reads the left side again. */
const LEAST_STRIP_WIDTH = 64;
/** A tile that is transposed on its way in, where a vector is a whole cache line, and where it is less. */
const [TALL_GATHER, WIDE_GATHER] = [
  { rows: 256, columns: 64 },
  { rows: 32, columns: 256 },
];
/** Each task leaves a partial copy of a result that spans the rows, and one thread then combines them. */
const [LEAST_ROWS_PER_PARTIAL, MOST_PARTIALS] = [32, 32];
/** Both sides of a sum over this many rows stay near at hand while the tiles of its result go over them. */
const GRAM_ROWS = 96;
const MANY_ROWS = 256;

class Blocker {
  constructor(
    private readonly e: VectorEmitter,
    private readonly layout: Layout,
    private readonly stages: Stages,
  ) {}

  /** With only so many `columns`, where those are independent. */
  workPerRow(columns?: Index): Index {
    const { index } = this.e;
    const { ops, inputs, outputs, widthOf } = this.layout;
    const partOf = (value: Value): Index => columns ?? widthOf(value);
    const work = (op: Operation): Index => {
      const [source, result] = [op.uses[0].value, op.results[0]];
      return isProduct(op)
        ? index.mul(widthOf(source), partOf(result))
        : index.mul(partOf(mg.Reduce.is(op) ? source : result), workOf(op));
    };
    return index.add(
      ...ops.map(work),
      ...[...inputs.keys(), ...outputs.keys()].map((value) => index.mul(partOf(value), ACCESS_WORK)),
    );
  }

  withProducts(shapes: readonly ProductShape[]): Tile {
    const { e, layout } = this;
    const { index } = e;
    const { rows, commonWidth } = layout;
    const held = [...this.stages.held].filter((value) => !layout.outputs.has(value) && !this.stages.heirs.has(value));
    const fitting = index.div(e.target.cacheBytes / 2 / ELEMENT_BYTES, index.add(1, ...held.map(layout.widthOf)));
    const needed = index.max(
      index.ceilDiv(rows, index.max(index.min(fitting, MOST_PRODUCT_ROWS), LEAST_PRODUCT_ROWS)),
      1,
    );
    const grains = grainsIn(e, index.mul(rows, this.workPerRow()));
    const tasks = index.max(index.min(grains, index.roundUp(needed, PRODUCT_TASKS_MULTIPLE)), needed);
    // Strips come first: unlike more blocks of rows, they read the right side no more often.
    const strips =
      commonWidth === undefined
        ? 1
        : index.max(index.min(index.div(tasks, needed), index.div(commonWidth, LEAST_STRIP_WIDTH)), 1);
    const tile = shapes.reduce((multiple, { tileRows }) => (multiple * tileRows) / gcd(multiple, tileRows), 1);
    return {
      rows: index.roundUp(index.ceilDiv(rows, index.div(tasks, strips)), tile),
      columns:
        commonWidth === undefined ? undefined : index.roundUp(index.ceilDiv(commonWidth, strips), shapes[0].panelWidth),
    };
  }

  withoutProducts(): Tile {
    const { e, layout } = this;
    const { commonWidth, ops } = layout;
    if (ops.some(isProduct)) return { rows: GRAM_ROWS, columns: undefined };
    if (this.stages.gathered.length > 0)
      return commonWidth === undefined
        ? { rows: 2 * LINE_ELEMENTS, columns: undefined }
        : e.target.lanes === LINE_ELEMENTS
          ? TALL_GATHER
          : WIDE_GATHER;
    const columns =
      commonWidth &&
      e.index.min(e.index.roundUp(itemsPerGrain(e, commonWidth, this.workPerRow(1)), LINE_ELEMENTS ** 2), commonWidth);
    const rows = itemsPerGrain(e, layout.rows, this.workPerRow(columns));
    // Rows that are reduced go several at a time, and a block should leave none over.
    const multiple = ops.some((op) => mg.Reduce.is(op))
      ? e.index.select(e.index.less(layout.rows, MANY_ROWS), 1, LINE_ELEMENTS)
      : 1;
    return { rows: e.index.roundUp(rows, multiple), columns };
  }
}

export function chooseBlocking(
  e: VectorEmitter,
  layout: Layout,
  stages: Stages,
  shapes: readonly ProductShape[],
): Blocking {
  const { index } = e;
  const blocker = new Blocker(e, layout, stages);
  const tile = shapes.length > 0 ? blocker.withProducts(shapes) : blocker.withoutProducts();
  const within = (size: Index, total: Index): Index => index.max(isKnown(total) ? index.min(size, total) : size, 1);
  const columns = layout.commonWidth === undefined ? undefined : within(tile.columns ?? 1, layout.commonWidth);
  const rowWork = blocker.workPerRow(columns);
  let [rows, span] = [within(tile.rows, layout.rows), within(tile.rows, layout.rows)];
  if (layout.ops.some(spansRows)) {
    const least = index.max(
      index.max(itemsPerGrain(e, layout.rows, rowWork), LEAST_ROWS_PER_PARTIAL),
      index.ceilDiv(layout.rows, MOST_PARTIALS),
    );
    const holdsNothing = !layout.ops.some(isProduct) && stages.gathered.length === 0;
    span = within(holdsNothing ? index.roundUp(least, LINE_ELEMENTS) : index.roundUp(least, rows), layout.rows);
    if (holdsNothing) rows = span;
  }
  return { rows, columns, span, work: index.mul(span, rowWork) };
}
