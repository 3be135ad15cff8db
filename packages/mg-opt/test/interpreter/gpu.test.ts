import { describe, expect, test } from "vitest";
import { run } from "./run.ts";

const [GLOBAL, SHARED] = ["memref<128xf64>", "memref<64xf64, #gpu.address_space<workgroup>>"];
const OWN = "memref<1xf64, #gpu.address_space<private>>";
const CONSTANTS = [
  ...[0, 1, 2, 8, 32, 40, 63, 64, 65, 128, 65536].map((n) => `%c${n} = arith.constant ${n} : index`),
  ...[1, 16, 32, 33].map((n) => `%i${n} = arith.constant ${n} : i32`),
].join(" ");

const print = (buffer) =>
  `%u = memref.cast ${buffer} : ${GLOBAL} to memref<*xf64> func.call @printMemrefF64(%u) : (memref<*xf64>) -> ()`;
const FREE = `gpu.dealloc %g : ${GLOBAL}`;
const FINISH = `gpu.memcpy %h, %g : ${GLOBAL}, ${GLOBAL} ${print("%h")} ${FREE}`;

/**
 * In the kernel, whose lines start at line 3, %t is the thread's number in its block, %i that in the grid, and %x the
 * latter as a float. The launch is on line 21, and what follows it on line 22.
 */
