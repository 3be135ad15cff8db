// What `vector.print` calls, and the clocks.
#include "runner.h"

#include <time.h>

RUNNER void printI64(int64_t value) { printf("%" PRId64, value); }
RUNNER void printU64(uint64_t value) { printf("%" PRIu64, value); }
RUNNER void printF64(double value) { printf("%g", value); }
RUNNER void printF32(float value) { printf("%g", value); }
RUNNER void printF16(uint16_t bits) { printf("%g", half_value(bits)); }
RUNNER void printBF16(uint16_t bits) { printf("%g", bfloat_value(bits)); }
RUNNER void printString(const char *text) { fputs(text, stdout); }
RUNNER void printOpen(void) { fputs("( ", stdout); }
RUNNER void printClose(void) { fputs(" )", stdout); }
RUNNER void printComma(void) { fputs(", ", stdout); }
RUNNER void printNewline(void) { putchar('\n'); }

RUNNER void printFlops(double flops) {
  fflush(stdout);
  fprintf(stderr, "%f GFLOPS\n", flops / 1e9);
}

static int64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

RUNNER int64_t _mlir_ciface_nanoTime(void) { return nanoseconds(); }
RUNNER double rtclock(void) { return (double)nanoseconds() / 1e9; }
