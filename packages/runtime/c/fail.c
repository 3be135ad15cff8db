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

__attribute__((format(printf, 2, 3))) static _Noreturn void fail_at(const char *location, const char *format, ...) {
  begin_last_words();
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s: error: ", location);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  fflush(stderr);
  abort();
}

void mg_fail(const char *location, const char *message) { fail_at(location, "%s", message); }

void mg_fail_number(const char *location, const char *message, double number) {
  fail_at(location, "%s, but is %.17g", message, number);
}

void mg_fail_index(const char *location, int64_t index, int64_t size) {
  fail_at(location, "index %" PRId64 " is outside an axis of size %" PRId64, index, size);
}

void mg_fail_sizes(const char *location, const char *message, int64_t first, int64_t second) {
  fail_at(location, "%s (%" PRId64 " vs %" PRId64 ")", message, first, second);
}

void mg_fail_memory(const char *location, double elements) {
  mg_exit_with(MG_EXIT_FAILURE, "out of memory: the tensor at %s would have %g elements", location, elements);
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
