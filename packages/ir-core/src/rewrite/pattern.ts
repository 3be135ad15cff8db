import type { OpDefinition } from "../define/op.ts";
import { Builder, blockOf } from "../ir/builder.ts";
import type { Operation } from "../ir/operation.ts";
import { Value } from "../ir/value.ts";

/** How a driver hears of what a pattern does. */
export interface RewriteListener {
  inserted(op: Operation): void;
  /** Called just before each of these happens. */
  erasing?(op: Operation): void;
  replacing?(value: Value): void;
}

/** A builder in front of the matched op, which can also take ops away. */
export class Rewriter extends Builder {
  constructor(
    op: Operation,
    private readonly listener: RewriteListener,
  ) {
    super(blockOf(op), op, op.location, listener.inserted);
  }

  replaceUses(value: Value, replacement: Value): void {
    this.listener.replacing?.(value);
    value.replaceUsesWith(replacement);
  }

  replace(op: Operation, values: readonly Value[]): void {
    for (const result of op.results) if (result.isUsed) this.replaceUses(result, values[result.position]);
    this.erase(op);
  }

  erase(op: Operation): void {
    this.listener.erasing?.(op);
    op.erase();
  }
}

export interface Pattern<R extends Rewriter = Rewriter> {
  readonly root: OpDefinition;
  /** For --trace-rewrites. */
  readonly name?: string;
  /** Whether it changed anything. */
  readonly apply: (op: Operation, rewriter: R) => boolean;
}

/** What replaces the op's results (`[]` erases it), `true` for a change made in place, or nothing for no match. */
export type Rewritten = Value | readonly Value[] | boolean | undefined;

/** A rule that does not match must leave the IR as it was. */
export function rule<View, Named, R extends Rewriter = Rewriter>(
  root: OpDefinition<View, Named>,
  rewrite: (view: View, rewriter: R) => Rewritten,
): Pattern<R> {
  const apply = (op: Operation, rewriter: R): boolean => {
    const outcome = rewrite(root.view(op), rewriter);
    if (typeof outcome !== "object") return outcome === true;
    rewriter.replace(op, outcome instanceof Value ? [outcome] : outcome);
    return true;
  };
  return { root, apply };
}

/** Names each pattern, or each of a list, after its key: `dropEmptyLoop` is `drop-empty-loop`. */
export function named<R extends Rewriter>(
  patterns: Readonly<Record<string, Pattern<R> | readonly Pattern<R>[]>>,
): Pattern<R>[] {
  return Object.entries(patterns).flatMap(([key, members]) => {
    const name = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    return [members].flat().map((pattern) => ({ ...pattern, name }));
  });
}

/** Patterns by the op that they match, each list in the order given. */
export function indexByRoot<R extends Rewriter>(patterns: readonly Pattern<R>[]): Map<OpDefinition, Pattern<R>[]> {
  const index = new Map<OpDefinition, Pattern<R>[]>();
  for (const pattern of patterns) index.set(pattern.root, [...(index.get(pattern.root) ?? []), pattern]);
  return index;
}
