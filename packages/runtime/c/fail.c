// The ways in which a program stops early.
#include "internal.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Puts the message after all earlier output. The lock is kept, so that of several failing threads only one speaks.
static void begin_last_words(void) {
  fflush(stdout);
  flockfile(stderr);
}

void mg_fail(const char *location, const char *message) {
  begin_last_words();
  fprintf(stderr, "%s: error: %s\n", location, message);
  fflush(stderr);
  abort();
}

void mg_fail_sizes(const char *location, const char *message, int64_t first, int64_t second) {
  begin_last_words();
  fprintf(stderr, "%s: error: %s (%" PRId64 " vs %" PRId64 ")\n", location, message, first, second);
  fflush(stderr);
  abort();
}

void mg_exit_with(int status, const char *format, ...) {
  begin_last_words();
  va_list arguments;
  va_start(arguments, format);
  fputs("error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  fflush(stderr);
  _exit(status); // exit() would run destructors under the feet of the other threads
}
