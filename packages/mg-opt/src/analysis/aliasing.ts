// Whether two buffers may be the same memory. For arguments, the module's calls decide.
import { type Operation, referencesOn, SymbolTables, type Value } from "@mountain-goat/ir-core";
import { func } from "@mountain-goat/ir-core/dialects";
import { isSealed } from "../tensors/seal-symbols.ts";
import { type Buffer, Buffers, isMemRef } from "./buffers.ts";

/** What is taken for granted about the buffers that are passed by callers outside the module. */
export type OutsideCallers = "pass distinct buffers" | "pass anything";

/** With more memref arguments, the pairs are not told apart. */
const MOST_ARGUMENTS = 64;

const GLOBALS = "globals";

export class Aliasing {
  /** For an argument, the arguments that it may overlap, and whether it may be a global. */
  private readonly overlaps = new Map<Value, Set<Value | typeof GLOBALS>>();
  /** Arguments about which nothing is known. */
  private readonly unknown = new Set<Value>();

  constructor(module: Operation, outside: OutsideCallers) {
    const symbols = new SymbolTables();
    const calls = new Map<Operation, [call: Operation, callee: Operation][]>();
    const functions = module.descendants().filter((op) => func.Func.is(op));
    for (const caller of functions) {
      calls.set(caller, []);
      if (outside === "pass anything" && !isSealed(caller)) this.giveUpOn(caller);
    }
    module.walk((op) => {
      for (const { path } of referencesOn(op)) {
        const callee = symbols.lookup(op, path[0]);
        if (!callee || !func.Func.is(callee)) continue;
        let caller = op.parentOp;
        while (caller && !calls.has(caller)) caller = caller.parentOp;
        const passed = op.operands.filter(isMemRef).length;
        if (!caller || !func.Call.is(op) || passed > MOST_ARGUMENTS) this.giveUpOn(callee);
        else if (passed > 0) calls.get(caller)?.push([op, callee]);
      }
    });
    // A set visits what is added to it while it is gone through.
    const pending = new Set(functions);
    for (const caller of pending) {
      pending.delete(caller);
      let buffers: Buffers | undefined;
      for (const [call, callee] of calls.get(caller) ?? []) {
        buffers ??= new Buffers(caller);
        if (this.learnFrom(call, callee, buffers)) pending.add(callee);
      }
    }
  }

  /** For two buffers of one function. Undefined is any memory at all. */
  mayAlias(a: Buffer | undefined, b: Buffer | undefined): boolean {
    if (!a || !b || a === b) return true;
    if (a.kind === "allocation") return b.kind === "foreign" && b.position > a.position;
    if (b.kind === "allocation") return this.mayAlias(b, a);
    if (a.kind === "foreign" || b.kind === "foreign") return true;
    if (a.kind === "argument") return this.mayBe(a.origin, b.kind === "global" ? GLOBALS : b.origin);
    return b.kind === "argument" && this.mayBe(b.origin, GLOBALS);
  }

  private mayBe(argument: Value, other: Value | typeof GLOBALS): boolean {
    return this.unknown.has(argument) || (this.overlaps.get(argument)?.has(other) ?? false);
  }

  private giveUpOn(callee: Operation): void {
    for (const argument of callee.regions[0].first?.arguments ?? []) this.unknown.add(argument);
  }

  /** Whether the call showed anything new. */
  private learnFrom(call: Operation, callee: Operation, buffers: Buffers): boolean {
    const { operands } = call;
    const passed = (callee.regions[0].first?.arguments ?? [])
      .filter(isMemRef)
      .map((argument) => ({ argument, buffer: buffers.viewOf(operands[argument.position]).buffer }));
    let isNew = false;
    for (const { argument, buffer } of passed) {
      const known = this.overlaps.get(argument) ?? new Set();
      const before = known.size;
      for (const other of passed) if (this.mayAlias(buffer, other.buffer)) known.add(other.argument);
      if (buffer.kind === "argument" ? this.mayBe(buffer.origin, GLOBALS) : buffer.kind !== "allocation")
        known.add(GLOBALS);
      this.overlaps.set(argument, known);
      isNew ||= known.size > before;
    }
    return isNew;
  }
}
