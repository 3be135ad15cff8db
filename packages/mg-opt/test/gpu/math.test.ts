import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { output, tempFolder, testAll } from "../../../../e2e/support/tools.ts";
import { run, TO_LLVM } from "../interpreter/run.ts";

/** Each with its op, its number of operands, and the most ulps by which it may miss the truth. */
const FUNCTIONS = {
  exp: ["math.exp", 1, 1.5],
  log: ["math.log", 1, 1.5],
  tanh: ["math.tanh", 1, 1.5],
  erf: ["math.erf", 1, 1.5],
  sin: ["math.sin", 1, 1.5],
  cos: ["math.cos", 1, 1.5],
  pow: ["math.powf", 2, 1],
  atan2: ["math.atan2", 2, 1],
  fmod: ["arith.remf", 2, 0],
  maximum: ["arith.maximumf", 2, 0],
  minimum: ["arith.minimumf", 2, 0],
};

function wrapper(name, op, count) {
  const operands = ["%x", "%y"].slice(0, count);
  return `func.func @device_${name}(${operands.map((each) => `${each}: f64`)}) -> f64 {
    %r = ${op} ${operands} : f64
    return %r : f64
  }`;
}

const expand = (stdin) => output("mg-opt", ["--mg-expand-gpu-math"], { stdin });

let cwd = "";

// The device's functions are taken out of their module, so that any target can compile them.
beforeAll(() => {
  const wrappers = Object.entries(FUNCTIONS).map(([name, [op, count]]) => wrapper(name, op, count));
  const expanded = expand(`gpu.module @m { ${wrappers.join("\n")} }`);
  output("mlir-opt-19", [], { stdin: expanded });
  const flags = TO_LLVM.map((pass) => `--${pass}`);
  const lowered = output("mg-opt", flags, { stdin: expanded.replace("gpu.module @m", "module").slice(8, -3) });
  cwd = tempFolder({ "math.ll": output("mg-translate", ["--mlir-to-llvmir"], { stdin: lowered }) });
}, 60_000);

test("each function is accurate, and right in C's special cases", () => {
  const judge = join(import.meta.dirname, "math-accuracy.c");
  output("clang-18", ["-O1", "-w", "math.ll", judge, "-lm", "-o", "judge"], { cwd });
  const lines = output("./judge", [testAll ? "200000" : "5000"], { cwd })
    .trim()
    .split("\n");
  expect(lines).toHaveLength(Object.keys(FUNCTIONS).length + 1);
  const isTooFar = ([name, ulps]) => !(Number(ulps) <= (name === "exact_pow" ? 0 : FUNCTIONS[name][2]));
  expect(lines.filter((line) => isTooFar(line.split(" ")))).toEqual([]);
});

test("their PTX needs no library, no local memory and no instruction that is only for f32", () => {
  const target = ["--target=nvptx64-nvidia-cuda", "-march=sm_70"];
  const ptx = output("clang-18", [...target, "-O2", "-w", "-S", "math.ll", "-o", "-"], { cwd });
  expect(ptx).toContain("device_pow");
  expect(ptx).not.toMatch(/\.extern|\.local|\.NaN\.f64/);
});

test("a function is written once, serves narrower floats too, and leaves the host's code alone", () => {
  const body = "(%x: f64, %y: f32) { %a = math.sin %x : f64 %b = math.sin %y : f32 %c = math.cos %a : f64 return }";
  const expanded = expand(`gpu.module @m { func.func @device${body} } func.func @host${body}`);
  expect(expanded.match(/(?<=func.func private @)[\w.]+/g).sort()).toEqual(["mg.cos", "mg.sin", "mg.sine_of_large"]);
  expect(expanded.split("@host").map((part) => part.match(/math\.(sin|cos)/g)?.length)).toEqual([undefined, 3]);
});

test.for([
  ["math.powf %x, %y", 10, 15, 1e15],
  ["math.powf %x, %y", -2, -3, -0.125],
  ["math.atan2 %x, %y", 0, -1, Math.PI],
  ["arith.remf %x, %y", 1e300, 7, 1e300 % 7],
  ["arith.maximumf %x, %y", -3, -2, -2],
  ["math.sin %x", 1e22, 0, -0.8522008497671888],
])("an interpreted kernel computes %s of %d and %d", ([op, x, y, expected]) => {
  const [a, b, c] = [x, y, expected].map((value) => `arith.constant ${value.toExponential(17)} : f64`);
  const text = `module attributes {gpu.container_module} {
    gpu.module @m { gpu.func @k(%x: f64, %y: f64, %out: memref<f64>) kernel {
      %r = ${op} : f64
      memref.store %r, %out[] : memref<f64>
      gpu.return
    } }
    func.func @main() -> i1 {
      %x = ${a} %y = ${b} %expected = ${c} %one = arith.constant 1 : index
      %out = gpu.alloc host_shared () : memref<f64>
      gpu.launch_func @m::@k blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%x : f64, %y : f64, %out : memref<f64>)
      %r = memref.load %out[] : memref<f64>
      gpu.dealloc %out : memref<f64>
      %differs = arith.cmpf une, %r, %expected : f64
      return %differs : i1
    }
  }`;
  expect(run(text, { passes: ["mg-expand-gpu-math"] }).status).toBe(0);
});