function program(lines, options = {}) {
  const { blocks = "%c2, %c1, %c1", threads = "%c64, %c1, %c1", buffer = "%g", after = FINISH, more = "" } = options;
  const text = `module attributes {gpu.container_module} { gpu.module @m { func.func @twice(%a: f64) -> f64 { gpu.barrier %r = arith.addf %a, %a : f64 return %r : f64 }
gpu.func @k(%g: ${GLOBAL}) workgroup(%s: ${SHARED}${more}) private(%p: ${OWN}) kernel { ${CONSTANTS} %t = gpu.thread_id x %b = gpu.block_id x %n = gpu.block_dim x %first = arith.muli %b, %n : index %i = arith.addi %first, %t : index %w = arith.index_cast %i : index to i64 %x = arith.sitofp %w : i64 to f64 %mirror = arith.subi %c63, %t : index
${Array.from({ length: 17 }, (_, i) => lines[i] ?? "").join("\n")}
gpu.return } } func.func private @printMemrefF64(memref<*xf64>) func.func @main() { ${CONSTANTS} %g = gpu.alloc () : ${GLOBAL} %h = memref.alloca() : ${GLOBAL}
gpu.launch_func @m::@k blocks in (${blocks}) threads in (${threads}) args(${buffer} : ${GLOBAL})
${after}
return } }`;
  return () => JSON.parse(/\[[^[]*$/.exec(run(text).stdout)[0]);
}

const typeOf = { "%g": GLOBAL, "%h": GLOBAL, "%s": SHARED, "%p": OWN };
const store = (value, buffer, index) => `memref.store ${value}, ${buffer}[${index}] : ${typeOf[buffer]}`;
const load = (value, buffer, index) => `${value} = memref.load ${buffer}[${index}] : ${typeOf[buffer]}`;
const below = (value, bound, body, otherwise = "") =>
  `%is = arith.cmpi ult, ${value}, ${bound} : index scf.if %is { ${body} } else { ${otherwise} }`;
const BARRIER = "gpu.barrier";
const FILL = store("%x", "%g", "%i");
const shuffle = (mode = "xor", width = "%i32") => `%y, %valid = gpu.shuffle ${mode} %x, %i1, ${width} : f64`;
const each = (compute) => Array.from({ length: 128 }, (_, i) => compute(i));

describe("a kernel", () => {
  test("passes values through shared and private memory, and calls a function that waits", () => {
    const lines = [store("%x", "%s", "%t"), store("%x", "%p", "%c0"), "%d = func.call @twice(%x) : (f64) -> f64"];
    lines.push(load("%y", "%s", "%mirror"), load("%z", "%p", "%c0"), BARRIER, store("%x", "%s", "%t"));
    lines.push("%e = arith.mulf %d, %y : f64 %f = arith.addf %e, %z : f64", store("%f", "%g", "%i"));
    expect(program(lines)()).toEqual(each((i) => 2 * i * (i ^ 63) + i));
  });

  test("knows its place in three dimensions", () => {
    const axes = ["block_id z", "block_id y", "block_id x", "thread_id z", "thread_id y", "thread_id x"];
    const lines = axes.map((axis, n) => {
      const size = axis.replace("block_id", "grid_dim").replace("thread_id", "block_dim");
      return `%id${n} = gpu.${axis} %size${n} = gpu.${size} %m${n} = arith.muli ${n ? `%at${n - 1}` : "%c0"}, %size${n} : index %at${n} = arith.addi %m${n}, %id${n} : index`;
    });
    const options = { blocks: "%c1, %c2, %c2", threads: "%c2, %c2, %c8" };
    const text = [...lines, store("%x", "%g", "%at5")];
    expect(program(text, options)()).toEqual(each((i) => i % 2));
  });

  test.for([
    ["xor", "%i32", (lane) => lane ^ 1],
    ["up", "%i32", (lane) => (lane > 0 ? lane - 1 : undefined)],
    ["down", "%i32", (lane) => (lane < 31 ? lane + 1 : undefined)],
    ["down", "%i16", (lane) => (lane < 15 ? lane + 1 : undefined)],
    ["idx", "%i32", () => 1],
  ])("shuffles %s with width %s", ([mode, width, source]) => {
    const lines = [shuffle(mode, width), "%minus = arith.negf %y : f64 %z = arith.select %valid, %y, %minus : f64"];
    expect(program([...lines, store("%z", "%g", "%i")])()).toEqual(
      each((i) => (source(i % 32) === undefined ? -i : i - (i % 32) + source(i % 32))),
    );
  });

  test("may read what all threads of an earlier launch wrote", () => {
    const again = `gpu.launch_func @m::@k blocks in (%c1, %c1, %c1) threads in (%c128, %c1, %c1) args(%g : ${GLOBAL})`;
    const lines = [FILL, below("%c64", "%n", `${BARRIER} ${load("%y", "%g", "%c1")}`)];
    expect(program(lines, { after: `${again} ${FINISH}` })()).toEqual(each((i) => i));
  });
});

const thread = (t, b) => `thread (${t}, 0, 0) of block (${b}, 0, 0)`;

test.for([
  [
    "two writes",
    [store("%x", "%s", "%c0")],
    {},
    `3: error: race at byte 0 of shared memory: ${thread(1, 0)} writes what ${thread(0, 0)} writes, with no barrier`,
  ],
  [
    "a write after another's read",
    [store("%x", "%s", "%t"), BARRIER, load("%y", "%s", "%mirror"), store("%y", "%s", "%t")],
    {},
    `5: error: race at byte 248 of shared memory: ${thread(32, 0)} reads what ${thread(31, 0)} writes`,
    `6: note: ${thread(31, 0)} writes it here`,
  ],
  [
    "a write by the first of many readers, after a shuffle",
    [FILL, BARRIER, load("%z", "%g", "%first"), shuffle(), below("%t", "%c1", FILL)],
    {},
    `7: error: race at byte 0 of global memory: ${thread(0, 0)} writes what ${thread(31, 0)} reads`,
    `5: note: ${thread(31, 0)} reads it here`,
  ],
  [
    "a read of another block's write, despite a barrier",
    [FILL, BARRIER, load("%y", "%g", "%t")],
    {},
    `5: error: race at byte 0 of global memory: ${thread(0, 1)} reads what ${thread(0, 0)} writes, and nothing orders`,
  ],
  [
    "a write to half of another's element",
    [
      FILL,
      `%v = builtin.unrealized_conversion_cast %g : ${GLOBAL} to memref<128xi32>`,
      "memref.store %i1, %v[%c1] : memref<128xi32>",
    ],
    {},
    `5: error: race at byte 4 of global memory: ${thread(1, 0)} writes what ${thread(0, 0)} writes`,
  ],
  [
    "a stray access",
    [store("%x", "%s", "%i")],
    {},
    "3: error: out-of-bounds",
    `21: note: in ${thread(0, 1)}, launched`,
  ],
  ["unset global memory", [load("%y", "%g", "%i")], {}, "3: error: read of unset memory"],
  [
    "shared memory that only an earlier block set",
    [below("%b", "%c1", store("%x", "%s", "%t")), load("%y", "%s", "%t")],
    {},
    "4: error: read of unset memory",
    `in ${thread(0, 1)}`,
  ],
  [
    "a barrier that some skip",
    [below("%t", "%c40", BARRIER)],
    {},
    `3: error: not all threads reach this barrier: ${thread(0, 0)} does, but thread (40, 0, 0) has returned`,
  ],
  ["two barriers", [below("%t", "%c32", BARRIER, `\n${BARRIER}`)], {}, "3: error: not all", "4: note: it waits here"],
  ["a shuffle that some skip", [below("%t", "%c40", shuffle())], {}, "3: error: not all threads reach this shuffle"],
  ["a shuffle in half a warp", [shuffle()], { threads: "%c40, %c1, %c1" }, "3: error: not all", "too few threads"],
  ["a shuffle wider than a warp", [shuffle("xor", "%i33")], {}, "3: error: the width of this shuffle is 33"],
  ["a kernel that is given host memory", [FILL], { buffer: "%h" }, "3: error: device access to host memory"],
  ["a load by the host", [FILL], { after: load("%y", "%g", "%c0") }, "22: error: host access to device memory"],
  ["a print of device memory", [FILL], { after: print("%g") }, "22: error: host access to device memory"],
  ["the host's free", [], { after: `memref.dealloc %g : ${GLOBAL}` }, "22: error: free of device memory"],
  ["the device's free", [], { after: `gpu.dealloc %h : ${GLOBAL}` }, "22: error: device free of stack memory"],
  ["a copy after a free", [], { after: `${FREE} ${FINISH}` }, "22: error: use after free"],
  ["a leak", [], { after: "" }, "20: error: device memory leak: 1024 bytes"],
  ["a barrier on the host", [], { after: BARRIER }, "22: error: 'gpu.barrier' has a meaning only in a kernel"],
  ["an empty grid", [], { blocks: "%c0, %c1, %c1" }, "21: error: invalid launch: the grid size is (0, 1, 1)"],
  ["a tall grid", [], { blocks: "%c1, %c65536, %c1" }, "21: error: invalid launch: the grid size"],
  ["a deep block", [], { threads: "%c1, %c1, %c65" }, "21: error: invalid launch: the block size"],
  ["a large block", [], { threads: "%c64, %c32, %c1" }, "21: error: invalid launch: a block has 2048 threads"],
  ["too much shared memory", [], { more: ", %more: memref<6081xf64, 3>" }, "21: error: invalid launch", "49160 bytes"],
])("%s is reported", ([, lines, options, ...expected]) => {
  let report = "";
  try {
    program(lines, options)();
  } catch (error) {
    report = error.message.replaceAll(/p.mlir(:\d+):\d+/g, "$1");
  }
  for (const part of expected) expect(report).toContain(part);
});
