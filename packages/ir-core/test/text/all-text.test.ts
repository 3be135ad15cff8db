import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { output, run, tempFolder } from "../../../../e2e/support/tools.ts";
import { printOp } from "../../src/index.ts";
import { builtinSample, diagnose, foreignSample, read } from "../support.ts";

const UNREGISTERED = "--allow-unregistered-dialect";
const lenient = { allowUnregistered: true };
const mlir = (stdin, ...flags) => output("mlir-opt-19", [UNREGISTERED, ...flags], { stdin });
const ours = (text, options) => `${printOp(read(text, lenient), options)}\n`;

test.for([
  [{}, []],
  [{ generic: true }, ["--mlir-print-op-generic"]],
  [{ localScope: true }, ["--mlir-print-local-scope"]],
  [{ elideElementsLargerThan: 2 }, ["--mlir-elide-elementsattrs-if-larger=2"]],
])("builtin types and attributes print as MLIR prints them, with %j", ([options, flags]) => {
  expect(ours(builtinSample, options).trimEnd()).toBe(mlir(builtinSample, ...flags).trimEnd());
});

test("dialects that only MLIR knows come back byte for byte", () => {
  const generic = mlir(foreignSample, "--mlir-print-op-generic");
  expect(ours(generic, { generic: true })).toBe(generic);
});

test.for([{}, { localScope: true }, { debugInfo: true }])("MLIR reads them as it did before, with %j", (options) => {
  const located = mlir(foreignSample, "--mlir-print-op-generic", "--mlir-print-debuginfo");
  expect(mlir(ours(located, options))).toBe(mlir(foreignSample));
});

test("a gpu.module with targets is spaced as MLIR spaces it", () => {
  const text = "gpu.module @a [#nvvm.target] {}\ngpu.module @b [#nvvm.target] attributes {x} {}";
  expect(ours(text)).toBe(mlir(text));
});

test("an alias inside unknown text keeps its name and its meaning", () => {
  const text = `#map = affine_map<(i) -> (i + 1)>\n#n = 4 : i8
    "x.op"() {a = affine_map<(i) -> (i + 2)>, b = #x.y<#map, #n, #undefined>} : () -> ()`;
  const printed = ours(text);
  expect(printed).toContain("#map = affine_map<(d0) -> (d0 + 1)>\n#n = 4 : i8\n");
  expect(printed).toContain("{a = #map1, b = #x.y<#map, #n, #undefined>}");
});

test("a property that a known op does not declare stays a property", () => {
  const text = '%0 = "arith.constant"() <{newer = 2 : i8, value = 1 : i32}> {loose} : () -> i32';
  expect(ours(text, { generic: true })).toContain(text);
});

test.for(['"f":3:4 to 5:6', '"f":3:4 to :9'])("the range %s is read as its start", (range) => {
  expect(read(`module {} loc(${range})`).location).toMatchObject({ file: "f", line: 3, column: 4 });
});

const chain = (length, first, next) =>
  [first, ...Array.from({ length }, (_, i) => next(i + 1, i))].join("\n").concat("\nmodule {}");

test.for([
  ["#a0 = 1", (n, p) => `#a${n} = [#a${p}, #a${p}]`, "too much text"],
  ["!a0 = i1", (n, p) => `!a${n} = tuple<tuple<!a${p}>, tuple<!a${p}>>`, "too much text"],
  ['#a0 = loc("n")', (n, p) => `#a${n} = loc(callsite(#a${p} at #a${p}))`, "too much text"],
  ["#a0 = 1", (n, p) => `#a${n} = [#a${p}]`, "levels deep"],
  ["#a0 = 1", (n, p) => `#a${n} = #x.y<#a${p}>`, "levels deep"],
])("a chain of aliases from %s that grows without bound is refused", ([first, next, message]) => {
  expect(diagnose(chain(5000, first, next), lenient).message).toContain(message);
});

test("unknown attributes that share their parts are not spelled out", () => {
  const aliases = chain(200, "#a0 = #x.leaf", (n, p) => `#a${n} = #x.pair<#a${p}, #a${p}>`);
  const text = `${aliases}\n"x.op"() {a = #a200} : () -> ()`;
  expect(ours(text).length).toBeLessThan(2 * text.length);
  expect(() => ours(text, { localScope: true })).toThrow("too long without its aliases");
});

test.for([
  ["#a = #x.y<(>", "unbalanced '>'"],
  ["#a = #x.y<[1]", "never closed"],
  ["#a = 1\nmodule {} loc(#a)", "expected location"],
  ["#a = sparse<[[2]], [1]> : tensor<2xi8>", "not contained within"],
  ["#a = dense<[1, 2]> : tensor<2xcomplex<i8>>", "expected elements of type"],
  ["!a = complex<index>", "invalid element type"],
  ['{-# dialect_resources: {builtin: {a: "0x01"}} #-}', "alignment"],
  ['"x.op"() ({ "func.return"() : () -> () }) : () -> ()', "expects parent op"],
])("%j is refused even where unknown dialects are let through", ([text, message]) => {
  expect(diagnose(text, lenient).message).toContain(message);
});

test.for(["mg-opt", "mg-translate"])("%s names bytecode, and the command that converts it", (tool) => {
  const file = join(tempFolder(), "in.mlirbc");
  output("mlir-opt-19", ["--emit-bytecode", "-o", file], { stdin: "module {}" });
  expect(readFileSync(file, "latin1")).toMatch(/^ML\xEFR/);
  const { status, stderr } = run(tool, [file]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/MLIR bytecode.*mlir-opt .*in\.mlirbc -o/);
});

test("the general passes assume nothing about unknown ops", () => {
  const text = `
    func.func private @named_in_text()
    func.func private @named_in_property()
    "x.symbol"() <{sym_name = "unused", sym_visibility = "private"}> : () -> ()
    func.func @f(%m: memref<f32>, %n: index) {
      %one = arith.constant 1 : index
      %a = memref.load %m[] : memref<f32>
      %0 = "x.twin"() {a = #x.ref<@named_in_text>} : () -> i1
      %1 = "x.twin"() {a = #x.ref<@named_in_text>} : () -> i1
      %b = memref.load %m[] : memref<f32>
      scf.for %i = %n to %n step %one {
      }
      "x.maybe_isolated"() <{callee = @named_in_property}> ({
        %again = arith.constant 1 : index
        "x.branch"(%again)[^next] : (index) -> ()
      ^next(%unused: index):
        "x.end"() : () -> ()
      }) : () -> ()
      affine.for %i = 0 to %n {
        "x.invariant"(%a, %b, %one) : (f32, f32, index) -> ()
      }
      return
    }`;
  const passes = ["--canonicalize", "--cse", "--symbol-dce", "--loop-invariant-code-motion"];
  const withoutLoop = text.replace(/scf\.for[^}]*}/, "");
  expect(output("mg-opt", [UNREGISTERED, ...passes], { stdin: text })).toBe(ours(withoutLoop));
});
