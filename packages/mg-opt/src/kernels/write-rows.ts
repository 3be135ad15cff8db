import type { Operation, Value } from "@mountain-goat/ir-core";
import { countAsFloat } from "../emit/buffers.ts";
import { type Index, isKnown } from "../emit/index-math.ts";
import { type Pass, RowPlan, type RowProgram, remembering, workOfAll, workOfPass } from "./row-plan.ts";
import type { Scratch } from "./scratch.ts";
import { accumulate, computeTuned, type Evaluator } from "./tuned-arithmetic.ts";
import type { Chunk, Matrix, VectorEmitter } from "./vectors.ts";
import { hasShortRows, writeShortRows } from "./write-short-rows.ts";

/** Independent totals hide the latency of an addition. A long body hides it by itself. */
const [TOTALS, MOST_WORK_TO_UNROLL] = [4, 16];
/** Rows that go together keep more loads in flight, and share those of a vector and of the totals down the columns. */
const [ROWS_TOGETHER, LEAST_ROWS_TO_GROUP, MOST_WORK_TO_GROUP] = [4, 32, 160];
const LEAST_WIDTH_FOR_RECIPROCAL = 32;
const [LEAST_WIDTH_TO_PREFETCH, PREFETCH_DISTANCE, GROUP_PREFETCH_DISTANCE] = [128, 512, 64];

/** The values of one row. */
class Row {
  readonly numbers: Map<Value, Value>;
  /** The one number of a narrow value. */
  readonly numberOf: (value: Value) => Value;

  constructor(
    private readonly e: VectorEmitter,
    private readonly program: RowProgram,
    private readonly plan: RowPlan,
    readonly place: Index,
  ) {
    this.numbers = new Map(program.uniforms);
    const scalars: Evaluator = {
      elementsOf: (value) => this.numberOf(value),
      isInline: (value) => !program.sources.has(value),
    };
    this.numberOf = remembering((value) => {
      const source = program.sources.get(value);
      return source ? e.element(source, place, 0) : computeTuned(e, value.definingOp as Operation, scalars);
    }, this.numbers);
  }

  /**
   * While a row's second pass works in the cache, memory would stand idle: it fetches the next row, and the place for
   * this one's results. A lone pass that only reads has too few loads in flight, and looks ahead.
   */
  prefetch(pass: Pass, { column }: Chunk, together: number): void {
    const { e, place, program } = this;
    const { passes } = this.plan;
    const isStreamed = ({ isFar, rowStride, columnStride }: Matrix): boolean =>
      isFar === true && rowStride !== 0 && columnStride === 1;
    const [sources, targets] = [program.sources, program.targets].map((matrices) =>
      [...matrices.values()].filter(isStreamed),
    );
    if (isKnown(pass.width) && pass.width * together < LEAST_WIDTH_TO_PREFETCH) return;
    if (pass === passes[1]) {
      for (const source of sources) e.prefetch(source, e.index.add(place, together), column, { localityHint: 2 });
      for (const target of targets) e.prefetch(target, place, column, { isWrite: true });
    } else if (pass === passes[0] && targets.length === 0 && sources.length === 1) {
      e.prefetch(sources[0], place, e.index.add(column, together === 1 ? PREFETCH_DISTANCE : GROUP_PREFETCH_DISTANCE), {
        localityHint: 2,
      });
    }
  }

  evaluator({ width, computed }: Pass, chunk: Chunk): Evaluator {
    const { e, plan, program, place } = this;
    const isShort = isKnown(width) && width < LEAST_WIDTH_FOR_RECIPROCAL;
    const lanes: Evaluator = {
      elementsOf: remembering((value) => {
        if (plan.narrow.has(value)) return e.float.splat(this.numberOf(value), chunk.type);
        if (computed.has(value)) return computeTuned(e, value.definingOp as Operation, lanes);
        return e.load((program.sources.get(value) ?? plan.kept.get(value)) as Matrix, place, chunk);
      }),
      isInline: (value) => computed.has(value),
      rowDivisor: (value) => (plan.narrow.has(value) && !isShort ? this.numberOf(value) : undefined),
    };
    return lanes;
  }
}

