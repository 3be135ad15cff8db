// The checked interface to a library: from a caller's strided tensors to MLIR's dense descriptors and back.
#include "internal.h"

#include <inttypes.h>
#include <string.h>

// As in the compiler: beyond any memory, and far from overflowing a count of bytes.
#define MOST_ELEMENTS 0x1p50

// A scalar is one word. A descriptor is a word for each of its fields, sizes and strides.
typedef union {
  double number;
  double *pointer;
  int64_t integer;
} Word;

enum { ALLOCATED, ALIGNED, OFFSET, SIZES };

typedef struct {
  MgPackedFunction *function;
  const char *name, *result_ranks, *argument_ranks;
  MgHostTensor *results;
  const MgHostTensor *arguments;
} Call;

// Set by cpu_check.c, in any library that uses this runtime and cannot run here.
MG_PUBLIC const char *mg_cpu_problem;

static int rank_at(const char *ranks, size_t position) { return ranks[position] - '0'; }

static size_t words_for(int64_t rank) { return rank == 0 ? 1 : SIZES + 2 * (size_t)rank; }

static size_t words_for_all(const char *ranks) {
  size_t words = 0;
  for (size_t i = 0; ranks[i]; i++) words += words_for(rank_at(ranks, i));
  return words;
}

static void check_argument(const Call *call, size_t position) {
  const MgHostTensor *tensor = &call->arguments[position];
  int rank = rank_at(call->argument_ranks, position);
  size_t number = position + 1;
  if (tensor->rank != rank)
    mg_stop(MG_WRONG_SHAPE, "argument %zu of '%s' must have rank %d, but has rank %" PRId64, number, call->name, rank,
            tensor->rank);
  double span = 1; // leaves out a 0, since the strides of an empty tensor must fit too
  bool is_empty = false;
  for (int axis = 0; axis < rank; axis++) {
    int64_t size = tensor->sizes[axis];
    if (size < 0)
      mg_stop(MG_WRONG_SHAPE, "argument %zu of '%s' has a negative size, %" PRId64, number, call->name, size);
    if (size == 0) is_empty = true;
    else span *= (double)size;
  }
  if (span > MOST_ELEMENTS)
    mg_stop(MG_OUT_OF_MEMORY, "out of memory: argument %zu of '%s' spans %g elements", number, call->name, span);
  if (rank > 0 && !is_empty && !tensor->data)
    mg_stop(MG_WRONG_SHAPE, "argument %zu of '%s' has elements, but its data is null", number, call->name);
}

// Copies the axes from `axis` on, and gives the end of what it wrote.
static double *gather(double *to, const double *from, const MgHostTensor *tensor, int axis) {
  int64_t size = tensor->sizes[axis], stride = tensor->strides[axis];
  if (axis + 1 < tensor->rank) {
    for (int64_t i = 0; i < size; i++) to = gather(to, from + i * stride, tensor, axis + 1);
    return to;
  }
  for (int64_t i = 0; i < size; i++) to[i] = from[i * stride];
  return to + size;
}

// The descriptor's `allocated` is null unless the elements had to be copied.
static void describe(Word *descriptor, const MgHostTensor *tensor) {
  int64_t rank = tensor->rank, count = 1;
  bool is_dense = true;
  for (int64_t axis = rank - 1; axis >= 0; axis--) {
    descriptor[SIZES + axis].integer = tensor->sizes[axis];
    descriptor[SIZES + rank + axis].integer = count;
    if (tensor->sizes[axis] != 1 && tensor->strides[axis] != count) is_dense = false;
    count *= tensor->sizes[axis];
  }
  double *copy = is_dense || count == 0 ? NULL : _mlir_memref_to_llvm_alloc((size_t)count * sizeof(double));
  if (copy) gather(copy, tensor->data, tensor, 0);
  descriptor[ALLOCATED].pointer = copy;
  descriptor[ALIGNED].pointer = copy ? copy : tensor->data;
  descriptor[OFFSET].integer = 0;
}

static MgHostTensor result_from(const Word *words, int rank) {
  if (rank == 0) return (MgHostTensor){.scalar = words->number};
  MgHostTensor tensor = {words[ALIGNED].pointer + words[OFFSET].integer, rank, .allocated = words[ALLOCATED].pointer};
  memcpy(tensor.sizes, words + SIZES, (size_t)rank * sizeof(Word));
  memcpy(tensor.strides, words + SIZES + rank, (size_t)rank * sizeof(Word));
  return tensor;
}

static void carry_out(void *context, int64_t unused_begin, int64_t unused_end) {
  const Call *call = context;
  if (mg_cpu_problem) mg_stop(MG_SYSTEM_ERROR, "this library was %s", mg_cpu_problem);
  size_t argument_count = strlen(call->argument_ranks), argument_words = words_for_all(call->argument_ranks);
  for (size_t i = 0; i < argument_count; i++) check_argument(call, i);

  Word words[argument_words + words_for_all(call->result_ranks)], *next = words;
  for (size_t i = 0; i < argument_count; next += words_for(call->arguments[i++].rank)) {
    if (call->arguments[i].rank == 0) next->number = call->arguments[i].scalar;
    else describe(next, &call->arguments[i]);
  }
  call->function(words + argument_words, words);

  next = words;
  for (size_t i = 0; i < argument_count; next += words_for(call->arguments[i++].rank))
    if (call->arguments[i].rank > 0) mg_release(next[ALLOCATED].pointer);
  for (size_t i = 0; call->result_ranks[i]; next += words_for(call->results[i++].rank))
    call->results[i] = result_from(next, rank_at(call->result_ranks, i));
}

int mg_call_checked(MgPackedFunction *function, const char *name, const char *result_ranks, const char *argument_ranks,
                    MgHostTensor *results, const MgHostTensor *arguments, MgError *error) {
  Call call = {function, name, result_ranks, argument_ranks, results, arguments};
  MgError unwanted;
  return mg_run_guarded(carry_out, &call, 0, 0, error ? error : &unwanted);
}
