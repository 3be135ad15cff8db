// `mgc --device cuda` from the source to a running program, with the stand-in as its driver.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { cudaHeaders, loggingStandIn, standIn } from "../support/stand-in.ts";
import { output, root, run, shell, tempFolder } from "../support/tools.ts";

const PROGRAM = `
def unused(v: tensor[?]) = sqrt(v)
input trips: scalar = 3
let x = range(1000)
for i in 0..trips {
  let x = x * 0.5 + 1
}
print x[0], sum(x)`;

const cwd = tempFolder({
  "prog.mg": PROGRAM,
  "first.mg": "def doubled_at(v: tensor[?], i: scalar) {\n  let w = v * 2\n  return w[i] + w\n}",
  "second.mg": "def negated(v: tensor[?]) = -v",
  "plain.mg": "def same(x: scalar) = x",
  "empty/libcuda.so.1": "",
});
const mgc = (...args) => output("mgc", args, { cwd });
const PRINTED = { status: 0, stdout: "1.75 64187.5\n", stderr: "" };

describe("a program", () => {
  const program = join(cwd, "prog");
  beforeAll(() => void mgc("build", "prog.mg", "--device", "cuda", "--keep", "kept"));

  const callsOf = (trips) => {
    const { env, calls } = loggingStandIn();
    output(program, [`trips=${trips}`], { env });
    return (pattern) => calls().filter((line) => pattern.test(line));
  };

  test("runs, with or without the pool", () => {
    for (const MG_POOL of ["1", "0"]) expect(run(program, [], { env: standIn({ MG_POOL }) })).toEqual(PRINTED);
  });

  test("needs no library of NVIDIA's to start", () => {
    expect(output("ldd", [program])).not.toContain("cuda");
  });

  test("only launches in a loop", () => {
    const [short, long] = [2, 12].map(callsOf);
    expect(long(/^cuLaunchKernel/)).toHaveLength(short(/^cuLaunchKernel/).length + 10);
    expect(long(/^cu(Mem|Module)/)).toEqual(short(/^cu(Mem|Module)/));
    expect(long(/^cuModuleLoad/)).toHaveLength(1);
  });

  test.for([
    [{ LD_LIBRARY_PATH: join(cwd, "empty") }, /^error: no CUDA driver: .*libcuda\.so\.1.*\n$/],
    [{ STAND_IN_NO_DEVICE: "1" }, /^error: no CUDA device: .*\n$/],
    [{ STAND_IN_MEMORY: "4000" }, /^error: out of memory on the GPU: cannot allocate \d+ bytes\n$/],
  ])("fails with %j", ([settings, message]) => {
    const failure = { status: 1, stdout: "", stderr: expect.stringMatching(message) };
    expect(run(program, [], { env: standIn(settings) })).toEqual(failure);
  });

  test.for([
    ...["cuInit", "cuDeviceGetCount", "cuDeviceGet", "cuDeviceGetName", "cuDeviceGetAttribute"],
    ...["cuDevicePrimaryCtxRetain", "cuCtxSetCurrent", "cuModuleLoadDataEx", "cuModuleGetFunction"],
    ...["cuMemAlloc", "cuMemFree", "cuMemcpy", "cuLaunchKernel"],
  ])("reports a failure of %s", (call) => {
    const { status, stderr } = run(program, [], { env: standIn({ STAND_IN_FAIL: call, MG_POOL: "0" }) });
    expect(stderr).toContain(`error: CUDA failed: ${call} gave CUDA_ERROR_UNKNOWN`);
    expect(status).toBe(1);
  });

  test("empties its pool and tries again when memory is short", () => {
    expect(run(program, [], { env: standIn({ STAND_IN_FAIL: "cuMemAlloc:1:2" }) })).toEqual(PRINTED);
  });

  test("--keep keeps each text, and MLIR reads them", () => {
    const texts = ["", ".affine", ".nvvm", ".kernels", ".host", ".llvm"].map((suffix) => `prog${suffix}.mlir`);
    const others = ["prog.kernels.ll", "prog.ptx", "prog.ll", "prog.exe"];
    expect(readdirSync(join(cwd, "kept")).sort()).toEqual([...texts, ...others].sort());
    for (const text of texts.slice(1)) output("mlir-opt-19", [join(cwd, "kept", text)]);
  });

  test("mgc ptx adds the kernels of what lib would export", () => {
    const [own, all] = [readFileSync(join(cwd, "kept/prog.ptx"), "utf8"), mgc("ptx", "prog.mg")];
    expect(all.split(".entry ")).toHaveLength(own.split(".entry ").length + 1);
    expect(all).toContain("sqrt.rn.f64");
  });

  test("the plan works when pasted, with real MLIR as stages 3 and 4", () => {
    const swaps = ["--lower", "mlir-opt-19", "--translate", "mlir-translate-19"];
    expect(shell(mgc("run", "prog.mg", "--device=cuda", ...swaps, "-###"), { cwd, env: standIn() })).toEqual(PRINTED);
  });

  test("--interpret needs no driver", () => {
    expect(run("mgc", ["run", "prog.mg", "--device=cuda", "--interpret"], { cwd })).toEqual(PRINTED);
  });
});

