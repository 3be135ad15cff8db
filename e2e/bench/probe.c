// Measures what this machine can do, on several threads at once.
//   probe THREADS fma | fma256                 prints flops per second, at the widest vectors or at 256 bits
//   probe THREADS read BYTES | copy BYTES      prints bytes per second over BYTES in all, of which a copy writes half
// The figure is the best of several trials, since a disturbance only ever slows one down.
#define _GNU_SOURCE
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#if defined(__AVX512F__)
#define WIDEST 64
#elif defined(__AVX__)
#define WIDEST 32
#else
#define WIDEST 16
#endif

typedef double Widest __attribute__((vector_size(WIDEST)));
typedef double Bits256 __attribute__((vector_size(32)));

// Enough independent chains to hide an FMA's latency, and few enough to stay in 16 registers.
enum { CHAINS = 12, FMA_TRIPS = 4 << 20, STREAMS = 4, BYTES_PER_TRIAL = 256 << 20, TRIALS = 15, HUGE_PAGE = 2 << 20 };

static volatile double one = 1;
static _Thread_local volatile Widest sink;

// Each gives the flops or the bytes of one trial.
typedef double Trial(Widest *data, size_t count);

#define FMA_TRIAL(name, Vector)                                                                                        \
  __attribute__((min_vector_width(8 * sizeof(Vector)))) static double name(Widest *data, size_t count) {               \
    Vector sums[CHAINS], factor = (Vector){0} + one / 2, term = (Vector){0} + one;                                     \
    for (int i = 0; i < CHAINS; i++) sums[i] = term * i;                                                               \
    for (int trip = 0; trip < FMA_TRIPS; trip++)                                                                       \
      _Pragma("unroll") for (int i = 0; i < CHAINS; i++) sums[i] = sums[i] * factor + term;                            \
    volatile Vector kept;                                                                                              \
    for (int i = 0; i < CHAINS; i++) kept = sums[i];                                                                   \
    return 2.0 * FMA_TRIPS * CHAINS * sizeof(Vector) / sizeof(double);                                                 \
  }
FMA_TRIAL(fma_widest, Widest)
FMA_TRIAL(fma_256, Bits256)

static size_t passes_over(size_t count) { return BYTES_PER_TRIAL / (count * sizeof(Widest)) + 1; }

// Several streams keep more lines on their way than one does.
static double read_all(Widest *data, size_t count) {
  size_t passes = passes_over(count), length = count / STREAMS;
  Widest sums[STREAMS] = {0};
  for (size_t pass = 0; pass < passes; pass++)
    for (size_t i = 0; i < length; i++)
      for (int stream = 0; stream < STREAMS; stream++) sums[stream] += data[stream * length + i];
  for (int stream = 0; stream < STREAMS; stream++) sink = sums[stream];
  return (double)passes * length * STREAMS * sizeof(Widest);
}

// A loop like a kernel's. The barrier keeps it from becoming memcpy, whose method varies with the C library.
static double copy_half(Widest *data, size_t count) {
  size_t passes = passes_over(count), half = count / 2;
  for (size_t pass = 0; pass < passes; pass++)
    for (size_t i = 0; i < half; i++) {
      data[half + i] = data[i];
      __asm__ volatile("" : : "r"(data) : "memory");
    }
  return 2.0 * passes * half * sizeof(Widest);
}

static struct {
  Trial *trial;
  size_t count;
  int threads;
  pthread_barrier_t together;
} job;

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

typedef struct {
  pthread_t thread;
  double work, starts[TRIALS], ends[TRIALS];
} Worker;

static void *measure(void *self) {
  Worker *worker = self;
  size_t bytes = (job.count * sizeof(Widest) / HUGE_PAGE + 1) * HUGE_PAGE;
  Widest *data = aligned_alloc(HUGE_PAGE, bytes);
  if (!data) perror("probe"), exit(1);
  madvise(data, bytes, MADV_HUGEPAGE);
  memset(data, 0x3f, bytes);
  for (int i = 0; i < TRIALS; i++) {
    pthread_barrier_wait(&job.together);
    worker->starts[i] = seconds();
    worker->work = job.trial(data, job.count);
    worker->ends[i] = seconds();
  }
  free(data);
  return NULL;
}

// A trial lasts from the first thread's start to the last one's end.
static double best_rate(const Worker *workers) {
  double shortest = INFINITY;
  for (int i = 0; i < TRIALS; i++) {
    double start = INFINITY, end = 0;
    for (int t = 0; t < job.threads; t++) start = fmin(start, workers[t].starts[i]), end = fmax(end, workers[t].ends[i]);
    shortest = fmin(shortest, end - start);
  }
  return job.threads * workers[0].work / shortest;
}

int main(int argc, char **argv) {
  static const char *const names[] = {"fma", "fma256", "read", "copy"};
  static Trial *const trials[] = {fma_widest, fma_256, read_all, copy_half};
  for (int i = 0; i < 4 && argc > 2; i++)
    if (strcmp(argv[2], names[i]) == 0) job.trial = trials[i];
  if (!job.trial || (job.threads = atoi(argv[1])) < 1) {
    fputs("usage: probe THREADS fma|fma256|read|copy [BYTES]\n", stderr);
    return 2;
  }
  job.count = (argc > 3 ? strtoull(argv[3], NULL, 10) : 0) / job.threads / sizeof(Widest) + STREAMS;
  pthread_barrier_init(&job.together, NULL, job.threads);
  Worker workers[job.threads];
  for (int t = 0; t < job.threads; t++)
    if ((errno = pthread_create(&workers[t].thread, NULL, measure, &workers[t]))) perror("probe"), exit(1);
  for (int t = 0; t < job.threads; t++) pthread_join(workers[t].thread, NULL);
  printf("%.6g\n", best_rate(workers));
}
