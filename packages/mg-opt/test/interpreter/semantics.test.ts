import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  defineOp,
  defineType,
  exactly,
  f64,
  i64,
  integerAttribute,
  parseModule,
  rankedTensor,
} from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fusedMultiplyAdd, LIBM } from "../../src/interpreter/floats.ts";
import { INTEGER_RULES, wrapping } from "../../src/interpreter/integers.ts";
import { Machine } from "../../src/interpreter/machine.ts";
import { SEMANTICS, semanticsOf } from "../../src/interpreter/semantics/index.ts";
import { Tensor } from "../../src/interpreter/tensor.ts";
import { Run, Thread } from "../../src/interpreter/thread.ts";
import { run, TO_LLVM } from "./run.ts";

const SEEDED = { seed: 1, numRuns: 2000 };

test("every op has semantics, but for those that are never run", () => {
  const { ops } = standardRegistry();
  // Kernels are interpreted only before they are lowered.
  const lacking = [...ops.keys()].filter((name) => !name.startsWith("nvvm.") && !SEMANTICS.has(name));
  expect(lacking.sort()).toEqual([
    "builtin.module",
    "func.func",
    "gpu.func",
    "gpu.module",
    "gpu.module_end",
    "llvm.func",
    "llvm.mlir.global",
    "memref.global",
    "mg.grad",
  ]);
  expect([...SEMANTICS.keys()].filter((name) => !ops.has(name))).toEqual([]);
});

describe.for(["ranges", "structs", "tour"])("%s.mlir", (name) => {
  const text = readFileSync(join(import.meta.dirname, `../../../../e2e/mlir-programs/${name}.mlir`), "utf8");
  const said = (key) => Array.from(text.matchAll(new RegExp(`^// ${key}: (.*)`, "gm")), ([, value]) => value);

  test.for(["", ...TO_LLVM])("does what it does when compiled, after the passes up to '%s'", (last) => {
    const { status, stdout } = run(text, { passes: TO_LLVM.slice(0, TO_LLVM.indexOf(last) + 1) });
    expect(stdout.replace(/0x[\da-f]+/, "ADDRESS").split(/ ?\n/)).toEqual([...said("out"), ""]);
    expect(status).toBe(Number(said("status")[0] ?? 0));
  });
});

test("integers are exact at every width", () => {
  const reference = {
    addi: (a, b) => a + b,
    muli: (a, b) => a * b,
    xori: (a, b) => a ^ b,
    divsi: (a, b) => a / b,
    remui: (a, b, width) => BigInt.asUintN(width, a) % BigInt.asUintN(width, b),
    shrui: (a, b, width) => (b > 0n && b < width ? BigInt.asUintN(width, a) >> b : 0n),
  };
  const integer = fc.integer({ min: 1, max: 64 }).chain((bits) => fc.bigInt(-(2n ** BigInt(bits)), 2n ** BigInt(bits)));
  const property = fc.property(fc.constantFrom(1, 8, 32, 53, 54, 64), integer, integer, (width, ...operands) => {
    const [wrap, [a, b]] = [wrapping(width), operands.map((each) => BigInt.asIntN(width, each))];
    fc.pre(b !== 0n);
    return Object.entries(reference).every(([name, exact]) =>
      Object.is(INTEGER_RULES[name](width)(wrap(a), wrap(b)), wrap(exact(a, b, width))),
    );
  });
  fc.assert(property, SEEDED);
});

test("fma rounds once, at every scale", () => {
  const fma = fusedMultiplyAdd(f64);
  const whole = fc.maxSafeInteger().filter((each) => each !== 0);
  const property = fc.property(
    whole,
    whole,
    whole,
    fc.boolean(),
    fc.constantFrom(1, 2 ** -480, 2 ** 450),
    (a, b, other, cancels, scale) => {
      const c = cancels ? -(a * b) : other;
      return fma(a * scale, b * scale, c * scale * scale) === Number(BigInt(a) * BigInt(b) + BigInt(c)) * scale * scale;
    },
  );
  fc.assert(property, SEEDED);
  expect([fma(1e308, 2, -1e308), fma(1e308, 2, -Infinity), fma(5e-324, 0.5, 5e-324), fma(-0, 1, -0)]).toEqual([
    1e308,
    -Infinity,
    1e-323,
    -0,
  ]);
});

test.for([
  [0.5, 0.5204998778130465],
  [-1, -0.8427007929497149],
  [2.5, 0.999593047982555],
])("erf(%d) is within two units in the last place", ([x, y]) =>
  expect(Math.abs(LIBM.erf(x) - y)).toBeLessThanOrEqual(2 ** -52),
);

