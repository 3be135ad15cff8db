import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root, run, tempFolder } from "../../../e2e/support/tools.ts";
import { workplace } from "./stand-ins.ts";

test("a cached build repeats what its stages said", () => {
  const { mgc, calls } = workplace({}, { opt: '#!/bin/sh\necho "p.mg:1:1: warning: odd" >&2\nexec cat\n' });
  const env = { MGC_CFLAGS: `-L${tempFolder()}` }; // a key that no earlier run has used
  const said = { status: 0, stdout: "hello\n", stderr: "p.mg:1:1: warning: odd\n" };
  expect([mgc(["run", "p.mg"], { env }), calls().length]).toEqual([said, 3]);
  expect([mgc(["run", "p.mg"], { env }), calls().length]).toEqual([said, 0]);
});

test("a module with no main is told so", () => {
  const cwd = tempFolder({ "f.mlir": "func.func @f() { return }" });
  const { status, stderr } = run("mgc", ["build", "f.mlir"], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^mgc: error: 'f.mlir' defines no function @main.*\n$/)]);
});

const FOREIGN = process.arch === "x64" ? "aarch64-linux-gnu" : "x86_64-linux-gnu";
const [OWN_CPU, FOREIGN_CPU] = process.arch === "x64" ? ["x86-64-v3", "cortex-a72"] : ["cortex-a72", "x86-64-v3"];

test("a missing cross linker or emulator is named, with the package that holds it", () => {
  const { mgc, bin } = workplace({}, { clang: "#!/bin/sh\n" });
  symlinkSync(process.execPath, join(bin, "node"));
  symlinkSync(join(root, "node_modules/.bin/mgc"), join(bin, "mgc"));
  const said = (command) =>
    mgc([command, "p.mg", "--target", FOREIGN, "--clang", "clang"], { env: { PATH: bin } }).stderr;
  expect(said("build")).toMatch(/needs its linker.*apt-get install binutils-/);
  expect(said("run")).toMatch(/needs qemu-.*apt-get install qemu-user/);
});

test.for([
  ["--target aarch64-apple-darwin", /cannot build for 'aarch64-apple-darwin': --target takes/],
  [`--target ${FOREIGN} --cpu ${OWN_CPU}`, /does not fit/],
  [`--target ${FOREIGN} --cpu native`, /does not fit/],
  [`--cpu ${FOREIGN_CPU}`, /does not fit.*or add --target/],
])("%s is refused", ([flags, message]) => {
  const { status, stderr } = workplace().mgc(["build", "p.mg", ...flags.split(" ")]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});
