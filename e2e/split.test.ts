import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { output, run, shell, tempFolder } from "./support/tools.ts";

/** `@stepK` adds to a private total, by way of a small helper whose name libc has too. `main` exits with the total. */
function moduleOf(steps, length) {
  const indices = (count) => Array.from({ length: count }, (_, index) => index);
  const step = (k) => `llvm.func internal @step${k}(%v0: i32) attributes {passthrough = ["noinline"]} {
    ${indices(length)
      .map((i) => `%v${i + 1} = llvm.or %v${i}, %v0 : i32`)
      .join("\n")}
    llvm.call @exit(%v${length}) : (i32) -> ()
    llvm.return
  }`;
  return `llvm.mlir.global internal @free(0 : i32) : i32
  llvm.func internal @exit(%amount: i32) {
    %total = llvm.mlir.addressof @free : !llvm.ptr
    %old = llvm.load %total : !llvm.ptr -> i32
    %new = llvm.add %old, %amount : i32
    llvm.store %new, %total : i32, !llvm.ptr
    llvm.return
  }
  ${indices(steps).map(step).join("\n")}
  llvm.func @main() -> i32 {
    %amount = llvm.mlir.constant(7 : i32) : i32
    ${indices(steps)
      .map((k) => `llvm.call @step${k}(%amount) : (i32) -> ()`)
      .join("\n")}
    %total = llvm.mlir.addressof @free : !llvm.ptr
    %sum = llvm.load %total : !llvm.ptr -> i32
    llvm.return %sum : i32
  }`;
}

test("any number of parts link into the same program, and replace the parts of an earlier run", () => {
  const cwd = tempFolder({ "p.mlir": moduleOf(4, 250) });
  for (const count of [3, 2, 1]) {
    const script = `mg-translate p.mlir --split=${count} -o parts && clang-18 -Wno-override-module parts/*.ll && ./a.out`;
    expect(shell(script, { cwd })).toMatchObject({ status: 28, stderr: "" });
    expect(readdirSync(join(cwd, "parts"))).toHaveLength(count);
  }
});

test("a small module is one part, the same as the whole", () => {
  const stdin = moduleOf(4, 250);
  expect(output("mg-translate", ["--split"], { stdin })).toBe(output("mg-translate", [], { stdin }));
  expect(run("mg-translate", ["--split=0"], { stdin }).status).toBe(2);
});

test("mgc gives a large module to several clangs, and so does its plan", () => {
  const cwd = tempFolder({ "p.mlir": moduleOf(4, 2600) });
  const options = { cwd, env: { MGC_CFLAGS: "-ftime-trace=traces/" } }; // a file for each part that is compiled
  for (const command of ["mgc run p.mlir -O0 --no-cache", "mgc run p.mlir -O0 -### | sh"]) {
    expect(shell(`rm -rf traces; mkdir traces; ${command}`, options)).toMatchObject({ status: 28, stderr: "" });
    expect(readdirSync(join(cwd, "traces"))).toHaveLength(2);
  }
});

test.for(["run --keep kept", "run --translate mlir-translate-19", "lib"])("mgc %s leaves the module whole", (words) => {
  const cwd = tempFolder({ "p.mlir": moduleOf(4, 250) });
  expect(output("mgc", [...words.split(" "), "p.mlir", "-###"], { cwd })).not.toContain("--split");
});