test("an update is in place, and yet every earlier tensor keeps its elements", () => {
  const set = (tensor, place, value) => tensor.updated([place], (data) => data.fill(value, place, place + 1));
  const first = new Float64Array(100);
  expect(set(Tensor.of([100], first), 0, 1).data).toBe(first);
  const property = fc.property(fc.array(fc.tuple(fc.nat(3), fc.nat(99)), { size: "large" }), (updates) => {
    const versions = [{ tensor: Tensor.of([100], new Float64Array(100)), model: new Float64Array(100) }];
    for (const [i, [age, place]] of updates.entries()) {
      const { tensor, model } = versions.at(-1 - age) ?? versions[0];
      versions.push({ tensor: set(tensor, place, i + 1), model: model.with(place, i + 1) });
    }
    return versions.every(({ tensor, model }) => String(tensor.data) === String(model));
  });
  fc.assert(property, { ...SEEDED, numRuns: 50 });
});

describe("limits", () => {
  test("endless recursion is a located error", () => {
    expect(() => run("func.func @main() { call @main() : () -> () return }")).toThrow(
      /^p.mlir:1:.*nested more than 100000 deep/,
    );
  });

  test("an endless loop stops at maxSteps", () => {
    expect(() => run("func.func @main() { cf.br ^a ^a: cf.br ^a }", { maxSteps: 99 })).toThrow(
      /^p.mlir:1:.*after 99 steps/,
    );
  });

  test("linked code is named", () => {
    expect(() => run("func.func private @f() func.func @main() { call @f() : () -> () return }")).toThrow(
      /'f' has no body/,
    );
  });
});

test("a thread can be suspended inside a loop and a call, and its accesses watched", () => {
  const registry = standardRegistry();
  const Pause = defineOp("test.pause", { summary: "", format: "attr-dict" });
  registry.add({ name: "test", summary: "", ops: [Pause] });
  const text = `func.func @pause() { test.pause return }
    func.func @main() { %m = memref.alloca() : memref<2xindex>
      affine.for %i = 0 to 2 { memref.store %i, %m[%i] : memref<2xindex> func.call @pause() : () -> () } return }`;
  const main = parseModule(text, { registry, file: "p.mlir" }).regions[0].entry.last;
  const pause = (_, t) => {
    const next = new Run();
    t.exit((_, thread) => thread.suspend(next), next);
  };
  const machine = new Machine({}, (op) => (Pause.is(op) ? pause : semanticsOf(op)), Infinity);
  const [thread, events] = [new Thread(machine), []];
  machine.memory.watcher = (_, offset, __, access) => events.push(`${access} ${offset}`);
  machine.functionAt(machine.addressOf(main))(thread, [], main);
  for (let i = 0; i < 3; i++) events.push(thread.run());
  expect(events).toEqual(["write 0", "suspended", "write 8", "suspended", "finished"]);
});

describe("an op that declares its semantics", () => {
  const box = defineType("test.box", { summary: "" });
  const runWith = (evaluate) => {
    const registry = standardRegistry();
    const ops = [
      defineOp("test.pack", {
        summary: "",
        operands: { input: rankedTensor },
        attributes: { factor: integerAttribute(i64) },
        results: { result: box },
        evaluate: ({ input, factor }) => ({ numbers: input.data.map((each) => each * factor) }),
      }),
      defineOp("test.open", {
        summary: "",
        operands: { input: box },
        results: { all: rankedTensor, count: exactly(i64) },
        evaluate,
      }),
    ];
    registry.add({ name: "test", summary: "", types: [box], ops });
    const text = `func.func @main() -> i64 { %a = mg.constant dense<[1.0, 2.0]> : tensor<2xf64>
      %b = "test.pack"(%a) {factor = 3} : (tensor<2xf64>) -> !test.box
      %c, %n = "test.open"(%b) : (!test.box) -> (tensor<?xf64>, i64)
      mg.print %c : tensor<?xf64> return %n : i64 }`;
    return run(text, { registry });
  };

  test("is given plain values, and gives them", () => {
    expect(runWith(({ input }) => [{ shape: [2], data: input.numbers }, 2])).toMatchObject({
      status: 2,
      stdout: "[3, 6]\n",
    });
  });

  test("can fail a check", () => {
    expect(runWith((_, { fail }) => fail("shut"))).toMatchObject({
      status: 134,
      stderr: expect.stringMatching(/^p.mlir:3:\d+: error: shut/),
    });
  });

  test("is told of a result that does not fit", () => {
    expect(() => runWith(() => [{ shape: [3], data: [1] }, 2])).toThrow(/^p.mlir:3:.*must give { shape, data }/);
  });

  test("cannot be run without them", () =>
    expect(() => runWith(undefined)).toThrow(/^p.mlir:3:.*'test.open' has no semantics/));
});
