import type { Block, Region } from "../ir/block.ts";
import type { Operation } from "../ir/operation.ts";
import type { Value } from "../ir/value.ts";

interface Counters {
  value: number;
  argument: number;
  conflict: number;
}

function sanitize(hint: string): string {
  const escaped = hint.replace(/[^\w$.-]/g, (byte) =>
    byte === " " ? "_" : byte.charCodeAt(0).toString(16).toUpperCase(),
  );
  return /^\d/.test(escaped) ? `_${escaped}` : escaped;
}

/** The names that MLIR would print. A region's own values are numbered before those of the regions inside it. */
export class ValueNames {
  private readonly values = new Map<Value, string>();
  private readonly blocks = new Map<Block, number>();
  /** For an op with several results: what stands before its `=`. */
  private readonly resultLists = new Map<Operation, string>();
  /** A name that is given back stays, as false: V8 slows down when one key of a large table comes and goes. */
  private readonly taken = new Map<string, boolean>();

  constructor(
    root: Operation,
    /** The generic form takes no hints, and gives no two values one name. */
    private readonly isGeneric: boolean,
  ) {
    const counters = { value: 0, argument: 0, conflict: 0 };
    this.nameResults(root, counters, []);
    for (const region of root.regions.toReversed()) this.nameRegion(region, counters);
  }

  value(value: Value): string {
    return this.values.get(value) ?? "<<UNKNOWN SSA VALUE>>";
  }

  results(op: Operation): string {
    return op.results.length === 1 ? this.value(op.results[0]) : (this.resultLists.get(op) ?? "");
  }

  blockNumber(block: Block): number {
    return this.blocks.get(block) ?? -1;
  }

  private nameRegion(region: Region, outer: Counters): void {
    const counters = this.isGeneric ? outer : { ...outer };
    const claimed: string[] = [];
    const inner: Region[] = [];
    for (let block = region.first, number = 0; block; block = block.next) {
      this.blocks.set(block, number++);
      for (const argument of block.arguments) {
        const hint = block.previous ? undefined : `arg${counters.argument++}`;
        this.values.set(argument, this.fresh(hint, counters, claimed));
      }
      for (let op = block.first; op; op = op.next) {
        this.nameResults(op, counters, claimed);
        for (const each of op.regions) inner.push(each);
      }
    }
    for (const each of inner.reverse()) this.nameRegion(each, counters);
    for (const name of claimed) this.taken.set(name, false);
  }

  private nameResults(op: Operation, counters: Counters, claimed: string[]): void {
    const { definition, results } = op;
    if (results.length === 0) return;
    const hints = this.isGeneric ? undefined : definition.spec.resultNames?.(definition.view(op));
    if (results.length === 1) {
      this.values.set(results[0], this.fresh(hints?.[0], counters, claimed));
      return;
    }
    const starts = results.flatMap((_, i) => (i === 0 || hints?.[i] !== undefined ? [i] : []));
    const groups = starts.map((start, i) => {
      const name = this.fresh(hints?.[start], counters, claimed);
      const members = results.slice(start, starts[i + 1]);
      for (const [k, member] of members.entries()) this.values.set(member, members.length > 1 ? `${name}#${k}` : name);
      return members.length > 1 ? `${name}:${members.length}` : name;
    });
    this.resultLists.set(op, groups.join(", "));
  }

  private fresh(hint: string | undefined, counters: Counters, claimed: string[]): string {
    if (!hint) return `%${counters.value++}`;
    const stem = `%${sanitize(hint)}`;
    let name = stem;
    while (this.taken.get(name)) name = `${stem}_${counters.conflict++}`;
    this.taken.set(name, true);
    claimed.push(name);
    return name;
  }
}
