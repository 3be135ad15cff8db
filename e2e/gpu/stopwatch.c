// Linked into each of the benchmark's libraries, to time a call without the copies of its arguments and its result.
// The watch starts at the first work on the device, and stops at the last copy to the host, each time once the device
// is idle. It sees the runtime's calls by standing in for dlsym, in this library only.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef int Launch(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, void **,
                   void **);
static Launch *driver_launch;
static int (*driver_copy)(uint64_t, uint64_t, size_t);
static int (*driver_allocate)(uint64_t *, size_t);
static int (*driver_free)(uint64_t);
static int (*driver_synchronize)(void);

typedef struct Allocation {
  uint64_t start, size;
  struct Allocation *next;
} Allocation;

static Allocation *allocations;
static double started, stopped;

static Allocation **holding(uint64_t address) {
  Allocation **link = &allocations;
  while (*link && address - (*link)->start >= (*link)->size) link = &(*link)->next;
  return link;
}

// A kernel's fault is not lost here: the driver returns it from every later call too.
static double when_idle(void) {
  struct timespec now;
  driver_synchronize();
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

static int watch_launch(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **parameters,
                        void **extra) {
  if (!started) started = when_idle();
  return driver_launch(function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared, stream, parameters, extra);
}

static int watch_copy(uint64_t target, uint64_t source, size_t size) {
  bool to_device = *holding(target), from_device = *holding(source);
  if (from_device && to_device && !started) started = when_idle();
  if (from_device && !to_device && started) stopped = when_idle();
  return driver_copy(target, source, size);
}

static int watch_allocate(uint64_t *address, size_t size) {
  int result = driver_allocate(address, size);
  if (result != 0) return result;
  Allocation *fresh = malloc(sizeof *fresh);
  *fresh = (Allocation){*address, size, allocations};
  allocations = fresh;
  return 0;
}

static int watch_free(uint64_t address) {
  Allocation **link = holding(address), *freed = *link;
  if (freed) *link = freed->next;
  free(freed);
  return driver_free(address);
}

__attribute__((visibility("hidden"))) void *dlsym(void *library, const char *name) {
  void *(*look_up)(void *, const char *) = dlvsym(RTLD_DEFAULT, "dlsym", "GLIBC_2.2.5");
  void *found = look_up(library, name);
  driver_synchronize = look_up(library, "cuCtxSynchronize");
  if (strcmp(name, "cuLaunchKernel") == 0) return driver_launch = found, watch_launch;
  if (strcmp(name, "cuMemcpy") == 0) return driver_copy = found, watch_copy;
  if (strcmp(name, "cuMemAlloc_v2") == 0) return driver_allocate = found, watch_allocate;
  if (strcmp(name, "cuMemFree_v2") == 0) return driver_free = found, watch_free;
  return found;
}

// The seconds of the call that has just ended, or 0 if it did nothing on the device. Resets the watch.
__attribute__((visibility("default"))) double stopwatch_read(void) {
  double seconds = stopped ? stopped - started : 0;
  started = stopped = 0;
  return seconds;
}
