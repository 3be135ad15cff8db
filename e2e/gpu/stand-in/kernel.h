// What passes between the stand-in and the C that translate.py makes of PTX.
#pragma once
#include <stdint.h>

typedef union {
  uint64_t u64;
  int64_t s64;
  uint32_t u32;
  int32_t s32;
  uint16_t u16;
  int16_t s16;
  uint8_t u8;
  int8_t s8;
  double f64;
  float f32;
  _Bool pred;
} Register;

typedef enum { SPACE_GENERIC, SPACE_GLOBAL, SPACE_SHARED, SPACE_CONST, SPACE_LOCAL } Space;
typedef enum { SHUFFLE_UP, SHUFFLE_DOWN, SHUFFLE_BFLY, SHUFFLE_IDX } ShuffleMode;

typedef struct {
  uint32_t x, y, z;
} Triple;

// A module's variable number n is at the address (n + 1) << VARIABLE_BITS.
enum { VARIABLE_BITS = 20 };
typedef struct {
  Space space;
  uint64_t size;
  void *bytes;
} Variable;

typedef struct CUfunc_st {
  const char *name;
  void (*run)(void **parameters);
  uint32_t most_threads;
  const int *shared; // the numbers of its shared variables, then -1
} Kernel;

// The running thread, and what it can ask of the device.
typedef struct {
  Triple tid, ntid, ctaid, nctaid;
  uint32_t laneid;
  void *(*locate)(Space space, uint64_t address, uint64_t size);
  void (*barrier)(int site);
  uint32_t (*shuffle)(ShuffleMode mode, uint32_t value, uint32_t lane, uint32_t clamp, uint32_t mask, _Bool *valid);
  void (*trap)(void);
} Device;

typedef struct {
  const Device **device;
  const Kernel *kernels; // ends with a null name
  const Variable *variables;
  uint64_t variable_count;
} Program;
