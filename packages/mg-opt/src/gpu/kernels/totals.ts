// Reductions within a thread and across threads, always in the same order.
import { type Operation, typesOf, type Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { type ReductionRule, reductionRule } from "../../emit/arithmetic.ts";
import { countAsFloat } from "../../emit/buffers.ts";
import type { Index } from "../../emit/index-math.ts";
import { BLOCK } from "./blocks.ts";
import { type DeviceEmitter, type Guard, WARP } from "./device-emitter.ts";
import type { Kernel } from "./kernel.ts";

export interface Reduction {
  readonly input: Value;
  readonly result: Value;
  readonly rule: ReductionRule;
  /** How many elements go into each total. */
  readonly length: Index;
}

export const reductionsOf = ({ operands, sizes }: Kernel): Reduction[] =>
  operands.ops
    .flatMap((op: Operation) => mg.Reduce.match(op) ?? [])
    .map(({ input, result, kind, axis }) => ({
      input,
      result,
      rule: reductionRule(kind),
      length: sizes.of(input)[axis],
    }));

export const finished = (d: DeviceEmitter, { rule, length }: Reduction, total: Value): Value =>
  rule.averages ? d.float.div(total, countAsFloat(d, length)) : total;

/** One running total for each of some reductions. */
export type Totals = readonly Value[];

/** Works on the totals of several reductions at once, so that their latencies overlap. */
export class Reducer {
  constructor(
    private readonly d: DeviceEmitter,
    private readonly rules: readonly ReductionRule[],
  ) {}

  get identities(): Totals {
    return this.rules.map(({ identity }) => this.d.float.constant(identity));
  }

  combine(totals: Totals, elements: Totals, guard: Guard = true): Totals {
    if (guard === false) return totals;
    const { float } = this.d;
    return this.rules.map((rule, i) => {
      const next = rule.combine(float, totals[i], elements[i]);
      return guard === true ? next : float.select(guard, next, totals[i]);
    });
  }

  /**
   * Gives each group of `lanes` neighbouring threads the totals of them all. That is a power of two, or else the whole
   * block, and the whole block must come here.
   */
  across(lanes: Index, own: Totals): Totals {
    if (own.length === 0) return own;
    const { d } = this;
    const beyond = (size: number, totals: Totals, widen: () => Totals): Totals =>
      d.choose(d.index.less(size, lanes), typesOf(totals), widen, () => totals);
    let totals = own;
    for (let mask = 1; mask < WARP; mask *= 2) {
      const half = totals;
      totals = beyond(mask, half, () =>
        this.combine(
          half,
          half.map((total) => d.exchange(total, mask)),
        ),
      );
    }
    return beyond(WARP, totals, () => this.acrossWarps(d.index.div(lanes, WARP), totals));
  }

  private acrossWarps(warps: Index, totals: Totals): Totals {
    const { d } = this;
    const [warp, lane] = d.index.unflatten(d.thread, [BLOCK / WARP, WARP]);
    const cells = totals.map(() => d.shared(BLOCK / WARP));
    d.when(d.index.less(lane, 1), () => {
      for (const [i, total] of totals.entries()) d.store(total, cells[i], warp);
    });
    d.barrier();
    const first = d.index.roundDown(warp, warps);
    return d.fold({ to: warps }, this.identities, (other, carried) =>
      this.combine(
        carried,
        cells.map((each) => d.load(each, d.index.add(first, other))),
      ),
    );
  }
}
