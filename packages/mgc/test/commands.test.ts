import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { output } from "../../../e2e/support/tools.ts";
import { printing, workplace } from "./stand-ins.ts";

const hello = { status: 0, stdout: "hello\n", stderr: "" };
const loweringFlags = output("mgc", ["flags", "--lower"]).trim();

test("run passes each stage its flags, and leaves nothing behind", () => {
  const { mgc, calls, files } = workplace();
  expect(mgc(["run", "p.mg", "-O3", "--cpu", "x86-64-v2", "-O1"])).toEqual(hello);
  expect(calls()).toEqual([
    "front p.mg --mlir-print-debuginfo",
    `lower ${loweringFlags} --verify-each=false`,
    "opt -O1 --verify-each=false --cpu=x86-64-v2",
    "translate --mlir-to-llvmir",
  ]);
  expect(files()).toEqual(["p.mg"]);
});

test("the program gets its arguments as typed, and its exit status is its own", () => {
  const { mgc } = workplace({ "p.mg": printing("", 7) });
  expect(mgc(["run", "p.mg", "007"])).toEqual({ status: 7, stdout: "007\n", stderr: "" });
  expect(mgc(["run", "p.mg", "--", "--help"]).stdout).toBe("--help\n");
});

test.for([
  [6, ""],
  [11, "mgc: the program was killed by SIGSEGV\n"],
])("a program's death by signal %i is its exit status", ([signal, stderr]) => {
  const program = `declare i32 @raise(i32)\ndefine i32 @main() { call i32 @raise(i32 ${signal})\nret i32 0 }`;
  expect(workplace({ "p.ll": program }).mgc(["run", "p.ll"])).toEqual({ status: 128 + signal, stdout: "", stderr });
});

test(".mlir enters at stage 2 and keeps its locations, and .ll at stage 5", () => {
  const { mgc, calls } = workplace({ "p.mlir": printing("hello"), "p.ll": printing("hello") });
  expect(mgc(["run", "p.mlir"])).toEqual(hello);
  expect(calls()).toEqual([
    `lower ${loweringFlags} --verify-each=false --mlir-print-debuginfo`,
    "opt p.mlir -O2 --verify-each=false --mlir-print-debuginfo",
    "translate --mlir-to-llvmir",
  ]);
  expect(mgc(["run", "p.ll"])).toEqual(hello);
  expect(calls()).toEqual([]);
});

test.for(["cat p.mg | mgc run -", "mgc run /dev/stdin < p.mg", "mgc run <(cat p.mg)"])("%s", (script) => {
  expect(workplace().shell(script)).toEqual(hello);
});

test("an option beats its variable, and may carry arguments", () => {
  const { mgc, calls, bin } = workplace();
  const swap = `${join(bin, "opt")} --first 'a  b'`;
  expect(mgc(["mlir", "p.mg", "--stage=4", "--translate", swap]).stdout).toBe(printing("hello"));
  expect(calls()).toContain("opt --first a  b --mlir-to-llvmir");
});

test("build names the executable after the program, or as told", () => {
  const { shell, files } = workplace();
  const script = "mgc build p.mg && mgc build p.mg -o 007 && mgc build - < p.mg && ./p && ./007 && ./a.out";
  expect(shell(script)).toEqual({ ...hello, stdout: "hello\n".repeat(3) });
  expect(files()).toEqual(["007", "a.out", "p", "p.mg"]);
});

test("--keep keeps every stage, even of a build that is cached", () => {
  const { shell, files } = workplace();
  expect(shell("mgc run p.mg && MGC_KEEP=k mgc run p.mg && k/p.exe").stdout).toBe("hello\n".repeat(3));
  expect(files()).toEqual(["k", "k/p.affine.mlir", "k/p.exe", "k/p.ll", "k/p.llvm.mlir", "k/p.mlir", "p.mg"]);
});

test("--keep keeps what came before a failure", () => {
  const { mgc, files } = workplace();
  expect(mgc(["run", "p.mg", "--keep", "k", "--lower", "false"]).status).toBe(1);
  expect(files()).toEqual(["k", "k/p.affine.mlir", "k/p.mlir", "p.mg"]);
});

const AWKWARD = `-it's $(touch x) "a\nb";*`;

test.for([
  ["sh", ["run", "--print", "json", "--", `${AWKWARD}.mg`, AWKWARD]],
  ["bash", ["build", "-", "-o", AWKWARD, "--keep", `${AWKWARD}k`]],
  ["sh", ["lib", "-o", "a b/c", "--", `${AWKWARD}.mg`]],
  ["bash", ["mlir", "p.mg", "--stage", "2"]],
])("-### is a script for %s that does the same: %j", ([sh, [command, ...args]]) => {
  const [direct, scripted] = [0, 1].map(() => workplace({ [`${AWKWARD}.mg`]: printing("hello") }));
  const stdin = printing("piped");
  const plan = scripted.mgc([command, "-###", ...args]).stdout;
  expect(scripted.calls()).toEqual([]);
  const outcome = direct.mgc([command, ...args], { stdin });
  expect(outcome.status).toBe(0);
  expect(scripted.shell(`${sh} -c "$plan"`, { stdin, env: { plan } })).toEqual(outcome);
  expect([scripted.calls(), scripted.files()]).toEqual([direct.calls(), direct.files()]);
});

test("-v prints the plan and runs it", () => {
  const { mgc } = workplace();
  expect(mgc(["run", "-v", "p.mg"])).toEqual({ ...hello, stderr: mgc(["run", "p.mg", "-###"]).stdout });
});

test("clang builds for the CPU named, keeps wide vectors whole, and fuses nothing itself", () => {
  const { mgc, cwd } = workplace({
    "p.ll": `define void @f(ptr %p) {
      %a = load <8 x double>, ptr %p
      %square = fmul <8 x double> %a, %a
      %sum = fadd <8 x double> %square, %a
      store <8 x double> %sum, ptr %p
      ret void
    }`,
  });
  const arithmetic = (cpu) => {
    mgc(["build", "p.ll", "--cpu", cpu, "-o", "p.s"], { env: { MGC_CFLAGS: "-S -w" } });
    const assembly = readFileSync(join(cwd, "p.s"), "utf8");
    return [...assembly.matchAll(/(v(?:mul|add|fm)\w+).*%(.mm)/g)].map(([, name, width]) => `${name} ${width}`);
  };
  expect(arithmetic("skylake-avx512")).toEqual(["vmulpd zmm", "vaddpd zmm"]);
  expect(arithmetic("x86-64-v3").sort()).toEqual(["vaddpd ymm", "vaddpd ymm", "vmulpd ymm", "vmulpd ymm"]);
});

test("flags --shared-lib serves MLIR's runner", () => {
  const { shell } = workplace({
    "p.mlir": `func.func private @mg_print_tensor(memref<*xf64>)
      func.func private @mg_print_end()
      func.func @main() {
        %value = arith.constant 2.5 : f64
        %scalar = memref.alloc() : memref<f64>
        memref.store %value, %scalar[] : memref<f64>
        %any = memref.cast %scalar : memref<f64> to memref<*xf64>
        call @mg_print_tensor(%any) : (memref<*xf64>) -> ()
        call @mg_print_end() : () -> ()
        return
      }`,
  });
  const script = `mlir-opt-19 p.mlir $(mgc flags --lower) |
    mlir-cpu-runner-19 --entry-point-result=void --shared-libs="$(mgc flags --shared-lib)"`;
  expect(shell(script)).toEqual({ ...hello, stdout: "2.5\n" });
});
