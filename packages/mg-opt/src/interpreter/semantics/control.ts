// `func`, `cf` and `scf`.
import {
  type DenseElementsAttr,
  describeLocation,
  isStaticShape,
  type Operation,
  type Region,
  TensorType,
  type Value,
} from "@mountain-goat/ir-core";
import { cf, func, scf } from "@mountain-goat/ir-core/dialects";
import { elementsOf } from "../constants.ts";
import type { Tensor } from "../tensor.ts";
import { Run, type Slots } from "../thread.ts";
import { on, read, type Semantics, type Table, type Translator } from "../translator.ts";
import { textOf } from "../values.ts";

export const leave: Semantics = (op, t) => t.leave(op);

export const returning: Semantics = (op, t) => {
  const results = t.slots(op.operands);
  t.exit((slots, thread) => thread.leave(read(slots, results), op));
};

export function callByName(op: Operation, t: Translator, name: string): void {
  const { machine } = t;
  const callee = machine.functionAt(machine.addressOf(machine.symbol(op, name)));
  t.call(() => callee, op.operands);
}

export const callIndirectly: Semantics = ({ operands: [callee, ...args] }, t) => {
  const pointer = t.slot(callee);
  t.call((slots) => t.machine.functionAt(slots[pointer]), args);
};

export const jump: Semantics = (op, t) => t.branch(() => 0, cf.edgesOf(op));

export const branchIf: Semantics = (op, t) => {
  const condition = t.slot(op.operands[0]);
  t.branch((slots) => (slots[condition] ? 0 : 1), cf.edgesOf(op));
};

/** The number of the case that a value equals, counting from 1, or else 0. */
function caseOf(t: Translator, value: Value, cases: ArrayLike<number>): (slots: Slots) => number {
  const [slot, numbers] = [t.slot(value), new Map(Array.from(cases, (each, i) => [each, i + 1]))];
  return (slots) => numbers.get(slots[slot]) ?? 0;
}

export const branchByCase: Semantics = (op, t) => {
  const cases = op.attributes.case_values as DenseElementsAttr | undefined;
  t.branch(caseOf(t, op.operands[0], cases ? elementsOf(cases) : []), cf.edgesOf(op));
};

/** Runs one of the op's regions, and takes what it yields for the op's results. */
export function chooseRegion({ regions, results }: Operation, t: Translator, choose: (slots: Slots) => number): void {
  t.choose(
    choose,
    regions.map((region) => () => t.inline(region, ({ operands }) => t.assign(operands, results))),
  );
}

/** Passes values to the next trip of a loop, whose tensors must keep their sizes. */
function carry(t: Translator, terminator: Operation, carried: readonly Value[]): void {
  for (const [i, value] of terminator.operands.entries()) {
    if (!(value.type instanceof TensorType) || isStaticShape(value.type.shape)) continue;
    t.apply([value, carried[i]], ({ shape }: Tensor, before: Tensor) => {
      const axis = shape.findIndex((size, each) => size !== before.shape[each]);
      if (axis < 0) return;
      const message = `a tensor that a loop carries changes its size in dimension ${axis}`;
      t.machine.runtime.mg_fail_sizes(describeLocation(terminator.location), message, shape[axis], before.shape[axis]);
    });
  }
  t.assign(terminator.operands, carried);
}

/** The bounds and the step are slots. */
export function countedLoop(
  op: Operation,
  t: Translator,
  [lower, upper, step]: readonly number[],
  inits: readonly Value[],
): void {
  const [counter, ...carried] = op.regions[0].entry.arguments;
  t.assign(inits, carried);
  t.loop(t.slot(counter), lower, upper, step, () => t.inline(op.regions[0], (end) => carry(t, end, carried)));
  t.assign(carried, op.results);
}

/** Takes a parallel loop's trips in row-major order. Each range is the slots of two bounds and a step. */
export function loopNest(
  t: Translator,
  body: Region,
  ranges: readonly number[][],
  onLeave: (end: Operation) => void,
): void {
  const nest = ranges.reduceRight(
    (inner, [lower, upper, step], axis) =>
      () =>
        t.loop(t.slot(body.entry.arguments[axis]), lower, upper, step, inner),
    () => t.inline(body, onLeave),
  );
  nest();
}

export const FUNC: Table = [
  on(func.Call, ({ op, callee }, t) => callByName(op, t, callee)),
  on(func.Constant, ({ op, value, result }, t) => t.constant(result, t.machine.addressOf(t.machine.symbol(op, value)))),
  [func.CallIndirect.name, callIndirectly],
  [func.Return.name, returning],
];

export const CF: Table = [
  [cf.Branch.name, jump],
  [cf.CondBranch.name, branchIf],
  [cf.Switch.name, branchByCase],
  on(cf.Assert, ({ op, arg, msg }, t) =>
    t.apply([arg], (holds) => holds || t.machine.runtime.mg_fail(describeLocation(op.location), textOf(msg))),
  ),
];

export const SCF: Table = [
  ...[scf.Yield, scf.Condition, scf.Reduce, scf.ReduceReturn].map(({ name }) => [name, leave] as const),
  on(scf.ExecuteRegion, ({ op, region }, t) => t.inline(region, ({ operands }) => t.assign(operands, op.results))),
  on(scf.If, ({ op, condition }, t) => {
    const slot = t.slot(condition);
    chooseRegion(op, t, (slots) => (slots[slot] ? 0 : 1));
  }),
  on(scf.IndexSwitch, ({ op, arg, cases }, t) => chooseRegion(op, t, caseOf(t, arg, cases))),
  on(scf.For, ({ op, lowerBound, upperBound, step, initArgs }, t) =>
    countedLoop(op, t, t.slots([lowerBound, upperBound, step]), initArgs),
  ),
  on(scf.While, ({ op, inits, before, after }, t) => {
    const [start, body, end] = [new Run(), new Run(), new Run()];
    t.assign(inits, before.entry.arguments);
    t.jump(start, start);
    t.inline(before, ({ operands: [condition, ...passed] }) => {
      const slot = t.slot(condition);
      t.assign(passed, after.entry.arguments);
      t.exit((slots) => (slots[slot] ? body : end), body);
    });
    t.inline(after, (terminator) => carry(t, terminator, before.entry.arguments));
    t.jump(start, end);
    t.assign(after.entry.arguments, op.results);
  }),
  on(scf.Parallel, ({ op, lowerBound, upperBound, step, initVals, region }, t) => {
    t.assign(initVals, op.results);
    const ranges = step.map((each, axis) => t.slots([lowerBound[axis], upperBound[axis], each]));
    loopNest(t, region, ranges, ({ operands, regions }) => {
      for (const [i, reduction] of regions.entries()) {
        t.assign([op.results[i], operands[i]], reduction.entry.arguments);
        t.inline(reduction, (end) => t.assign(end.operands, [op.results[i]]));
      }
    });
  }),
];
