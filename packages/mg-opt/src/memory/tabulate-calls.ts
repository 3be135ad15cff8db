// A long run of calls becomes a loop over a table, so that clang's time follows the number of distinct calls.
import {
  type Block,
  Builder,
  constantOf,
  definePass,
  denseAttr,
  eraseDeadOps,
  FloatAttr,
  f64,
  IntegerAttr,
  i64,
  index,
  integerOption,
  memrefType,
  type NumberAttr,
  type Operation,
  pure,
  SymbolTable,
  type Type,
  tensorType,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, func, memref, scf } from "@mountain-goat/ir-core/dialects";
import { Emitter } from "../emit/emitter.ts";
import type { Index } from "../emit/index-math.ts";
import { isSealed } from "../tensors/seal-symbols.ts";
import { blocksOf } from "../tensors/tensor-code.ts";
import { eraseUnusedConstants, poolConstants } from "./constant-pool.ts";
import { constantGlobal } from "./module-buffers.ts";

/** Ops that only name memory. Each case of the table has its own copies of them. */
const NAMING = new Set<unknown>([memref.View, memref.Cast, memref.ReinterpretCast, memref.GetGlobal]);
const isNaming = (op: Operation | undefined): op is Operation => NAMING.has(op?.definition);

/** The constant, if it is one that a table can hold. */
function entryFor(value: Value): NumberAttr | undefined {
  const constant = value.type === f64 || value.type === index ? constantOf(value) : undefined;
  return constant instanceof FloatAttr || constant instanceof IntegerAttr ? constant : undefined;
}

class Table {
  /** One call of each kind, by what its kind has in common. */
  readonly cases = new Map<string, { readonly number: number; readonly call: Operation }>();
  /** For each call, the number of its case and then its constants. */
  readonly entries: bigint[] = [];
  private readonly fixedValues = new Map<Value, number>();

  add(call: Operation): void {
    const place = this.entries.push(0n) - 1;
    const key = this.describe(call);
    const known = this.cases.get(key) ?? { number: this.cases.size, call };
    this.cases.set(key, known);
    this.entries[place] = BigInt(known.number);
  }

  private describe(op: Operation): string {
    let text = `${op.name} ${op.results[0]?.type.id}`;
    for (const name in op.attributes) text += ` ${op.attributes[name].id}`;
    for (const { value } of op.uses) {
      const entry = entryFor(value);
      if (entry) this.entries.push(entry.bits);
      else if (isNaming(value.definingOp)) text += ` (${this.describe(value.definingOp)})`;
      else {
        if (!this.fixedValues.has(value)) this.fixedValues.set(value, this.fixedValues.size);
        text += ` %${this.fixedValues.get(value)}`;
      }
      text += ",";
    }
    return text;
  }
}

/** Copies a call, with each constant that it needs taken from `next`, in the order in which the table has them. */
function copyWithEntries(b: Builder, op: Operation, next: (type: Type) => Value): Operation {
  const operands = op.operands.map((value) => {
    if (entryFor(value)) return next(value.type);
    return isNaming(value.definingOp) ? copyWithEntries(b, value.definingOp, next).results[0] : value;
  });
  return b
    .located(op.location)
    .generic(op.definition, { operands, resultTypes: op.results.map(({ type }) => type), attributes: op.attributes });
}

function tabulate(calls: readonly Operation[], symbols: SymbolTable): void {
  poolConstants(calls, symbols);
  const table = new Table();
  for (const call of calls) table.add(call);
  const e = new Emitter(Builder.after(calls[calls.length - 1]));
  const contents = denseAttr(tensorType([table.entries.length], i64), BigUint64Array.from(table.entries));
  const name = symbols.insert(constantGlobal(e.builder, "calls", contents), symbols.module.regions[0].entry.first);
  const entries = e.value(memref.GetGlobal, { name, result: memrefType(contents.type.shape, i64) });
  const entryAt = (place: Index, type: Type): Value =>
    e.value(type === f64 ? arith.Bitcast : arith.IndexCast, {
      in: e.value(memref.Load, { memref: entries, indices: [e.index.value(place)] }),
      result: type,
    });
  const cases = [...table.cases.values()];
  e.fold({ to: calls.length }, [e.index.value(0)], (_, [start]) => {
    const fields = {
      arg: entryAt(start, index),
      cases: cases.map(({ number }) => number),
      caseRegions: cases.length,
      results: [index],
    };
    const { defaultRegion, caseRegions, results } = e.create(scf.IndexSwitch, fields);
    e.fill(defaultRegion.addBlock(), () => [start]);
    for (const { number, call } of cases) {
      e.fill(caseRegions[number].addBlock(), () => {
        let used = 1;
        copyWithEntries(e.builder, call, (type) => entryAt(e.index.add(start, used++), type));
        return [e.index.value(e.index.add(start, used))];
      });
    }
    return results;
  });
  for (const call of calls) call.erase();
}

/** The runs of calls that give nothing back and have only pure ops between them. */
function runsIn(block: Block, isOurs: (callee: string) => boolean): Operation[][] {
  const runs: Operation[][] = [[]];
  for (let op = block.first; op; op = op.next) {
    const run = runs[runs.length - 1];
    const call = func.Call.match(op);
    if (call && op.results.length === 0 && isOurs(call.callee)) run.push(op);
    else if (!op.has(pure) && run.length > 0) runs.push([]);
  }
  return runs;
}

export const tabulateCallsPass = definePass({
  name: "mg-tabulate-calls",
  summary: "Turn each long run of kernel calls into a loop over a table",
  options: { minCalls: integerOption("The fewest calls in a row that are worth a table", 100) },
  needsModule: true,
  run(module, { minCalls }) {
    const symbols = new SymbolTable(module);
    const functions = module.regions[0].entry.ops.filter((op) => func.Func.is(op));
    const ours = new Set(functions.filter(isSealed).map((op) => func.Func.view(op).sym_name));
    for (const owner of functions) {
      const blocks = [owner, ...owner.descendants()].flatMap(blocksOf);
      const runs = blocks
        .flatMap((block) => runsIn(block, (callee) => ours.has(callee)))
        .filter(({ length }) => length >= Math.max(minCalls, 1));
      for (const calls of runs) tabulate(calls, symbols);
      if (runs.length > 0) eraseDeadOps(owner);
    }
    eraseUnusedConstants(symbols);
  },
});
