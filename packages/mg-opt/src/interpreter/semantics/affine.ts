import type { AffineExpr, AffineOperator, NumberType, Value } from "@mountain-goat/ir-core";
import { affine } from "@mountain-goat/ir-core/dialects";
import { INTEGER_RULES, wrapping } from "../integers.ts";
import type { Slots } from "../thread.ts";
import { on, type Table, type Translator } from "../translator.ts";
import type { Integer } from "../values.ts";
import { chooseRegion, countedLoop, leave, loopNest } from "./control.ts";
import { combiner } from "./lanewise.ts";
import { loadElement, storeElement } from "./memref.ts";
import { loadVector, storeVector } from "./vector-memory.ts";

type Evaluate = (slots: Slots) => Integer;

const [add, remainder] = [INTEGER_RULES.addi(64), INTEGER_RULES.remsi(64)];

const OPERATORS: Readonly<Record<AffineOperator, (a: Integer, b: Integer) => Integer>> = {
  "+": add,
  "*": INTEGER_RULES.muli(64),
  floordiv: INTEGER_RULES.floordivsi(64),
  ceildiv: INTEGER_RULES.ceildivsi(64),
  mod(a, b) {
    const rest = remainder(a, b);
    return rest < 0 ? add(rest, b) : rest;
  },
};

function evaluator(t: Translator, expr: AffineExpr, { map, operands }: affine.Application): Evaluate {
  if (typeof expr === "number") return () => expr;
  if ("position" in expr) {
    const slot = t.slot(affine.operandFor(map, operands, expr));
    return (slots) => slots[slot];
  }
  const [lhs, rhs] = [expr.lhs, expr.rhs].map((side) => evaluator(t, side, { map, operands }));
  const operator = OPERATORS[expr.kind];
  return (slots) => operator(lhs(slots), rhs(slots));
}

/** The slots that will hold the map's results. */
function applied(t: Translator, application: affine.Application): number[] {
  return application.map.results.map((expr) => {
    if (typeof expr === "number") return t.slot(expr);
    if ("position" in expr) return t.slot(affine.operandFor(application.map, application.operands, expr));
    const [slot, evaluate] = [t.temporary(), evaluator(t, expr, application)];
    t.step((slots) => {
      slots[slot] = evaluate(slots);
    });
    return slot;
  });
}

/** The slot of the largest or the least of the map's results. */
function extreme(t: Translator, kind: "maxsi" | "minsi", application: affine.Application): number {
  const choose = INTEGER_RULES[kind](64);
  return applied(t, application).reduce((a, b) => {
    const slot = t.temporary();
    t.step((slots) => {
      slots[slot] = choose(slots[a], slots[b]);
    });
    return slot;
  });
}

const indicesOf = (t: Translator, { map, indices }: Pick<affine.Application, "map"> & { indices: readonly Value[] }) =>
  applied(t, { map, operands: indices });

const highest = (width: number): bigint => 2n ** BigInt(width - 1) - 1n;

/** For each kind of reduction, its op in `arith` and the result of no trips. */
const REDUCTIONS: Readonly<Record<Exclude<affine.ReductionKind, "assign">, [string, (width: number) => Integer]>> = {
  addf: ["addf", () => 0],
  mulf: ["mulf", () => 1],
  maximumf: ["maximumf", () => -Infinity],
  minimumf: ["minimumf", () => Infinity],
  maxnumf: ["maxnumf", () => Number.NaN],
  minnumf: ["minnumf", () => Number.NaN],
  addi: ["addi", () => 0],
  muli: ["muli", () => 1],
  ori: ["ori", () => 0],
  andi: ["andi", () => -1],
  maxs: ["maxsi", (width) => wrapping(width)(-highest(width) - 1n)],
  mins: ["minsi", (width) => wrapping(width)(highest(width))],
  maxu: ["maxui", () => 0],
  minu: ["minui", () => -1],
};

export const AFFINE: Table = [
  [affine.Yield.name, leave],
  on(affine.Apply, ({ op, map }, t) =>
    t.define(op.results[0], evaluator(t, map.results[0], { map, operands: op.operands })),
  ),
  on(affine.Max, ({ op, map, operands }, t) => t.move([extreme(t, "maxsi", { map, operands })], t.slots(op.results))),
  on(affine.Min, ({ op, map, operands }, t) => t.move([extreme(t, "minsi", { map, operands })], t.slots(op.results))),
  on(affine.Load, (view, t) => loadElement(view.op, t, view.memref, indicesOf(t, view))),
  on(affine.Store, (view, t) => storeElement(view.op, t, view.value, view.memref, indicesOf(t, view))),
  on(affine.VectorLoad, (view, t) => loadVector(view.op, t, view.memref, indicesOf(t, view))),
  on(affine.VectorStore, (view, t) => storeVector(view.op, t, view.value, view.memref, indicesOf(t, view))),
  on(affine.For, (loop, t) => {
    const [lower, upper] = affine.boundsOf(loop);
    countedLoop(loop.op, t, [extreme(t, "maxsi", lower), extreme(t, "minsi", upper), t.slot(loop.step)], loop.inits);
  }),
  on(affine.If, (view, t) => {
    const sides = applied(t, affine.constraintsOf(view));
    const { constraints } = view.condition;
    chooseRegion(view.op, t, (slots) =>
      sides.every((side, i) => (constraints[i].relation === "==" ? slots[side] === 0 : slots[side] >= 0)) ? 0 : 1,
    );
  }),
  on(affine.Parallel, (loop, t) => {
    const [lower, upper] = [affine.parallelBounds(loop, "lower"), affine.parallelBounds(loop, "upper")];
    const ranges = loop.steps.map((step, i) => [
      extreme(t, "maxsi", lower[i]),
      extreme(t, "minsi", upper[i]),
      t.slot(step),
    ]);
    const combiners = loop.reductions.map((kind, i) => {
      const type = loop.results[i].type as NumberType;
      t.define(loop.results[i], () => (kind === "assign" ? 0 : REDUCTIONS[kind][1](type.width)));
      return kind === "assign" ? (_: unknown, last: unknown) => last : combiner(REDUCTIONS[kind][0], type);
    });
    loopNest(t, loop.region, ranges, ({ operands }) => {
      for (const [i, combine] of combiners.entries()) {
        const [total, part] = t.slots([loop.results[i], operands[i]]);
        t.define(loop.results[i], (slots) => combine(slots[total], slots[part]));
      }
    });
  }),
];
