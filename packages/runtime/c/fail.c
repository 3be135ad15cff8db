// The ways in which a program, or a checked call, stops early.
#include "internal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Returns only if there is no guard to leave. The message then follows all earlier output, and the lock is kept, so
// that of several failing threads only one speaks.
static void report(MgStatus status, const char *location, const char *format, va_list arguments) {
  MgGuard *guard = *mg_thread_guard();
  if (guard) mg_leave_guard(guard, status, location, format, arguments);
  fflush(stdout);
  flockfile(stderr);
  if (location) fprintf(stderr, "%s: ", location);
  fputs("error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  fflush(stderr);
}

__attribute__((format(printf, 3, 4))) static _Noreturn void fail_at(MgStatus status, const char *location,
                                                                    const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(status, location, format, arguments);
  va_end(arguments);
  abort();
}

void mg_fail(const char *location, const char *message) { fail_at(MG_CHECK_FAILED, location, "%s", message); }

void mg_fail_number(const char *location, const char *message, double number) {
  fail_at(MG_CHECK_FAILED, location, "%s, but is %.17g", message, number);
}

void mg_fail_index(const char *location, int64_t index, int64_t size) {
  fail_at(MG_CHECK_FAILED, location, "index %" PRId64 " is outside an axis of size %" PRId64, index, size);
}

void mg_fail_sizes(const char *location, const char *message, int64_t first, int64_t second) {
  fail_at(MG_WRONG_SHAPE, location, "%s (%" PRId64 " vs %" PRId64 ")", message, first, second);
}

void mg_fail_memory(const char *location, double elements) {
  mg_stop(MG_OUT_OF_MEMORY, "out of memory: the tensor at %s would have %g elements", location, elements);
}

void mg_stop(MgStatus status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(status, NULL, format, arguments);
  va_end(arguments);
  _exit(MG_EXIT_FAILURE);
}

void mg_fail_with(MgStatus status, const char *message) { mg_stop(status, "%s", message); }

void mg_exit_with(int status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(MG_SYSTEM_ERROR, NULL, format, arguments);
  va_end(arguments);
  _exit(status); // exit() would run destructors under the feet of the other threads
}
