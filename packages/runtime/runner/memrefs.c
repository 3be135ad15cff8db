// Printing and comparing whole memrefs, for each type of element.
#include "runner.h"

typedef struct {
  void (*write)(FILE *file, const void *data, int64_t offset);
  bool (*agrees)(const void *actual, const void *expected, int64_t offset);
} Element;

static void write_numbers(FILE *file, const char *name, const int64_t *numbers, int64_t count) {
  fprintf(file, " %s = [", name);
  for (int64_t i = 0; i < count; i++) fprintf(file, "%s%" PRId64, i ? ", " : "", numbers[i]);
  fputc(']', file);
}

static void write_descriptor(FILE *file, const char *title, Unranked memref) {
  const Ranked *ranked = memref.ranked;
  fprintf(file, "%sbase@ = 0x%" PRIxPTR " rank = %" PRId64 " offset = %" PRId64, title, (uintptr_t)ranked->aligned,
          memref.rank, ranked->offset);
  write_numbers(file, "sizes", ranked->sizes_then_strides, memref.rank);
  write_numbers(file, "strides", ranked->sizes_then_strides + memref.rank, memref.rank);
}

static void write_from_axis(const Element *element, Unranked memref, int64_t axis, int64_t offset) {
  if (axis == memref.rank) {
    element->write(stdout, memref.ranked->aligned, offset);
    return;
  }
  putchar('[');
  for (int64_t i = 0; i < size_of(memref, axis); i++) {
    if (i > 0) printf(", %s%*s", axis + 1 < memref.rank ? "\n" : "", (int)axis + 1, "");
    write_from_axis(element, memref, axis + 1, offset + i * stride_of(memref, axis));
  }
  putchar(']');
}

static void print_memref(const char *title, const Element *element, Unranked memref) {
  write_descriptor(stdout, title, memref);
  fputs(memref.rank == 0 ? " data = \n[" : " data = \n", stdout);
  write_from_axis(element, memref, 0, memref.ranked->offset);
  puts(memref.rank == 0 ? "]" : "");
  fflush(stdout);
}

enum { MOST_REPORTED = 10 };

typedef struct {
  const Element *element;
  Unranked actual, expected;
  int64_t differences;
} Comparison;

static void compare_from_axis(Comparison *comparison, int64_t axis, int64_t offset) {
  Unranked shape = comparison->actual;
  if (axis < shape.rank) {
    for (int64_t i = 0; i < size_of(shape, axis); i++)
      compare_from_axis(comparison, axis + 1, offset + i * stride_of(shape, axis));
    return;
  }
  const void *actual = comparison->actual.ranked->aligned, *expected = comparison->expected.ranked->aligned;
  if (comparison->element->agrees(actual, expected, offset) || ++comparison->differences > MOST_REPORTED) return;
  comparison->element->write(stderr, actual, offset);
  fputs(" != ", stderr);
  comparison->element->write(stderr, expected, offset);
  fprintf(stderr, " offset = %" PRId64 "\n", offset);
}

// How many elements differ, or -1 if the layouts do.
static int64_t count_differences(const Element *element, Unranked actual, Unranked expected) {
  size_t layout_bytes = (size_t)(1 + 2 * actual.rank) * sizeof(int64_t);
  if (actual.rank != expected.rank || memcmp(&actual.ranked->offset, &expected.ranked->offset, layout_bytes) != 0) {
    write_descriptor(stderr, "", actual);
    write_descriptor(stderr, "", expected);
    return -1;
  }
  Comparison comparison = {element, actual, expected, 0};
  compare_from_axis(&comparison, 0, actual.ranked->offset);
  return comparison.differences;
}

static bool is_near(double actual, double expected, double tolerance) {
  return isfinite(actual) && isfinite(expected) && fabs(actual - expected) <= tolerance * fabs(expected);
}

#define UNRANKED "Unranked Memref "

#define PRINT_AT_RANK(NAME, RANK)                                                                                      \
  RUNNER void _mlir_ciface_printMemref##RANK##d##NAME(const Ranked *memref) {                                          \
    print_memref("Memref ", &element_##NAME, (Unranked){RANK, memref});                                                \
  }

// AGREES compares the elements `x` and `y`. What follows it is printf's arguments for `x`.
#define ELEMENT(NAME, TYPE, AGREES, ...)                                                                               \
  static void write_##NAME(FILE *file, const void *data, int64_t offset) {                                             \
    TYPE x = ((const TYPE *)data)[offset];                                                                             \
    fprintf(file, __VA_ARGS__);                                                                                        \
  }                                                                                                                    \
  static bool agrees_##NAME(const void *actual, const void *expected, int64_t offset) {                                \
    TYPE x = ((const TYPE *)actual)[offset], y = ((const TYPE *)expected)[offset];                                     \
    return AGREES;                                                                                                     \
  }                                                                                                                    \
  static const Element element_##NAME = {write_##NAME, agrees_##NAME};                                                 \
  RUNNER void printMemref##NAME(int64_t rank, const Ranked *memref) {                                                  \
    print_memref(UNRANKED, &element_##NAME, (Unranked){rank, memref});                                                 \
  }                                                                                                                    \
  RUNNER void _mlir_ciface_printMemref##NAME(const Unranked *memref) {                                                 \
    print_memref(UNRANKED, &element_##NAME, *memref);                                                                  \
  }                                                                                                                    \
  RUNNER void _mlir_ciface_printMemrefShape##NAME(const Unranked *memref) {                                            \
    write_descriptor(stdout, UNRANKED, *memref);                                                                       \
    putchar('\n');                                                                                                     \
  }                                                                                                                    \
  RUNNER int64_t verifyMemRef##NAME(int64_t rank, const Ranked *actual, const Ranked *expected) {                      \
    return count_differences(&element_##NAME, (Unranked){rank, actual}, (Unranked){rank, expected});                   \
  }                                                                                                                    \
  RUNNER int64_t _mlir_ciface_verifyMemRef##NAME(const Unranked *actual, const Unranked *expected) {                   \
    return count_differences(&element_##NAME, *actual, *expected);                                                     \
  }                                                                                                                    \
  PRINT_AT_RANK(NAME, 1)

ELEMENT(I8, char, x == y, "%c", x)
ELEMENT(I16, int16_t, x == y, "%d", x)
ELEMENT(I32, int32_t, x == y, "%" PRId32, x)
ELEMENT(I64, int64_t, x == y, "%" PRId64, x)
ELEMENT(Ind, uint64_t, x == y, "%" PRIu64, x)
ELEMENT(F16, uint16_t, x == y, "%g", half_value(x))
ELEMENT(BF16, uint16_t, x == y, "%g", bfloat_value(x))
ELEMENT(F32, float, is_near(x, y, 1e-6), "%g", x)
ELEMENT(F64, double, is_near(x, y, 1e-12), "%g", x)
ELEMENT(C32, float _Complex, x == y, "(%g,%g)", __real__ x, __imag__ x)
ELEMENT(C64, double _Complex, x == y, "(%g,%g)", __real__ x, __imag__ x)

PRINT_AT_RANK(F32, 0)
PRINT_AT_RANK(F32, 2)
PRINT_AT_RANK(F32, 3)
PRINT_AT_RANK(F32, 4)
