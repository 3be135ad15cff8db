import { expect, test } from "vitest";
import { JSON_FORMAT } from "./support/printed.ts";
import { outputAsync, runAsync, tempFolder, testAll } from "./support/tools.ts";

/** Linked in between the program, the runtime and the C library. getrusage would count the parent's memory too. */
const WATCHER = `#include <stdio.h>
static int threads, loops;
int __real_pthread_create(void *, void *, void *, void *);
int __wrap_pthread_create(void *a, void *b, void *c, void *d) { return threads++, __real_pthread_create(a, b, c, d); }
void __real_mg_parallel_for(void *, void *, long);
void __wrap_mg_parallel_for(void *body, void *context, long tasks) {
  loops += tasks > 1;
  __real_mg_parallel_for(body, context, tasks);
}
__attribute__((destructor)) static void report(void) {
  long kilobytes = -1;
  char line[256];
  FILE *status = fopen("/proc/self/status", "r");
  while (fgets(line, sizeof line, status)) sscanf(line, "VmHWM: %ld", &kilobytes);
  fprintf(stderr, "{\\"threads\\": %d, \\"loops\\": %d, \\"megabytes\\": %f}", threads, loops, kilobytes * 1024 / 1e6);
}`;

/** Builds the program, and gives a function that runs it. */
async function watched(source) {
  const cwd = tempFolder({ "p.mg": source, "watcher.c": WATCHER });
  const env = { MGC_CFLAGS: "-Wl,--wrap=pthread_create,--wrap=mg_parallel_for" };
  await outputAsync("mgc", ["build", "p.mg", "--link", "watcher.c"], { cwd, env });
  return async (threads, ...args) => {
    const { status, stdout, stderr } = await runAsync("./p", args, {
      cwd,
      env: { ...JSON_FORMAT, MG_THREADS: String(threads) },
    });
    expect(status, stderr).toBe(0);
    return { stdout, ...JSON.parse(stderr) };
  };
}

const SUMS = ["a @ b", "a @ b[:, 0]", "row_sum(a)", "col_sum(a)", "sum(a)", "transpose(a) @ a"];

const sumsOver = (rows) => `input which: scalar
input n: scalar = 3001
let a, b = rand(1, ${rows}, 131) - 0.5, rand(2, 131, 37)
${SUMS.map((sum, i) => `if which == ${i} { print ${sum} }`).join("\n")}`;

test.concurrent.for(testAll ? ["n", "3001"] : ["n"])(
  "products and reductions over %s rows give the same bits on any number of threads",
  async (rows) => {
    const run = await watched(sumsOver(rows));
    const inputsAlone = await run(1, "which=-1");
    for (const [i, sum] of SUMS.entries()) {
      const alone = await run(1, `which=${i}`);
      expect(alone.loops, `${sum} is split`).toBeGreaterThan(inputsAlone.loops);
      for (const threads of [2, 3, 16]) {
        const shared = await run(threads, `which=${i}`);
        expect(shared.threads).toBeGreaterThan(0);
        expect(shared.stdout === alone.stdout, `${sum} on ${threads} threads`).toBe(true);
      }
    }
  },
);

test.concurrent("training starts threads only when it is large, and its peak memory does not follow its steps", async () => {
  const run = await watched(`input n: scalar
input steps: scalar
let x, w = rand(1, n, 16), rand(2, 16, 16) / 16
for step in 0..steps {
  let w = w - 0.01 * grad(mean(tanh(x @ w) ** 2), w)
}
print sum(w)`);
  expect((await run(16, "n=8", "steps=100")).threads).toBe(0);
  const [few, many] = [await run(2, "n=4096", "steps=10"), await run(2, "n=4096", "steps=400")];
  expect(many.threads).toBe(1);
  expect(few.megabytes).toBeGreaterThan(0.5);
  expect(many.megabytes - few.megabytes).toBeLessThan(4); // keeping one product a step would take 200
});

test.runIf(testAll)("attention on 16,384 rows never holds its 2 GB of scores", async () => {
  const run = await watched(`let q, k, v = rand(1, 16384, 64), rand(2, 16384, 64), rand(3, 16384, 64)
print mean(softmax(q @ transpose(k) / 8) @ v)`);
  const { stdout, megabytes } = await run(16);
  expect(JSON.parse(stdout)[0]).toBeCloseTo(0.5, 1);
  expect(megabytes).toBeGreaterThan(16);
  expect(megabytes).toBeLessThan(200);
});
