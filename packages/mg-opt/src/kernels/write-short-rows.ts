// A short row fills vectors badly, and reducing it takes longer than computing it. So several rows go at once, one in
// each lane: they are transposed into tiles on the way in, and back on the way out.
import { type Operation, type Value, VectorType } from "@mountain-goat/ir-core";
import { vector } from "@mountain-goat/ir-core/dialects";
import { type Index, isKnown } from "../emit/index-math.ts";
import { tensorOperands } from "../tensors/tensor-code.ts";
import { transposeRegisters } from "./copy-matrix.ts";
import { isRowReduction, type Pass, RowPlan, type RowProgram, remembering, workOfPass } from "./row-plan.ts";
import type { Scratch } from "./scratch.ts";
import { accumulate, computeTuned, type Evaluator } from "./tuned-arithmetic.ts";
import { type Chunk, type Matrix, transposed, type VectorEmitter } from "./vectors.ts";

const MOST_WIDTH = 16;
/** Fewer rows would not repay the time to compile this. */
const LEAST_ROWS = 64;
const MOST_WORK_TO_UNROLL = 400;

export function hasShortRows({ ops, targets, widthOf }: RowProgram, allRows: Index): boolean {
  const widths = [...ops.flatMap(tensorOperands), ...targets.keys()].map(widthOf);
  const isShort = widths.every((width) => isKnown(width) && width > 0 && width <= MOST_WIDTH);
  return isShort && ops.some(isRowReduction) && !(isKnown(allRows) && allRows < LEAST_ROWS);
}

/** The rows that are in the lanes at one time. Past the last row, that one is repeated. */
class RowGroup {
  /** Of a tile's line, or of a column that is contiguous. */
  readonly whole: Chunk;
  readonly inside: Chunk;
  private readonly rows: Index[];

  constructor(
    private readonly e: VectorEmitter,
    first: Index,
    total: Index,
  ) {
    const { index } = e;
    const { lanes } = e.target;
    const count = index.pieceSize(total, first, lanes);
    this.whole = e.chunk(0, lanes);
    this.inside = e.chunk(first, lanes, count);
    this.rows = Array.from({ length: lanes }, (_, lane) => index.add(first, index.min(lane, index.sub(count, 1))));
  }

  /** A vector for each column. */
  read(source: Matrix, width: number): Value[] {
    const { e } = this;
    if (width === 1 && source.rowStride === 1) return [e.load(asRow(source), 0, this.inside)];
    return this.chunksOf(width).flatMap(({ chunk, count }) => {
      const square = this.rows.map((row) => this.resized(e.load(source, row, chunk), e.target.lanes));
      return transposeRegisters(e, square).slice(0, count);
    });
  }

  write(columns: readonly Value[], target: Matrix): void {
    const { e, rows } = this;
    if (columns.length === 1 && target.rowStride === 1) {
      e.store(columns[0], asRow(target), 0, this.inside);
      return;
    }
    for (const { chunk, first } of this.chunksOf(columns.length)) {
      const square = transposeRegisters(
        e,
        rows.map((_, line) => columns[first + line] ?? e.float.constant(0, this.whole.type)),
      );
      // Backwards, so that the last row is written after its repeats.
      for (const [lane, row] of [...rows.entries()].reverse())
        e.store(this.resized(square[lane], e.lanesFor(columns.length)), target, row, chunk);
    }
  }

  private chunksOf(width: number): { chunk: Chunk; first: number; count: number }[] {
    const lanes = this.e.lanesFor(width);
    return Array.from({ length: Math.ceil(width / lanes) }, (_, place) => {
      const [first, count] = [place * lanes, Math.min(lanes, width - place * lanes)];
      return { chunk: this.e.chunk(first, lanes, count), first, count };
    });
  }

  private resized(value: Value, lanes: number): Value {
    const { e } = this;
    if (!(value.type instanceof VectorType)) return e.float.splat(value, e.chunk(0, lanes).type);
    const [present] = value.type.shape;
    if (lanes === 1) return vector.extract(e.builder, value, [0]);
    const mask = Array.from({ length: lanes }, (_, lane) => lane % present);
    return lanes === present ? value : e.shuffle(value, value, mask);
  }
}

const asRow = (column: Matrix): Matrix => ({ ...transposed(column), isPadded: false });

/** Takes one group of rows through the passes. The plan's targets are tiles, with a line for each column. */
class GroupWriter {
  private readonly columns = new Map<Value, Value>();
  /** The one column of a narrow value. */
  private readonly columnOf: (value: Value) => Value;

  constructor(
    private readonly e: VectorEmitter,
    private readonly program: RowProgram,
    private readonly plan: RowPlan,
    private readonly group: RowGroup,
    private readonly sourceTiles: ReadonlyMap<Value, Matrix>,
  ) {
    const narrow: Evaluator = {
      elementsOf: (value) => this.columnOf(value),
      isInline: (value) => !program.sources.has(value),
    };
    this.columnOf = remembering((value) => {
      const source = program.sources.get(value);
      if (source && source.rowStride !== 0) return group.read(source, 1)[0];
      const number = source ? e.element(source, 0, 0) : program.uniforms.get(value);
      return number ? e.float.splat(number, group.whole.type) : computeTuned(e, value.definingOp as Operation, narrow);
    }, this.columns);
  }

