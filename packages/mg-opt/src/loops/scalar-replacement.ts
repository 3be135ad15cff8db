// Goes through a function in order, remembering which value each element is known to hold.
import { type Block, definePass, type Operation, recursiveEffects, type Value } from "@mountain-goat/ir-core";
import { memref } from "@mountain-goat/ir-core/dialects";
import type { Buffer } from "../analysis/buffers.ts";
import { type Access, type Dependences, isAffineAccess, valueMovedBy } from "../analysis/dependence.ts";
import { analyseEachFunction } from "./loop-pass.ts";

/** For each allocation, and for all other buffers together. The oldest is forgotten first. */
const MOST_FACTS = 64;

interface Fact {
  readonly access: Access;
  readonly value: Value;
  readonly block: Block;
  /** For a store that no access to a known buffer has read: how many reads of unknown memory came before it. */
  unreadSince?: number;
}

const shelfOf = (buffer: Buffer | undefined): Buffer | undefined =>
  buffer?.kind === "allocation" ? buffer : undefined;
const isWild = ({ buffer }: Access): boolean => !buffer || buffer.kind === "foreign";

class Forwarder {
  /** The buffers that have lost a load. */
  readonly relieved = new Set<Buffer | undefined>();
  private readonly shelves = new Map<Buffer | undefined, Fact[]>();
  private readonly openBlocks = new Set<Block>();
  private wildReads = 0;

  constructor(private readonly dependences: Dependences) {}

  visitRegions(parent: Operation): void {
    for (const block of parent.regions.flatMap((region) => region.blocks)) {
      this.openBlocks.add(block);
      for (const op of block.ops) this.visit(op, block);
      this.openBlocks.delete(block);
    }
  }

  private visit(op: Operation, block: Block): void {
    if (op.regions.length > 0) {
      if (!op.has(recursiveEffects)) this.shelves.clear();
      // A write late in one trip comes before the reads of the next.
      for (const access of this.dependences.accessesIn(op).values()) if (access.writes) this.forget(access);
      this.visitRegions(op);
      return;
    }
    for (const access of this.dependences.accessesOf(op)) {
      const shelf = shelfOf(access.buffer);
      const known = this.factsOn(shelf).find((fact) => fact.access.place === access.place);
      if (known && !access.writes) {
        op.replaceWith([known.value]);
        this.relieved.add(access.buffer);
        return;
      }
      if (known?.block === block && known.unreadSince === this.wildReads) known.access.op.erase();
      if (access.writes) this.forget(access);
      else this.noteRead(access);
      if (access.place === undefined) continue;
      const fact = { access, block, value: valueMovedBy(op), unreadSince: access.writes ? this.wildReads : undefined };
      const others = this.factsOn(shelf).filter((each) => each !== known);
      this.shelves.set(shelf, [...others, fact].slice(-MOST_FACTS));
    }
  }

  private factsOn(shelf: Buffer | undefined): Fact[] {
    return this.shelves.get(shelf)?.filter(({ block }) => this.openBlocks.has(block)) ?? [];
  }

  private touches(access: Access, fact: Fact): boolean {
    return this.dependences.mayMeet(fact.access, access, fact.access.domain.depth);
  }

  private forget(write: Access): void {
    if (isWild(write)) this.shelves.clear();
    for (const shelf of new Set([shelfOf(write.buffer), undefined])) {
      const kept = this.factsOn(shelf).filter((fact) => !this.touches(write, fact));
      this.shelves.set(shelf, kept);
    }
  }

  private noteRead(read: Access): void {
    if (isWild(read)) this.wildReads++;
    for (const shelf of new Set([shelfOf(read.buffer), undefined])) {
      for (const fact of this.factsOn(shelf))
        if (fact.unreadSince !== undefined && this.touches(read, fact)) fact.unreadSince = undefined;
    }
  }
}

function eraseIfNeverRead(allocated: Value): void {
  const { users } = allocated;
  const onlyFills = (op: Operation): boolean =>
    memref.Dealloc.is(op) || (isAffineAccess(op) && op.results.length === 0 && valueMovedBy(op) !== allocated);
  if (users.every(onlyFills)) for (const op of [...users, allocated.definingOp]) op?.erase();
}

export const affineScalarReplacement = definePass({
  name: "affine-scalrep",
  summary: "Forwards stores to loads, and erases repeated loads, overwritten stores and the buffers left unread",
  run(root, options) {
    const replace = (owner: Operation, dependences: Dependences): void => {
      const forwarder = new Forwarder(dependences);
      forwarder.visitRegions(owner);
      for (const buffer of forwarder.relieved) if (buffer?.kind === "allocation") eraseIfNeverRead(buffer.origin);
    };
    analyseEachFunction(root, options, replace, "pass anything");
  },
});
