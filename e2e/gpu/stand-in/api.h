// The part of the CUDA driver's interface that the stand-in has. stand-in.test.ts checks it against cuda.h.
#pragma once
#include <stddef.h>

#define RESULTS(X)                                                                                                     \
  X(CUDA_SUCCESS, 0, "no error")                                                                                       \
  X(CUDA_ERROR_INVALID_VALUE, 1, "invalid argument")                                                                   \
  X(CUDA_ERROR_OUT_OF_MEMORY, 2, "out of memory")                                                                      \
  X(CUDA_ERROR_NOT_INITIALIZED, 3, "the driver is not initialised")                                                    \
  X(CUDA_ERROR_NO_DEVICE, 100, "there is no device")                                                                   \
  X(CUDA_ERROR_INVALID_DEVICE, 101, "no device has that number")                                                       \
  X(CUDA_ERROR_INVALID_CONTEXT, 201, "no context is current")                                                          \
  X(CUDA_ERROR_INVALID_PTX, 218, "the PTX did not compile")                                                            \
  X(CUDA_ERROR_INVALID_HANDLE, 400, "invalid handle")                                                                  \
  X(CUDA_ERROR_NOT_FOUND, 500, "nothing has that name")                                                                \
  X(CUDA_ERROR_ILLEGAL_ADDRESS, 700, "a kernel made a stray access")                                                   \
  X(CUDA_ERROR_MISALIGNED_ADDRESS, 716, "a kernel made a misaligned access")                                           \
  X(CUDA_ERROR_LAUNCH_FAILED, 719, "a kernel failed")                                                                  \
  X(CUDA_ERROR_UNKNOWN, 999, "unknown error")

// With the answers of an sm_90 device, except that few multiprocessors keep grids small.
#define ATTRIBUTES(X)                                                                                                  \
  X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1, 1024)                                                                \
  X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5, 2147483647)                                                                 \
  X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6, 65535)                                                                      \
  X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7, 65535)                                                                      \
  X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 8, 49152)                                                         \
  X(CU_DEVICE_ATTRIBUTE_WARP_SIZE, 10, 32)                                                                             \
  X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16, 2)                                                                   \
  X(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 41, 1)                                                                     \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75, 9)                                                               \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76, 0)

#define JIT_OPTIONS(X) X(CU_JIT_ERROR_LOG_BUFFER, 5, ) X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6, )

#ifdef WITH_CUDA_H
#include <cuda.h>
#define SAME_AS_CUDA_H(name, number, _) _Static_assert(name == number, #name);
RESULTS(SAME_AS_CUDA_H) ATTRIBUTES(SAME_AS_CUDA_H) JIT_OPTIONS(SAME_AS_CUDA_H)
#else
#define ENUMERATOR(name, number, _) name = number,
typedef enum { RESULTS(ENUMERATOR) } CUresult;
typedef enum { ATTRIBUTES(ENUMERATOR) } CUdevice_attribute;
typedef enum { JIT_OPTIONS(ENUMERATOR) } CUjit_option;
#define cuDevicePrimaryCtxRelease cuDevicePrimaryCtxRelease_v2
#define cuMemAlloc cuMemAlloc_v2
#define cuMemFree cuMemFree_v2
#endif

// C lets a typedef be repeated only with the same type, so cuda.h checks these too.
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
