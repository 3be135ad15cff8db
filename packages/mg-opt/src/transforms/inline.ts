import {
  Builder,
  blockOf,
  definePass,
  integerOption,
  isPrivate,
  type Location,
  type Operation,
  type Region,
  referencedSymbols,
  SymbolTable,
  symbolNameOf,
} from "@mountain-goat/ir-core";
import { cf, func } from "@mountain-goat/ir-core/dialects";
import { isTensorCode } from "../tensors/tensor-code.ts";
import { canonicalizeIn } from "./canonicalize.ts";

/** A copy of a function this small is hardly longer than the call. */
const SMALL_FUNCTION = 40;

interface Node {
  readonly op: Operation;
  /** Once for each call. */
  readonly callees: Node[];
  callCount: number;
  /** How many ops it has once its own callees are inlined. */
  size: number;
  isInlined: boolean;
}

const callsIn = (op: Operation): Operation[] => op.descendants().filter((inner) => func.Call.is(inner));

const isNoInline = ({ attributes }: Operation): boolean =>
  !!attributes.no_inline || String(attributes.passthrough).includes('"noinline"');

function callGraph(module: Operation): Map<string, Node> {
  const nodes = new Map<string, Node>();
  for (const op of module.regions[0].entry.ops) {
    const name = func.Func.match(op)?.sym_name;
    if (name !== undefined)
      nodes.set(name, { op, callees: [], callCount: 0, size: op.descendants().length, isInlined: false });
  }
  for (const node of nodes.values()) {
    for (const call of callsIn(node.op)) {
      const callee = nodes.get(func.Call.view(call).callee);
      if (callee) node.callees.push(callee);
      if (callee) callee.callCount++;
    }
  }
  return nodes;
}

/** Visits each function after those that it calls, and says of each whether a call leads back to it. */
export function visitCalleesFirst<N extends { readonly callees: readonly N[] }>(
  nodes: Iterable<N>,
  visit: (node: N, closesCycle: boolean) => void,
): void {
  const [seen, open, cyclic] = [new Set<N>(), new Set<N>(), new Set<N>()];
  const path: { node: N; next: number }[] = [];
  const enter = (node: N): void => {
    if (open.has(node)) cyclic.add(node);
    if (seen.has(node)) return;
    seen.add(node);
    open.add(node);
    path.push({ node, next: 0 });
  };
  for (const root of nodes) {
    for (enter(root); path.length > 0; ) {
      const top = path[path.length - 1];
      if (top.next < top.node.callees.length) enter(top.node.callees[top.next++]);
      else {
        path.pop();
        open.delete(top.node);
        visit(top.node, cyclic.has(top.node));
      }
    }
  }
}

/** Splits the block at the call, and has each return of the body branch to what follows. */
function spliceBlocks(call: Operation, body: Region): void {
  const block = blockOf(call);
  const rest = block.splitBefore(call.next);
  const results = call.results.map(({ type }) => rest.addArgument(type));
  for (const { op, values } of body.blocks.flatMap(({ last }) => func.Return.match(last) ?? [])) {
    Builder.before(op).create(cf.Branch, { dest: rest, destOperands: values });
    op.erase();
  }
  Builder.after(call).create(cf.Branch, { dest: body.entry, destOperands: call.operands });
  block.region?.takeBlocks(body, rest);
  call.replaceWith(results);
}

const isOneBlock = (callee: Operation): boolean =>
  !callee.regions[0].entry.next && func.Return.is(callee.regions[0].entry.last);

/** Puts a copy of the callee's body in place of the call, and gives the calls in the copy. */
function expand(call: Operation, callee: Operation): Operation[] {
  const copy = callee.clone();
  // Only the nearest call is kept, so that a long chain of calls makes no deep location.
  const caller: Location = call.location.kind === "callsite" ? call.location.callee : call.location;
  for (const op of copy.descendants()) op.location = { kind: "callsite", callee: op.location, caller };
  const calls = callsIn(copy);
  if (isOneBlock(copy)) call.replaceWith(Builder.before(call).inline(copy.regions[0].entry, call.operands));
  else spliceBlocks(call, copy.regions[0]);
  copy.erase();
  return calls;
}

/** Only a function's own region takes more blocks, and only there are its arguments valid affine symbols. */
function fitsAt(call: Operation, callee: Operation): boolean {
  return (
    func.Func.is(call.parentOp) ||
    (isOneBlock(callee) && !callee.descendants().some((op) => op.name.startsWith("affine.")))
  );
}

/** Inlines from the roots down, so that no op is copied more often than it ends up in the module. */
function inline(module: Operation, mostGrowth: number, isEligible: (callee: Operation) => boolean): void {
  const nodes = callGraph(module);
  visitCalleesFirst(nodes.values(), (node, closesCycle) => {
    for (const callee of node.callees) if (callee.isInlined) node.size += callee.size - 2;
    const isCheap = node.size <= SMALL_FUNCTION || node.size * (node.callCount - 1) <= mostGrowth;
    node.isInlined =
      isCheap && !closesCycle && !node.op.regions[0].isEmpty && !isNoInline(node.op) && isEligible(node.op);
  });
  const isRoot = (op: Operation): boolean => !(func.Func.is(op) && isPrivate(op) && isEligible(op));
  const symbols = new SymbolTable(module);
  const live = new Set(module.regions[0].entry.ops.filter(isRoot));
  for (const op of live) {
    for (let pending = callsIn(op), call = pending.pop(); call; call = pending.pop()) {
      const callee = nodes.get(func.Call.view(call).callee);
      if (callee?.isInlined && callee.op !== op && fitsAt(call, callee.op))
        for (const inner of expand(call, callee.op)) pending.push(inner);
    }
    for (const name of referencedSymbols(op)) live.add(symbols.lookup(name) ?? op);
  }
  for (const { op } of nodes.values()) if (!live.has(op) && symbolNameOf(op) !== undefined) symbols.erase(op);
}

const maxGrowth = (initial: number) =>
  integerOption("A function stays if copies of it would add more ops than this", initial);

export const inlinePass = definePass({
  name: "inline",
  summary:
    "Put the bodies of functions in place of their calls, drop the private ones that are left unused, and canonicalise",
  options: { maxGrowth: maxGrowth(100_000) },
  needsModule: true,
  run(module, options, { registry }) {
    inline(module, options.maxGrowth, () => true);
    canonicalizeIn(module, registry);
  },
});

export const inlineTensorCodePass = definePass({
  name: "mg-inline",
  summary: "--inline for the functions on tensors alone, and more sparing",
  options: { maxGrowth: maxGrowth(2000) },
  needsModule: true,
  run: (module, options) => inline(module, options.maxGrowth, isTensorCode),
});
