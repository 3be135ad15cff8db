import { expect, test } from "vitest";
import { outputAsync, runAsync, tempFolder } from "./support/tools.ts";

/** Linked in between the program and the C library. */
const COUNTERS = `#include <stdio.h>
#include <stdlib.h>
static size_t requests, mallocs, copied;
#define COUNT(type, counter, amount, name, parameters, arguments) \\
  type __real_##name parameters; \\
  type __wrap_##name parameters { counter += amount; return __real_##name arguments; }
COUNT(void *, requests, 1, _mlir_memref_to_llvm_alloc, (size_t size), (size))
COUNT(void *, mallocs, 1, malloc, (size_t size), (size))
COUNT(int, mallocs, 1, posix_memalign, (void **block, size_t alignment, size_t size), (block, alignment, size))
COUNT(void *, copied, size, memcpy, (void *to, const void *from, size_t size), (to, from, size))
__attribute__((destructor)) static void report(void) {
  fprintf(stderr, "{\\"requests\\": %zu, \\"mallocs\\": %zu, \\"copied\\": %zu}", requests, mallocs, copied);
}`;
const WRAPPED = ["_mlir_memref_to_llvm_alloc", "malloc", "posix_memalign", "memcpy"];

/** What the program asks for in 10 trips, and in a million. */
async function demands(body, level = "-O2") {
  const cwd = tempFolder({ "p.mg": `input trips: scalar\ninput n: scalar = 3\n${body}`, "counters.c": COUNTERS });
  const env = { MGC_CFLAGS: WRAPPED.map((name) => `-Wl,--wrap=${name}`).join(" ") };
  await outputAsync("mgc", ["build", "p.mg", level, "--link", "counters.c"], { cwd, env });
  const runs = [10, 1_000_000].map((trips) => runAsync("./p", [`trips=${trips}`], { cwd, env: { MG_THREADS: "1" } }));
  return (await Promise.all(runs)).map(({ stderr }) => JSON.parse(stderr));
}

const stepping = (size) => `let x, w = rand(1, ${size}, ${size}), rand(2, ${size}, ${size})
for step in 0..trips {
  let loss = sum(tanh(x @ w) ** 2)
  let w = w - 0.01 * grad(loss, w)
  if step % 2 == 0 { let x = transpose(x) }
}
print sum(w)`;

test.concurrent.for([
  ["training", stepping(3)],
  ["a while loop", "let x = ones(n)\nlet i = 0\nwhile i < trips { let x, i = x / norm(x) + 1, i + 1 }\nprint sum(x)"],
])("%s asks for no memory in a trip", async ([, body]) => {
  const [few, many] = await demands(body);
  expect(few.requests).toBeLessThan(20);
  expect(many).toMatchObject({ requests: few.requests, mallocs: few.mallocs });
});

test.concurrent.for([
  ["run-time sizes", stepping("n"), "-O2"],
  ["the plain lowering", stepping(2), "-O0"],
])("with %s, what a trip asks for is what the last one gave back", async ([, body, level]) => {
  const [few, many] = await demands(body, level);
  expect(few.mallocs).toBeGreaterThan(0);
  expect(many.mallocs).toBe(few.mallocs);
});

const UPDATES = `def bump(a, i) {
  let a[i, 0] = a[i, 1] + 1
  return a
}
let a, b = zeros(1000, n), zeros(5000)
for i in 0..trips {
  let b[i % 5000] = b[(i + 1) % 5000] + 1
  if i % 3 == 0 { let a[i % 1000, 1] = i }
  for j in 0..2 { let a[j, 2] = a[j, 2] + b[j] }
  INLINED
}
print sum(a), sum(b)`;

test.concurrent.for([
  ["-O0", ""],
  ["-O2", "let a = bump(a, i % 1000)"],
])("at %s an update of one element copies nothing", async ([level, call]) => {
  const [few, many] = await demands(UPDATES.replace("INLINED", call), level);
  expect(many.copied - few.copied).toBeLessThan(1000);
});

test.concurrent("an update of a tensor that is still needed is seen to copy it", async () => {
  const [few, many] = await demands(`let a, total = rand(1, 100 * n), 0
for i in 0..trips {
  let old = a
  let a[0] = i
  let total = total + old @ a
}
print total`);
  expect(many.copied - few.copied).toBeGreaterThan(4000 * 999_000);
});
