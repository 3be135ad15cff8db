/**
 * Every value is computed twice, once `exact` and once `shaken` by more than rounding at each step. A step where the two
 * drift apart is dropped, so any compiler that only rounds differently stays within TOLERANCE.
 */
import type { Chance } from "./chance.ts";
import { largest, map, TooLarge, zip } from "./reference.ts";

const SHAKE = 1e-14;
const MOST_DRIFT = 1e-11;
export const TOLERANCE = 1e-9;

/** Values are scaled down to this, so that the bounds above can be absolute. */
const MOST_MAGNITUDE = 8;

/** The values of the top level, of one function's body, or of one block. */
export class Body {
  readonly values = [];
  private readonly unused = new Set();

  constructor(
    readonly chance: Chance,
    readonly sizes: readonly number[],
    readonly steps,
  ) {}

  size() {
    return this.chance.pick(this.sizes);
  }

  /** Often, a value that there is already. */
  existing(fits) {
    return this.chance.odds(0.75) ? this.chance.pick(this.values.filter(fits)) : undefined;
  }

  /** The values that nothing reads. */
  get leaves() {
    return [...this.unused];
  }

  add(value, inputs = []) {
    for (const input of inputs) this.unused.delete(input);
    if (inputs.length > 0) this.unused.add(value);
    this.values.push(value);
    return value;
  }

  /** Mostly from a recent value, which makes chains that fuse. */
  step() {
    const { chance, values } = this;
    const isFresh = values.length === 0 || chance.odds(0.04);
    const shape = [this.size(), this.size()];
    const a = isFresh
      ? this.fresh(shape)
      : chance.pick(chance.odds(0.85) ? values.slice(chance.odds(0.7) ? -1 : -2) : values);
    try {
      const step = chance.pick(this.steps)(a, this);
      if (step) this.take(step);
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
    }
  }

  /** `before` is the statements that the text needs. */
  take({ inputs, text, type, compute, before }) {
    const exact = compute(...inputs.map((input) => input.exact));
    const magnitude = largest(exact);
    if (!(magnitude < 1e4)) return;
    const divisor = Math.ceil(magnitude / (magnitude > MOST_MAGNITUDE ? 2 : MOST_MAGNITUDE)) || 1;
    const shake = (x) => (x / divisor) * (1 + SHAKE * (this.chance.fraction() - 0.5));
    const value = {
      type,
      shape: exact.shape,
      exact: map(exact, (x) => x / divisor),
      shaken: map(compute(...inputs.map((input) => input.shaken)), shake),
    };
    if (!(largest(zip(value.exact, value.shaken, (x, y) => x - y)) < MOST_DRIFT)) return;
    const name = this.bind(divisor === 1 ? text : `(${text}) / ${divisor}`, before);
    const recompute = (...tensors) => map(compute(...tensors), (x) => x / divisor);
    if (name) this.add({ ...value, name, inputs, recompute }, inputs);
  }
}