  writePass(pass: Pass): void {
    const { e } = this;
    const { whole, inside } = this.group;
    for (const value of this.plan.narrowInputsOf(pass)) this.columnOf(value);
    const totals = pass.sinks.flatMap(({ value, target, reduction }) =>
      reduction && !target ? [{ value, ...reduction }] : [],
    );
    const initial = totals.map(({ rule }) => e.float.constant(rule.identity, whole.type));
    const width = pass.width as number;
    const step = (column: Index, carried: readonly Value[]): readonly Value[] => {
      const lanes = this.evaluator(pass, column);
      for (const { value, target, reduction } of pass.sinks) {
        if (target && !reduction) e.store(lanes.elementsOf(value), target, column, whole);
        if (!target || !reduction) continue;
        const earlier = e.load(target, column, whole);
        const total = accumulate(e, reduction.rule, earlier, value, lanes);
        e.store(inside.mask ? e.float.select(inside.mask, total, earlier) : total, target, column, whole);
      }
      return totals.map(({ value, rule }, i) => accumulate(e, rule, carried[i], value, lanes));
    };
    const finals =
      width * workOfPass(pass) > MOST_WORK_TO_UNROLL
        ? e.fold({ to: width }, initial, step)
        : [...new Array(width).keys()].reduce<readonly Value[]>((carried, column) => step(column, carried), initial);
    for (const [i, { result, rule }] of totals.entries())
      this.columns.set(result, rule.averages ? e.float.div(finals[i], width) : finals[i]);
  }

  private evaluator({ computed }: Pass, column: Index): Evaluator {
    const { e, plan } = this;
    const { whole } = this.group;
    const lanes: Evaluator = {
      elementsOf: remembering((value) => {
        if (plan.narrow.has(value)) return this.columnOf(value);
        if (computed.has(value)) return computeTuned(e, value.definingOp as Operation, lanes);
        const tile = this.sourceTiles.get(value) ?? plan.kept.get(value);
        if (tile) return e.load(tile, column, whole);
        return e.float.splat(e.element(this.program.sources.get(value) as Matrix, 0, column), whole.type);
      }),
      isInline: (value) => computed.has(value),
    };
    return lanes;
  }
}

export function writeShortRows(e: VectorEmitter, program: RowProgram, rows: Index, scratch: Scratch): void {
  const { lanes } = e.target;
  const line = e.chunk(0, lanes);
  const widthOf = (value: Value): number => program.widthOf(value) as number;
  const tileOf = (width: Index): Matrix => ({
    buffer: scratch.take(width, lanes),
    offset: 0,
    rowStride: lanes,
    columnStride: 1,
  });
  const tilesFor = (values: Iterable<Value>): Map<Value, Matrix> =>
    new Map([...values].map((value) => [value, tileOf(widthOf(value))]));

  const targetTiles = tilesFor(program.targets.keys());
  const plan = new RowPlan({ ...program, targets: targetTiles }, tileOf);
  const sinks = plan.passes.flatMap((pass) => pass.sinks);
  const read = new Set([...program.ops.flatMap(tensorOperands), ...sinks.map(({ value }) => value)]);
  const sources = [...program.sources].filter(
    ([value, { rowStride }]) => read.has(value) && !plan.narrow.has(value) && rowStride !== 0,
  );
  const sourceTiles = tilesFor(sources.map(([value]) => value));
  const columnTotals = sinks.flatMap(({ target, reduction }) =>
    target && reduction ? [{ target, ...reduction }] : [],
  );

  for (const { result, rule, target } of columnTotals)
    e.loop({ to: widthOf(result) }, (column) =>
      e.store(e.float.constant(rule.identity, line.type), target, column, line),
    );
  e.loop({ to: rows, step: lanes }, (first) => {
    const group = new RowGroup(e, first, rows);
    for (const [value, source] of sources)
      for (const [column, each] of group.read(source, widthOf(value)).entries())
        e.store(each, sourceTiles.get(value) as Matrix, column, line);
    const writer = new GroupWriter(e, program, plan, group, sourceTiles);
    for (const pass of plan.passes) writer.writePass(pass);
    for (const [value, tile] of targetTiles) {
      if (columnTotals.some(({ result }) => result === value)) continue;
      const columns = Array.from({ length: widthOf(value) }, (_, column) => e.load(tile, column, line));
      group.write(columns, program.targets.get(value) as Matrix);
    }
  });
  for (const { result, rule, target: tile } of columnTotals) {
    const target = program.targets.get(result) as Matrix;
    const combine = (a: Value, b: Value): Value => rule.combine(e.float, a, b);
    e.loop({ to: widthOf(result) }, (column) => {
      const total = combine(e.element(target, 0, column), e.reduceLanes(e.load(tile, column, line), combine));
      e.store(total, target, 0, e.chunk(column, 1));
    });
  }
}
