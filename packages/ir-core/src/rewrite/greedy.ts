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

/** Rules that undo one another are reported after this many rewrites for each op. */
const MOST_REWRITES_PER_OP = 100;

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
  /** Ops that may be costly to look at and are touched often: they wait until the worklist is empty. */
  private readonly deferred = new Set<Operation>();
  private readonly constants = new Map<Block, Map<string, Operation>>();

  constructor(
    private readonly patterns: ReadonlyMap<OpDefinition, readonly Pattern[]>,
    private readonly registry: Registry,
  ) {}

  readonly inserted = (op: Operation): void => op.walk((each) => this.enqueue(each));

  erasing(erased: Operation): void {
    erased.walk((op) => {
      for (const { value } of op.uses) {
        if (value.definingOp && value.hasOneUse) this.enqueue(value.definingOp);
        else if (value.definingOp) this.deferred.add(value.definingOp);
      }
    });
    if (erased.parentOp) this.deferred.add(erased.parentOp);
  }

  replacing(value: Value): void {
    for (let use = value.firstUse; use; use = use.next) this.enqueue(use.owner);
  }

  run(root: Operation): boolean {
    const ops = root.descendants();
    const lastConstants = new Map<Block, Operation>();
    for (const op of ops) if (op.has(constantLike)) this.placeConstant(op, lastConstants);
    for (const op of ops.reverse()) this.enqueue(op);
    let rewrites = 0;
    for (let op = this.next(); op; op = this.next()) {
      this.queued.delete(op);
      if (!op.block || op === root || !this.simplify(op)) continue;
      if (++rewrites > MOST_REWRITES_PER_OP * (ops.length + 100)) {
        fail(op.location, `the rewrites of '${op.name}' do not settle: two rules may be undoing each other`);
      }
    }
    return rewrites > 0;
  }

  private next(): Operation | undefined {
    if (this.worklist.length === 0) {
      for (const op of this.deferred) this.enqueue(op);
      this.deferred.clear();
    }
    return this.worklist.pop();
  }

  private enqueue(op: Operation): void {
    if (this.queued.has(op)) return;
    this.queued.add(op);
    this.worklist.push(op);
  }

  private simplify(op: Operation): boolean {
    const rewriter = new Rewriter(op, this);
    if (isDead(op)) {
      rewriter.erase(op);
      return true;
    }
    if (op.has(constantLike) && this.placeConstant(op)) return true;
    if (op.has(commutative) && constantOf(op.uses[0].value) && !constantOf(op.uses[1].value)) {
      op.setOperands(op.operands.reverse());
    }
    const folded = foldOp(op, rewriter, this.registry);
    if (folded) rewriter.replace(op, folded);
    else if (!this.patterns.get(op.definition)?.some((pattern) => pattern.apply(op, rewriter))) return false;
    if (op.block) {
      this.enqueue(op);
      for (const result of op.results) this.replacing(result);
    }
    return true;
  }

  /**
   * Merges a constant with its twin, and says so, or else moves it to the top of its home. As in MLIR, those that
   * already stand there keep their order, and any other goes in front of them.
   */
  private placeConstant(op: Operation, lastConstants?: Map<Block, Operation>): boolean {
    const home = homeOfConstant(op);
    if (!home) return false;
    const known = this.constants.get(home) ?? new Map<string, Operation>();
    this.constants.set(home, known);
    const key = `${op.name} ${op.attributes.value?.id} ${op.results[0].type.id}`;
    const twin = known.get(key);
    if (twin === op) return false;
    if (twin?.block === home) {
      new Rewriter(op, this).replace(op, twin.results);
      return true;
    }
    known.set(key, op);
    const inPlace = op.block === home && (!op.previous || op.previous === lastConstants?.get(home));
    if (!inPlace) home.insert(op, home.first);
    if (inPlace || !lastConstants?.has(home)) lastConstants?.set(home, op);
    return false;
  }
}

/** Folds, applies the patterns and erases dead ops inside `root` until nothing is left to do. Says if anything was. */
export function rewriteGreedily(root: Operation, patterns: readonly Pattern[], registry: Registry): boolean {
  return new GreedyDriver(indexByRoot(patterns), registry).run(root);
}

export const canonicalizationsOf = (registry: Registry): Pattern[] =>
  [...registry.dialects.values()].flatMap((dialect) => dialect.canonicalizations ?? []);
