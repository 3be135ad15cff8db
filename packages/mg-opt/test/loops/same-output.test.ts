// Random sequences of loop passes never change what random affine programs print.
import { join } from "node:path";
import { printOp } from "@mountain-goat/ir-core";
import { expect, test } from "vitest";
import { output, tempFolder, testAll } from "../../../../e2e/support/tools.ts";
import { picker, randomFunction, TYPE } from "./random-nests.ts";
import { apply, parse } from "./support.ts";

const CASES = 80;
const OPTIONS = {
  "affine-loop-tile": ["tile-size=2", "tile-size=4", "tile-sizes=3,2", "tile-size=3 separate"],
  "affine-loop-unroll": ["unroll-factor=2", "unroll-factor=3 cleanup-unroll", "unroll-full", "unroll-up-to-factor"],
  "affine-loop-fusion": ["", "", "mode=producer"],
  "affine-parallelize": ["", "max-nested=1", "parallel-reductions"],
  "affine-scalrep": [""],
};
const LOWERING = `convert-scf-to-cf finalize-memref-to-llvm convert-arith-to-llvm convert-func-to-llvm
  convert-cf-to-llvm reconcile-unrealized-casts`.split(/\s+/);

const HOST = `#include <stdio.h>
void fill(void *, unsigned long *p) { static unsigned long s; for (int i = 0; i < 4096; i++) p[i] = s = s * 69069 + 1; }
void stir(void *, unsigned long *p) { p[17 * 64 + 17] = p[17 * 64 + 17] * 5 + p[18 * 64 + 16]; }
void show(void *, unsigned long *p) { unsigned long h = 0; for (int i = 0; i < 4096; i++) h = h * 31 + p[i]; printf("%lx\\n", h); }
`;

function callsOf(name, pick) {
  const buffers = pick(["%a, %b, %c", "%a, %b, %c", "%a, %b, %c", "%a, %a, %c", "%a, %b, %b"]);
  const each = (callee) => ["%a", "%b", "%c"].map((buffer) => `call @${callee}(${buffer}) : (${TYPE}) -> ()`);
  const sizes = ["%eleven, %seven", pick(["%seven, %eleven", "%negative, %seven", "%seven, %negative"])];
  const calls = sizes.map((n) => `call @${name}(${buffers}, ${n}) : (${TYPE}, ${TYPE}, ${TYPE}, index, index) -> ()`);
  return [...each("fill"), ...calls, ...each("show")].join("\n");
}

/** Runs each parallel loop backwards, so that one whose trips are not independent shows. */
function reverseParallelLoops(text) {
  let count = 0;
  return text.replace(
    /scf\.parallel \((%\w+)\) = \((\S+)\) to \((\S+)\) step \((\S+)\)(.*)/g,
    (_, i, from, to, by, rest) => {
      const v = `%r${count++}_`;
      return `scf.parallel (${v}i) = (${from}) to (${to}) step (${by})${rest}
      ${v}one = arith.constant 1 : index
      ${v}last = arith.subi ${to}, ${v}one : index
      ${v}left = arith.subi ${v}last, ${v}i : index
      ${v}odd = arith.remsi ${v}left, ${by} : index
      ${v}whole = arith.subi ${v}left, ${v}odd : index
      ${i} = arith.addi ${from}, ${v}whole : index`;
    },
  );
}

function linesPrintedBy(module) {
  const flags = (names) => names.map((name) => `--${name}`);
  const loops = output("mg-opt", flags(["expand-strided-metadata", "lower-affine"]), { stdin: printOp(module) });
  const lowered = output("mg-opt", flags(LOWERING), { stdin: reverseParallelLoops(loops) });
  const cwd = tempFolder({ "host.c": HOST, "p.ll": output("mg-translate", [], { stdin: lowered }) });
  output("clang-18", ["-w", "p.ll", "host.c", "-o", "p"], { cwd });
  return output(join(cwd, "p")).trim().split("\n");
}

test.for(testAll ? [1, 2, 3, 4, 5, 6] : [1])("programs from seed %i", { timeout: 170_000 }, (seed) => {
  const cases = Array.from({ length: CASES }, (_, i) => ({ name: `f${i}`, pick: picker(seed * CASES + i) }));
  const module = parse(`
    ${cases.map(({ name, pick }) => randomFunction(name, pick)).join("\n")}
    ${["fill", "stir", "show"].map((name) => `func.func private @${name}(${TYPE})`).join("\n")}
    func.func @main() -> i32 {
      ${["%a", "%b", "%c"].map((buffer) => `${buffer} = memref.alloc() : ${TYPE}`).join("\n")}
      %seven = arith.constant 7 : index
      %eleven = arith.constant 11 : index
      %negative = arith.constant -2 : index
      ${cases.map(({ name, pick }) => callsOf(name, pick)).join("\n")}
      %zero = arith.constant 0 : i32
      return %zero : i32
    }`);
  const expected = linesPrintedBy(module);
  expect(expected).toHaveLength(CASES * 5);

  const [fired, declined] = [[], []];
  const functions = module.regions[0].entry.ops;
  const histories = cases.map(({ pick }, i) => {
    const names = Array.from({ length: pick([2, 3, 4]) }, () => pick(Object.keys(OPTIONS)));
    return (pick([true, false]) ? ["affine-loop-fusion", ...names] : names).map((name) => {
      const [pass, before] = [`${name} ${pick(OPTIONS[name])}`, functions[i].descendants()];
      if (apply(functions[i], pass).length > 0) declined.push(name);
      if (before.some((op) => !op.block)) fired.push(name);
      return pass;
    });
  });
  const actual = linesPrintedBy(module);
  const wrong = expected.flatMap((line, i) => (line === actual[i] ? [] : [Math.floor(i / 5)]));
  expect([...new Set(wrong)].map((i) => `f${i}: ${histories[i].join(", ")}`)).toEqual([]);
  for (const name of Object.keys(OPTIONS)) {
    expect(fired.filter((each) => each === name).length, name).toBeGreaterThanOrEqual(8);
    if (name !== "affine-scalrep") expect(declined, name).toContain(name);
  }
});
