// Checked calls that fail on the pool's threads, and with many blocks live. Prints each status and message.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

#include "runtime.h"

enum { BLOCKS = 3000 };

static pthread_t caller;
static atomic_bool worker_came;

static void exhaust_a_worker(void *context, int64_t begin, int64_t end) {
  void *block = _mlir_memref_to_llvm_alloc(100);
  if (!pthread_equal(pthread_self(), caller)) {
    worker_came = 1;
    _mlir_memref_to_llvm_alloc((size_t)1 << 60);
  }
  while (!worker_came) sched_yield();
  _mlir_memref_to_llvm_free(block);
}

static void fail_from_task_five(void *context, int64_t begin, int64_t end) {
  void *block = _mlir_memref_to_llvm_aligned_alloc(128, 100);
  if (end > 5) mg_fail_index("here", begin > 5 ? begin : 5, 5);
  _mlir_memref_to_llvm_free(block);
}

static MgBody *body;

static void hold_blocks_and_loop(void *results, void *arguments) {
  void *blocks[BLOCKS];
  for (int i = 0; i < BLOCKS; i++) blocks[i] = _mlir_memref_to_llvm_alloc(8 + i % 300);
  for (int i = 0; i < BLOCKS; i++)
    if (i % 3) _mlir_memref_to_llvm_free(blocks[i * 7 % BLOCKS]);
  mg_parallel_for(body, NULL, 64);
}

int main(void) {
  caller = pthread_self();
  MgBody *bodies[] = {exhaust_a_worker, fail_from_task_five, exhaust_a_worker};
  for (int i = 0; i < 3; i++) {
    body = bodies[i], worker_came = 0;
    MgHostTensor result;
    MgError error;
    int status = mg_call_checked(hold_blocks_and_loop, "f", "0", "", &result, NULL, &error);
    printf("%d %s\n", status, error.message);
  }
}