/** Everything is worked out before anything is stored, since a target may also be a source. */
function storeSinks(
  e: VectorEmitter,
  { sinks }: Pass,
  chunk: Chunk,
  rows: readonly Row[],
  lanes: readonly Evaluator[],
): void {
  const stores = sinks.flatMap(({ value, target, reduction }) => {
    if (!target) return [];
    if (!reduction) return rows.map(({ place }, i) => ({ target, place, stored: lanes[i].elementsOf(value) }));
    const add = (total: Value, row: Evaluator): Value => accumulate(e, reduction.rule, total, value, row);
    return [{ target, place: 0, stored: lanes.reduce(add, e.load(target, 0, chunk)) }];
  });
  for (const { target, place, stored } of stores) e.store(stored, target, place, chunk);
}

function unrollFor({ target }: VectorEmitter, pass: Pass): number {
  const work = workOfPass(pass);
  if (work <= MOST_WORK_TO_UNROLL) return TOTALS;
  // With few registers and a bound to hold, a polynomial's constants are loaded on every trip. Two chunks share them.
  return target.registers <= 16 && !isKnown(pass.width) && work <= 3 * MOST_WORK_TO_UNROLL ? 2 : 1;
}

function writePass(e: VectorEmitter, plan: RowPlan, pass: Pass, rows: readonly Row[]): void {
  for (const row of rows) plan.narrowInputsOf(pass).forEach(row.numberOf);
  const totals = pass.sinks.flatMap(({ value, target, reduction }) =>
    reduction && !target ? rows.map((_, row) => ({ row, value, ...reduction })) : [],
  );
  const partials = e.sweep(pass.width, {
    unroll: totals.length > 0 ? Math.ceil(unrollFor(e, pass) / rows.length) : 1,
    initial: (type) => totals.map(({ rule }) => e.float.constant(rule.identity, type)),
    merge: (a, b) => totals.map(({ rule }, i) => rule.combine(e.float, a[i], b[i])),
    step: (chunk, carried) => {
      if (!chunk.mask) for (const row of rows) row.prefetch(pass, chunk, rows.length);
      const lanes = rows.map((row) => row.evaluator(pass, chunk));
      const next = totals.map(({ row, value, rule, result }, i) =>
        e.from(result.location, () => accumulate(e, rule, carried[i], value, lanes[row])),
      );
      storeSinks(e, pass, chunk, rows, lanes);
      return next.map((total, i) => (chunk.mask ? e.float.select(chunk.mask, total, carried[i]) : total));
    },
  });
  for (const [i, { row, result, rule }] of totals.entries()) {
    const total = e.reduceLanes(partials[i], (a, b) => rule.combine(e.float, a, b));
    rows[row].numbers.set(result, rule.averages ? e.float.div(total, countAsFloat(e, pass.width)) : total);
  }
}

/** Whether it reads much, and does little with it but add it up. */
function onlyReduces({ ops }: RowProgram, { passes, narrow }: RowPlan): boolean {
  const sinks = passes.flatMap((pass) => pass.sinks);
  return (
    sinks.some(({ reduction }) => reduction) &&
    sinks.every(({ value, reduction }) => reduction || narrow.has(value)) &&
    passes.every((pass) => workOfPass(pass) <= MOST_WORK_TO_UNROLL / 2) &&
    workOfAll(ops) <= MOST_WORK_TO_GROUP
  );
}

/** `allRows` are those of the whole kernel, and `rows` those of this block. */
export function writeRows(
  e: VectorEmitter,
  program: RowProgram,
  { rows, allRows }: { rows: Index; allRows: Index },
  scratch: Scratch,
): void {
  if (hasShortRows(program, allRows)) {
    writeShortRows(e, program, rows, scratch);
    return;
  }
  const plan = new RowPlan(program, (width) => ({ ...scratch.matrix(1, width), rowStride: 0, isPadded: true }));
  if (plan.passes.length === 0) return;
  const write = (from: Index, to: Index, step: number): void =>
    e.loop({ from, to, step }, (first) => {
      const group = Array.from({ length: step }, (_, row) => new Row(e, program, plan, e.index.add(first, row)));
      for (const pass of plan.passes) writePass(e, plan, pass, group);
    });
  const isGrouped = onlyReduces(program, plan) && !(isKnown(allRows) && allRows < LEAST_ROWS_TO_GROUP);
  const grouped = isGrouped ? e.index.roundDown(rows, ROWS_TOGETHER) : 0;
  write(0, grouped, ROWS_TOGETHER);
  write(grouped, rows, 1);
}
