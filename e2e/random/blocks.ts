/** Loops, branches and derivatives. A block is made from the values of its first trip, and replayed for any others. */
import { Body } from "./body.ts";
import { map, zip } from "./reference.ts";
import { REDUCTIONS, weighted } from "./steps.ts";

const DEEPEST = 2;

const scalar = (x) => ({ shape: [], data: [x] });
const indented = (lines) => lines.map((line) => `  ${line}`);

/** `known` starts with the values that come from outside. */
function replay(value, known) {
  if (!known.has(value)) known.set(value, value.recompute(...value.inputs.map((input) => replay(input, known))));
  return known.get(value);
}

class Block extends Body {
  readonly lines = [];
  /** The values from outside that it reads. */
  readonly captured = [];
  readonly depth;
  counter;

  constructor(readonly outer) {
    const depth = (outer.depth ?? 0) + 1;
    const steps = outer.steps.filter((step) => depth < DEEPEST || !STATEMENT_STEPS.includes(step));
    super(outer.chance, outer.sizes, steps);
    this.depth = depth;
    this.counter = outer.counter;
    if (this.counter) this.captured.push(this.counter);
    this.capture(this.chance.pick(outer.values));
  }

  newName() {
    return this.outer.newName();
  }

  capture(value) {
    this.captured.push(value);
    return this.add(value);
  }

  /** A variable of its own, which starts as `value`. */
  variable(value) {
    this.captured.push(value);
    return this.add({ ...value, name: this.newName() });
  }

  fresh(shape) {
    return this.capture(this.outer.fresh(shape));
  }

  bind(text, before = []) {
    const name = this.newName();
    this.lines.push(...before, `let ${name} = ${text}`);
    return name;
  }

  fill(most) {
    for (let steps = this.chance.between(1, most); steps > 0; steps--) this.step();
  }

  /** A value for a carried name. It is a step's result as it stands, or else takes in the work that nothing reads. */
  ending({ shape }) {
    const alike = this.values.filter((value) => `${value.shape}` === `${shape}`);
    const main = this.chance.odds(0.7) ? alike.at(-1) : this.chance.pick(alike);
    const rest = this.leaves.filter((leaf) => leaf !== main);
    if (rest.length === 0 || this.chance.odds(0.3)) return main;
    return {
      name: `tanh(${[main.name, ...rest.map(({ name }) => `mean(${name})`)].join(" + ")})`,
      inputs: [main, ...rest],
      recompute: (first, ...others) => {
        const means = others.map(({ data }) => REDUCTIONS.mean(data));
        return map(first, (x) => Math.tanh(x + REDUCTIONS.sum(means)));
      },
    };
  }
}

const paired = (values, tensors) => values.map((value, i) => [value, tensors[i]]);
const binding = (names, values) =>
  `let ${[names, values].map((each) => each.map(({ name }) => name).join(", ")).join(" = ")}`;

/** The first of its carried values is the result. A `while` has no derivative, so it stands at the top level only. */
function loop(a, body) {
  const { chance } = body;
  const block = new Block(body);
  const starts = chance.odds(0.4) ? [a, chance.odds(0.5) ? a : chance.pick(body.values)] : [a];
  const carried = starts.map((start) => block.variable(start));
  const [first, trips, i] = [chance.between(0, 2), chance.pick([0, 1, 2, 3, 4, 6]), body.newName()];
  const counter = { name: i, exact: scalar(first), shaken: scalar(first) };
  block.counter = counter;
  block.fill(5);
  const endings = carried.map((value) => block.ending(value));
  const end = `${first + trips}${chance.odds(0.4) ? " * one" : ""}`;
  const inside = indented([...block.lines, binding(carried, endings)]);
  const statement =
    !body.depth && chance.odds(0.25)
      ? [`let ${i} = ${first}`, `while ${i} < ${end} {`, ...inside, `  let ${i} = ${i} + 1`, "}"]
      : [`for ${i} in ${first}..${end} {`, ...inside, "}"];
  const compute = (...tensors) => {
    const outside = paired(block.captured, tensors);
    let current = starts.map((start) => tensors[block.captured.indexOf(start)]);
    for (let trip = first; trip < first + trips; trip++) {
      const known = new Map([...outside, ...paired(carried, current), [counter, scalar(trip)]]);
      current = endings.map((ending) => replay(ending, known));
    }
    return current[0];
  };
  const before = [binding(carried, starts), ...statement];
  return { inputs: block.captured, type: a.type, text: carried[0].name, before, compute };
}

