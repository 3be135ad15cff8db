import type { Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import type { Algebra } from "./algebra.ts";
import type { Contribution } from "./rules.ts";

/** The derivative of the output with respect to one value, as far as it has been added up. */
export interface Cotangent {
  readonly value: mg.Tensor;
  /**
   * A scalar, where only the run tells whether any path came here. If it is 0 the value is zeros, which must go no
   * further: beside an infinite slope they would make a NaN.
   */
  readonly reached?: mg.Tensor;
}

/** The cotangents so far. A value that has none has zeros that cost nothing. */
export class Cotangents {
  /** Those that have changed since `outer`. */
  readonly own = new Map<Value, Cotangent>();

  constructor(
    private readonly t: Algebra,
    /** The values that are given one. */
    private readonly path: ReadonlySet<Value>,
    private readonly outer?: Cotangents,
  ) {}

  get(of: Value): Cotangent | undefined {
    return this.own.get(of) ?? this.outer?.get(of);
  }

  /** Its two parts as values, to pass out of a block. */
  spelledOut(of: Value): [value: mg.Tensor, reached: mg.Tensor] {
    const known = this.get(of);
    return [known?.value ?? this.t.zerosLike(of as mg.Tensor), known?.reached ?? this.t.tensor(known ? 1 : 0)];
  }

  add(to: Value, contribution: Contribution, reached?: mg.Tensor): void {
    if (!this.path.has(to)) return;
    const [{ t }, like, running] = [this, to as mg.Tensor, this.get(to)];
    let value: mg.Tensor;
    if (typeof contribution === "function") value = contribution(running?.value ?? t.zerosLike(like));
    else {
      // A scalar goes with any shape in an elementwise op, with no broadcast to undo.
      const term = like.type.rank === 0 ? t.sumTo(contribution, like) : contribution;
      value = running ? t.add(running.value, term) : term;
    }
    const either =
      running && running.reached !== reached
        ? running.reached && reached && t.apply(mg.Or, running.reached, reached)
        : reached;
    this.own.set(to, { value: t.cast(value, like), reached: either });
  }
}
