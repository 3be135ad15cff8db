// A tensor that a loop carries keeps its shape, and so it keeps one buffer, its home, which no trip allocates.
// The result of a branch gets a home too, where its shape is known beforehand.
import {
  type Block,
  failOp,
  isStaticShape,
  type Operation,
  Region,
  sameElements,
  typesOf,
  type Value,
} from "@mountain-goat/ir-core";
import { mg, scf } from "@mountain-goat/ir-core/dialects";
import { changesItsInput } from "../plain/nests.ts";
import { blocksOf, carriedBy, isTensor, passedOnBy, rankOf } from "../tensors/tensor-code.ts";
import type { Lowering, LoweringContext } from "./lowering.ts";

/** The same op around the same blocks, with only the results that have no home. */
function rebuild(
  op: Operation,
  { e, buffers }: LoweringContext,
  operands: readonly Value[],
  kept: readonly Value[],
): void {
  const regions = op.regions.map(() => new Region());
  for (const [i, region] of regions.entries()) region.takeBlocks(op.regions[i]);
  const { results } = e.builder.generic(op.definition, {
    operands,
    resultTypes: typesOf(kept).map(mg.bufferTypeOf),
    attributes: op.attributes,
    regions,
  });
  for (const [i, result] of kept.entries()) buffers.own(result, results[i]);
}

const lowerLoop: Lowering = (op, context) => {
  const { e, buffers } = context;
  const initial = carriedBy(op);
  if (!sameElements(typesOf(initial), typesOf(op.results)))
    failOp(op, "must give back the types that it starts with, since it carries tensors");
  const homes = op.results.map((result, i) =>
    rankOf(result) > 0 ? buffers.takeOver(e, result, initial[i]) : undefined,
  );
  const homeless = (values: readonly Value[]): Value[] => values.filter((_, i) => !homes[i]);
  const blocks = blocksOf(op);
  const controls = op.operands.slice(0, op.uses.length - initial.length);
  rebuild(op, context, [...controls, ...homeless(initial).map((value) => buffers.of(value))], homeless(op.results));
  for (const block of blocks) {
    const [first, passed] = [block.arguments.length - initial.length, passedOnBy(block)];
    const carried = block.arguments.slice(first);
    for (const [i, argument] of carried.entries())
      buffers.borrow(argument, homes[i] ?? block.addArgument(mg.bufferTypeOf(argument.type)));
    const own = homes.flatMap((buffer, i) => (buffer ? [{ buffer, occupant: carried[i], heir: passed[i] }] : []));
    context.lowerNested(block, { homes: own, homeless });
    block.eraseArgument(first, carried.length);
  }
};

/** The tensor from outside the block that `value` is, or is made from by changes in place. */
function originOf(value: Value, block: Block): Value | undefined {
  let origin = value;
  for (let op = origin.definingOp; op && block.region?.defines(origin); op = origin.definingOp) {
    const earlier: Value | undefined = scf.If.is(op)
      ? commonOrigin(op, origin.position)
      : changesItsInput(op)
        ? op.uses[0].value
        : carriedBy(op)[origin.position];
    if (!earlier) return undefined;
    origin = earlier;
  }
  return origin;
}

const originsOf = (branch: Operation, position: number): (Value | undefined)[] =>
  blocksOf(branch).map((block) => originOf(passedOnBy(block)[position], block));

function commonOrigin(branch: Operation, position: number): Value | undefined {
  const [first, second] = originsOf(branch, position);
  return first === second ? first : undefined;
}

function homeFor(
  result: Value,
  branch: Operation,
  { e, buffers }: LoweringContext,
): { buffer: Value; occupant?: Value } | undefined {
  if (!isTensor(result) || result.type.rank === 0) return undefined;
  const { shape } = result.type;
  const origins = isStaticShape(shape) ? originsOf(branch, result.position) : [commonOrigin(branch, result.position)];
  const occupant = origins.find(
    (origin) => origin?.type === result.type && buffers.isSpent(origin, branch, Number.POSITIVE_INFINITY),
  );
  if (occupant) return { buffer: buffers.inherit(e, result, occupant), occupant };
  const [like] = origins;
  const sizes = isStaticShape(shape) ? [...shape] : like && e.index.sizesOf(buffers.of(like));
  return sizes && { buffer: buffers.provide(e, result, () => sizes) };
}

const lowerBranch: Lowering = (op, context) => {
  const homes = op.results.map((result) => homeFor(result, op, context));
  const homeless = (values: readonly Value[]): Value[] => values.filter((_, i) => !homes[i]);
  const blocks = blocksOf(op);
  rebuild(op, context, op.operands, homeless(op.results));
  for (const block of blocks) {
    const passed = passedOnBy(block);
    const own = homes.flatMap((home, i) => (home ? [{ ...home, heir: passed[i] }] : []));
    context.lowerNested(block, { homes: own, homeless });
  }
};

export const CONTROL_FLOW_LOWERINGS: readonly (readonly [unknown, Lowering])[] = [
  [scf.For, lowerLoop],
  [scf.While, lowerLoop],
  [scf.If, lowerBranch],
];
