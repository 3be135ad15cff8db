// Divides a module into parts that several clangs compile at once, and that link into the same program.
import { type Operation, referencesOn, SymbolTable, symbolNameOf } from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import { topLevelOps, translatePart } from "./translate.ts";

/** In ops. Clang takes several times as long over this many as it takes to start. */
const PART_SIZE = 5000;
const MOST_PARTS = 16;
/** A smaller function stays with its callers, who can then leave out the arguments that it does not use. */
const LEAST_MOVED_SIZE = 200;

interface Definition {
  readonly op: Operation;
  readonly isLocal: boolean;
  /** The linker keeps one of its copies, and clang drops it from a part that does not use it. */
  readonly isMergeable: boolean;
  readonly uses: Set<Definition>;
  size: number;
  /** Its address is taken, or it is data, so there must be only one of it. */
  hasIdentity: boolean;
}

function definitionsIn(ops: readonly Operation[]): Definition[] {
  const byName = new Map<string | undefined, Definition>();
  for (const op of ops) {
    const linkage = (llvm.Func.match(op) ?? llvm.Global.match(op))?.linkage;
    const isLocal = linkage === "internal" || linkage === "private";
    const isMergeable = /^(linkonce|available_externally)/.test(linkage ?? "");
    byName.set(symbolNameOf(op), {
      op,
      isLocal,
      isMergeable,
      uses: new Set(),
      size: 0,
      hasIdentity: !llvm.Func.is(op),
    });
  }
  for (const user of byName.values()) {
    user.op.walk((op) => {
      user.size++;
      for (const { path } of referencesOn(op)) {
        const used = byName.get(path[0]);
        if (!used) continue;
        user.uses.add(used);
        used.hasIdentity ||= !llvm.Call.is(op);
      }
    });
  }
  return [...byName.values()];
}

/** A function that clang would inline stays with its callers. */
function isMovable({ op, size, hasIdentity, isLocal }: Definition): boolean {
  const func = llvm.Func.match(op);
  if (!func || size < LEAST_MOVED_SIZE || !(isLocal || func.linkage === "external")) return false;
  return hasIdentity || Boolean(func.no_inline) || String(func.passthrough).includes('"noinline"');
}

/** Each part that calls such a function has its own copy. */
const isCopied = (each: Definition): boolean =>
  each.isMergeable || (each.isLocal && !each.hasIdentity && !isMovable(each));

function withCopies(roots: readonly Definition[]): Set<Definition> {
  const held = new Set(roots);
  for (const { uses } of held) for (const used of uses) if (isCopied(used)) held.add(used);
  return held;
}

const sizeOf = (definitions: Iterable<Definition>): number => [...definitions].reduce((sum, { size }) => sum + size, 0);

/** What cannot move is in the first part. The rest go, largest first, to whichever part is smallest. */
function divide(definitions: readonly Definition[], count: number): Set<Definition>[] {
  const staying = withCopies(definitions.filter((each) => !isMovable(each) && !isCopied(each)));
  const parts = Array.from({ length: count }, (_, index) => (index === 0 ? staying : new Set<Definition>()));
  const sizes = parts.map(sizeOf);
  for (const root of definitions.filter(isMovable).sort((a, b) => b.size - a.size)) {
    const smallest = sizes.indexOf(Math.min(...sizes));
    const [part, pending] = [parts[smallest], [root]];
    for (const each of pending) {
      if (part.has(each)) continue;
      part.add(each);
      sizes[smallest] += each.size;
      for (const used of each.uses) if (isCopied(used)) pending.push(used);
    }
  }
  return parts.filter((part, index) => index === 0 || part.size > 0);
}

/**
 * LLVM IR for at most `count` parts; by default, for as many as the module's size pays for, whatever the machine.
 * Local symbols that parts share become hidden ones, which may be renamed in the module.
 */
export function translateInParts(module: Operation, count?: number): string[] {
  const ops = topLevelOps(module);
  const definitions = definitionsIn(ops);
  const paidFor = Math.min(MOST_PARTS, Math.floor(sizeOf(definitions) / PART_SIZE));
  const parts = divide(definitions, Math.max(1, Math.min(count ?? paidFor, definitions.length)));
  if (parts.length === 1) return [translatePart(module, ops)];
  const borrowed = parts.map((part) => new Set([...part].flatMap(({ uses }) => [...uses]).filter((d) => !part.has(d))));
  const shared = new Set(borrowed.flatMap((part) => [...part].filter(({ isLocal }) => isLocal).map(({ op }) => op)));
  // Without a dot, a name might be one of libc's.
  const plain = [...shared].filter((op) => !symbolNameOf(op)?.includes("."));
  new SymbolTable(module).rename(new Map(plain.map((op) => [op, `${symbolNameOf(op)}.shared`])));
  return parts.map((part, index) => {
    const held = definitions.filter((each) => part.has(each) || borrowed[index].has(each)).map(({ op }) => op);
    return translatePart(module, held, { shared, borrowed: new Set([...borrowed[index]].map(({ op }) => op)) });
  });
}
