import {
  type Attribute,
  type Builder,
  boolAttr,
  convert,
  definePass,
  fail,
  foldOp,
  type IntegerType,
  integerAttr,
  lowering,
  type NumberType,
  numberAttr,
  type Registry,
  type Type,
  typesOf,
  type Value,
} from "@mountain-goat/ir-core";
import { affine, arith, memref, scf, vector } from "@mountain-goat/ir-core/dialects";
import { expandExpr, expandMap } from "./expand-affine.ts";

type Combiner = typeof arith.MinSI;

const combined = (builder: Builder, combiner: Combiner, application: affine.Application): Value =>
  expandMap(builder, application).reduce((lhs, rhs) => builder.value(combiner, { lhs, rhs }));

const subscripts = (builder: Builder, { map, indices }: affine.Access): Value[] =>
  expandMap(builder, { map, operands: indices });

const accesses = [
  lowering(affine.Load, (view, b) => b.value(memref.Load, { memref: view.memref, indices: subscripts(b, view) })),
  lowering(
    affine.Store,
    (view, b) =>
      b.create(memref.Store, { value: view.value, memref: view.memref, indices: subscripts(b, view) }).op.results,
  ),
  lowering(affine.VectorLoad, (view, b) =>
    b.value(vector.Load, { base: view.memref, indices: subscripts(b, view), result: view.result.type }),
  ),
  lowering(
    affine.VectorStore,
    (view, b) =>
      b.create(vector.Store, { valueToStore: view.value, base: view.memref, indices: subscripts(b, view) }).op.results,
  ),
];

const values = (registry: Registry) => [
  lowering(
    affine.Apply,
    ({ op, map, mapOperands }, b) => foldOp(op, b, registry) ?? expandMap(b, { map, operands: mapOperands }),
  ),
  lowering(affine.Min, (view, b) => foldOp(view.op, b, registry) ?? combined(b, arith.MinSI, view)),
  lowering(affine.Max, (view, b) => foldOp(view.op, b, registry) ?? combined(b, arith.MaxSI, view)),
];

const lowerFor = lowering(affine.For, (view, b) => {
  const [lower, upper] = affine.boundsOf(view);
  const loop = b.create(scf.For, {
    lowerBound: combined(b, arith.MaxSI, lower),
    upperBound: combined(b, arith.MinSI, upper),
    step: arith.indexConstant(b, view.step),
    initArgs: view.inits,
  });
  loop.region.takeBlocks(view.region);
  return loop.results;
});

const lowerIf = lowering(affine.If, (view, b) => {
  const [application, zero] = [affine.constraintsOf(view), arith.indexConstant(b, 0)];
  let condition: Value | undefined;
  for (const { expr, relation } of view.condition.constraints) {
    const holds = b.value(arith.CmpI, {
      predicate: relation === "==" ? "eq" : "sge",
      lhs: expandExpr(b, application, expr),
      rhs: zero,
    });
    condition = condition ? b.value(arith.AndI, { lhs: condition, rhs: holds }) : holds;
  }
  const branch = b.create(scf.If, {
    condition: condition ?? arith.constant(b, boolAttr(true)),
    results: typesOf(view.results),
  });
  branch.thenRegion.takeBlocks(view.thenRegion);
  branch.elseRegion.takeBlocks(view.elseRegion);
  return branch.results;
});

const plain = (value: number) => (type: Type) => numberAttr(value, type as NumberType);
const fromSignBit = (offset: bigint) => (type: Type) =>
  integerAttr((1n << BigInt((type as IntegerType).width - 1)) + offset, type as IntegerType);

/** The op of each reduction, and the value that it starts from. */
const REDUCTIONS: Record<Exclude<affine.ReductionKind, "assign">, [Combiner, (type: Type) => Attribute]> = {
  addf: [arith.AddF, plain(0)],
  mulf: [arith.MulF, plain(1)],
  maximumf: [arith.MaximumF, plain(-Infinity)],
  minimumf: [arith.MinimumF, plain(Infinity)],
  maxnumf: [arith.MaxNumF, plain(Number.NaN)],
  minnumf: [arith.MinNumF, plain(Number.NaN)],
  addi: [arith.AddI, plain(0)],
  muli: [arith.MulI, plain(1)],
  ori: [arith.OrI, plain(0)],
  andi: [arith.AndI, plain(-1)],
  maxu: [arith.MaxUI, plain(0)],
  minu: [arith.MinUI, plain(-1)],
  maxs: [arith.MaxSI, fromSignBit(0n)],
  mins: [arith.MinSI, fromSignBit(-1n)],
};

const lowerParallel = lowering(affine.Parallel, (view, b) => {
  const { op, region, results } = view;
  const reductions = view.reductions.map((kind) =>
    kind === "assign" ? fail(op.location, "a reduction by 'assign' cannot be lowered") : REDUCTIONS[kind],
  );
  if (view.steps.length === 0) return b.inline(region.entry, []);
  const uppers = affine.parallelBounds(view, "upper");
  const bounds = affine
    .parallelBounds(view, "lower")
    .map((lower, i) => [combined(b, arith.MaxSI, lower), combined(b, arith.MinSI, uppers[i])]);
  const loop = b.create(scf.Parallel, {
    lowerBound: bounds.map(([lower]) => lower),
    upperBound: bounds.map(([, upper]) => upper),
    step: view.steps.map((step) => arith.indexConstant(b, step)),
    initVals: reductions.map(([, identity], i) => arith.constant(b, identity(results[i].type))),
  });
  const body = region.entry;
  const exit = body.terminator;
  const reduce = b.at(body).create(scf.Reduce, { operands: exit.operands, reductions: results.length });
  exit.erase();
  for (const [i, { type }] of results.entries()) {
    const inside = b.at(reduce.reductions[i].addBlock([type, type]));
    const [lhs, rhs] = inside.block.arguments;
    inside.create(scf.ReduceReturn, { result: inside.value(reductions[i][0], { lhs, rhs }) });
  }
  loop.region.insert(body);
  return loop.results;
});

const lowerYield = lowering(affine.Yield, ({ operands }, b) => b.create(scf.Yield, { results: operands }).op.results);

export const lowerAffine = definePass({
  name: "lower-affine",
  summary: "Lowers affine to scf, arith, memref and vector",
  run: (root, _, { registry }) =>
    convert(root, {
      patterns: [...accesses, ...values(registry), lowerFor, lowerIf, lowerParallel, lowerYield],
      isIllegal: (op) => op.definition.dialect === "affine",
    }),
});
