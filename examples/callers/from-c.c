// mgc lib stats.mg && clang-18 from-c.c stats.o -pthread -lm -o from-c && ./from-c
#include <stdio.h>

#include "stats.h"

int main(void) {
  double points[4][2] = {{1, 3}, {2, 5}, {3, 7}, {4, 11}};
  mg_error error;

  mg_tensor covariance;
  if (stats_covariance(&covariance, mg_matrix(points[0], 4, 2), &error) != MG_OK) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  printf("covariance %.3f\n", covariance.data[1]);
  mg_release(covariance.allocated);

  // A column is a vector with a stride.
  mg_tensor x = mg_vector(&points[0][0], 4), y = mg_vector(&points[0][1], 4);
  x.strides[0] = y.strides[0] = 2;
  double slope, intercept, miss;
  if (stats_fit(&slope, &intercept, &miss, x, y, &error) == MG_OK) printf("slope %.3f\n", slope);

  y.sizes[0] = 3;
  if (stats_fit(&slope, &intercept, &miss, x, y, &error) == MG_WRONG_SHAPE) printf("refused: %s\n", error.message);
}
