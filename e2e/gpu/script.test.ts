// Both halves of the script that takes the cases and the benchmark to a GPU, against the stand-in.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { loggingStandIn, standIn } from "../support/stand-in.ts";
import { output, run, tempFolder, testAll } from "../support/tools.ts";

const BUILD = join(import.meta.dirname, "build.py");
const FEW = "first-example|error-recursion|input-and-output.mg|^layer_norm";

/** A peer that is not installed, and one that is broken. */
const NO_PEERS = tempFolder({ "torch.py": "import absent_module", "jax.py": "import os; os.abort()" });

describe("a built folder", () => {
  const folder = join(tempFolder(), "moved");
  const runFolder = (args, env = {}) =>
    run("python3", [join(folder, "run.py"), ...args], { env: standIn({ PYTHONPATH: NO_PEERS, ...env }) });

  beforeAll(() => {
    const built = tempFolder();
    // The workloads are all built under `test:all`; conformance.test.ts has all of the cases.
    output("python3", [BUILD, built, "--small", "--only", testAll ? `${FEW}|^\\w+$` : FEW]);
    renameSync(built, folder);
  }, 600_000);

  test("runs elsewhere without peers, and shows no figure from the stand-in", () => {
    const { status, stdout, stderr } = runFolder([]);
    expect(status, stdout + stderr).toBe(0);
    expect(stdout).toMatch(/^NO GPU WAS USED.*\ncases: 3 of 3 passed \(1 ended in the compiler\)\n/);
    expect(stdout).toMatch(/torch: left out: ModuleNotFoundError.*\njax: left out: its process crashed/);
    expect(stdout).toMatch(/^layer_norm +- +none +none {2}right; a copy: not measured; jax.jit: not measured$/m);
    expect(stdout).toMatch(/workloads: (\d+) of \1 right\nNO GPU WAS USED.*\n$/);
    expect(stdout).not.toMatch(/\d\.\d/);
  });

  test("its stopwatch waits for the device between the copies and the kernels", () => {
    const { env, calls } = loggingStandIn();
    runFolder(["--only", "^layer_norm"], env);
    const work = calls().flatMap((call) => call.match(/Synchronize|Launch|\w+-to-\w+/) ?? []);
    expect(work.join(" ")).toMatch(/^((host-to-device )+Synchronize (Launch )+(Synchronize )+device-to-host ?)+/);
  });

  test("says that there is no device", () => {
    const stderr = "error: cuInit: CUDA_ERROR_NO_DEVICE\n";
    expect(runFolder([], { STAND_IN_NO_DEVICE: "1" })).toEqual({ status: 1, stdout: "", stderr });
  });

  test.for([
    ["conformance/core/first-example.mg", /^# out: (\[+)/m, "# out: $17", "first-example", /FAILED: line 1 of output/],
    ["workloads.py", /bias\[0\]/, "-bias[0]", "^layer_norm", /mg FAILED: its result differs/],
  ])("fails if %s expects something else", ([file, from, to, only, says]) => {
    const text = readFileSync(join(folder, file), "utf8");
    writeFileSync(join(folder, file), text.replace(from, to));
    const outcome = runFolder(["--only", only]);
    writeFileSync(join(folder, file), text);
    expect(outcome).toMatchObject({ status: 1, stdout: expect.stringMatching(says) });
  });
});

test("a folder that holds other files is not built into", () => {
  const { status, stderr } = run("python3", [BUILD, tempFolder({ "run.py": "mine" })]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("holds something else")]);
});

const python = (code) => output("python3", ["-S", "-c", code], { cwd: join(import.meta.dirname, "runner") });

test("the judge of cases finds each kind of fault", () => {
  const counts = python(`from cases import faults
case = '# out: [[1, "nan"]]\\n# status: 134\\n# error-line: 2\\n# error-has: 2x3\\n'
right = dict(status=134, stdout='[[1.0000000001,"nan"]]\\n', stderr="p.mg:2:1: 2x3")
wrong_output = ["", '[[1.00001,"nan"]]\\n', '[[1,"inf"]]\\n', '[1,"nan"]\\n', "?\\n", right["stdout"] * 2, right["stdout"] + "1"]
for change in [{}, {"status": 1}, {"stderr": ":3: 2x3"}, {"stderr": ":2:"}, *({"stdout": s} for s in wrong_output)]:
    print(len(faults(case, **right | change)), end="")`);
  expect(counts).toBe("01111111111");
});

test("times are held against the targets", () => {
  const lines = python(`from targets import targets
for group, seconds in [("product", dict(torch=4)), ("fused", dict(copy=9, flops=1, jax=8)), ("fused", dict(copy=1, flops=6))]:
    print(*(target.describe(True) for target in targets(group, dict(mg=10, **seconds))), sep="; ")`);
  expect(lines.trim().split("\n")).toEqual([
    "0.40x cuBLAS (target 0.5x: MISSED)",
    "0.90x a copy (target 0.8x: met); 0.80x jax.jit (target 1.0x: MISSED)",
    "0.60x cuBLAS's best rate (target 0.5x: met); jax.jit: not measured",
  ]);
});
