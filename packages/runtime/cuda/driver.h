// The part of CUDA's driver that the runtime uses, declared here so that building needs no toolkit.
#pragma once

#define _GNU_SOURCE
#include <stdbool.h>

#include "../c/runtime.h"

typedef int CuResult;
typedef unsigned long long CuAddress;

enum {
  MG_CU_SUCCESS = 0,
  MG_CU_ERROR_OUT_OF_MEMORY = 2,
  MG_CU_ERROR_STUB_LIBRARY = 34,
  MG_CU_ERROR_NO_DEVICE = 100,
  MG_CU_JIT_ERROR_LOG_BUFFER = 5,
  MG_CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
  MG_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
  MG_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
};

// Each call, by the name under which the driver exports it. Contexts, modules, functions and streams are pointers.
#define MG_DRIVER_CALLS(CALL)                                                                                       \
  CALL(cuGetErrorName, CuResult error, const char **name)                                                           \
  CALL(cuGetErrorString, CuResult error, const char **text)                                                         \
  CALL(cuInit, unsigned flags)                                                                                      \
  CALL(cuDeviceGetCount, int *count)                                                                                \
  CALL(cuDeviceGet, int *device, int ordinal)                                                                       \
  CALL(cuDeviceGetAttribute, int *value, int attribute, int device)                                                 \
  CALL(cuDeviceGetName, char *name, int size, int device)                                                           \
  CALL(cuDevicePrimaryCtxRetain, void **context, int device)                                                        \
  CALL(cuDevicePrimaryCtxRelease_v2, int device)                                                                    \
  CALL(cuCtxSetCurrent, void *context)                                                                              \
  CALL(cuCtxSynchronize, void)                                                                                      \
  CALL(cuModuleLoadDataEx, void **module, const void *image, unsigned option_count, int *options, void **values)    \
  CALL(cuModuleUnload, void *module)                                                                                \
  CALL(cuModuleGetFunction, void **function, void *module, const char *name)                                        \
  CALL(cuMemAlloc_v2, CuAddress *address, size_t bytes)                                                             \
  CALL(cuMemFree_v2, CuAddress address)                                                                             \
  CALL(cuMemcpy, CuAddress to, CuAddress from, size_t bytes)                                                        \
  CALL(cuLaunchKernel, void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,         \
       unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream, void **parameters, void **extra)

typedef struct {
#define MG_FIELD(name, ...) CuResult (*name)(__VA_ARGS__);
  MG_DRIVER_CALLS(MG_FIELD)
#undef MG_FIELD
  char device_name[128];
  int major, minor;
} MgDriver;

// driver.c. Loads the driver if need be, and makes the device current on this thread. It fails if there is none.
MG_INTERNAL const MgDriver *mg_driver(void);
MG_INTERNAL _Noreturn void mg_driver_failed(CuResult result, const char *call, const char *detail);

// No lock may be held, since a failure under a guard jumps.
#define MG_CHECKED(driver, name, ...)                                    \
  do {                                                                   \
    CuResult result_ = (driver)->name(__VA_ARGS__);                      \
    if (result_ != MG_CU_SUCCESS) mg_driver_failed(result_, #name, ""); \
  } while (0)

// Each hands back what its file holds, as the program ends or its library is unloaded.
MG_INTERNAL void mg_close_device_pool(const MgDriver *driver);
MG_INTERNAL void mg_unload_kernels(const MgDriver *driver);

// What generated code calls. src/abi.ts describes each.
typedef struct MgDeviceBlock MgDeviceBlock;
MG_PUBLIC MgDeviceBlock *mg_cuda_alloc(size_t bytes);
MG_PUBLIC void mg_cuda_free(MgDeviceBlock *block);
MG_PUBLIC void mg_cuda_copy(void *to, const void *from, size_t bytes);
MG_PUBLIC void *mg_cuda_function(void *_Atomic *function_cache, void **module_cache, const char *ptx, const char *name);
MG_PUBLIC void mg_cuda_launch(void *function, const int64_t sizes[7], void **parameters);
