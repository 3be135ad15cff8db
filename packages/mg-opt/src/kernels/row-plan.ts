import type { Operation, Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { type ReductionRule, reductionRule } from "../emit/arithmetic.ts";
import type { Index } from "../emit/index-math.ts";
import { isColumnReduction } from "../fusion/kernel-ops.ts";
import { groupBy } from "../group-by.ts";
import { tensorOperands } from "../tensors/tensor-code.ts";
import { workOf } from "./tuned-arithmetic.ts";
import type { Matrix } from "./vectors.ts";

/** The elementwise ops and reductions of a kernel that are done to one row while it is in the cache. */
export interface RowProgram {
  /** In order. None is a product. */
  readonly ops: readonly Operation[];
  readonly uniforms: ReadonlyMap<Value, Value>;
  /** The values that are in memory already. Their rows are contiguous, or one number each. */
  readonly sources: ReadonlyMap<Value, Matrix>;
  /** Where values go. A reduction down the columns is added to the one row there. */
  readonly targets: ReadonlyMap<Value, Matrix>;
  widthOf(value: Value): Index;
}

/** Something that a pass does with each element of `value`. */
export interface Sink {
  readonly value: Value;
  readonly target?: Matrix;
  readonly reduction?: { readonly result: Value; readonly rule: ReductionRule };
}

/** One loop along the row. */
export interface Pass {
  readonly width: Index;
  readonly sinks: Sink[];
  /** The values that it works out, and does not just load. */
  readonly computed: Set<Value>;
}

/** A value that takes more work than this is kept for a later pass, and not worked out again. */
const MOST_WORK_TO_REPEAT = 3;

export const workOfAll = (ops: readonly Operation[]): number => ops.reduce((sum, op) => sum + workOf(op), 0);
export const workOfPass = ({ computed }: Pass): number =>
  workOfAll([...computed].map((value) => value.definingOp as Operation));

export function remembering(
  compute: (value: Value) => Value,
  known = new Map<Value, Value>(),
): (value: Value) => Value {
  return (value) => {
    const result = known.get(value) ?? compute(value);
    known.set(value, result);
    return result;
  };
}

export const isRowReduction = (op: Operation | undefined): boolean => mg.Reduce.is(op) && !isColumnReduction(op);

/** Orders a row's work into passes: one for each reduction that something must wait for. */
export class RowPlan {
  readonly passes: Pass[];
  /** Values that are the same all along a row, and so are worked out once for it. */
  readonly narrow: Set<Value>;
  /** Where an earlier pass has left a value. */
  readonly kept = new Map<Value, Matrix>();
  /** How many reductions, one after the other, a value has to wait for. */
  private readonly levels = new Map<Value, number>();

  constructor(
    private readonly program: RowProgram,
    private readonly placeToKeep: (width: Index) => Matrix,
  ) {
    const { ops, sources, uniforms, widthOf } = program;
    this.narrow = new Set([
      ...uniforms.keys(),
      ...[...sources].filter(([, { columnStride }]) => columnStride === 0).map(([value]) => value),
    ]);
    for (const op of ops) {
      const operands = tensorOperands(op);
      this.levels.set(
        op.results[0],
        Math.max(...operands.map((operand) => this.levelOf(operand))) + Number(isRowReduction(op)),
      );
      if (isRowReduction(op) || operands.every((operand) => this.narrow.has(operand))) this.narrow.add(op.results[0]);
    }
    const byLevel = [...groupBy(this.sinks(), ({ value }) => this.levelOf(value))].sort(([a], [b]) => a - b);
    this.passes = byLevel.flatMap(([, sinks]) =>
      [...groupBy(sinks, ({ value }) => widthOf(value))].map(([width, each]) => ({
        width,
        sinks: each,
        computed: new Set<Value>(),
      })),
    );
    for (const pass of this.passes) for (const { value } of [...pass.sinks]) this.need(value, pass);
  }

  /** What can be worked out before the pass starts. */
  narrowInputsOf({ computed, sinks }: Pass): Value[] {
    const operands = [...computed].flatMap((value) => tensorOperands(value.definingOp as Operation));
    return [...operands, ...sinks.map(({ value }) => value)].filter((value) => this.narrow.has(value));
  }

  private levelOf(value: Value): number {
    return this.levels.get(value) ?? 0;
  }

  private sinks(): Sink[] {
    const { ops, targets } = this.program;
    const stores = [...targets]
      .filter(([value]) => !isColumnReduction(value.definingOp))
      .map(([value, target]) => ({ value, target }));
    const reductions = ops
      .flatMap((op) => mg.Reduce.match(op) ?? [])
      .map(({ op, input, result, kind }) => {
        return {
          value: input,
          target: isColumnReduction(op) ? targets.get(result) : undefined,
          reduction: { result, rule: reductionRule(kind) },
        };
      });
    return [...stores, ...reductions];
  }

  private isAtHand(value: Value): boolean {
    return this.narrow.has(value) || this.program.sources.has(value) || this.kept.has(value);
  }

  /** What is left of `budget` after working the value out from what is at hand. It stops counting below 0. */
  private spend(value: Value, budget: number): number {
    const { definingOp } = value;
    if (!definingOp || budget < 0 || this.isAtHand(value)) return budget;
    return tensorOperands(definingOp).reduce((left, operand) => this.spend(operand, left), budget - workOf(definingOp));
  }

  private need(value: Value, pass: Pass): void {
    if (this.isAtHand(value) || pass.computed.has(value) || !value.definingOp) return;
    const earlier = this.passes.find(({ computed }) => computed.has(value));
    if (earlier && this.spend(value, MOST_WORK_TO_REPEAT) < 0) {
      const stored = earlier.sinks.find((sink) => sink.value === value && !sink.reduction)?.target;
      const target = stored ?? this.placeToKeep(earlier.width);
      if (!stored) earlier.sinks.push({ value, target });
      this.kept.set(value, target);
      return;
    }
    pass.computed.add(value);
    for (const operand of tensorOperands(value.definingOp)) this.need(operand, pass);
  }
}
