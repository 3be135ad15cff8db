// Calls MLIR's runner functions, between calls of printf.
#include <stdint.h>
#include <stdio.h>

typedef struct {
  void *allocated, *aligned;
  int64_t offset, sizes_then_strides[6];
} Ranked;

typedef struct {
  int64_t rank;
  Ranked *ranked;
} Unranked;

#define CALL(name, parameters, ...)                                                                                    \
  {                                                                                                                    \
    void name parameters;                                                                                              \
    printf(#name ": ");                                                                                                \
    name(__VA_ARGS__);                                                                                                 \
  }

#define EVERY_SHAPE(NAME, data)                                                                                        \
  for (int i = 0; i < 5; i++) {                                                                                        \
    int64_t _mlir_ciface_verifyMemRef##NAME(Unranked *, Unranked *);                                                   \
    Ranked ranked = layouts[i], shifted = layouts[i];                                                                  \
    ranked.aligned = data, shifted.aligned = data + 1;                                                                 \
    Unranked memref = {ranks[i], &ranked}, other = {ranks[i], &shifted};                                               \
    CALL(_mlir_ciface_printMemref##NAME, (Unranked *), &memref)                                                        \
    printf("%d\n", (int)_mlir_ciface_verifyMemRef##NAME(&memref, &memref));                                            \
    printf("%d\n", (int)_mlir_ciface_verifyMemRef##NAME(&memref, &other));                                             \
  }

static const int64_t ranks[] = {0, 1, 2, 2, 3};
static const Ranked layouts[] = {
    {0, 0, 1}, {0, 0, 1, {3, 2}}, {0, 0, 0, {2, 3, 1, 2}}, {0, 0, 2, {1, 1, 1, 1}}, {0, 0, 0, {3, 2, 2, 1, 2, 1}},
};

int main(void) {
  char letters[] = "abcdefgh";
  int16_t shorts[] = {1, -2, 3, 4, 4, 6, 7, 8};
  int32_t words[] = {1, -2, 3, 4, 4, 6, 7, 8};
  int64_t longs[] = {1, -2, INT64_MIN, 4, 4, 6, 7, 8};
  uint16_t halves[] = {0x3c00, 0x0001, 0xfc00, 0x7bff, 0x8000, 0x3555, 0x4000, 0x0400};
  float floats[16] = {1, 0.1f, -0.0f, 1e20f, 1234567, 1.0f / 0, 7, 8};
  double doubles[16] = {1, 0.1, -0.0, 1e200, 1234567, 1e-7, 7, 8};
  EVERY_SHAPE(I8, letters)
  EVERY_SHAPE(I16, shorts)
  EVERY_SHAPE(I32, words)
  EVERY_SHAPE(I64, longs)
  EVERY_SHAPE(Ind, longs)
  EVERY_SHAPE(F16, halves)
  EVERY_SHAPE(BF16, halves)
  EVERY_SHAPE(F32, floats)
  EVERY_SHAPE(F64, doubles)
  EVERY_SHAPE(C32, (float _Complex *)floats)
  EVERY_SHAPE(C64, (double _Complex *)doubles)

  Ranked from = {0, floats, 1, {2, 2, 1, 2}}, to = {0, floats, 8, {2, 2, 3, 1}};
  CALL(memrefCopy, (int64_t, Unranked *, Unranked *), 4, &(Unranked){2, &from}, &(Unranked){2, &to})
  CALL(printMemrefF32, (int64_t, Ranked *), 2, &to)
  CALL(_mlir_ciface_printMemref2dF32, (Ranked *), &to)
  CALL(_mlir_ciface_printMemrefShapeF32, (Unranked *), &(Unranked){2, &to})
  CALL(printOpen, (void))
  CALL(printI64, (int64_t), -1)
  CALL(printU64, (uint64_t), -1)
  CALL(printComma, (void))
  CALL(printF32, (float), 0.1f)
  CALL(printF64, (double), 1e100 / 3)
  CALL(printF16, (uint16_t), 0x3555)
  CALL(printBF16, (uint16_t), 0x3555)
  CALL(printString, (const char *), "100%")
  CALL(printClose, (void))
  CALL(printNewline, (void))
  CALL(printFlops, (double), 2.5e9)
}
