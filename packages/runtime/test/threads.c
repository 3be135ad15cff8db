#include <dirent.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenario.h"

static void count_visits(void *visits, int64_t begin, int64_t end) {
  assert(begin < end);
  for (; begin < end; begin++) ((int *)visits)[begin]++;
}

static void *run_loops(void *unused) {
  for (int tasks = 0; tasks < 300; tasks++) {
    int visits[300] = {0};
    mg_parallel_for(count_visits, visits, tasks);
    for (int i = 0; i < 300; i++) assert(visits[i] == (i < tasks));
  }
  return NULL;
}

static void each_task_once(void) {
  for (int round = 0; round < 20; round++) run_loops(NULL);
}

static void add_lengths(void *total, int64_t begin, int64_t end) { *(_Atomic int64_t *)total += end - begin; }

static void very_many_tasks(void) {
  _Atomic int64_t total = 0;
  mg_parallel_for(add_lengths, &total, INT64_C(10) << 30);
  assert(total == INT64_C(10) << 30);
}

// Ends only if two threads run it at once, each with half a megabyte of stack.
static void meet(void *arrivals, int64_t begin, int64_t end) {
  volatile char stack[512 << 10];
  for (size_t i = sizeof stack; i > 0; i -= 1024) stack[i - 1] = 0;
  for (++*(atomic_int *)arrivals; *(atomic_int *)arrivals < 2;) sched_yield();
}

static void two_at_once(void) {
  atomic_int arrivals = 0;
  mg_parallel_for(meet, &arrivals, 2);
}

static void after_sleeping(void) {
  two_at_once();
  usleep(20 * 1000);
  two_at_once();
}

static int thread_count(void) {
  DIR *folder = opendir("/proc/self/task");
  int count = 0;
  for (struct dirent *entry; (entry = readdir(folder));) count += entry->d_name[0] != '.';
  closedir(folder);
  return count;
}

static void lazy_start(void) {
  mg_parallel_for(count_visits, &(int){0}, 1);
  assert(thread_count() == 1);
  two_at_once();
  assert(thread_count() == 2);
}

static void run_inner_loops(void *unused, int64_t begin, int64_t end) { run_loops(NULL); }

static void nested(void) { mg_parallel_for(run_inner_loops, NULL, 8); }

static void several_callers(void) {
  pthread_t callers[4];
  for (int i = 0; i < 4; i++) pthread_create(&callers[i], NULL, run_loops, NULL);
  for (int i = 0; i < 4; i++) pthread_join(callers[i], NULL);
}

static void after_fork(void) {
  two_at_once();
  pid_t child = fork();
  two_at_once();
  if (child == 0) exit(0);
  int status;
  assert(waitpid(child, &status, 0) == child && status == 0);
}

SCENARIOS(SCENARIO(each_task_once), SCENARIO(very_many_tasks), SCENARIO(after_sleeping), SCENARIO(lazy_start),
          SCENARIO(nested), SCENARIO(several_callers), SCENARIO(after_fork))
