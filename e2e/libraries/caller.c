// Calls two libraries. Its argument is how many rounds each of four threads makes. It prints only what is wrong.
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "model.h"
#include "other.h"

#define EXPECT(condition) ((condition) ? (void)0 : (void)printf("line %d: %s\n", __LINE__, #condition))
#define EXPECT_FAILURE(call, status, words) EXPECT((call) == (status) && strstr(error.message, words))
#define EXPECT_DATA(tensor, ...) expect_data(__LINE__, tensor, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}))

static const double six[] = {1, 2, 3, 4, 5, 6};

static void expect_data(int line, mg_tensor tensor, const double *wanted, size_t bytes) {
  size_t count = 1;
  for (int axis = 0; axis < tensor.rank; axis++) count *= (size_t)tensor.sizes[axis];
  if (count * sizeof(double) != bytes || memcmp(tensor.data, wanted, bytes) != 0) printf("line %d: other data\n", line);
  mg_release(tensor.allocated);
}

static mg_tensor strided(const double *data, int64_t rows, int64_t cols, int64_t row_step, int64_t col_step) {
  return (mg_tensor){.data = (double *)data, .rank = 2, .sizes = {rows, cols}, .strides = {row_step, col_step}};
}

static void succeed(double k) {
  mg_tensor r, s;
  double number;
  EXPECT(model_twice(&r, strided(six, 3, 2, 1, 3), NULL) == MG_OK && r.sizes[0] == 3 && r.strides[0] == 2);
  EXPECT(other_free(&s, r, NULL) == MG_OK);
  EXPECT_DATA(r, 2, 8, 4, 10, 6, 12);
  EXPECT_DATA(s, 10, 14, 18);
  EXPECT(model_product(&r, strided(six + 5, 2, 2, -3, -2), strided(&k, 2, 1, 0, 0), NULL) == MG_OK);
  EXPECT_DATA(r, 10 * k, 4 * k);
  EXPECT(model_scaled(&number, &r, &s, k, mg_vector(six, 2), NULL) == MG_OK && number == 3 * k);
  EXPECT_DATA(r, k, 2 * k);
  EXPECT_DATA(s, 1, 2);
  mg_tensor cube = {.data = (double *)six + 1, .rank = 3, .sizes = {2, 2, 2}, .strides = {-1, 0, 4}};
  EXPECT(model_same(&r, cube, NULL) == MG_OK);
  EXPECT_DATA(r, 2, 6, 2, 6, 1, 5, 1, 5);
  EXPECT(model_twice(&r, mg_matrix(NULL, 0, 5), NULL) == MG_OK && r.sizes[0] == 0 && r.sizes[1] == 5);
  mg_release(r.allocated);
  EXPECT(model_answer(&number, NULL) == MG_OK && number == 42);
}

static void fail(void) {
  mg_error error;
  mg_tensor r = mg_vector(six, 1), a = strided(six, 3, 2, 1, 3);
  EXPECT_FAILURE(model_twice(&r, mg_vector(six, 6), &error), MG_WRONG_SHAPE, "must have rank 2, but has rank 1");
  EXPECT_FAILURE(model_twice(&r, mg_matrix(six, -1, 2), &error), MG_WRONG_SHAPE, "negative");
  EXPECT_FAILURE(model_twice(&r, mg_matrix(NULL, 1, 2), &error), MG_WRONG_SHAPE, "null");
  EXPECT_FAILURE(model_fixed(&r, a, &error), MG_WRONG_SHAPE, "argument 1 of 'fixed' does not fit");
  EXPECT_FAILURE(model_product(&r, a, a, &error), MG_WRONG_SHAPE, "model.mg:3:");
  mg_tensor two = mg_vector(six, 2), three = mg_vector(six, 3);
  EXPECT_FAILURE(model_tied(&r.scalar, 2, two, three, &error), MG_WRONG_SHAPE, "dimension 0 of 'y' is not 'n'");
  EXPECT_FAILURE(model_tied(&r.scalar, 3, two, two, &error), MG_WRONG_SHAPE, "dimension 0 of 'x' is not 'n'");
  EXPECT_FAILURE(model_positive(&r, strided(&(double){-1}, 40, 40, 0, 0), &error), MG_CHECK_FAILED, "must be positive");
  EXPECT_FAILURE(model_huge(&r, &r, a, 1e15, &error), MG_OUT_OF_MEMORY, "out of memory");
  EXPECT_FAILURE(model_twice(&r, strided(six, INT64_MAX, 4, 0, 0), &error), MG_OUT_OF_MEMORY, "out of memory");
  EXPECT(model_fixed(&r, a, NULL) == MG_WRONG_SHAPE && !r.data && !r.allocated);
}

// Large enough for the pool's threads.
static void multiply(double k) {
  enum { N = 160 };
  mg_tensor r;
  EXPECT(model_product(&r, strided(&k, N, N, 0, 0), strided(six + 1, N, N, 0, 0), NULL) == MG_OK);
  int wrong = 0;
  for (int i = 0; i < N * N; i++) wrong += r.data[i] != 2 * N * k;
  EXPECT(wrong == 0);
  mg_release(r.allocated);
}

static int rounds;

static void *call_often(void *k) {
  multiply(*(double *)k);
  for (int round = 0; round < rounds; round++) succeed(*(double *)k + round), fail();
  return NULL;
}

int main(int count, char **words) {
  rounds = count > 1 ? atoi(words[1]) : 1;
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, call_often, (void *)&six[i]);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);

  pid_t child = fork();
  multiply(7), succeed(7), fail();
  if (child == 0) return 0;
  int status;
  EXPECT(waitpid(child, &status, 0) == child && status == 0);
  puts("done");
}
