import type { Operation } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { type ReductionRule, reductionRule } from "../emit/arithmetic.ts";
import { countAsFloat, rowMajorStridesOf } from "../emit/buffers.ts";
import type { Index } from "../emit/index-math.ts";
import { atPoint, type Layout, type Operand } from "./layout.ts";
import type { Scratch } from "./scratch.ts";
import { pointOf } from "./tasks.ts";
import type { Matrix, VectorEmitter } from "./vectors.ts";

/** A result that spans the rows. Each task has a copy of its own to add to, and those are combined in order. */
export class ColumnTotals {
  private readonly rule: ReductionRule;
  /** The rows of the result: one, for a reduction down the columns. */
  private readonly height: Index;
  private readonly partials: Operand;

  constructor(
    private readonly e: VectorEmitter,
    private readonly layout: Layout,
    readonly op: Operation,
    private readonly spans: Index,
    scratch: Scratch,
  ) {
    this.rule = reductionRule(mg.Reduce.match(op)?.kind ?? "sum");
    this.height = mg.Gram.is(op) ? layout.widthOf(op.uses[0].value) : 1;
    const rows = scratch.matrix(e.index.mul(...layout.batch, spans, this.height), layout.widthOf(op.results[0]));
    this.partials = {
      ...rows,
      isPadded: true,
      batchStrides: rowMajorStridesOf(e, [...layout.batch, spans, this.height, rows.rowStride]),
    };
  }

  /** Clears some columns of a task's copy, and gives them. Of a single row, every row is that one. */
  start(point: readonly Index[], span: Index, column: Index, width: Index): Matrix {
    const { e, height } = this;
    const partial = e.shifted(atPoint(e, this.partials, point), e.index.mul(span, height), column);
    e.loop({ to: height }, (row) =>
      e.forEachChunk(width, (chunk) => e.store(e.float.constant(this.rule.identity, chunk.type), partial, row, chunk)),
    );
    return height === 1 ? { ...partial, rowStride: 0 } : partial;
  }

  finish(): void {
    const { e, layout, rule, height } = this;
    const [result] = this.op.results;
    e.loop({ to: e.index.mul(...layout.batch, height) }, (place) => {
      const point = pointOf(e, [...layout.batch, height], place);
      const row = point.pop() ?? 0;
      const [source, target] = [this.partials, layout.outputs.get(result) as Operand].map((operand) =>
        atPoint(e, operand, point),
      );
      e.forEachChunk(layout.widthOf(result), (chunk) => {
        const [total] = e.fold({ to: this.spans }, [e.float.constant(rule.identity, chunk.type)], (span, [sum]) => [
          rule.combine(e.float, sum, e.load(source, e.index.add(e.index.mul(span, height), row), chunk)),
        ]);
        e.store(
          rule.averages ? e.float.div(total, e.float.splat(countAsFloat(e, layout.rows), chunk.type)) : total,
          target,
          row,
          chunk,
        );
      });
    });
  }
}
