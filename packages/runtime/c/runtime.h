// What the runtime offers. src/abi.ts describes the part that generated code calls.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Every library carries a copy of the runtime. Weak symbols let several link into one program, which keeps the first.
#define MG_PUBLIC __attribute__((weak, visibility("default")))
#define MG_INTERNAL __attribute__((weak, visibility("hidden")))

// MLIR's descriptor of a ranked memref.
typedef struct {
  double *allocated, *aligned;
  int64_t offset;
  int64_t sizes_then_strides[];
} MgMemRef;

typedef void MgBody(void *context, int64_t begin, int64_t end);

MG_PUBLIC void mg_print_tensor(int64_t rank, const MgMemRef *tensor);
MG_PUBLIC void mg_print_text(const char *text);
MG_PUBLIC void mg_print_end(void);
MG_PUBLIC _Noreturn void mg_fail(const char *location, const char *message);
MG_PUBLIC _Noreturn void mg_fail_number(const char *location, const char *message, double number);
MG_PUBLIC _Noreturn void mg_fail_index(const char *location, int64_t index, int64_t size);
MG_PUBLIC _Noreturn void mg_fail_sizes(const char *location, const char *message, int64_t first, int64_t second);
MG_PUBLIC _Noreturn void mg_fail_memory(const char *location, double elements);
MG_PUBLIC void mg_parallel_for(MgBody *body, void *context, int64_t tasks);

// What only a program with a `main` calls. It is in io/.
MG_PUBLIC void mg_declare_input(const char *name, const char *type, int64_t rank, const char *fallback);
MG_PUBLIC void mg_declare_output(const char *name);
MG_PUBLIC void mg_parse_arguments(void);
MG_PUBLIC void mg_read_number(const char *name, int64_t zero, const MgMemRef *scalar);
MG_PUBLIC void mg_open_input(const char *name, int64_t one, const MgMemRef *sizes);
MG_PUBLIC void mg_read_input(int64_t rank, const MgMemRef *tensor);
MG_PUBLIC void mg_write_output(const char *name, int64_t rank, const MgMemRef *tensor);
MG_PUBLIC void mg_profile_start(const char *labels);
MG_PUBLIC void mg_profile_enter(void);
MG_PUBLIC void mg_profile_leave(int64_t row, int64_t flops, int64_t bytes);
MG_PUBLIC void mg_profile_report(void);

// What `--finalize-memref-to-llvm=use-generic-functions` calls in place of malloc, aligned_alloc and free.
MG_PUBLIC void *_mlir_memref_to_llvm_alloc(size_t size);
MG_PUBLIC void *_mlir_memref_to_llvm_aligned_alloc(size_t alignment, size_t size);
MG_PUBLIC void _mlir_memref_to_llvm_free(void *block);

// The checked interface. mgfront's header declares the same layouts, as mg_tensor and mg_error.
enum { MG_MAX_HOST_RANK = 8, MG_MESSAGE_SIZE = 1024 };
typedef enum { MG_OK, MG_WRONG_SHAPE, MG_CHECK_FAILED, MG_OUT_OF_MEMORY, MG_SYSTEM_ERROR } MgStatus;
typedef struct {
  double *data;
  int64_t rank, sizes[MG_MAX_HOST_RANK], strides[MG_MAX_HOST_RANK];
  double scalar;
  void *allocated;
} MgHostTensor;
typedef struct {
  char message[MG_MESSAGE_SIZE];
} MgError;

// Each parameter points to a struct of descriptors and doubles.
typedef void MgPackedFunction(void *results, void *arguments);

// What each `mg_checked_NAME` calls. A list of ranks has a digit for each value.
MG_PUBLIC int mg_call_checked(MgPackedFunction *function, const char *name, const char *result_ranks,
                              const char *argument_ranks, MgHostTensor *results, const MgHostTensor *arguments,
                              MgError *error);

// Takes back the `allocated` pointer of a library function's result.
MG_PUBLIC void mg_release(void *block);

// For cuda/, which only some libraries carry, and which must reach the guard of whichever runtime the program kept.
// A resource that is held, and not dropped, is released if the checked call fails. All have the same `release`.
MG_PUBLIC _Noreturn void mg_fail_with(MgStatus status, const char *message);
MG_PUBLIC void mg_hold_resource(void *resource, void (*release)(void *));
MG_PUBLIC void mg_drop_resource(void *resource);
