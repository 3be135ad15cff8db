// What the runtime's files share with each other. Include it first.
#pragma once

#define _GNU_SOURCE
#include <stdarg.h>
#include <stdbool.h>

#include "runtime.h"

enum { MG_CACHE_LINE = 64, MG_MAX_THREADS = 256 };

// Destructors run from the highest number down: workers hand their memory back before the pool closes.
#define MG_UNLOAD_THREADS 103
#define MG_UNLOAD_MEMORY 102
#define MG_UNLOAD_OUTPUT 101

// fail.c. Under a guard each of these leaves it, and the process goes on.
enum { MG_EXIT_FAILURE = 1, MG_EXIT_USAGE = 2 };
MG_INTERNAL _Noreturn void mg_exit_with(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
MG_INTERNAL _Noreturn void mg_stop(MgStatus status, const char *format, ...) __attribute__((format(printf, 2, 3)));

// guard.c
typedef struct MgGuard MgGuard;
typedef void MgLoopRunner(MgBody *body, void *context, int64_t tasks);
MG_INTERNAL MgStatus mg_run_guarded(MgBody *body, void *context, int64_t begin, int64_t end, MgError *error);
MG_INTERNAL void mg_share_guarded(MgLoopRunner *share, MgBody *body, void *context, int64_t tasks);
MG_INTERNAL _Noreturn void mg_leave_guard(MgGuard *guard, MgStatus status, const char *location, const char *format,
                                          va_list arguments);
MG_INTERNAL void *mg_record_block(MgGuard *guard, void *block);
MG_INTERNAL void mg_forget_block(MgGuard *guard, void *block);

// memory.c. Where this thread keeps its innermost guard, which is null outside a checked call.
MG_INTERNAL MgGuard **mg_thread_guard(void);

// settings.c
typedef enum { MG_PLAIN, MG_JSON, MG_MEMREF, MG_FORMAT_COUNT } MgFormat;
typedef struct {
  MgFormat format;
  int threads;
} MgSettings;
MG_INTERNAL const MgSettings *mg_settings(void);

// threads.c
MG_INTERNAL int64_t mg_nanoseconds(void);

// digits.c
enum { MG_DIGITS_SIZE = 32 };
MG_INTERNAL uint64_t mg_power_of_five(int exponent);
MG_INTERNAL void mg_exact_digits(char text[MG_DIGITS_SIZE], double finite);

// large_blocks.c
MG_INTERNAL void *mg_take_large_block(size_t size);
MG_INTERNAL void mg_keep_large_block(void *block, size_t capacity);
MG_INTERNAL void mg_free_large_blocks(void);

// formats.c. Each writes one item to standard output.
typedef struct {
  int64_t rank, offset;
  const double *data;
  const int64_t *sizes, *strides;
} MgTensor;
MG_INTERNAL void mg_write_plain(const MgTensor *tensor, bool starts_line);
MG_INTERNAL void mg_write_json(const MgTensor *tensor, bool starts_line);
MG_INTERNAL void mg_write_memref(const MgTensor *tensor, bool starts_line);
MG_INTERNAL void mg_write_plain_text(const char *text, bool starts_line);
MG_INTERNAL void mg_write_json_text(const char *text, bool starts_line);
MG_INTERNAL void mg_write_memref_text(const char *text, bool starts_line);

// print.c
MG_INTERNAL MgTensor mg_tensor_of(int64_t rank, const MgMemRef *memref);
MG_INTERNAL void mg_check_standard_output(void);
