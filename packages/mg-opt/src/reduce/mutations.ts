// The ways in which a module is made smaller. None need keep it valid, nor its meaning: the verifier and the test decide.
import {
  type Block,
  Builder,
  constantLike,
  isolatedFromAbove,
  type Operation,
  type Registry,
  referencedSymbols,
  referencesOn,
  SymbolTable,
  sameElements,
  symbolNameOf,
  terminator,
  typesOf,
  type Value,
} from "@mountain-goat/ir-core";
import { simplerValues, standInFor } from "./constants.ts";
import { shapeEdits } from "./shapes.ts";

export interface Mutation {
  /** For the line of progress. */
  readonly name: string;
  /** One edit for each place that it applies to, in the order of the text. They are made last first. */
  edits(module: Operation, registry: Registry): (() => void)[];
}

/** An earlier edit may have taken the op with it. */
function ofOps(
  name: string,
  applies: (op: Operation) => boolean,
  edit: (op: Operation, registry: Registry) => void,
): Mutation {
  return {
    name,
    edits: (module, registry) =>
      module
        .descendants()
        .filter(applies)
        .map((op) => () => op.block && edit(op, registry)),
  };
}

const isStatement = (op: Operation): boolean => !op.has(terminator) && symbolNameOf(op) === undefined;

const isComputation = (op: Operation): boolean => isStatement(op) && op.isUsed && !op.has(constantLike);

export function unreferencedSymbols(module: Operation): Operation[] {
  const referenced = new Set<string | undefined>([undefined, ...referencedSymbols(module)]);
  return module.descendants().filter((op) => !referenced.has(symbolNameOf(op)));
}

const deleteSymbols: Mutation = {
  name: "deleted symbols",
  edits: (module) => unreferencedSymbols(module).map((op) => () => op.erase()),
};

const deleteOps = ofOps(
  "deleted ops",
  (op) => isStatement(op) && !op.isUsed,
  (op) => op.erase(),
);

/** The op goes if each result that is used has a replacement. */
function replaceResults(op: Operation, replacementFor: (result: Value) => Value | undefined): void {
  for (const result of op.results) if (result.isUsed) result.replaceUsesWith(replacementFor(result) ?? result);
  if (!op.isUsed) op.erase();
}

/** A user such as a print takes a value of any shape. */
const takesAnyShape = (user: Operation): boolean =>
  user.results.length === 0 && !user.has(terminator) && user.definition.dialect === "mg";

function bypass(op: Operation, preferred: readonly Value[]): void {
  replaceResults(
    op,
    (result) =>
      preferred.find(({ type }) => type === result.type) ??
      (result.users.every(takesAnyShape)
        ? preferred.find(({ type }) => type.constructor === result.type.constructor)
        : undefined),
  );
}

/** The most recently computed first, since most of the program lies behind that one. */
function byRecency(op: Operation): Value[] {
  const isLocal = ({ definingOp }: Value): boolean =>
    definingOp !== undefined && definingOp.block === op.block && !definingOp.has(constantLike);
  const block = op.block as Block;
  const local = op.operands
    .filter(isLocal)
    .sort((a, b) => (block.precedes(a.definingOp as Operation, b.definingOp as Operation) ? 1 : -1));
  return [...local, ...op.operands.filter((operand) => !isLocal(operand))];
}

const useLatestOperands = ofOps("replaced results by operands", isComputation, (op) => bypass(op, byRecency(op)));

const useEarliestOperands = ofOps("replaced results by operands", isComputation, (op) =>
  bypass(op, byRecency(op).reverse()),
);

const useConstants = (kind: "varied" | "zero"): Mutation =>
  ofOps("replaced results by constants", isComputation, (op, registry) =>
    replaceResults(op, (result) => standInFor(result, kind, registry)),
  );

/** A loop's arguments line up with its last operands, which are the carried values; its counter is 0. */
function hoist(op: Operation, body: Block, registry: Registry): void {
  const skipped = op.uses.length - body.arguments.length;
  const values = body.arguments.map((argument) => {
    const operand = op.operands[skipped + argument.position];
    const isCounter = argument.position < body.arguments.length - op.results.length;
    return !isCounter && operand?.type === argument.type ? operand : standInFor(argument, "zero", registry, op);
  });
  if (!body.last?.has(terminator) || !values.every((value) => value !== undefined)) return;
  const passed = Builder.before(op).inline(body, values);
  op.replaceWith(passed.slice(passed.length - op.results.length));
}

const hoistRegion = (position: number): Mutation =>
  ofOps(
    "hoisted bodies",
    (op) => {
      const { first, last } = op.regions[position] ?? {};
      const yieldsEnough = first?.last !== undefined && first.last.uses.length >= op.results.length;
      return yieldsEnough && first === last && isStatement(op) && !op.has(isolatedFromAbove);
    },
    (op, registry) => hoist(op, op.regions[position].entry, registry),
  );

