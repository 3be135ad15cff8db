#include <stdint.h>
#include <stdlib.h>

typedef struct {
  float *allocated, *aligned;
  int64_t offset, size, stride;
} Row;

void _mlir_ciface_squares(Row *result, int64_t count) {
  float *numbers = malloc(count * sizeof *numbers);
  for (int64_t i = 0; i < count; i++) numbers[i] = (float)(i * i);
  *result = (Row){numbers, numbers, 0, count, 1};
}
