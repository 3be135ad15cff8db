import type { OpView } from "@mountain-goat/ir-core";
import type { mg } from "@mountain-goat/ir-core/dialects";
import { type ReductionRule, reductionRule } from "../emit/arithmetic.ts";
import { countAsFloat, rowMajorStridesOf } from "../emit/buffers.ts";
import type { Index } from "../emit/index-math.ts";
import { atPoint, type Layout, type Operand } from "./layout.ts";
import type { Scratch } from "./scratch.ts";
import { pointOf } from "./tasks.ts";
import type { Matrix, VectorEmitter } from "./vectors.ts";

/** A reduction down the columns. Each block of rows has a row of its own to add to, and those are combined in order. */
export class ColumnTotals {
  private readonly rule: ReductionRule;
  private readonly partials: Operand;

  constructor(
    private readonly e: VectorEmitter,
    private readonly layout: Layout,
    readonly reduce: OpView<typeof mg.Reduce>,
    private readonly blocks: Index,
    scratch: Scratch,
  ) {
    this.rule = reductionRule(reduce.kind);
    const rows = scratch.matrix(e.index.mul(...layout.batch, blocks), layout.widthOf(reduce.result));
    this.partials = { ...rows, batchStrides: rowMajorStridesOf(e, [...layout.batch, blocks, rows.rowStride]) };
  }

  /** Clears part of a block's row, and gives that part as a matrix in which every row is it. */
  start(point: readonly Index[], block: Index, column: Index, width: Index): Matrix {
    const { e } = this;
    const partial = { ...e.shifted(atPoint(e, this.partials, point), block, column), rowStride: 0 };
    e.forEachChunk(width, (chunk) => e.store(e.float.constant(this.rule.identity, chunk.type), partial, 0, chunk));
    return partial;
  }

  finish(): void {
    const { e, layout, rule } = this;
    const output = layout.outputs.get(this.reduce.result) as Operand;
    e.loop({ to: e.index.mul(...layout.batch) }, (place) => {
      const [source, target] = [this.partials, output].map((operand) =>
        atPoint(e, operand, pointOf(e, layout.batch, place)),
      );
      e.forEachChunk(layout.widthOf(this.reduce.result), (chunk) => {
        const identity = e.float.constant(rule.identity, chunk.type);
        const [total] = e.fold({ to: this.blocks }, [identity], (block, [sum]) => [
          rule.combine(e.float, sum, e.load(source, block, chunk)),
        ]);
        e.store(
          rule.averages ? e.float.div(total, e.float.splat(countAsFloat(e, layout.rows), chunk.type)) : total,
          target,
          0,
          chunk,
        );
      });
    });
  }
}
