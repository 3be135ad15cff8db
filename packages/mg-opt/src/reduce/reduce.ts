// Delta debugging: each mutation is tried on halves of its places, then on quarters, and so on down to single ones.
import {
  DiagnosticError,
  eraseDeadOps,
  isPrivate,
  type Operation,
  type Registry,
  SymbolTable,
  symbolNameOf,
  verify,
} from "@mountain-goat/ir-core";
import { ALL_MUTATIONS, COARSE_MUTATIONS, DELETIONS, type Mutation, unreferencedSymbols } from "./mutations.ts";

export interface ReduceOptions {
  readonly registry: Registry;
  print(module: Operation): string;
  /** Asked only of valid modules, and of each text once. */
  isInteresting(text: string): Promise<boolean>;
  /** Hears of each new best, and of the mutation that made it. */
  onProgress?(module: Operation, mutation: string): void;
}

/** Whatever nothing uses. In a program that is any function but `main`. */
function sweep(module: Operation): void {
  const isProgram = new SymbolTable(module).lookup("main") !== undefined;
  for (let unused: Operation[] = []; ; ) {
    for (const op of unused) op.erase();
    eraseDeadOps(module);
    unused = unreferencedSymbols(module).filter((op) => isPrivate(op) || (isProgram && symbolNameOf(op) !== "main"));
    if (unused.length === 0) return;
  }
}

function isValid(module: Operation): boolean {
  try {
    verify(module);
    return true;
  } catch (error) {
    if (error instanceof DiagnosticError) return false;
    throw error;
  }
}

class Reduction {
  private readonly tried = new Set<string>();
  /** Whether dead code goes with each edit: not if the test is known to need some. */
  private sweeps = true;

  constructor(
    public best: Operation,
    private readonly options: ReduceOptions,
  ) {
    this.tried.add(options.print(best));
  }

  async run(): Promise<void> {
    const size = this.best.descendants().length;
    const swept = this.best.clone();
    sweep(swept);
    this.sweeps = swept.descendants().length === size || (await this.offer(swept, "deleted dead code"));
    await this.exhaust(COARSE_MUTATIONS, 8);
    await this.exhaust(ALL_MUTATIONS, Infinity);
    if (!this.sweeps) return;
    // A fault may lie in an op whose result is not needed.
    const { best } = this;
    this.sweeps = false;
    await this.exhaust(DELETIONS, Infinity);
    if (this.best !== best) await this.exhaust(ALL_MUTATIONS, Infinity);
  }

  /** No mutation goes to smaller parts while another still gains with larger ones. */
  private async exhaust(mutations: readonly Mutation[], mostParts: number): Promise<void> {
    for (let parts = 2; parts <= mostParts; ) {
      let hasGained = false;
      for (const mutation of mutations) while (await this.tryParts(mutation, parts)) hasGained = true;
      if (!hasGained && mutations.every((mutation) => this.placesOf(mutation) <= parts)) return;
      parts = hasGained ? Math.max(parts / 2, 2) : parts * 2;
    }
  }

  private placesOf(mutation: Mutation): number {
    return mutation.edits(this.best, this.options.registry).length;
  }

  /** From the end, so that a gain leaves the numbers of the places still to come much as they were. */
  private async tryParts(mutation: Mutation, parts: number): Promise<boolean> {
    const before = this.best;
    const count = this.placesOf(mutation);
    const size = Math.ceil(count / parts);
    for (let end = count; end > 0; end = Math.min(end - size, this.placesOf(mutation))) {
      const candidate = this.best.clone();
      const edits = mutation.edits(candidate, this.options.registry).slice(Math.max(end - size, 0), end);
      for (const edit of edits.reverse()) edit();
      if (!isValid(candidate)) continue;
      if (this.sweeps) sweep(candidate);
      await this.offer(candidate, mutation.name);
    }
    return this.best !== before;
  }

  private async offer(candidate: Operation, mutation: string): Promise<boolean> {
    if (!isValid(candidate)) return false;
    const text = this.options.print(candidate);
    if (this.tried.has(text)) return false;
    this.tried.add(text);
    if (!(await this.options.isInteresting(text))) return false;
    // Much longer texts will not come again, and would fill the memory.
    for (const old of this.tried) if (old.length > 2 * text.length) this.tried.delete(old);
    this.best = candidate;
    this.options.onProgress?.(candidate, mutation);
    return true;
  }
}

/** A module as small as can be found that is still interesting, as `module` must be. That one is not changed. */
export async function reduce(module: Operation, options: ReduceOptions): Promise<Operation> {
  const reduction = new Reduction(module, options);
  await reduction.run();
  return reduction.best;
}
