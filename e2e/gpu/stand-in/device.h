// The device behind the stand-in's calls: its memory (memory.c) and its threads (threads.c).
#pragma once
#include "api.h"
#include "kernel.h"

#include <stdbool.h>

enum { UNWRITTEN_BYTE = 0xff }; // as an f64, a NaN

CUresult memory_allocate(CUdeviceptr *address, size_t size);
bool memory_free(CUdeviceptr address);
// Returns how many allocations there were.
size_t memory_free_all(void);
bool memory_is_device(CUdeviceptr address);
// Null unless the whole range is in one live allocation.
void *memory_locate(CUdeviceptr address, size_t size);

CUresult run_grid(const Program *program, const Kernel *kernel, Triple grid, Triple block, void **parameters);
