// What `mgc build` writes for each --emit, CPU and target, and what an executable says on too old a CPU.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { output, outputAsync, run, runAsync, shell, tempFolder, valgrind } from "./support/tools.ts";

const PROGRAM = "input x: scalar = 2\nprint sum(exp(x * zeros(64)))\n";
const MAIN = "define i32 @main() { ret i32 7 }";
const AARCH64 = ["--target", "aarch64-linux-gnu"];
const ran = { status: 7, stdout: "", stderr: "" };

describe("--emit", () => {
  test("each kind has a name of its own, and links with the runtime into the program", () => {
    const cwd = tempFolder({ "p.mg": PROGRAM });
    const script = `set -e; flags=$(mgc flags --link)
      for kind in obj asm bc llvm; do mgc build p.mg --emit $kind; done
      for file in p.o p.s p.bc p.ll; do clang-18 $file $flags -o p && ./p; done`;
    expect(shell(script, { cwd })).toEqual({ status: 0, stdout: "64\n".repeat(4), stderr: "" });
    const start = (name) => readFileSync(join(cwd, name), "latin1").slice(0, 4);
    expect(["p.o", "p.bc", "p.ll"].map(start)).toEqual(["\x7fELF", "BC\xc0\xde", "; Mo"]);
  });

  test.concurrent.for([
    [["--cpu", "x86-64-v4"], /vfmadd\w+\t.*%zmm/],
    [AARCH64, /fmla\tv\d+\.2d/],
  ])("assembly for %j goes to standard output, and needs no runtime", async ([flags, instruction]) => {
    const [cwd, MGC_CACHE] = [tempFolder({ "p.mg": "input x: tensor[?]\nprint exp(x)\n" }), tempFolder()];
    const args = ["build", "p.mg", "--emit", "asm", "-o", "-", ...flags];
    expect(await outputAsync("mgc", args, { cwd, env: { MGC_CACHE } })).toMatch(instruction);
    expect([readdirSync(cwd), readdirSync(MGC_CACHE)]).toEqual([["p.mg"], ["builds"]]);
  });

  test.for([
    [["--emit", "ams"], "did you mean 'asm'?"],
    [["--emit", "llvm"], "the output 'p.ll' would replace the input"],
    [["--emit", "obj", "--link", "p.ll"], "--emit obj links nothing"],
  ])("%j is refused", ([flags, message]) => {
    const { status, stderr } = run("mgc", ["build", "p.ll", ...flags], { cwd: tempFolder({ "p.ll": MAIN }) });
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

describe("the check of the CPU", () => {
  function built(flags, env = {}) {
    const cwd = tempFolder({ "p.ll": MAIN });
    output("mgc", ["build", "p.ll", ...flags], { cwd, env });
    return join(cwd, "p");
  }

  const lacking = (features) => ({ status: 1, stdout: "", stderr: expect.stringContaining(`lacks ${features};`) });
  const on = (cpu, program) => run("qemu-x86_64", ["-cpu", `${cpu},check=off`, program]);

  test("names all that is missing, and only that", () => {
    const program = built(["--cpu", "x86-64-v3"]);
    expect(on("Haswell", program)).toEqual(ran);
    expect(on("Haswell,-fma", program)).toEqual(lacking("fma"));
    expect(on("Haswell,-xsave", program)).toEqual(lacking("avx, avx2, fma, f16c"));
    expect(on("Nehalem", program)).toEqual(lacking("avx, avx2, fma, f16c, bmi, bmi2, lzcnt, movbe"));
    expect(valgrind(program)).toEqual(ran);
    const widest = built(["--cpu", "x86-64-v4"]);
    expect(on("Haswell", widest)).toEqual(lacking("avx512f, avx512dq, avx512cd, avx512bw, avx512vl"));
  });

  test("covers the host's CPU, and heeds MGC_CFLAGS", () => {
    const native = built([]);
    expect(run(native)).toEqual(ran);
    expect(on("Nehalem", native).stderr).toMatch(/^error: this program was built for a newer CPU: .*avx2/);
    expect(on("Nehalem", built([], { MGC_CFLAGS: "-march=x86-64" }))).toEqual(ran);
  });

  test("ignores what compiled code never uses, and valgrind hides", () => {
    expect(valgrind(built(["--cpu", "znver3"]))).toEqual(ran);
  });

  test("covers AArch64", () => {
    const program = built([...AARCH64, "--cpu", "neoverse-v1"]);
    const onArm = (cpu) => run("qemu-aarch64", ["-L", "/usr/aarch64-linux-gnu", "-cpu", cpu, program]);
    expect([onArm("max"), onArm("neoverse-n1")]).toEqual([ran, lacking("sve")]);
  });

  test.concurrent.for([
    [["--cpu", "haswel"], "haswell"],
    [[...AARCH64, "--cpu", "cortex-a722"], "cortex-a72"],
  ])("leaves a misspelt name to stage 2: %j", async ([flags, name]) => {
    const { stderr } = await runAsync("mgc", ["build", "p.mg", ...flags], { cwd: tempFolder({ "p.mg": PROGRAM }) });
    expect(stderr).toContain(`did you mean '${name}'?`);
  });
});
