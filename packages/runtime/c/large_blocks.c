// The freed blocks of over 1 MB that are kept for reuse, shared by all threads.
#include "internal.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BLOCKS = 64, MOST_BYTES = 512 << 20 };

typedef struct {
  void *start;
  size_t capacity;
} Block;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Block blocks[MOST_BLOCKS]; // oldest first
static size_t block_count, byte_count;

static void lock(void) { pthread_mutex_lock(&mutex); }
static void unlock(void) { pthread_mutex_unlock(&mutex); }

static void *remove_block(size_t index) {
  Block block = blocks[index];
  byte_count -= block.capacity;
  block_count--;
  memmove(blocks + index, blocks + index + 1, (block_count - index) * sizeof block);
  return block.start;
}

// The tightest fit, and of those the newest, which is the likeliest to be in cache. NULL if all would be mostly waste.
void *mg_take_large_block(size_t size) {
  lock();
  size_t best = block_count, best_capacity = 2 * size + (2 << 20); // aligning to a huge page can add one
  for (size_t i = 0; i < block_count; i++)
    if (size <= blocks[i].capacity && blocks[i].capacity <= best_capacity) best = i, best_capacity = blocks[i].capacity;
  void *block = best < block_count ? remove_block(best) : NULL;
  unlock();
  return block;
}

void mg_keep_large_block(void *block, size_t capacity) {
  if (capacity > MOST_BYTES) {
    free(block);
    return;
  }
  lock();
  while (block_count == MOST_BLOCKS || byte_count + capacity > MOST_BYTES) free(remove_block(0));
  blocks[block_count++] = (Block){block, capacity};
  byte_count += capacity;
  unlock();
}

void mg_free_large_blocks(void) {
  lock();
  while (block_count > 0) free(remove_block(block_count - 1));
  unlock();
}

// A child must not inherit the lock from a thread that it does not have.
__attribute__((constructor)) static void guard_against_fork(void) { pthread_atfork(lock, unlock, unlock); }
