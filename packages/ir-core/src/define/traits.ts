import type { Operation } from "../ir/operation.ts";

/** Something true of every op of a kind. A dialect may declare its own. */
export interface Trait {
  readonly name: string;
  /** What is wrong with the op, if anything. */
  readonly verify?: (op: Operation) => string | undefined;
}

/** It has no effect, so it may be dropped when unused, merged with its twin, or moved. */
export const pure: Trait = { name: "pure" };

/** It has just the effects of the ops in its regions. */
export const recursiveEffects: Trait = { name: "recursive effects" };

/** Its two operands may be swapped. */
export const commutative: Trait = { name: "commutative" };

/** It has no operands, and its result is its `value` attribute. */
export const constantLike: Trait = { name: "constant" };

export const terminator: Trait = {
  name: "terminator",
  verify: (op) => (op.next ? "must be the last operation in the parent block" : undefined),
};

/** Its blocks need no terminator. */
export const noTerminator: Trait = { name: "no terminator" };

export const singleBlock: Trait = {
  name: "single block",
  verify(op) {
    const position = op.regions.findIndex((region) => region.first !== region.last);
    return position < 0 ? undefined : `expects region #${position} to have 0 or 1 blocks`;
  },
};

/** Its regions use no value from outside. */
export const isolatedFromAbove: Trait = { name: "isolated from above" };

/** In its regions, a use may come before the definition. */
export const graphRegions: Trait = { name: "graph regions" };

/** The named ops in its one block are looked up by name. */
export const symbolTable: Trait = { name: "symbol table" };

/** Stack memory that is taken inside it lasts until it ends. */
export const allocationScope: Trait = { name: "automatic allocation scope" };

/** Its regions may run many times. */
export const loopLike: Trait = { name: "loop" };

/** Whether it stands in an op of its own dialect that is not declared here, and so may well belong there. */
export const hasUnknownParent = ({ parentOp, definition }: Operation): boolean =>
  parentOp?.definition.isRegistered === false && parentOp.definition.dialect === definition.dialect;

export function hasParent(...names: string[]): Trait {
  const expected = names.length === 1 ? `'${names[0]}'` : `to be one of '${names.join(", ")}'`;
  return {
    name: `parent ${names.join(" or ")}`,
    verify: (op) =>
      names.includes(op.parentOp?.name ?? "") || hasUnknownParent(op) ? undefined : `expects parent op ${expected}`,
  };
}