/** Only a function's one call, so that the module shrinks. */
const inlineCalls: Mutation = {
  name: "inlined calls",
  edits(module) {
    const symbols = new SymbolTable(module);
    const counts = new Map<string, number>();
    for (const name of referencedSymbols(module)) counts.set(name, (counts.get(name) ?? 0) + 1);
    return module.descendants().flatMap((call) => {
      const name = referencesOn(call)[0]?.path[0];
      const callee = counts.get(name) === 1 ? symbols.lookup(name) : undefined;
      const body = callee?.regions[0]?.first;
      if (!callee || !body?.last?.has(terminator) || body.next) return [];
      const fits =
        sameElements(typesOf(body.arguments), typesOf(call.operands)) &&
        sameElements(typesOf(body.last.operands), typesOf(call.results));
      if (!fits) return [];
      return () => {
        if (call.ancestorIn(body)) return;
        call.replaceWith(Builder.before(call).inline(body, call.operands));
        callee.erase();
      };
    });
  },
};

function eraseUnreachableBlocks(blocks: readonly Block[]): void {
  const reached = new Set([blocks[0]]);
  for (const block of reached) for (const successor of block.successors) reached.add(successor);
  for (const block of blocks) if (!reached.has(block)) block.erase();
}

/** A conditional branch's operands are its condition, and then those of each side. */
const takeSide = (side: number): Mutation =>
  ofOps(
    "straightened branches",
    (op) => op.name.endsWith(".cond_br") && op.successors.length === 2,
    (op, registry) => {
      const [branch, region] = [registry.ops.get(`${op.definition.dialect}.br`), op.block?.region];
      if (!branch || !region) return;
      const start = 1 + side * op.successors[0].arguments.length;
      const operands = op.operands.slice(start, start + op.successors[side].arguments.length);
      Builder.before(op).generic(branch, { operands, successors: [op.successors[side]] });
      op.erase();
      eraseUnreachableBlocks(region.blocks);
    },
  );

const isPlainBranchTo = (block: Block, { successors, uses }: Operation): boolean =>
  successors.length === 1 && uses.length === block.arguments.length;

const mergeBlocks = ofOps(
  "merged blocks",
  (op) => op.successors.some((next) => next !== op.block && next.branches.length === 1 && isPlainBranchTo(next, op)),
  (op) => {
    const [block, next] = [op.block as Block, op.successors[0]];
    if (block === next) return;
    for (const argument of next.arguments) argument.replaceUsesWith(op.operands[argument.position]);
    op.erase();
    for (const moved of next.ops) block.insert(moved);
    next.erase();
  },
);

/** Of blocks that several plain branches lead to, whose operands are just these arguments. */
const dropBlockArguments: Mutation = {
  name: "deleted block arguments",
  edits: (module, registry) =>
    module
      .descendants()
      .flatMap((op) => op.regions.flatMap((region) => region.blocks.slice(1)))
      .filter((block) => block.branches.length > 1 && block.branches.every((branch) => isPlainBranchTo(block, branch)))
      .flatMap((block) =>
        block.arguments.map((argument) => () => {
          if (argument.isUsed)
            argument.replaceUsesWith(standInFor(argument, "varied", registry, block.first) ?? argument);
          if (argument.isUsed) return;
          for (const branch of block.branches) branch.setOperands(branch.operands.toSpliced(argument.position, 1));
          block.eraseArgument(argument.position);
        }),
      ),
};

const simplifyConstants = simplerValues.map((simpler) =>
  ofOps(
    "simplified constants",
    (op) => op.has(constantLike) && simpler(op.attributes.value) !== undefined,
    (op) => op.setAttribute("value", simpler(op.attributes.value)),
  ),
);

export const DELETIONS: readonly Mutation[] = [deleteSymbols, deleteOps];

/** Those that take most of a large module away, in few runs of the test. */
export const COARSE_MUTATIONS: readonly Mutation[] = [deleteOps, useLatestOperands, useConstants("varied")];

export const ALL_MUTATIONS: readonly Mutation[] = [
  deleteSymbols,
  ...COARSE_MUTATIONS,
  hoistRegion(0),
  hoistRegion(1),
  inlineCalls,
  mergeBlocks,
  takeSide(1),
  takeSide(0),
  dropBlockArguments,
  useEarliestOperands,
  useConstants("zero"),
  ...[1, 2].map((size) => ({ name: "shrank shapes", edits: (module: Operation) => shapeEdits(module, size) })),
  ...simplifyConstants,
];
