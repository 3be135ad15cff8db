// Shapes on which recursion would overflow the stack, and a quadratic pass would seem to hang.
import { expect, test } from "vitest";
import { output, testAll } from "../../../../e2e/support/tools.ts";

const count = testAll ? 100_000 : 15_000;
const times = (n, line) => Array.from({ length: n }, (_, i) => line(i)).join("\n");
const inLoop = (body) => `affine.for %v0 = 0 to %n {\n${body}\n}`;
const store = (value) => `memref.store ${value}, %m[] : memref<index>`;

const CASES = {
  "a chain of sums": {
    body: `%one = arith.constant 1 : index\n${inLoop(`${times(count, (i) => `%v${i + 1} = arith.addi %v${i}, %one : index`)}\n${store(`%v${count}`)}`)}`,
    passes: "--cse --loop-invariant-code-motion --canonicalize",
    left: { "arith.addi": 1 },
  },
  "a dead chain in a loop": {
    body: inLoop(`${store("%n")}\n${times(count, (i) => `%v${i + 1} = arith.muli %v${i}, %v${i} : index`)}`),
    passes: "--canonicalize",
    left: { "arith.muli": 0, "memref.store": 1 },
  },
  "a chain of affine remainders": {
    body: inLoop(
      `${times(count / 10, (i) => `%v${i + 1} = affine.apply affine_map<(d) -> ((d * 3 + 1) mod 7)>(%v${i})`)}\naffine.for %i = 0 to affine_map<(d) -> (d)>(%v${count / 10}) { ${store("%i")} }`,
    ),
    passes: "--canonicalize --lower-affine",
    left: { "affine.apply": 0, "scf.for": 2 },
  },
  "loops in a row": {
    body: times(count / 10, () => inLoop(store("%v0"))),
    passes: "--lower-affine --convert-scf-to-cf --cse --canonicalize",
    left: { "cf.cond_br": count / 10, "arith.constant": 2 },
  },
  "blocks in a row": {
    body: times(count * 0.3, (i) => `${store("%n")}\ncf.br ^b${i}\n^b${i}:`),
    passes: "--cse --canonicalize",
    left: { "cf.br": 0, "memref.store": count * 0.3 },
  },
  "blocks in a row, listed backward": {
    body: `cf.br ^b${count * 0.3}\n${times(count * 0.3, (i) => `^b${i + 1}: ${store("%n")}\ncf.br ^b${i}`)}\n^b0:`,
    passes: "--cse --canonicalize",
    left: { "cf.br": 0, "memref.store": count * 0.3 },
  },
  "early exits to one block": {
    body: `${times(count * 0.3, (i) => `%c${i} = memref.load %flag[] : memref<i1>\ncf.cond_br %c${i}, ^exit, ^b${i}\n^b${i}:`)}\n${store("%n")}\ncf.br ^exit\n^exit:`,
    passes: "--cse --canonicalize",
    left: { "cf.cond_br": count * 0.3 },
  },
};

test.for(Object.entries(CASES))("%s", ([, { body, passes, left }]) => {
  const stdin = `func.func @f(%n: index, %m: memref<index>, %flag: memref<i1>) {\n${body}\nreturn\n}`;
  const printed = output("mg-opt", passes.split(" "), { stdin });
  expect(Object.fromEntries(Object.keys(left).map((name) => [name, printed.split(name).length - 1]))).toEqual(left);
});
