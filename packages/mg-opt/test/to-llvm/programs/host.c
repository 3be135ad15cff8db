// What the programs beside this file call, and the `main` that runs them.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  double *allocated, *aligned;
  int64_t offset, size, stride;
} Row;

typedef struct {
  char *allocated, *aligned;
  int64_t offset, sizes_then_strides[];
} Ranked;

typedef struct {
  int64_t rank;
  Ranked *ranked;
} Unranked;

typedef struct {
  double first;
  Row rest;
} Split;

void run(void);
__attribute__((weak)) void _mlir_ciface_first_and_rest(Split *result, Row *row) { (void)result, (void)row; }

void show_integer(int64_t n) { printf("%lld\n", (long long)n); }

// The sign of a NaN is not defined.
void show_float(double x) { x != x ? puts("nan") : printf("%a\n", x); }

void call_back(void (*function)(int64_t), int64_t n) { function(n); }

void _mlir_ciface_drop_first(Row *result, Row *row) {
  *result = (Row){row->allocated, row->aligned + 1, 0, row->size - 1, 1};
}

void call_first_and_rest(void) {
  double numbers[] = {3, 4, 5};
  Split split;
  _mlir_ciface_first_and_rest(&split, &(Row){numbers, numbers, 0, 3, 1});
  printf("%g, then %lld from %g\n", split.first, (long long)split.rest.size, split.rest.aligned[0]);
}

static void copy_axis(int64_t bytes, int64_t rank, int64_t axis, Ranked *from, int64_t i, Ranked *to, int64_t j) {
  if (axis == rank) {
    memcpy(to->aligned + j * bytes, from->aligned + i * bytes, bytes);
    return;
  }
  int64_t from_stride = from->sizes_then_strides[rank + axis], to_stride = to->sizes_then_strides[rank + axis];
  for (int64_t k = 0; k < from->sizes_then_strides[axis]; k++)
    copy_axis(bytes, rank, axis + 1, from, i + k * from_stride, to, j + k * to_stride);
}

void memrefCopy(int64_t bytes, Unranked *from, Unranked *to) {
  copy_axis(bytes, from->rank, 0, from->ranked, from->ranked->offset, to->ranked, to->ranked->offset);
}

int main(void) { run(); }
