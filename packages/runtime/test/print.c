// Obeys standard input: `t RANK SIZES... VALUES...` prints a tensor, `e` ends the line and `f` fails a check.
// Given the path of MLIR's runner library, it prints tensors with that instead.
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime.h"

static int64_t read_integer(void) {
  int64_t integer;
  if (scanf("%" SCNd64, &integer) != 1) abort();
  return integer;
}

static MgMemRef *read_tensor(int64_t rank) {
  MgMemRef *tensor = calloc(1, sizeof *tensor + 2 * rank * sizeof(int64_t));
  int64_t *sizes = tensor->sizes_then_strides, *strides = sizes + rank, count = 1;
  for (int64_t axis = 0; axis < rank; axis++) sizes[axis] = read_integer();
  for (int64_t axis = rank; axis-- > 0; count *= sizes[axis]) strides[axis] = count;
  tensor->aligned = calloc(count + 1, sizeof(double));
  tensor->offset = 1;
  for (int64_t i = 1; i <= count; i++)
    if (scanf("%lf", tensor->aligned + i) != 1) abort();
  return tensor;
}

int main(int count, char **arguments) {
  typedef void Print(int64_t, const MgMemRef *);
  Print *print = count > 1 ? (Print *)dlsym(dlopen(arguments[1], RTLD_NOW), "printMemrefF64") : mg_print_tensor;
  for (char command; scanf(" %c", &command) == 1;) {
    if (command == 'f') mg_fail_sizes("a%s.mg:1:2", "sizes differ", 3, 2);
    if (command == 'e') mg_print_end();
    if (command != 't') continue;
    int64_t rank = read_integer();
    print(rank, read_tensor(rank));
  }
}
