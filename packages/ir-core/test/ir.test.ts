import fc from "fast-check";
import { expect, test } from "vitest";
import { affine, arith, builtin, cf, func, memref, scf, vector } from "../src/dialects/index.ts";
import {
  AFFINE_OPERATORS,
  affineDim,
  Builder,
  convert,
  Dominance,
  f32,
  i64,
  index,
  lowering,
  printOp,
  rewriteGreedily,
  rule,
  simplifyAffine,
  substituteAffine,
  verify,
} from "../src/index.ts";
import { read, registry } from "./support.ts";

const seed = 19;
const bodyOf = (module) => module.regions[0].entry.first.regions[0];

test("a block dominates just those that cannot be reached without it", () => {
  const graphs = fc.array(fc.array(fc.noBias(fc.nat()), { maxLength: 3 }), { minLength: 2, maxLength: 10 });
  const check = (graph) => {
    const region = bodyOf(read("func.func @f(%k: i32) { return }"));
    region.entry.last.erase();
    const blocks = graph.map((_, i) => (i === 0 ? region.entry : region.addBlock()));
    for (const [i, targets] of graph.entries()) {
      const edges = targets.map((target, value) => ({
        block: blocks[1 + (target % (blocks.length - 1))],
        operands: [],
        value,
      }));
      if (edges.length === 0) Builder.atEnd(blocks[i]).create(func.Return, {});
      else cf.buildSwitch(Builder.atEnd(blocks[i]), region.entry.arguments[0], edges[0], edges.slice(1));
    }
    const dominance = new Dominance();
    for (const removed of blocks) {
      const reached = new Set(removed === blocks[0] ? [] : [blocks[0]]);
      for (const block of reached) for (const next of block.successors) if (next !== removed) reached.add(next);
      expect(blocks.map((block) => dominance.blockDominates(removed, block))).toEqual(
        blocks.map((block) => !reached.has(block)),
      );
    }
  };
  fc.assert(fc.property(graphs, check), { seed, numRuns: 300 });
});

test("simplifying an affine expression keeps its value", () => {
  const apply = ([lhs, operator, rhs]) => AFFINE_OPERATORS[operator](lhs, rhs);
  const small = fc.integer({ min: -9, max: 9 });
  const { expr } = fc.letrec((tie) => ({
    expr: fc.oneof(
      { maxDepth: 5 },
      fc.oneof(small, fc.nat(1).map(affineDim)),
      fc.tuple(tie("expr"), fc.constant("+"), tie("expr")).map(apply),
      fc.tuple(tie("expr"), fc.constant("*"), small).map(apply),
      fc.tuple(tie("expr"), fc.constantFrom("floordiv", "ceildiv", "mod"), fc.integer({ min: 1, max: 8 })).map(apply),
    ),
  }));
  const check = (original, point) => {
    const evaluate = (each) => substituteAffine(each, ({ position }) => point[position]);
    expect(evaluate(simplifyAffine(original))).toBe(evaluate(original));
  };
  fc.assert(fc.property(expr, fc.tuple(small, small), check), { seed, numRuns: 2000 });
});

test("the builders make valid loops and views, and work out result types", () => {
  const module = read("func.func @f(%m: memref<4x?xf32>, %v: vector<2x3xf32>, %c: i1) { return }");
  const { entry } = bodyOf(module);
  const [m, v, c] = entry.arguments;
  const b = Builder.atStart(entry);
  const n = memref.dim(b, m, 1);
  affine.buildFor(b, 0, n, (outer, i) => {
    affine.buildFor(outer, i, 4, (inner, j) => affine.store(inner, affine.load(inner, m, [j, i]), m, [0, j]), {
      step: 2,
    });
  });
  const inits = [arith.numberConstant(b, 0, f32)];
  scf.buildFor(b, { lower: n, upper: n, step: n, inits }, (inner, i, carried) =>
    scf.buildIf(
      inner,
      c,
      [f32],
      (yes) => [vector.extract(yes, v, [1, i])],
      () => carried,
    ),
  );
  const made = [
    memref.subview(b, m, { offsets: [0, 2], sizes: [1, n], strides: [1, 3] }, [1]),
    b.value(vector.Transpose, { vector: v, permutation: [1, 0] }),
    b.value(vector.Shuffle, { v1: v, v2: v, mask: [3] }),
    b.value(arith.CmpF, { predicate: "olt", lhs: v, rhs: v }),
  ];
  verify(module);
  expect(made.map(({ type }) => String(type))).toEqual([
    "memref<?xf32, strided<[3], offset: 2>>",
    "vector<3x2xf32>",
    "vector<1x3xf32>",
    "vector<2x3xi1>",
  ]);
  expect(printOp(module, { localScope: true })).toContain(
    "affine.for %arg4 = affine_map<(d0) -> (d0)>(%arg3) to 4 step 2",
  );
});

test("a clone uses its own values and blocks, even those that come later", () => {
  const module = read(
    "func.func @f(%x: f32) -> f32 { cf.br ^b\n^a: return %0 : f32\n^b: %0 = arith.negf %x : f32\ncf.br ^a }",
  );
  const before = printOp(module);
  const original = module.regions[0].entry.first;
  Builder.after(original).clone(original);
  original.erase();
  verify(module);
  expect(printOp(module)).toBe(before);
});

const SUMS = `func.func @f(%x: index) -> index {
  %0 = arith.subi %x, %x : index
  %1 = arith.subi %0, %x : index
  return %1 : index
}`;

const types = { convert: (type) => (type === index ? i64 : type), cast: builtin.UnrealizedConversionCast };
const rename = (from, to) =>
  lowering(from, ({ lhs, rhs }, b) => b.value(to, { lhs: b.converted(lhs), rhs: b.converted(rhs) }));

test("a conversion chains its lowerings, and casts only at the edges of what it converted", () => {
  const module = read(SUMS);
  convert(module, { patterns: [rename(arith.SubI, arith.MulI), rename(arith.MulI, arith.AddI)], types });
  verify(module);
  expect(bodyOf(module).entry.ops.map(({ name, results }) => `${name} ${results[0]?.type ?? ""}`)).toEqual([
    "builtin.unrealized_conversion_cast i64",
    "arith.addi i64",
    "arith.addi i64",
    "builtin.unrealized_conversion_cast index",
    "func.return ",
  ]);
});

test.for([
  [[], "this pass has no lowering for it"],
  [[lowering(arith.SubI, () => undefined)], "no lowering accepts this form of it"],
  [[rename(arith.SubI, arith.MulI), rename(arith.MulI, arith.SubI)], "its lowerings form a cycle"],
])("a conversion that fails names the op and the reason (%#)", ([patterns, reason]) => {
  const failing = () => convert(read(SUMS), { patterns, isIllegal: (op) => arith.SubI.is(op) });
  expect(failing).toThrow(new RegExp(`in.mlir:2:8: error: failed to legalize operation 'arith.\\w+': ${reason}`));
});

test("rules that undo each other are reported", () => {
  const swap = rule(arith.DivF, ({ lhs, rhs }, b) => b.value(arith.DivF, { lhs: rhs, rhs: lhs }));
  const module = read("func.func @f(%x: f32, %y: f32) -> f32 { %0 = arith.divf %x, %y : f32\nreturn %0 : f32 }");
  expect(() => rewriteGreedily(module, [swap], registry)).toThrow("do not settle");
});
