// The functions that MLIR's runner libraries give a program, under their names and with their output. All of them
// write through stdio, so they stay in order with printf.
#pragma once

#define _GNU_SOURCE
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

// A program may bring its own function of any of these names.
#define RUNNER __attribute__((weak))

typedef struct {
  char *allocated, *aligned;
  int64_t offset;
  int64_t sizes_then_strides[];
} Ranked;

typedef struct {
  int64_t rank;
  const Ranked *ranked;
} Unranked;

static inline int64_t size_of(Unranked memref, int64_t axis) { return memref.ranked->sizes_then_strides[axis]; }
static inline int64_t stride_of(Unranked memref, int64_t axis) { return size_of(memref, memref.rank + axis); }

static inline float bfloat_value(uint16_t bits) {
  uint32_t wide = (uint32_t)bits << 16;
  float value;
  memcpy(&value, &wide, sizeof value);
  return value;
}

static inline float half_value(uint16_t bits) {
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  float subnormal = fraction * 0x1p-24f, normal = (1024 + fraction) * 0x1p-25f * (float)(1u << exponent);
  float magnitude = exponent == 31 ? (fraction ? NAN : INFINITY) : exponent ? normal : subnormal;
  return bits >> 15 ? -magnitude : magnitude;
}
