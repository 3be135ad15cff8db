// Allocation. A page fault costs more than the arithmetic on that page, so freed blocks are kept for reuse: small ones
// by each thread, without locks, and large ones in large_blocks.c. Blocks come from malloc and carry no header of ours.
#include "internal.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
  SMALL_CLASSES = 52, // up to 1 MB
  MOST_KEPT_BY_THREAD = 16 << 20,
  HUGE_PAGE = 2 << 20,
};

typedef struct FreeBlock {
  struct FreeBlock *next;
} FreeBlock;

typedef struct {
  MgGuard *guard; // here, so that an allocation looks up one thread-local address
  size_t room;    // in bytes; 0 until the thread first frees a block
  FreeBlock *by_class[SMALL_CLASSES];
} ThreadPool;

static _Thread_local ThreadPool thread_pool;
static pthread_key_t thread_exit;
static atomic_bool pooling;

// Sizes go up in classes: 1, 2, ... 8 cache lines, and from there four to each doubling.
static size_t class_size(size_t class) {
  return MG_CACHE_LINE * (class < 4 ? class + 1 : (5 + class % 4) << (class / 4 - 1));
}

// The smallest class that holds `size` bytes, of which there is at least one.
static size_t class_holding(size_t size) {
  size_t last_line = (size - 1) / MG_CACHE_LINE;
  int doublings = 61 - __builtin_clzll(last_line | 4);
  return 4 * (size_t)doublings + (last_line >> doublings);
}

static void empty_thread_pool(void *unused) {
  for (size_t class = 0; class < SMALL_CLASSES; class++) {
    for (FreeBlock *block = thread_pool.by_class[class], *next; block; block = next) {
      next = block->next;
      free(block);
    }
  }
  thread_pool = (ThreadPool){.guard = thread_pool.guard};
}

MgGuard **mg_thread_guard(void) { return &thread_pool.guard; }

static void empty_pools(void) {
  empty_thread_pool(NULL);
  mg_free_large_blocks();
}

static _Noreturn void out_of_memory(size_t size) {
  mg_stop(MG_OUT_OF_MEMORY, "out of memory: cannot allocate %zu bytes", size);
}

static void *fresh_block(size_t alignment, size_t size) {
  bool huge = size >= HUGE_PAGE;
  if (huge && alignment < HUGE_PAGE) alignment = HUGE_PAGE;
  void *block;
  if (posix_memalign(&block, alignment, size) != 0) return NULL;
  if (huge) madvise(block, size, MADV_HUGEPAGE);
  return block;
}

// The last resort, and the only one when pooling is off.
static void *exact_block(size_t alignment, size_t size) {
  void *block = fresh_block(alignment, size);
  if (block) return block;
  empty_pools();
  block = fresh_block(alignment, size);
  if (!block) out_of_memory(size);
  return block;
}

static void *recorded(ThreadPool *pool, void *block) {
  return pool->guard ? mg_record_block(pool->guard, block) : block;
}

static __attribute__((noinline)) void *allocate_slowly(size_t size, size_t class) {
  if (size > PTRDIFF_MAX) out_of_memory(size);
  void *block = NULL;
  if (pooling && class >= SMALL_CLASSES) block = mg_take_large_block(size);
  if (pooling && !block) block = fresh_block(MG_CACHE_LINE, class_size(class));
  return recorded(&thread_pool, block ? block : exact_block(MG_CACHE_LINE, size));
}

void *_mlir_memref_to_llvm_alloc(size_t size) {
  size_t class = class_holding(size ? size : 1);
  ThreadPool *pool = &thread_pool;
  FreeBlock *block = class < SMALL_CLASSES ? pool->by_class[class] : NULL;
  if (!block) return allocate_slowly(size, class);
  pool->by_class[class] = block->next;
  pool->room += class_size(class);
  return recorded(pool, block);
}

void *_mlir_memref_to_llvm_aligned_alloc(size_t alignment, size_t size) {
  if (alignment <= MG_CACHE_LINE) return _mlir_memref_to_llvm_alloc(size);
  return recorded(&thread_pool, exact_block(alignment, size));
}

// A full pool starts afresh, so that sizes no longer in use cannot crowd out those that are.
static __attribute__((noinline)) void restart_thread_pool(void) {
  empty_thread_pool(NULL);
  thread_pool.room = MOST_KEPT_BY_THREAD;
  pthread_setspecific(thread_exit, &thread_pool);
}

void _mlir_memref_to_llvm_free(void *block) {
  if (!block) return;
  ThreadPool *pool = &thread_pool;
  if (pool->guard) mg_forget_block(pool->guard, block);
  size_t capacity = pooling && (uintptr_t)block % MG_CACHE_LINE == 0 ? malloc_usable_size(block) : 0;
  if (capacity < MG_CACHE_LINE) {
    free(block);
    return;
  }
  size_t class = class_holding(capacity + 1) - 1; // the largest that the block can serve
  if (class >= SMALL_CLASSES) {
    mg_keep_large_block(block, capacity);
    return;
  }
  if (pool->room < class_size(class)) restart_thread_pool();
  pool->room -= class_size(class);
  ((FreeBlock *)block)->next = pool->by_class[class];
  pool->by_class[class] = block;
}

void mg_release(void *block) { _mlir_memref_to_llvm_free(block); }

// MG_POOL=0 shows a memory checker each block's exact size and lifetime.
__attribute__((constructor)) static void open_pools(void) {
  const char *setting = getenv("MG_POOL");
  pooling = !(setting && strcmp(setting, "0") == 0) && pthread_key_create(&thread_exit, empty_thread_pool) == 0;
}

__attribute__((destructor(MG_UNLOAD_MEMORY))) static void close_pools(void) {
  if (atomic_exchange(&pooling, false)) pthread_key_delete(thread_exit);
  empty_pools();
}
