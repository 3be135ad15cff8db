#include <pthread.h>
#include <sys/resource.h>

#include "scenario.h"

static char *filled(size_t size, char byte) {
  char *block = _mlir_memref_to_llvm_alloc(size);
  assert(block && (uintptr_t)block % 64 == 0);
  return memset(block, byte, size);
}

// Replaces blocks of all sizes at random. Two that overlapped would damage each other's ends.
static void *churn(void *unused) {
  enum { SLOTS = 32 };
  char *blocks[SLOTS] = {0};
  size_t sizes[SLOTS] = {0};
  unsigned seed = 1;
  for (int step = 0; step < 1000; step++) {
    int slot = rand_r(&seed) % SLOTS;
    size_t size = sizes[slot];
    assert(size == 0 || (blocks[slot][0] == slot && blocks[slot][size - 1] == slot));
    _mlir_memref_to_llvm_free(blocks[slot]);
    sizes[slot] = rand_r(&seed) % (1 << rand_r(&seed) % 23);
    blocks[slot] = filled(sizes[slot], slot);
  }
  for (int slot = 0; slot < SLOTS; slot++) mg_release(blocks[slot]);
  return NULL;
}

static void mixed_sizes(void) {
  pthread_t other;
  pthread_create(&other, NULL, churn, NULL);
  churn(NULL);
  pthread_join(other, NULL);
}

static void foreign_blocks(void) {
  for (size_t size = 1; size < 5000; size += 7) mg_release(malloc(size));
  char *page = _mlir_memref_to_llvm_aligned_alloc(4096, 100);
  assert((uintptr_t)page % 4096 == 0);
  mg_release(page);
  churn(NULL);
}

static long faults_of_a_call(void) {
  struct rusage before, after;
  getrusage(RUSAGE_SELF, &before);
  char *blocks[] = {filled(32 << 20, 1), filled((128 << 20) + 64, 2), filled(300 << 10, 3)};
  for (int i = 0; i < 3; i++) mg_release(blocks[i]);
  getrusage(RUSAGE_SELF, &after);
  return after.ru_minflt - before.ru_minflt;
}

static void repeated_call(void) {
  long first = faults_of_a_call(), second = faults_of_a_call();
  assert(first > 80 && second < 8);
}

static void too_much(void) { _mlir_memref_to_llvm_alloc((size_t)1 << 60); }

static void overrun(void) {
  volatile char *block = filled(40, 0);
  block[40] = 1;
  mg_release((void *)block);
}

SCENARIOS(SCENARIO(mixed_sizes), SCENARIO(foreign_blocks), SCENARIO(repeated_call), SCENARIO(too_much),
          SCENARIO(overrun))
