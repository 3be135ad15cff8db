// Calls two libraries for the GPU, beside one for the CPU: once so that a check fails, and then from several threads.
#include <pthread.h>
#include <stdio.h>

#include "first.h"
#include "plain.h"
#include "second.h"

enum { THREADS = 4, CALLS = 50 };

static _Atomic int wrong;

static void *call_both(void *seed) {
  for (int i = 0; i < CALLS; i++) {
    double data[] = {*(double *)seed, i, 3};
    mg_tensor sums, negatives;
    if (first_doubled_at(&sums, mg_vector(data, 3), 0, NULL) || second_negated(&negatives, sums, NULL)) {
      wrong++;
      return NULL;
    }
    wrong += negatives.data[1] != -2 * (data[0] + i);
    mg_release(sums.allocated);
    mg_release(negatives.allocated);
  }
  return NULL;
}

int main(void) {
  double seeds[THREADS] = {100, 200, 300, 400}, same;
  mg_tensor result;
  mg_error error;
  if (plain_same(&same, 1, NULL) != MG_OK) return 1;
  int status = first_doubled_at(&result, mg_vector(seeds, 3), 7, &error);
  printf("%d %s\n", status, error.message);
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, call_both, &seeds[i]);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  printf("%d wrong\n", wrong);
}
