// The thread pool. It runs one loop at a time; a loop that finds it taken, nested or from another thread, runs inline.
//
// Each thread has a contiguous share of the loop, the same from call to call, so its data stays in its cache. It claims
// pieces from the front of that share, and then from the back of the others'. Workers never check in: the caller waits
// only for pieces that were claimed, so a worker that is asleep or has no core holds nothing up.
#include "internal.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define OWN_LINE _Alignas(2 * MG_CACHE_LINE) // lines are prefetched in pairs

enum { SPIN_NANOSECONDS = 300 * 1000, WORKER_STACK = 8 << 20 };

typedef struct {
  _Alignas(8) uint32_t begin;
  uint32_t end;
} Range;

// A number that threads wait on: spinning at first, and then asleep.
typedef struct {
  OWN_LINE atomic_uint value;
  atomic_uint sleepers;
} Signal;

static struct {
  OWN_LINE atomic_bool taken;
  int worker_count;
  pthread_t workers[MG_MAX_THREADS];

  // The loop. A worker reads its body only while it holds a piece, which keeps the caller from moving on.
  OWN_LINE MgBody *body;
  void *context;
  int64_t first_task;
  atomic_int share_count;
  atomic_bool closing;

  Signal loops_begun, unfinished_tasks;
  struct {
    OWN_LINE _Atomic Range unclaimed;
  } shares[MG_MAX_THREADS];
} pool;

int64_t mg_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
}

// An idle worker `yields` its core to whoever wants it. The caller does not: it would lose a whole time slice.
static void await_change(Signal *signal, unsigned old, bool yields) {
  for (int64_t deadline = mg_nanoseconds() + SPIN_NANOSECONDS; mg_nanoseconds() < deadline;) {
    for (int spins = 0; spins < 256; spins++, relax())
      if (signal->value != old) return;
    if (yields) sched_yield();
  }
  signal->sleepers++;
  while (signal->value == old) syscall(SYS_futex, &signal->value, FUTEX_WAIT_PRIVATE, old, NULL, NULL, 0);
  signal->sleepers--;
}

static void wake(Signal *signal, int threads) {
  if (signal->sleepers > 0) syscall(SYS_futex, &signal->value, FUTEX_WAKE_PRIVATE, threads, NULL, NULL, 0);
}

// Takes a quarter of what is left, so that pieces are few and yet the threads finish together.
static bool claim(_Atomic Range *share, bool from_front, Range *piece) {
  Range left = *share, rest;
  do {
    if (left.begin == left.end) return false;
    uint32_t size = (left.end - left.begin + 3) / 4, cut = from_front ? left.begin + size : left.end - size;
    Range front = {left.begin, cut}, back = {cut, left.end};
    *piece = from_front ? front : back;
    rest = from_front ? back : front;
  } while (!atomic_compare_exchange_weak(share, &left, rest));
  return true;
}

static void work(int self) {
  int share_count = pool.share_count;
  for (int step = 0; step < share_count; step++) {
    int owner = (self + step) % share_count;
    for (Range piece; claim(&pool.shares[owner].unclaimed, owner == self, &piece);) {
      pool.body(pool.context, pool.first_task + piece.begin, pool.first_task + piece.end);
      if ((pool.unfinished_tasks.value -= piece.end - piece.begin) == 0) wake(&pool.unfinished_tasks, 1);
    }
  }
}

static void *worker_main(void *self) {
  for (;;) {
    unsigned loop = pool.loops_begun.value;
    if (pool.closing) return NULL;
    work((int)(intptr_t)self);
    await_change(&pool.loops_begun, loop, true);
  }
}

// If the system refuses a thread, the others take over its share.
static void start_workers(int count) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, WORKER_STACK);
  sigset_t all, hosts; // the host's signal handlers belong on the host's threads
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &hosts);
  for (; pool.worker_count < count; pool.worker_count++) {
    void *self = (void *)(intptr_t)(pool.worker_count + 1);
    if (pthread_create(&pool.workers[pool.worker_count], &attributes, worker_main, self) != 0) break;
  }
  pthread_sigmask(SIG_SETMASK, &hosts, NULL);
  pthread_attr_destroy(&attributes);
}

static void run_loop(int64_t tasks, int threads) {
  int shares = tasks < threads ? (int)tasks : threads;
  atomic_store_explicit(&pool.share_count, shares, memory_order_relaxed);
  atomic_store_explicit(&pool.unfinished_tasks.value, (unsigned)tasks, memory_order_relaxed);
  for (int i = 0; i < shares; i++) {
    Range share = {(uint32_t)(tasks * i / shares), (uint32_t)(tasks * (i + 1) / shares)};
    atomic_store_explicit(&pool.shares[i].unclaimed, share, memory_order_release);
  }
  pool.loops_begun.value++;
  wake(&pool.loops_begun, shares - 1);
  if (pool.worker_count < shares - 1) start_workers(shares - 1);
  work(0);
  for (unsigned left; (left = pool.unfinished_tasks.value) > 0;) await_change(&pool.unfinished_tasks, left, false);
}

// Gives back the pool, which the caller has taken.
static void share_loop(MgBody *body, void *context, int64_t tasks) {
  int threads = mg_settings()->threads;
  pool.body = body;
  pool.context = context;
  for (pool.first_task = 0; pool.first_task < tasks; pool.first_task += INT32_MAX) { // a share counts in 32 bits
    int64_t left = tasks - pool.first_task;
    run_loop(left < INT32_MAX ? left : INT32_MAX, threads);
  }
  atomic_store_explicit(&pool.taken, false, memory_order_release);
}

void mg_parallel_for(MgBody *body, void *context, int64_t tasks) {
  if (tasks <= 0) return;
  if (tasks == 1 || mg_settings()->threads == 1 || pool.taken || atomic_exchange(&pool.taken, true))
    body(context, 0, tasks);
  else if (*mg_thread_guard()) mg_share_guarded(share_loop, body, context, tasks);
  else share_loop(body, context, tasks);
}

static void forget_workers(void) { memset(&pool, 0, sizeof pool); }

// The child of a fork has none of the workers, and starts its own.
__attribute__((constructor)) static void guard_against_fork(void) { pthread_atfork(NULL, NULL, forget_workers); }

// At exit or dlclose. The pool stays taken, so any later loop runs inline.
__attribute__((destructor(MG_UNLOAD_THREADS))) static void stop_workers(void) {
  if (atomic_exchange(&pool.taken, true)) return;
  pool.closing = true;
  pool.loops_begun.value++;
  wake(&pool.loops_begun, MG_MAX_THREADS);
  for (int i = 0; i < pool.worker_count; i++) pthread_join(pool.workers[i], NULL);
}