function condition(a, { chance, counter }) {
  if (counter && chance.odds(0.5))
    return { input: counter, text: `${counter.name} % 2 == 0`, holds: ({ data }) => data[0] % 2 === 0 };
  return {
    input: a,
    text: `mean(${a.name}) * one > 0.01234567`,
    holds: ({ data }) => REDUCTIONS.mean(data) > 0.01234567,
  };
}

function branch(a, body) {
  const { input, text, holds } = condition(a, body);
  const result = { name: body.newName() };
  const sides = Array.from({ length: body.chance.between(1, 2) }, () => {
    const block = new Block(body);
    block.capture(a);
    block.fill(3);
    return { block, ending: block.ending(a) };
  });
  const inputs = [a, input, ...sides.flatMap(({ block }) => block.captured)];
  const [yes, no] = sides.map(({ block, ending }) => indented([...block.lines, binding([result], [ending])]));
  const before = [binding([result], [a]), `if ${text} {`, ...yes, ...(no ? ["} else {", ...no] : []), "}"];
  const compute = (...tensors) =>
    replay(sides[holds(tensors[1]) ? 0 : 1]?.ending ?? a, new Map(paired(inputs, tensors)));
  return { inputs, type: a.type, text: result.name, before, compute };
}

export const STATEMENT_STEPS = weighted([
  [loop, 11],
  [branch, 6],
]);

/** The first and second derivatives of `f` at 0, by differences, or nothing where it has a kink or bends too sharply. */
function derivatives(f) {
  const middle = f(0);
  const [fine, coarse] = [1e-4, 3e-4].map((h) => {
    const [up, down] = [f(h), f(-h)];
    return [(up - down) / (2 * h), (up - 2 * middle + down) / h ** 2];
  });
  const isSmooth = Math.abs(fine[0] - coarse[0]) < 1e-6 && Math.abs(fine[1] - coarse[1]) < 1e-4;
  return isSmooth ? fine : undefined;
}

/** Prints whole derivatives, for the levels to agree on, and their sizes along one direction, which have a reference. */
export function printGradient(top) {
  const block = new Block(top);
  const start = top.chance.pick(top.values);
  const direction = top.fresh(start.shape);
  const w = block.variable(start);
  block.fill(8);
  const terms = [w, ...block.leaves];
  const slopes = derivatives((distance) => {
    const moved = zip(start.exact, direction.exact, (x, d) => x + distance * d);
    const known = new Map([...block.captured.map((value) => [value, value.exact]), [w, moved]]);
    return REDUCTIONS.sum(terms.map((term) => REDUCTIONS.mean(replay(term, known).data.map(Math.sin))));
  });
  if (!slopes) return;
  const { lines, printed } = top.program;
  lines.push(binding([w], [start]), ...block.lines);
  let y = terms.map(({ name }) => `mean(sin(${name}))`).join(" + ");
  for (const [order, slope] of slopes.slice(0, top.chance.odds(0.3) ? 2 : 1).entries()) {
    const gradient = top.bind(`grad(${y}, ${w.name})`);
    y = `sum(${gradient} * ${direction.name})`;
    lines.push(`print ${gradient}`, `print ${y}`);
    printed.push({}, { ...scalar(slope), tolerance: [1e-6, 1e-3][order] });
  }
}
