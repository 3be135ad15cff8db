import { type Block, elementCount, isStatic, type Operation, type Use, type Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { changesItsInput } from "../plain/nests.ts";
import { carriedBy, isTensor, rankOf } from "../tensors/tensor-code.ts";
import { followsRows, isComputation, isRelabelling, isView, spansRows } from "./kernel-ops.ts";

/** Ops that will be one kernel, which runs where the last of them stands. */
type Group = Operation[];

export interface FusionRules {
  /** Whether the op belongs in a kernel. */
  computes(op: Operation): boolean;
  /** Whether two or more ops that share their rows may be one kernel. */
  allows(ops: readonly Operation[]): boolean;
}

export const HOST_RULES: FusionRules = { computes: isComputation, allows: () => true };

function overwrittenBy(op: Operation): Value[] {
  if (changesItsInput(op)) return [op.uses[0].value];
  return op.regions.length > 0
    ? [...carriedBy(op), ...op.descendants().filter(changesItsInput).flatMap(overwrittenBy)]
    : [];
}

function viewedBy(value: Value): Value {
  let source = value;
  while (source.definingOp && isView(source.definingOp)) source = source.definingOp.uses[0].value;
  return source;
}

/** Whether the op does so little that the time to compile it matters more than the time to run it. */
export function isSlight(op: Operation, mostElements: number): boolean {
  const isSmall = (value: Value): boolean => {
    const count = isTensor(value) ? elementCount(value.type.shape) : 0;
    return isStatic(count) && count <= mostElements;
  };
  return op.results.every(isSmall) && op.uses.every(({ value }) => isSmall(value));
}

class Grouping {
  private readonly groups = new Map<Operation | undefined, Group>();

  /** Until something outside needs one of its values, a group can still grow. */
  private readonly open = new Set<Group>();
  /** For each tensor, the last op that would like to overwrite it. Nothing may put off reading it until after that. */
  private readonly overwriters = new Map<Value, Operation>();

  constructor(
    private readonly block: Block,
    private readonly mostOps: (op: Operation) => number,
    private readonly rules: FusionRules,
  ) {
    for (const op of block.ops) for (const value of overwrittenBy(op)) this.overwriters.set(value, op);
  }

  run(): Operation[][] {
    for (let op = this.block.first; op; op = op.next) {
      if (mg.Update.is(op)) this.closeIfReads(op.uses[1].value, op.uses[0].value);
      if (this.rules.computes(op) || this.needsCopy(op)) this.add(op);
      else if (!isView(op)) {
        op.walk((user) => {
          for (const { value } of user.uses) this.close(value);
        });
      }
      if (overwrittenBy(op).length > 0) this.open.clear();
    }
    return [...new Set(this.groups.values())].map((ops) => ops.sort((a, b) => (this.block.precedes(a, b) ? -1 : 1)));
  }

  /** A view is computed only for a user that cannot read through it. A relabelling never is: it is the same buffer. */
  private needsCopy(op: Operation): boolean {
    if (!isView(op) || isRelabelling(op) || rankOf(op.results[0]) === 0) return false;
    // A kernel cannot move one part of a tensor to another in place.
    const isPartOfItself = (user: Operation): boolean =>
      mg.Update.is(user) && viewedBy(user.uses[1].value) === viewedBy(user.uses[0].value);
    const overwriter = mg.Slice.is(op) ? this.overwriters.get(op.uses[0].value) : undefined;
    const isInTime = (user: Operation): boolean =>
      !overwriter || this.block.precedes(user.ancestorIn(this.block) ?? user, overwriter);
    const readsThrough = ({ owner: user, value }: Use): boolean => {
      if (isView(user)) return (!overwriter && !isRelabelling(user)) || user.results[0].uses.every(readsThrough);
      return (
        this.rules.computes(user) && isInTime(user) && !isPartOfItself(user) && !overwrittenBy(user).includes(value)
      );
    };
    return !op.results[0].uses.every(readsThrough);
  }

  /** The group that computes what `value` views, and whether the views keep each row in its place. */
  private source(value: Value): { group: Group | undefined; keepsRows: boolean } {
    let op = value.definingOp;
    let keepsRows = true;
    for (; op && isView(op) && !this.groups.has(op); op = op.uses[0].value.definingOp)
      keepsRows &&= followsRows(op, op.uses[0].value);
    return { group: this.groups.get(op), keepsRows: keepsRows && !spansRows(op) };
  }

  private close(value: Value): void {
    const { group } = this.source(value);
    if (group) this.open.delete(group);
  }

  /** A kernel that writes into a tensor must not also read it, so what does is finished first. */
  private closeIfReads(part: Value, whole: Value): void {
    const reads = (op: Operation): boolean => op.operands.some((operand) => viewedBy(operand) === viewedBy(whole));
    if (this.source(part).group?.some(reads)) this.close(part);
  }

  private add(op: Operation): void {
    const operands = op.operands.filter(isTensor);
    for (const operand of operands) {
      if (!followsRows(op, operand) || !this.source(operand).keepsRows) this.close(operand);
    }
    const joined: Group = [op];
    for (const operand of operands) {
      const { group } = this.source(operand);
      if (!group || !this.open.delete(group) || joined.length + group.length > this.mostOps(op)) continue;
      if (this.rules.allows([...joined, ...group])) joined.push(...group);
    }
    for (const member of joined) this.groups.set(member, joined);
    this.open.add(joined);
  }
}

/**
 * Divides the computations of a block into kernels, each a list of ops in order. An op joins the groups of the
 * operands whose rows it follows, up to `mostOps` in all.
 */
export const groupOps = (block: Block, mostOps: (op: Operation) => number, rules: FusionRules): Operation[][] =>
  new Grouping(block, mostOps, rules).run();
