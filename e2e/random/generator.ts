/**
 * Makes well-typed programs, and works out what they print as it goes. Every value is computed twice, once `exact` and
 * once `shaken` by more than rounding at each step. A step where the two drift apart is dropped, so any compiler that
 * only rounds differently stays within TOLERANCE.
 */
import { Chance } from "./chance.ts";
import { bounded, count, largest, map, nested, TooLarge, zip } from "./reference.ts";
import { STEPS, STEPS_WHEN_LARGE } from "./steps.ts";

const SHAKE = 1e-14;
const MOST_DRIFT = 1e-11;
export const TOLERANCE = 1e-9;

/** Values are scaled down to this, so that the bounds above can be absolute. */
const MOST_MAGNITUDE = 8;
const LONGEST_TEXT = 2000;

const AROUND_VECTOR_WIDTHS = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 23, 24, 25, 31, 32, 33, 47, 63, 64, 65];
/** Enough for packed products, for more than one block of their depth, and for threads. */
const LARGE = [96, 127, 129, 160, 200, 256, 257, 300];

/** The values of the top level, or of one function's body. */
class Body {
  readonly values = [];
  private readonly unused = new Set();

  constructor(
    readonly chance: Chance,
    readonly sizes: readonly number[],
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
      const step = chance.pick(this.sizes.some((size) => LARGE.includes(size)) ? STEPS_WHEN_LARGE : STEPS)(a, this);
      if (step) this.take(step);
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
    }
  }

  take({ inputs, text, type, compute }) {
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
    const name = this.bind(divisor === 1 ? text : `(${text}) / ${divisor}`);
    if (name) this.add({ ...value, name }, inputs);
  }
}

/** A body is one expression, so a value's name is its whole text, and each new operand is a parameter. */
class FunctionBody extends Body {
  readonly parameters = [];

  constructor(
    readonly caller: TopLevel,
    readonly dynamicOdds: number,
  ) {
    super(caller.chance, caller.sizes);
  }

  bind(text) {
    return text.length <= LONGEST_TEXT && `(${text})`;
  }

  fresh(shape, { keepsOnes = false } = {}) {
    const argument = this.caller.existing((value) => `${value.shape}` === `${shape}`) ?? this.caller.fresh(shape);
    const type = shape.map((size) => ((size === 1 && keepsOnes) || !this.chance.odds(this.dynamicOdds) ? size : "?"));
    const parameter = this.add({ ...argument, type, name: `p${this.parameters.length}`, argument });
    this.parameters.push(parameter);
    return parameter;
  }
}

class TopLevel extends Body {
  constructor(
    readonly program,
    chance: Chance,
    sizes: readonly number[],
  ) {
    super(chance, sizes);
  }

  bind(text) {
    const name = `v${this.program.lines.length}`;
    this.program.lines.push(`let ${name} = ${text}`);
    return name;
  }

  fresh(shape) {
    const exact = {
      shape,
      data: Array.from({ length: count(bounded(shape)) }, () => this.chance.between(-99, 99) / 50),
    };
    const matrix = JSON.stringify(nested({ ...exact, shape: [shape[0], count(shape.slice(1))] }));
    const name = this.bind(shape.length === 2 ? matrix : `reshape(${matrix}, ${shape.join(", ")})`);
    return this.add({ name, shape, type: shape, exact, shaken: exact });
  }

  defineAndCall() {
    const body = new FunctionBody(this, this.chance.pick([0, 0.5, 1, 1]));
    for (let steps = this.chance.between(4, 12); steps > 0; steps--) body.step();
    const [result] = body.leaves.sort((a, b) => b.name.length - a.name.length);
    if (!result) return;
    const name = `f${this.program.lines.length}`;
    const parameters = body.parameters.map((each) => `${each.name}: tensor[${each.type.join("x")}]`);
    const args = body.parameters.map(({ argument }) => argument);
    this.program.lines.push(`def ${name}(${parameters.join(", ")}) = ${result.name}`);
    this.program.calls.push({ name, args: args.map(({ exact }) => exact), result: result.exact });
    this.add({ ...result, name: this.bind(`${name}(${args.map((each) => each.name).join(", ")})`) }, args);
  }

  /** Printing keeps a value from being fused away, so only the leaves are printed, and a few others. */
  printResults() {
    const { leaves } = this;
    for (const value of this.values.filter((each) => leaves.includes(each) || this.chance.odds(0.05))) {
      this.program.lines.push(`print ${value.name}`);
      this.program.printed.push(value.exact);
    }
  }
}

/** A program, the tensors that it prints, and the arguments and result of each function's call. */
export function randomProgram(seed: number) {
  const chance = new Chance(Math.imul(seed, 0x2545f491));
  const program = { lines: [], printed: [], calls: [] };
  const some = (sizes, length) => Array.from({ length }, () => chance.pick(sizes));
  const parts = [
    { sizes: some(AROUND_VECTOR_WIDTHS.slice(0, 11), 3), steps: 20 },
    { sizes: some(AROUND_VECTOR_WIDTHS, 3), steps: 20 },
    { sizes: [...some(LARGE, 3), ...some(AROUND_VECTOR_WIDTHS, 1)], steps: 12 },
  ];
  for (const { sizes, steps } of parts) {
    const top = new TopLevel(program, chance, sizes);
    for (let step = 0; step < steps; step++) {
      if (step % 8 === 1) top.defineAndCall();
      else top.step();
    }
    top.printResults();
  }
  return { source: `${program.lines.join("\n")}\n`, printed: program.printed, calls: program.calls };
}
