import {
  Builder,
  definePass,
  integerOption,
  isPrivate,
  type Location,
  type Operation,
  referencedSymbols,
  SymbolTable,
  symbolNameOf,
  type Value,
} from "@mountain-goat/ir-core";
import { func } from "@mountain-goat/ir-core/dialects";
import { isTensorCode } from "../tensors/tensor-code.ts";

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
function visitCalleesFirst(nodes: Iterable<Node>, visit: (node: Node, closesCycle: boolean) => void): void {
  const [seen, open, cyclic] = [new Set<Node>(), new Set<Node>(), new Set<Node>()];
  const path: { node: Node; next: number }[] = [];
  const enter = (node: Node): void => {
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

/** Puts a copy of the callee's body in place of the call, and gives the calls in the copy. */
function expand(call: Operation, callee: Operation): Operation[] {
  const { entry } = callee.regions[0];
  const mapping = new Map<Value, Value>(
    entry.arguments.map((argument) => [argument, call.uses[argument.position].value]),
  );
  const builder = Builder.before(call);
  // Only the nearest call is kept, so that a long chain of calls makes no deep location.
  const caller: Location = call.location.kind === "callsite" ? call.location.callee : call.location;
  const calls: Operation[] = [];
  for (let op = entry.first; op && op !== entry.last; op = op.next) {
    builder.clone(op, mapping).walk((copy) => {
      copy.location = { kind: "callsite", callee: copy.location, caller };
      if (func.Call.is(copy)) calls.push(copy);
    });
  }
  call.replaceWith(entry.terminator.operands.map((value) => mapping.get(value) ?? value));
  return calls;
}

/** Inlines from the roots down, so that no op is copied more often than it ends up in the module. */
function inline(module: Operation, mostGrowth: number, isEligible: (callee: Operation) => boolean): void {
  const nodes = callGraph(module);
  visitCalleesFirst(nodes.values(), (node, closesCycle) => {
    for (const callee of node.callees) if (callee.isInlined) node.size += callee.size - 2;
    const { first, last } = node.op.regions[0];
    const isCheap = node.size <= SMALL_FUNCTION || node.size * (node.callCount - 1) <= mostGrowth;
    node.isInlined = isCheap && !closesCycle && first === last && func.Return.is(first?.last) && isEligible(node.op);
  });
  const isRoot = (op: Operation): boolean => !(func.Func.is(op) && isPrivate(op) && isEligible(op));
  const symbols = new SymbolTable(module);
  const live = new Set(module.regions[0].entry.ops.filter(isRoot));
  for (const op of live) {
    for (let pending = callsIn(op), call = pending.pop(); call; call = pending.pop()) {
      const callee = nodes.get(func.Call.view(call).callee);
      if (callee?.isInlined && callee.op !== op) for (const inner of expand(call, callee.op)) pending.push(inner);
    }
    for (const name of referencedSymbols(op)) live.add(symbols.lookup(name) ?? op);
  }
  for (const { op } of nodes.values()) if (!live.has(op) && symbolNameOf(op) !== undefined) symbols.erase(op);
}

const maxGrowth = (initial: number) =>
  integerOption("A function stays if copies of it would add more ops than this", initial);

export const inlinePass = definePass({
  name: "inline",
  summary: "Put the bodies of functions in place of their calls, and drop the private ones that are left unused",
  options: { maxGrowth: maxGrowth(100_000) },
  run: (module, options) => inline(module, options.maxGrowth, () => true),
});

export const inlineTensorCodePass = definePass({
  name: "mg-inline",
  summary: "--inline for the functions on tensors alone, and more sparing",
  options: { maxGrowth: maxGrowth(2000) },
  run: (module, options) => inline(module, options.maxGrowth, isTensorCode),
});
