// Hooks go around calls, not into kernels, so that a shared kernel is counted under each line that calls it.
import {
  Builder,
  definePass,
  fail,
  index,
  type Location,
  type Operation,
  type Registry,
  SymbolTable,
  sourcePosition,
  type Type,
  utf8Bytes,
  type Value,
} from "@mountain-goat/ir-core";
import { func, mg } from "@mountain-goat/ir-core/dialects";
import type { RuntimeFunctionName } from "@mountain-goat/runtime/abi";
import { Emitter } from "../emit/emitter.ts";
import { isKnown } from "../emit/index-math.ts";
import { isKernel } from "../fusion/kernel-ops.ts";
import { isAlias } from "../memory/lifetimes.ts";
import { nestFor } from "../plain/nests.ts";
import { RuntimeCalls } from "../runtime/runtime-calls.ts";
import { checkSizes } from "../tensors/check-sizes.ts";
import { addOwnFunction } from "../tensors/seal-symbols.ts";
import { blocksOf, rankOf, tensorFunctions } from "../tensors/tensor-code.ts";
import { type Cost, costOf } from "./cost.ts";

const HEADINGS = ["source", "kernel", "result"];
const MOST_RUNS = 3;

const movesData = (op: Operation): boolean => mg.Output.is(op) || (mg.Input.is(op) && rankOf(op.results[0]) > 0);

/** A computation that is in no kernel, and gets loops of its own. */
const getsNest = (op: Operation): boolean => nestFor(op) !== undefined && !isAlias(op) && rankOf(op.results[0]) > 0;

function spellLines(lines: ReadonlySet<number>): string {
  const sorted = [...lines].sort((a, b) => a - b);
  const ends = sorted.filter((line) => !lines.has(line + 1));
  const runs = sorted
    .filter((line) => !lines.has(line - 1))
    .map((start, i) => (start === ends[i] ? `${start}` : `${start}-${ends[i]}`));
  return (runs.length > MOST_RUNS ? [...runs.slice(0, MOST_RUNS - 1), "...", runs.at(-1)] : runs).join();
}

/** `FILE:LINE`, or such as `FILE:2,7-9` for ops that were fused across lines. */
function sourceOf(location: Location): string {
  const parts = location.kind === "fused" ? location.parts : [location];
  const positions = parts.flatMap((part) => sourcePosition(part) ?? []);
  if (positions.length === 0) return "unknown";
  const lines = positions.filter(({ file }) => file === positions[0].file).map(({ line }) => line);
  return `${positions[0].file.replace(/\p{Cc}/gu, "?")}:${spellLines(new Set(lines))}`;
}

function cellsFor(op: Operation, name: string): string[] {
  const shapes = op.results.filter(rankOf).map((result) => (result as mg.Tensor).type.shape.join("x"));
  return [sourceOf(op.location), name, shapes.join(", ")];
}

class Profiler {
  /** By their cells, which are joined by tabs. */
  private readonly rows = new Map<string, number>();
  private readonly staticCosts = new Map<Operation, Cost>();
  private readonly runtime: RuntimeCalls;
  private readonly hooks: { readonly enter: string; readonly leave: string };

  constructor(
    private readonly symbols: SymbolTable,
    private readonly main: Operation,
    registry: Registry,
  ) {
    this.runtime = new RuntimeCalls(symbols, registry);
    this.hooks = {
      enter: this.addHook("mg_profile_enter", []),
      leave: this.addHook("mg_profile_leave", [index, index, index]),
    };
  }

  visit(op: Operation): void {
    const call = func.Call.match(op);
    const kernel = call && this.symbols.lookup(call.callee);
    if (call && kernel && isKernel(kernel))
      this.wrap(op, call.callee.replace(/^mg\.kernel\.|_\d+$/g, ""), (e) => this.kernelCost(e, kernel, call.args));
    else if (movesData(op)) this.wrap(op, op.name.replace(/^mg\./, ""), () => ({ flops: 0, bytes: 0 }));
    else if (getsNest(op)) {
      const work = { ops: [op], inputs: new Map(op.operands.map((value) => [value, value])), outputs: op.results };
      this.wrap(op, mg.Reduce.match(op)?.kind ?? op.name.replace(/^mg\./, ""), (e) => costOf(e, work));
    }
  }

  /** Has `main` hand the runtime a line for each row, and ask for the report. */
  finish(): void {
    const table = [HEADINGS, ...[...this.rows.keys()].map((row) => row.split("\t"))];
    const widths = HEADINGS.map((_, i) => table.reduce((most, cells) => Math.max(most, cells[i].length), 0));
    const lineOf = (cells: readonly string[]): string => cells.map((cell, i) => cell.padEnd(widths[i])).join("  ");
    const labels = utf8Bytes(table.map((cells) => `${lineOf(cells).trimEnd()}\n`).join(""));
    const b = Builder.atStart(this.main.regions[0].entry, this.main.location);
    this.runtime.call(b, "mg_profile_start", [this.runtime.string(b, labels)]);
    for (const { last } of blocksOf(this.main))
      if (last && func.Return.is(last)) this.runtime.call(Builder.before(last), "mg_profile_report", []);
  }

  /** A function of our own that takes only numbers can go in a table of calls, along with the kernels. */
  private addHook(callee: RuntimeFunctionName, inputs: readonly Type[]): string {
    const { name, body } = addOwnFunction(this.symbols, callee.replace(/^mg_/, ""), this.main, inputs);
    const b = Builder.atEnd(body, this.main.location);
    this.runtime.call(b, callee, body.arguments);
    b.create(func.Return, {});
    return name;
  }

  private kernelCost(e: Emitter, kernel: Operation, args: readonly Value[]): Cost {
    const { entry } = kernel.regions[0];
    const cost =
      this.staticCosts.get(kernel) ??
      costOf(e, {
        ops: entry.ops.slice(0, -1),
        inputs: new Map(entry.arguments.map((parameter, i) => [parameter, args[i]])),
        outputs: entry.terminator.operands,
      });
    if (isKnown(cost.flops) && isKnown(cost.bytes)) this.staticCosts.set(kernel, cost);
    return cost;
  }

  private wrap(op: Operation, name: string, measure: (e: Emitter) => Cost): void {
    const key = cellsFor(op, name).join("\t");
    const row = this.rows.get(key) ?? this.rows.size;
    this.rows.set(key, row);
    const e = new Emitter(Builder.before(op));
    const { flops, bytes } = measure(e);
    const args = [row, flops, bytes].map((number) => e.index.value(number));
    e.create(func.Call, { callee: this.hooks.enter, args: [], results: [] });
    Builder.after(op).create(func.Call, { callee: this.hooks.leave, args, results: [] });
  }
}

export const profilePass = definePass({
  name: "mg-profile",
  summary: "Time each kernel call and each tensor op outside kernels, and have main print a table as it ends",
  needsModule: true,
  run(module, _, { registry }) {
    checkSizes(module);
    const symbols = new SymbolTable(module);
    const main = func.Func.match(symbols.lookup("main"));
    if (!main || main.body.isEmpty) fail(module.location, "only a program with a 'main' can be profiled");
    const owners = tensorFunctions(module).filter((op) => !isKernel(op));
    const profiler = new Profiler(symbols, main.op, registry);
    for (const owner of owners) for (const op of owner.descendants()) profiler.visit(op);
    profiler.finish();
  },
});
