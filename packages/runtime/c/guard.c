// Surviving a failure. Code under a guard has its blocks recorded, and a failure jumps back to the guard, which frees
// them. Generated code holds nothing else, so no frame in between needs unwinding.
#include "internal.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

// A resource stands among the blocks with its lowest bit set.
enum { FIRST_SLOTS = 32, RESOURCE = 1 };

struct MgGuard {
  MgGuard *outer;
  jmp_buf way_out;
  MgStatus status;
  MgError *error;
  void (*release_resource)(void *);
  // The live blocks: a hash set with linear probing, never more than half full.
  void **slots;
  size_t slot_count, block_count;
  void *first_slots[FIRST_SLOTS];
};

static size_t home_of(const MgGuard *guard, const void *block) {
  return ((uintptr_t)block * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (guard->slot_count - 1);
}

// Where the block is, or else where it would go.
static size_t slot_of(const MgGuard *guard, const void *block) {
  size_t slot = home_of(guard, block);
  while (guard->slots[slot] && guard->slots[slot] != block) slot = (slot + 1) & (guard->slot_count - 1);
  return slot;
}

static bool grow(MgGuard *guard) {
  void **old = guard->slots, **slots = calloc(2 * guard->slot_count, sizeof *slots);
  if (!slots) return false;
  size_t old_count = guard->slot_count;
  guard->slots = slots;
  guard->slot_count *= 2;
  for (size_t i = 0; i < old_count; i++)
    if (old[i]) slots[slot_of(guard, old[i])] = old[i];
  if (old != guard->first_slots) free(old);
  return true;
}

void *mg_record_block(MgGuard *guard, void *block) {
  guard->slots[slot_of(guard, block)] = block;
  if (2 * ++guard->block_count > guard->slot_count && !grow(guard)) mg_stop(MG_OUT_OF_MEMORY, "out of memory");
  return block;
}

void mg_forget_block(MgGuard *guard, void *block) {
  size_t gap = slot_of(guard, block), mask = guard->slot_count - 1;
  if (!guard->slots[gap]) return; // linked C allocated it
  guard->block_count--;
  // A later block moves into the gap if its search would otherwise stop there.
  for (size_t slot = (gap + 1) & mask; guard->slots[slot]; slot = (slot + 1) & mask) {
    if (((slot - home_of(guard, guard->slots[slot])) & mask) < ((slot - gap) & mask)) continue;
    guard->slots[gap] = guard->slots[slot];
    gap = slot;
  }
  guard->slots[gap] = NULL;
}

void mg_hold_resource(void *resource, void (*release)(void *)) {
  MgGuard *guard = *mg_thread_guard();
  if (!guard) return;
  guard->release_resource = release;
  mg_record_block(guard, (char *)resource + RESOURCE);
}

void mg_drop_resource(void *resource) {
  MgGuard *guard = *mg_thread_guard();
  if (guard) mg_forget_block(guard, (char *)resource + RESOURCE);
}

static void release_all(const MgGuard *guard) {
  for (size_t i = 0; i < guard->slot_count; i++) {
    char *held = guard->slots[i];
    if ((uintptr_t)held & RESOURCE) guard->release_resource(held - RESOURCE);
    else mg_release(held);
  }
}

void mg_leave_guard(MgGuard *guard, MgStatus status, const char *location, const char *format, va_list arguments) {
  char *message = guard->error->message;
  int used = location ? snprintf(message, MG_MESSAGE_SIZE / 2, "%.500s: ", location) : 0;
  vsnprintf(message + used, MG_MESSAGE_SIZE - (size_t)used, format, arguments);
  guard->status = status;
  _longjmp(guard->way_out, 1);
}

// Apart from the function that owns the guard, whose variables would be indeterminate after the jump.
static __attribute__((noinline)) void attempt(MgGuard *guard, MgBody *body, void *context, int64_t begin, int64_t end) {
  if (_setjmp(guard->way_out) == 0) body(context, begin, end);
}

MgStatus mg_run_guarded(MgBody *body, void *context, int64_t begin, int64_t end, MgError *error) {
  MgGuard **current = mg_thread_guard();
  MgGuard guard = {.outer = *current, .error = error, .slots = guard.first_slots, .slot_count = FIRST_SLOTS};
  *current = &guard;
  attempt(&guard, body, context, begin, end);
  *current = guard.outer;
  if (guard.status != MG_OK) release_all(&guard);
  if (guard.slots != guard.first_slots) free(guard.slots);
  return guard.status;
}

typedef struct {
  MgBody *body;
  void *context;
  pthread_mutex_t mutex;
  _Atomic int64_t first_failed; // the earliest piece's failure is kept, since it is the one that a lone thread meets
  MgStatus status;
  MgError error;
} GuardedLoop;

static void run_piece(void *context, int64_t begin, int64_t end) {
  GuardedLoop *loop = context;
  if (begin > loop->first_failed) return;
  MgError error;
  MgStatus status = mg_run_guarded(loop->body, loop->context, begin, end, &error);
  if (status == MG_OK) return;
  pthread_mutex_lock(&loop->mutex);
  if (begin < loop->first_failed) loop->first_failed = begin, loop->status = status, loop->error = error;
  pthread_mutex_unlock(&loop->mutex);
}

// Each piece has a guard of its own: the caller may leave only once no other thread is using its memory.
void mg_share_guarded(MgLoopRunner *share, MgBody *body, void *context, int64_t tasks) {
  GuardedLoop loop = {body, context, PTHREAD_MUTEX_INITIALIZER, .first_failed = tasks};
  share(run_piece, &loop, tasks);
  if (loop.status != MG_OK) mg_stop(loop.status, "%s", loop.error.message);
}
