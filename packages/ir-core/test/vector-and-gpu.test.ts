import { expect, test } from "vitest";
import { run } from "../../../e2e/support/tools.ts";
import { printOp } from "../src/index.ts";
import { diagnose, read } from "./support.ts";

const onHost = (body) => `module attributes {gpu.container_module} {
  gpu.module @gpu { gpu.func @kernel(%x: f32) kernel { gpu.return } gpu.func @helper() { gpu.return } }
  func.func @f(%i: index, %x: f32, %v: vector<4xf32>, %k: vector<3xi1>, %m: memref<8x8xf32>, %n: memref<8xf32>) {
    ${body}
    return
  }
}`;
const onDevice = (body) => `gpu.module @gpu { ${body} }`;
const launch = (kernel, args = "") =>
  `gpu.launch_func ${kernel} blocks in (%i, %i, %i) threads in (%i, %i, %i) ${args}`;
const mapped = (results) => `{permutation_map = affine_map<(a, b) -> (${results})>}`;
const reading = (clauses, type = "4xf32") =>
  onHost(`%0 = vector.transfer_read %m[%i, %i], %x ${clauses} : memref<8x8xf32>, vector<${type}>`);

test.for([
  [reading(mapped("a + b")), "requires a projected permutation_map"],
  [reading(mapped("a, a"), "2x2xf32"), "found one dim used more than once"],
  [reading(mapped("a, b")), "same rank as the vector type"],
  [reading("{in_bounds = [true, true]}"), "in_bounds attr of same rank"],
  [reading("", "3xi8"), "integral multiple"],
  [reading("", "2x2x2xf32"), "expected a custom permutation_map"],
  [reading(", %k"), "vector<4xi1>"],
  [onHost("%0 = vector.transfer_read %m[%i], %x : memref<8x8xf32>, vector<4xf32>"), "requires 2 indices"],
  [onHost(`vector.transfer_write %v, %m[%i, %i] ${mapped("0")} : vector<4xf32>, memref<8x8xf32>`), "broadcast"],
  [onHost("%0 = vector.type_cast %m : memref<8x8xf32> to memref<vector<64xf32>>"), "shapes to be equal"],
  [onHost('vector.print %x : f32 str "both"'), "not set when printing strings"],
  [onHost(launch("@other::@kernel")), "kernel container 'other' is undefined"],
  [onHost(launch("@gpu::@other")), "kernel function '@gpu::@other' is undefined"],
  [onHost(launch("@gpu::@helper")), "missing the 'gpu.kernel' attribute"],
  [onHost(launch("@gpu::@kernel", "args(%i : index)")), "to have types (f32)"],
  [`func.func @f(%i: index) { ${launch("@gpu::@kernel")}\nreturn }`, "'gpu.container_module' attribute"],
  [onHost("%0 = gpu.alloc (%i) : memref<4xf32>"), "a size for each '?'"],
  [onHost("gpu.dealloc async %m : memref<8x8xf32>"), "needs to be named"],
  [onHost("gpu.memcpy %m, %n : memref<8x8xf32>, memref<8xf32>"), "incompatible shape"],
  [onDevice("gpu.func @f(%x: f32) -> f32 kernel { gpu.return %x : f32 }"), "expected void return type"],
  [onDevice("gpu.func @f(%x: f32) { gpu.return %x : f32 }"), "to have types ()"],
  [onDevice("gpu.func @f() private(%p: memref<f32, #gpu.address_space<global>>) { gpu.return }"), "space private"],
])("case %# is refused, as MLIR refuses it", ([text, message]) => {
  expect(diagnose(text)?.message).toContain(message);
  expect(run("mlir-opt-19", [], { stdin: text }).status).toBe(1);
});

test.for([
  ['"gpu.module"() <{sym_name = "m"}> ({ ^bb0: }) : () -> ()', "gpu.module @m {}"],
  [
    '%0 = "vector.constant_mask"() <{mask_dim_sizes = array<i64: 1, 4>}> : () -> vector<2x4xi1>',
    "%0 = vector.constant_mask [1, 4] : vector<2x4xi1>",
  ],
  [
    onHost(
      '%0 = "vector.shuffle"(%v, %v) <{mask = array<i64: 7, 0>}> : (vector<4xf32>, vector<4xf32>) -> vector<2xf32>',
    ),
    onHost("%0 = vector.shuffle %v, %v [7, 0] : vector<4xf32>, vector<4xf32>"),
  ],
])("MLIR 21's generic form %# is read", ([newer, custom]) => {
  expect(printOp(read(newer), { generic: true })).toBe(printOp(read(custom), { generic: true }));
});