describe("libraries", () => {
  const caller = join(import.meta.dirname, "caller.c");
  beforeAll(() => {
    mgc("lib", "plain.mg");
    for (const name of ["first", "second"]) mgc("lib", `${name}.mg`, "--device=cuda");
  });

  const link = (name, ...libraries) => {
    output("clang-18", [caller, "-I.", ...libraries, "-pthread", "-lm", "-ldl", "-o", name], { cwd });
    return join(cwd, name);
  };

  // The first library's runtime serves them all, and it is one for the CPU.
  test.for([
    ["objects", ["plain.o", "first.o", "second.o"]],
    ["shared", ["plain", "first", "second"].map((name) => join(cwd, `lib${name}.so`))],
  ])("as %s, they share a process and its threads, and a failed call leaks nothing", ([name, libraries]) => {
    const program = link(name, ...libraries);
    const { env, calls } = loggingStandIn();
    const stdout = "2 first.mg:3:11: index 7 is outside an axis of size 3\n0 wrong\n";
    expect(run(program, [], { env })).toEqual({ status: 0, stdout, stderr: "" });
    const count = (call) => calls().filter((line) => line.startsWith(call)).length;
    expect(count("cuModuleLoadDataEx")).toBe(2);
    expect(count("cuMemAlloc")).toBeLessThan(count("cuLaunchKernel") / 10);
    expect(run(program, [], { env: standIn({ STAND_IN_NO_DEVICE: "1" }) }).stdout).toMatch(/^4 no CUDA device/);
    expect(run(program, [], { env: standIn({ STAND_IN_MEMORY: "8" }) }).stdout).toMatch(/^3 out of memory on the GPU/);
  });

  test("one for the CPU knows nothing of the driver", () => {
    expect(output("nm", [join(cwd, "plain.o")])).not.toMatch(/dlopen|cuda/);
  });

  test("Node's compile takes a device", () => {
    const script = `
      const { compile } = await import(${JSON.stringify(join(root, "packages/mgc/dist/index.js"))});
      const { negated } = await compile("def negated(v: tensor[?]) = -v", { device: "cuda" });
      console.log(String(negated(new Float64Array([1, 2])).data));`;
    const { env, calls } = loggingStandIn();
    expect(output(process.execPath, ["--input-type=module", "-e", script], { env })).toBe("-1,-2\n");
    expect(calls()).toContainEqual(expect.stringMatching(/^cuLaunchKernel/));
  });
});

test("mgc doctor names the GPU, or what is missing", () => {
  const row = (settings) => /^GPU \(optional\) +(.*)/m.exec(output("mgc", ["doctor"], { env: standIn(settings) }))[1];
  expect(row()).toMatch(/^Stand-in.*compute capability/);
  expect(row({ STAND_IN_NO_DEVICE: "1" })).toMatch(/^missing +no CUDA device/);
});

test.for([
  [["run", "prog.mg", "--device", "cudo"], "did you mean 'cuda'"],
  [["run", "prog.mg", "--device", "cuda", "--matmul-order", "ijk"], "cannot go with a GPU"],
  [["ptx", "prog.mg", "--device", "cpu"], "--device takes one of cuda"],
])("mgc %j is bad usage", ([args, message]) => {
  expect(run("mgc", args, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("the runtime declares the driver as cuda.h does", ({ skip }) => {
  skip(!cudaHeaders, "cuda.h comes with ptxas, in the CUDA toolkit, which is not installed");
  const header = join(root, "packages/runtime/cuda/driver.h");
  const constants = readFileSync(header, "utf8").match(/(?<=^ {2}MG_CU_)\w+(?= =)/gm);
  const inCuda = (name) => (/^(SUCCESS|ERROR)/.test(name) ? `CUDA_${name}` : `CU_${name}`);
  // gcc lets this cast pass only between functions that are called in the same way.
  const stdin = `#include "${header}"
    #include <cuda.h>
    #define SAME(name, ...) .name = (CuResult (*)(__VA_ARGS__))name,
    MgDriver driver = {MG_DRIVER_CALLS(SAME)};
    ${constants.map((name) => `_Static_assert((int)MG_CU_${name} == ${inCuda(name)}, "");`).join("\n")}`;
  const flags = ["-Werror", "-Wcast-function-type", "-I", cudaHeaders, "-x", "c", "-", "-S", "-o", "-"];
  const linked = output("gcc", flags, { stdin }).match(/\bcu[A-Z]\w+/g);
  expect(linked).toEqual(readFileSync(header, "utf8").match(/(?<= CALL\()\w+/g));
});
