import { graphRegions } from "../define/traits.ts";
import type { Block, Region } from "./block.ts";
import type { Operation } from "./operation.ts";
import type { Value } from "./value.ts";

/** The blocks that can be reached, each before all that it leads to, loops aside. */
export function reversePostOrder(region: Region): Block[] {
  if (!region.first) return [];
  const order: Block[] = [];
  const seen = new Set([region.first]);
  const path = [{ block: region.first, visited: 0 }];
  while (path.length > 0) {
    const top = path[path.length - 1];
    const successor: Block | undefined = top.block.successors[top.visited++];
    if (!successor) {
      order.push(top.block);
      path.pop();
    } else if (!seen.has(successor)) {
      seen.add(successor);
      path.push({ block: successor, visited: 0 });
    }
  }
  return order.reverse();
}

/** Each block's immediate dominator, all given by their places in reverse post-order (Cooper, Harvey and Kennedy). */
function immediateDominators(predecessors: readonly number[][]): Int32Array {
  const parents = new Int32Array(predecessors.length).fill(-1, 1);
  const meet = (a: number, b: number): number => {
    while (a !== b) [a, b] = a > b ? [parents[a], b] : [a, parents[b]];
    return a;
  };
  for (let changed = true; changed; ) {
    changed = false;
    for (let block = 1; block < parents.length; block++) {
      const parent = predecessors[block].filter((each) => parents[each] >= 0).reduce(meet);
      changed ||= parent !== parents[block];
      parents[block] = parent;
    }
  }
  return parents;
}

/** A block's subtree of the dominator tree is a range of numbers, so a query takes constant time. */
interface Subtree {
  start: number;
  size: number;
}

function dominatorTree(region: Region): Map<Block, Subtree> {
  const blocks = reversePostOrder(region);
  const places = new Map(blocks.map((block, place) => [block, place]));
  const parents = immediateDominators(blocks.map((block) => block.predecessors.flatMap((p) => places.get(p) ?? [])));
  const subtrees = blocks.map(() => ({ start: 0, size: 1, taken: 1 }));
  for (let i = blocks.length - 1; i > 0; i--) subtrees[parents[i]].size += subtrees[i].size;
  for (let i = 1; i < blocks.length; i++) {
    const parent = subtrees[parents[i]];
    subtrees[i].start = parent.start + parent.taken;
    parent.taken += subtrees[i].size;
  }
  return new Map(blocks.map((block, place) => [block, subtrees[place]]));
}

/** Answers from trees that it builds when first asked, and which hold until a branch changes. */
export class Dominance {
  private readonly trees = new Map<Region, Map<Block, Subtree>>();

  /** For blocks of one region. Everything dominates a block that cannot be reached. */
  blockDominates(a: Block, b: Block): boolean {
    if (a === b || a.region?.first === a) return true;
    const [above, below] = [this.subtree(a), this.subtree(b)];
    return !below || (!!above && above.start <= below.start && below.start < above.start + above.size);
  }

  /** Whether `user` may use the value. */
  dominates(value: Value, user: Operation): boolean {
    const { block, definingOp } = value;
    let op: Operation | undefined = user;
    while (op && op.block?.region !== block?.region) op = op.parentOp;
    if (!block || !op?.block) return false;
    if (op.block !== block) return this.blockDominates(block, op.block);
    if (!definingOp || block.precedes(definingOp, op)) return true;
    return !!block.parentOp?.has(graphRegions) || !this.subtree(block);
  }

  /** The blocks that can be reached, each followed at once by all that it dominates. */
  preorder(region: Region): Block[] {
    if (region.first === region.last) return region.blocks;
    const blocks: Block[] = [];
    for (const [block, { start }] of this.tree(region)) blocks[start] = block;
    return blocks;
  }

  private subtree(block: Block): Subtree | undefined {
    return block.region && this.tree(block.region).get(block);
  }

  private tree(region: Region): Map<Block, Subtree> {
    const tree = this.trees.get(region) ?? dominatorTree(region);
    this.trees.set(region, tree);
    return tree;
  }
}
