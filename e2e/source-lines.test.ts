import { join } from "node:path";
import { expect, test } from "vitest";
import { output, outputAsync, run, runAsync, tempFolder } from "./support/tools.ts";

const FILES = {
  "soften.mg": "def soften(x) {\n  return exp(x * 0.001)\n}\n",
  "prog.mg": `import "soften.mg"
input n: scalar = 3
let a = rand(1, 40, 40) * n
let b = a @ a
print sum(soften(b))
`,
};

const MLIR = ["--lower", "mlir-opt-19", "--translate", "mlir-translate-19"];

test.concurrent.for([
  { flags: ["-O0"], stops: ["prog.mg:4", "soften.mg:2"] },
  { flags: ["-O2"], stops: ["prog.mg:4", "soften.mg:2"] },
  { flags: ["-O2", ...MLIR], stops: ["prog.mg:4"] },
])("gdb stops on a line of the source, with $flags", async ({ flags, stops }, { expect }) => {
  const cwd = tempFolder(FILES);
  expect(await runAsync("mgc", ["build", "prog.mg", "-g", ...flags], { cwd })).toMatchObject({ status: 0, stderr: "" });
  const commands = stops.flatMap((stop) => [`break ${stop}`, "run", "bt", "delete"]).flatMap((each) => ["-ex", each]);
  // From another folder, where a relative name would not find the source.
  const session = await outputAsync("gdb", ["-q", "-nx", "-batch", ...commands, join(cwd, "prog")], {
    env: { DEBUGINFOD_URLS: undefined },
  });
  for (const stop of stops) {
    const [file, line] = stop.split(":");
    expect(session).toContain(`${stop}\n${line}\t${FILES[file].split("\n")[line - 1]}\n#0`);
  }
  expect(session).toMatch(/#\d .*main \(\) at .*prog\.mg:[45]/);
});

test("line tables are mlir-translate's", () => {
  const stdin = `llvm.func @declared(i32) loc("d/p.mg":1:1)
    llvm.func internal @f(%a: i32) -> i32 {
      %b = llvm.add %a, %a : i32 loc("d/p.mg":3:70000)
      %c = llvm.add %a, %b : i32 loc(callsite(callsite("r.mg":1:2 at "q.mg":7:4) at "d/p.mg":4:2))
      %d = llvm.add %a, %c : i32 loc(unknown)
      %e = llvm.add %a, %d : i32 loc("q\\"é.mg":9:9)
      %f = llvm.add %a, %e : i32 loc(fused["d/p.mg":5:1, "d/p.mg":6:1])
      llvm.return %f : i32 loc("name"("d/p.mg":10:1))
    } loc("d/p.mg":2:5)`;
  for (const tool of ["mg-opt", "mlir-opt-19"]) {
    const scoped = {
      stdin: output(tool, ["--ensure-debug-info-scope-on-llvm-func", "--mlir-print-debuginfo"], { stdin }),
    };
    expect(output("mg-translate", [], scoped)).toBe(output("mlir-translate-19", ["--mlir-to-llvmir"], scoped));
  }
});

test("--time tells each stage's time, and leaves the output alone", () => {
  const { stdout, stderr } = run("mgc", ["run", "-", "--time", "-g", "-O0"], { stdin: "print 7" });
  expect(stdout).toBe("7\n");
  expect(stderr).toMatch(/^( +\d+\.\d{3} s {2}stage \d .*\n){5}.* s {2}the program\n.* s {2}total\n$/);
});
