// Blocks are laid out as upstream lays them out. An outer op is lowered before those inside it, so each of its
// regions still has one block.
import {
  type Block,
  Builder,
  blockOf,
  convert,
  definePass,
  i64,
  lowering,
  type Operation,
  type Region,
  sameElements,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, cf, scf } from "@mountain-goat/ir-core/dialects";

const to = (block: Block, operands: readonly Value[] = []): cf.Edge => ({ block, operands });

/** Moves what follows the op to a new block. */
const splitAfter = (op: Operation): Block => blockOf(op).splitBefore(op.next);

/** Moves the region's blocks in front of `next`, and gives the first. */
function moveBefore(region: Region, next: Block): Block {
  const { entry } = region;
  next.region?.takeBlocks(region, next);
  return entry;
}

/** Puts what `build` makes in place of the block's terminator. */
function replaceExit(builder: Builder, block: Block, build: (end: Builder, operands: Value[]) => unknown): void {
  const exit = block.terminator;
  build(builder.at(block), exit.operands);
  exit.erase();
}

/** `moveBefore`, with each `scf.yield` going on to `join`. */
function inlineBefore(builder: Builder, region: Region, join: Block): Block {
  for (const block of region.blocks) {
    if (scf.Yield.is(block.last)) replaceExit(builder, block, (end, yielded) => cf.branch(end, join, yielded));
  }
  return moveBefore(region, join);
}

/** The block after the op, with an argument for each of its results. */
function joinAfter(op: Operation): Block {
  const join = splitAfter(op);
  for (const { type } of op.results) join.addArgument(type, op.location);
  return join;
}

const lowerFor = lowering(scf.For, ({ op, lowerBound, upperBound, step, initArgs, region }, b) => {
  const exit = splitAfter(op);
  const header = moveBefore(region, exit);
  const body = header.splitBefore(header.first);
  const [counter, ...carried] = header.arguments;
  replaceExit(b, body, (end, yielded) =>
    cf.branch(end, header, [end.value(arith.AddI, { lhs: counter, rhs: step }), ...yielded]),
  );
  cf.branch(b, header, [lowerBound, ...initArgs]);
  const test = b.at(header);
  cf.branchIf(test, test.value(arith.CmpI, { predicate: "slt", lhs: counter, rhs: upperBound }), to(body), to(exit));
  return carried;
});

const lowerIf = lowering(scf.If, ({ op, condition, thenRegion, elseRegion }, b) => {
  const join = joinAfter(op);
  if (op.results.length > 0) cf.branch(b.at(join), join.splitBefore(join.first));
  const [yes, no] = [thenRegion, elseRegion].map((region) => (region.isEmpty ? join : inlineBefore(b, region, join)));
  cf.branchIf(b, condition, to(yes), to(no));
  return join.arguments;
});

const lowerWhile = lowering(scf.While, ({ op, inits, before, after }, b) => {
  const exit = splitAfter(op);
  const header = moveBefore(before, exit);
  const { condition, args } = scf.Condition.view(header.terminator);
  const { first, terminator, arguments: received } = after.entry;
  const onlyForwards = first === terminator && sameElements(terminator.operands, received);
  const body = onlyForwards ? header : moveBefore(after, exit);
  replaceExit(b, header, (end) => cf.branchIf(end, condition, to(body, args), to(exit)));
  if (!onlyForwards) replaceExit(b, body, (end, yielded) => cf.branch(end, header, yielded));
  cf.branch(b, header, inits);
  return args;
});

const lowerExecuteRegion = lowering(scf.ExecuteRegion, ({ op, region }, b) => {
  const join = joinAfter(op);
  cf.branch(b, inlineBefore(b, region, join));
  return join.arguments;
});

const lowerIndexSwitch = lowering(scf.IndexSwitch, ({ op, arg, cases, caseRegions, defaultRegion }, b) => {
  const join = joinAfter(op);
  const targets = caseRegions.map((region, i) => ({ ...to(inlineBefore(b, region, join)), value: BigInt(cases[i]) }));
  // MLIR 19 casts to i32 here, which takes the wrong case for a large index.
  const flag = b.value(arith.IndexCast, { in: arg, result: i64 });
  cf.buildSwitch(b, flag, to(inlineBefore(b, defaultRegion, join)), targets);
  return join.arguments;
});

/** `Builder.inline`, but unheard by the driver, which has these ops on its list already, in the right order. */
const splice = ({ block }: Builder, source: Block, values: readonly Value[]): Value[] =>
  Builder.atEnd(block).inline(source, values);

const lowerParallel = lowering(scf.Parallel, ({ lowerBound, upperBound, step, initVals, region }, b) => {
  const { reductions } = scf.Reduce.view(region.entry.terminator);
  const nest = (outer: Builder, counters: readonly Value[], inits: readonly Value[]): Value[] => {
    const axis = counters.length;
    if (axis === step.length) {
      return splice(outer, region.entry, counters).flatMap((value, i) =>
        splice(outer, reductions[i].entry, [inits[i], value]),
      );
    }
    const bounds = { lower: lowerBound[axis], upper: upperBound[axis], step: step[axis], inits };
    return scf.buildFor(outer, bounds, (inner, counter, carried) => nest(inner, [...counters, counter], carried));
  };
  return nest(b, [], initVals);
});

const PATTERNS = [lowerFor, lowerIf, lowerWhile, lowerExecuteRegion, lowerIndexSwitch, lowerParallel];

export const convertScfToCf = definePass({
  name: "convert-scf-to-cf",
  summary: "Lowers structured loops and branches to blocks",
  run: (root) =>
    convert(root, { patterns: PATTERNS, isIllegal: (op) => op.definition.dialect === "scf", backward: true }),
});
