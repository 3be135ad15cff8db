import type { Operation, Value } from "@mountain-goat/ir-core";
import { countAsFloat } from "../emit/buffers.ts";
import { type Index, isKnown } from "../emit/index-math.ts";
import { tensorOperands } from "../tensors/tensor-code.ts";
import { type Pass, RowPlan, type RowProgram, type Sink } from "./row-plan.ts";
import type { Scratch } from "./scratch.ts";
import { accumulate, computeTuned, type Evaluator, workOf } from "./tuned-arithmetic.ts";
import type { Chunk, Matrix, VectorEmitter } from "./vectors.ts";

/** Independent totals hide the latency of an addition. A long body hides it by itself. */
const [TOTALS, MOST_WORK_TO_UNROLL] = [4, 16];
const LEAST_WIDTH_FOR_RECIPROCAL = 32;
const [LEAST_WIDTH_TO_PREFETCH, PREFETCH_DISTANCE] = [128, 512];

function remembering(compute: (value: Value) => Value, known = new Map<Value, Value>()): (value: Value) => Value {
  return (value) => {
    const result = known.get(value) ?? compute(value);
    known.set(value, result);
    return result;
  };
}

class RowWriter {
  private readonly numbers: Map<Value, Value>;
  /** The one number of a narrow value. */
  private readonly numberOf: (value: Value) => Value;

  constructor(
    private readonly e: VectorEmitter,
    private readonly program: RowProgram,
    private readonly plan: RowPlan,
    private readonly row: Index,
  ) {
    this.numbers = new Map(program.uniforms);
    const scalars: Evaluator = {
      elementsOf: (value) => this.numberOf(value),
      isInline: (value) => !program.sources.has(value),
    };
    this.numberOf = remembering((value) => {
      const source = program.sources.get(value);
      return source ? e.element(source, row, 0) : computeTuned(e, value.definingOp as Operation, scalars);
    }, this.numbers);
  }

  writePass(pass: Pass): void {
    const { e, plan } = this;
    const { width, sinks, computed } = pass;
    const operands = [...computed].flatMap((value) => tensorOperands(value.definingOp as Operation));
    for (const value of [...operands, ...sinks.map((sink) => sink.value)])
      if (plan.narrow.has(value)) this.numberOf(value);
    const totals = sinks.flatMap(({ value, target, reduction }) =>
      reduction && !target ? [{ value, ...reduction }] : [],
    );
    const work = [...computed].reduce((sum, value) => sum + workOf(value.definingOp as Operation), 0);
    const partials = e.sweep(width, {
      unroll: totals.length > 0 && work <= MOST_WORK_TO_UNROLL ? TOTALS : 1,
      initial: (type) => totals.map(({ rule }) => e.float.constant(rule.identity, type)),
      merge: (a, b) => totals.map(({ rule }, i) => rule.combine(e.float, a[i], b[i])),
      step: (chunk, carried) => {
        if (!chunk.mask) this.prefetch(pass, chunk);
        const lanes = this.evaluator(pass, chunk);
        const next = totals.map(({ value, rule, result }, i) =>
          e.from(result.location, () => accumulate(e, rule, carried[i], value, lanes)),
        );
        this.store(sinks, chunk, lanes);
        return next.map((total, i) => (chunk.mask ? e.float.select(chunk.mask, total, carried[i]) : total));
      },
    });
    for (const [i, { result, rule }] of totals.entries()) {
      const total = e.reduceLanes(partials[i], (a, b) => rule.combine(e.float, a, b));
      this.numbers.set(result, rule.averages ? e.float.div(total, countAsFloat(e, width)) : total);
    }
  }

  /**
   * While a row's second pass works in the cache, memory would stand idle: it fetches the next row, and the place for
   * this one's results. A lone pass that only reads has too few loads in flight, and looks ahead.
   */
  private prefetch(pass: Pass, { column }: Chunk): void {
    const { e, row, program } = this;
    const { passes } = this.plan;
    const isStreamed = ({ isFar, rowStride, columnStride }: Matrix): boolean =>
      isFar === true && rowStride !== 0 && columnStride === 1;
    const [sources, targets] = [program.sources, program.targets].map((matrices) =>
      [...matrices.values()].filter(isStreamed),
    );
    if (isKnown(pass.width) && pass.width < LEAST_WIDTH_TO_PREFETCH) return;
    if (pass === passes[1]) {
      for (const source of sources) e.prefetch(source, e.index.add(row, 1), column, { localityHint: 2 });
      for (const target of targets) e.prefetch(target, row, column, { isWrite: true });
    } else if (pass === passes[0] && targets.length === 0 && sources.length === 1) {
      e.prefetch(sources[0], row, e.index.add(column, PREFETCH_DISTANCE), { localityHint: 2 });
    }
  }

  /** Everything is worked out before anything is stored, since a target may also be a source. */
  private store(sinks: readonly Sink[], chunk: Chunk, lanes: Evaluator): void {
    const { e, row } = this;
    const stores = sinks.flatMap(({ value, target, reduction }) => {
      if (!target) return [];
      return [
        {
          target,
          stored: reduction
            ? accumulate(e, reduction.rule, e.load(target, row, chunk), value, lanes)
            : lanes.elementsOf(value),
        },
      ];
    });
    for (const { target, stored } of stores) e.store(stored, target, row, chunk);
  }

  private evaluator({ width, computed }: Pass, chunk: Chunk): Evaluator {
    const { e, plan, program, row } = this;
    const isShort = isKnown(width) && width < LEAST_WIDTH_FOR_RECIPROCAL;
    const lanes: Evaluator = {
      elementsOf: remembering((value) => {
        if (plan.narrow.has(value)) return e.float.splat(this.numberOf(value), chunk.type);
        if (computed.has(value)) return computeTuned(e, value.definingOp as Operation, lanes);
        return e.load((program.sources.get(value) ?? plan.kept.get(value)) as Matrix, row, chunk);
      }),
      isInline: (value) => computed.has(value),
      rowDivisor: (value) => (plan.narrow.has(value) && !isShort ? this.numberOf(value) : undefined),
    };
    return lanes;
  }
}

export function writeRows(e: VectorEmitter, program: RowProgram, rows: Index, scratch: Scratch): void {
  const plan = new RowPlan(program, scratch);
  if (plan.passes.length === 0) return;
  e.loop({ to: rows }, (row) => {
    const writer = new RowWriter(e, program, plan, row);
    for (const pass of plan.passes) writer.writePass(pass);
  });
}
