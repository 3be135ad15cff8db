import type { Registry } from "../define/dialect.ts";
import { isDead } from "../define/effects.ts";
import type { OpDefinition } from "../define/op.ts";
import { commutative, constantLike, isolatedFromAbove } from "../define/traits.ts";
import type { Block } from "../ir/block.ts";
import { fail } from "../ir/diagnostic.ts";
import type { Operation } from "../ir/operation.ts";
import type { Value } from "../ir/value.ts";
import { constantOf, foldOp } from "./fold.ts";
import { indexByRoot, type Pattern, type RewriteListener, Rewriter } from "./pattern.ts";
import { rewriteWatcher } from "./watch-rewrites.ts";

/** Rules that undo one another are reported after this many rewrites for each op. */
const MOST_REWRITES_PER_OP = 100;

/** Merging equal constants ends a round, and can give the rules more to do. */
const MOST_ROUNDS = 10;

/** The entry block to which an op's constants go: that of the nearest op that they may not leave. */
function homeOfConstant(op: Operation): Block | undefined {
  let inner = op;
  while (inner.parentOp?.parentOp && inner.parentOp.definition.isRegistered && !inner.parentOp.has(isolatedFromAbove)) {
    inner = inner.parentOp;
  }
  return inner.block?.region?.first;
}

class GreedyDriver implements RewriteListener {
  private readonly worklist: Operation[] = [];
  private readonly queued = new Set<Operation>();
  /** Ops that are touched often wait until the worklist is empty. Those with regions cost most, and wait longest. */
  private readonly deferred = [new Set<Operation>(), new Set<Operation>()];
  /** By the rewrite in hand, while anything watches. */
  private made: Operation[] = [];

  constructor(
    private readonly patterns: ReadonlyMap<OpDefinition, readonly Pattern[]>,
    private readonly registry: Registry,
  ) {}

  readonly inserted = (op: Operation): void => {
    if (rewriteWatcher) this.made.push(op);
    op.walk((each) => this.enqueue(each));
  };

  erasing(erased: Operation): void {
    erased.walk((op) => {
      for (const { value } of op.uses) this.defer(value.definingOp);
      // A block that is left with one way in may now be merged.
      for (const { branches } of op.successors)
        if (branches.length === 2) for (const each of branches) this.defer(each);
    });
    this.defer(erased.parentOp);
  }

  replacing(value: Value): void {
    for (let use = value.firstUse; use; use = use.next) this.enqueue(use.owner);
  }

  run(root: Operation): boolean {
    const ops = root.descendants();
    for (const op of ops.reverse()) this.enqueue(op);
    this.placeConstants(root);
    let rewrites = 0;
    for (let round = 0; round < MOST_ROUNDS && this.worklist.length > 0; round++) {
      const before = rewrites;
      for (let op = this.next(); op; op = this.next()) {
        this.queued.delete(op);
        if (!op.block || op === root || !this.simplify(op)) continue;
        if (++rewrites > MOST_REWRITES_PER_OP * (ops.length + 100)) {
          fail(op.location, `the rewrites of '${op.name}' do not settle: two rules may be undoing each other`);
        }
      }
      if (rewrites > before) this.placeConstants(root);
    }
    return rewrites > 0;
  }

  private next(): Operation | undefined {
    for (const waiting of this.deferred) {
      if (this.worklist.length > 0) break;
      for (const op of waiting) this.enqueue(op);
      waiting.clear();
    }
    return this.worklist.pop();
  }

  private defer(op: Operation | undefined): void {
    if (op) this.deferred[op.regions.length > 0 ? 1 : 0].add(op);
  }

  private enqueue(op: Operation): void {
    if (this.queued.has(op)) return;
    this.queued.add(op);
    this.worklist.push(op);
  }

  private simplify(op: Operation): boolean {
    const rewriter = new Rewriter(op, this);
    if (rewriteWatcher) this.made = [];
    if (isDead(op)) {
      rewriter.erase(op);
      rewriteWatcher?.({ kind: "dead", op, made: [] });
      return true;
    }
    if (op.has(commutative) && constantOf(op.uses[0].value) && !constantOf(op.uses[1].value)) {
      op.setOperands(op.operands.reverse());
    }
    const { operands } = op;
    const folded = foldOp(op, rewriter, this.registry);
    const fired = folded ? undefined : this.patterns.get(op.definition)?.find((pattern) => pattern.apply(op, rewriter));
    if (folded) rewriter.replace(op, folded);
    else if (!fired) return false;
    rewriteWatcher?.({ kind: fired ? "rule" : "fold", name: fired?.name, op, made: this.made });
    if (op.block) {
      // It was changed in place, and may have let go of an operand.
      for (const { definingOp } of operands) this.defer(definingOp);
      this.enqueue(op);
      for (const result of op.results) this.replacing(result);
    }
    return true;
  }

  /**
   * Merges each constant with its twin, or else moves it to the top of its home. As in MLIR, those that already
   * stand there keep their order, and any other goes in front of them.
   */
  private placeConstants(root: Operation): void {
    const homes = new Map<Block, Map<string, Operation>>();
    const placed = new Set<Operation>();
    root.walk((op) => {
      const home = op.has(constantLike) && homeOfConstant(op);
      if (!home) return;
      const known = homes.get(home) ?? new Map<string, Operation>();
      homes.set(home, known);
      const key = `${op.name} ${op.attributes.value?.id} ${op.results[0].type.id}`;
      const twin = known.get(key);
      if (twin) new Rewriter(op, this).replace(op, twin.results);
      else {
        if (op.block !== home || (op.previous && !placed.has(op.previous))) home.insert(op, home.first);
        known.set(key, op);
        placed.add(op);
      }
    });
  }
}

/** Folds, applies the patterns and erases dead ops inside `root` until nothing is left to do. Says if anything was. */
export function rewriteGreedily(root: Operation, patterns: readonly Pattern[], registry: Registry): boolean {
  return new GreedyDriver(indexByRoot(patterns), registry).run(root);
}

export const canonicalizationsOf = (registry: Registry): Pattern[] =>
  [...registry.dialects.values()].flatMap((dialect) => dialect.canonicalizations ?? []);
