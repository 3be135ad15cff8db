// Loading a program's PTX, once, and launching its kernels.
#include "driver.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { LOG_SIZE = 512, GRID_AND_BLOCK = 6 };

typedef struct Loaded {
  void *module;
  struct Loaded *next;
} Loaded;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Loaded *all_loaded;

// With the lock held. The log is what the driver's assembler has against the PTX.
static CuResult load(const MgDriver *driver, void **module_cache, const char *ptx, char log[LOG_SIZE]) {
  int options[] = {MG_CU_JIT_ERROR_LOG_BUFFER, MG_CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)(uintptr_t)(LOG_SIZE - 1)};
  Loaded *loaded = malloc(sizeof *loaded);
  CuResult result =
      loaded ? driver->cuModuleLoadDataEx(&loaded->module, ptx, 2, options, values) : MG_CU_ERROR_OUT_OF_MEMORY;
  if (result != MG_CU_SUCCESS) {
    free(loaded);
    return result;
  }
  loaded->next = all_loaded;
  all_loaded = loaded;
  *module_cache = loaded->module;
  return result;
}

void mg_unload_kernels(const MgDriver *driver) {
  pthread_mutex_lock(&mutex);
  for (Loaded *loaded; (loaded = all_loaded); free(loaded)) {
    all_loaded = loaded->next;
    driver->cuModuleUnload(loaded->module);
  }
  pthread_mutex_unlock(&mutex);
}

void *mg_cuda_function(void *_Atomic *function_cache, void **module_cache, const char *ptx, const char *name) {
  void *function = atomic_load_explicit(function_cache, memory_order_acquire);
  if (function) return function;
  const MgDriver *driver = mg_driver();
  char log[LOG_SIZE] = "";
  pthread_mutex_lock(&mutex);
  CuResult loading = *module_cache ? MG_CU_SUCCESS : load(driver, module_cache, ptx, log);
  void *module = *module_cache;
  pthread_mutex_unlock(&mutex);
  if (loading != MG_CU_SUCCESS) mg_driver_failed(loading, "cuModuleLoadDataEx", log);
  CuResult finding = driver->cuModuleGetFunction(&function, module, name);
  if (finding != MG_CU_SUCCESS) mg_driver_failed(finding, "cuModuleGetFunction", name);
  atomic_store_explicit(function_cache, function, memory_order_release);
  return function;
}

void mg_cuda_launch(void *function, const int64_t sizes[7], void **parameters) {
  for (int i = 0; i < GRID_AND_BLOCK; i++) {
    if (sizes[i] == 0) return;
    if ((uint64_t)sizes[i] > INT_MAX) mg_fail_with(MG_SYSTEM_ERROR, "a kernel's grid is too large for CUDA");
  }
  MG_CHECKED(mg_driver(), cuLaunchKernel, function, sizes[0], sizes[1], sizes[2], sizes[3], sizes[4], sizes[5],
             sizes[6], NULL, parameters, NULL);
}
