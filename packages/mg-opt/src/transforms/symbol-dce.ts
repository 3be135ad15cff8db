import {
  definePass,
  isPrivate,
  type Operation,
  referencesOn,
  SymbolTables,
  stringAttr,
  symbolNameOf,
  symbolTable,
} from "@mountain-goat/ir-core";

const membersOf = (table: Operation): Operation[] => table.regions[0].first?.ops ?? [];

/** A `nested` symbol can be named from outside its table only if the table can. */
function isHidden(op: Operation): boolean {
  return !op.parentOp || isPrivate(op) || isHidden(op.parentOp);
}

function mayBeDropped(op: Operation): boolean {
  const isPublic = (op.attributes.sym_visibility ?? stringAttr("public")) === stringAttr("public");
  return op.definition.isRegistered && symbolNameOf(op) !== undefined && !isPublic && !op.isUsed && isHidden(op);
}

export function eraseUnusedSymbols(root: Operation): void {
  const tables = new SymbolTables();
  const live = new Set([root]);
  const visit = (op: Operation): void => {
    for (const { path } of referencesOn(op)) {
      let target: Operation | undefined = op.enclosing(symbolTable) ?? op;
      for (const name of path) {
        target = target?.has(symbolTable) ? tables.of(target).lookup(name) : undefined;
        if (target) live.add(target);
      }
    }
    if (op.has(symbolTable)) {
      for (const member of membersOf(op)) if (!mayBeDropped(member)) live.add(member);
    } else {
      for (const block of op.regions.flatMap((region) => region.blocks)) block.ops.forEach(visit);
    }
  };
  // A set's iterator also meets what is added on the way.
  for (const op of live) visit(op);
  root.walk((op) => {
    if (op.has(symbolTable)) for (const member of membersOf(op)) if (!live.has(member)) member.erase();
  });
}

export const symbolDce = definePass({
  name: "symbol-dce",
  summary: "Erases the private functions and globals that nothing reaches",
  run: eraseUnusedSymbols,
});
