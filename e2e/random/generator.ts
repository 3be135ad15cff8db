/** Makes well-typed programs, and works out what they print as it goes. */
import { printGradient, STATEMENT_STEPS } from "./blocks.ts";
import { Body } from "./body.ts";
import { Chance } from "./chance.ts";
import { FULL_STEPS } from "./full-steps.ts";
import { bounded, count, nested } from "./reference.ts";
import { STEPS, STEPS_WHEN_LARGE } from "./steps.ts";

const LONGEST_TEXT = 2000;

const AROUND_VECTOR_WIDTHS = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 23, 24, 25, 31, 32, 33, 47, 63, 64, 65];
/** Enough for packed products, for more than one block of their depth, and for threads. */
const LARGE = [96, 127, 129, 160, 200, 256, 257, 300];

/** A body is one expression, so a value's name is its whole text, and each new operand is a parameter. */
class FunctionBody extends Body {
  readonly parameters = [];

  constructor(
    readonly caller: TopLevel,
    readonly dynamicOdds: number,
  ) {
    super(caller.chance, caller.sizes, caller.steps);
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
    steps,
  ) {
    super(chance, sizes, steps);
  }

  newName() {
    return `v${this.program.names++}`;
  }

  bind(text, before = []) {
    const name = this.newName();
    this.program.lines.push(...before, `let ${name} = ${text}`);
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
  const program = { lines: [], printed: [], calls: [], names: 0 };
  const some = (sizes, length) => Array.from({ length }, () => chance.pick(sizes));
  const parts = [
    { sizes: some(AROUND_VECTOR_WIDTHS.slice(0, 11), 3), steps: 20 },
    { sizes: some(AROUND_VECTOR_WIDTHS, 3), steps: 20 },
    { sizes: [...some(LARGE, 3), ...some(AROUND_VECTOR_WIDTHS, 1)], steps: 12 },
  ];
  for (const { sizes, steps } of parts) {
    const top = new TopLevel(
      program,
      chance,
      sizes,
      sizes.some((size) => LARGE.includes(size)) ? STEPS_WHEN_LARGE : STEPS,
    );
    for (let step = 0; step < steps; step++) {
      if (step % 8 === 1) top.defineAndCall();
      else top.step();
    }
    top.printResults();
  }
  return { source: `${program.lines.join("\n")}\n`, printed: program.printed, calls: program.calls };
}

/** A program with loops, branches, indexing and derivatives. A printed value with no `data` has no reference. */
export function randomFullProgram(seed: number) {
  const chance = new Chance(Math.imul(seed, 0x2545f491));
  const program = { lines: ["input one: scalar = 1"], printed: [], names: 0 };
  for (const choices of [AROUND_VECTOR_WIDTHS.slice(0, 6), AROUND_VECTOR_WIDTHS.slice(0, 14)]) {
    const sizes = Array.from({ length: 3 }, () => chance.pick(choices));
    const top = new TopLevel(program, chance, sizes, [...STEPS, ...FULL_STEPS, ...STATEMENT_STEPS]);
    const batch = Array.from({ length: chance.between(0, 3) }, () => chance.between(1, 3));
    top.fresh([...batch, top.size(), top.size()]);
    for (let step = 0; step < 14; step++) top.step();
    printGradient(top);
    top.printResults();
  }
  return { source: `${program.lines.join("\n")}\n`, printed: program.printed };
}
