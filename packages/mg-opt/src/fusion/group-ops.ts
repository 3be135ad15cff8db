import { type Block, elementCount, isStatic, type Operation, type Value } from "@mountain-goat/ir-core";
import { tensor } from "@mountain-goat/ir-core/dialects";
import { isTensor } from "../tensors/tensor-code.ts";
import { followsRows, isColumnReduction, isComputation, isView } from "./kernel-ops.ts";

/** Ops that will be one kernel, which runs where the last of them stands. */
interface Group {
  ops: Operation[];
  /** Until something outside needs one of its values, it can still grow. */
  isOpen: boolean;
}

/** Whether the op does so little that the time to compile it matters more than the time to run it. */
export function isSlight(op: Operation, mostElements: number): boolean {
  return [...op.operands, ...op.results].filter(isTensor).every(({ type }) => {
    const count = elementCount(type.shape);
    return isStatic(count) && count <= mostElements;
  });
}

class Grouping {
  private readonly groups = new Map<Operation | undefined, Group>();

  constructor(
    private readonly block: Block,
    private readonly mostOps: (op: Operation) => number,
  ) {}

  run(): Operation[][] {
    for (let op = this.block.first; op; op = op.next) {
      if (isComputation(op) || this.needsCopy(op)) this.add(op);
      else if (!isView(op)) {
        op.walk((user) => {
          for (const { value } of user.uses) this.close(value);
        });
      }
    }
    return [...new Set(this.groups.values())].map(({ ops }) =>
      ops.sort((a, b) => (this.block.precedes(a, b) ? -1 : 1)),
    );
  }

  /** A view is computed only for a user that cannot read through it. A cast never is: it is the same buffer. */
  private needsCopy(op: Operation): boolean {
    const readsThrough = (user: Operation): boolean =>
      isComputation(user) || (isView(user) && (!tensor.Cast.is(user) || user.results[0].users.every(readsThrough)));
    const isScalar = op.results.some((result) => isTensor(result) && result.type.rank === 0);
    return isView(op) && !tensor.Cast.is(op) && !isScalar && !op.results[0].users.every(readsThrough);
  }

  /** The group that computes what `value` views, and whether the views keep each row in its place. */
  private source(value: Value): { group: Group | undefined; keepsRows: boolean } {
    let op = value.definingOp;
    let keepsRows = true;
    for (; op && isView(op) && !this.groups.has(op); op = op.uses[0].value.definingOp)
      keepsRows &&= followsRows(op, op.uses[0].value);
    return { group: this.groups.get(op), keepsRows: keepsRows && !isColumnReduction(op) };
  }

  private close(value: Value): void {
    const { group } = this.source(value);
    if (group) group.isOpen = false;
  }

  private add(op: Operation): void {
    const operands = op.operands.filter(isTensor);
    for (const operand of operands) {
      if (!followsRows(op, operand) || !this.source(operand).keepsRows) this.close(operand);
    }
    const joined: Group = { ops: [op], isOpen: true };
    for (const operand of operands) {
      const { group } = this.source(operand);
      if (!group?.isOpen) continue;
      group.isOpen = false;
      if (joined.ops.length + group.ops.length <= this.mostOps(op)) joined.ops.push(...group.ops);
    }
    for (const member of joined.ops) this.groups.set(member, joined);
  }
}

/**
 * Divides the computations of a block into kernels, each a list of ops in order. An op joins the groups of the
 * operands whose rows it follows, up to `mostOps` in all.
 */
export const groupOps = (block: Block, mostOps: (op: Operation) => number): Operation[][] =>
  new Grouping(block, mostOps).run();
