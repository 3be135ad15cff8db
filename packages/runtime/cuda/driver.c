// Finding the driver and its first device. All work goes to that device's primary context, on the default stream.
#include "driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The PTX is written for sm_70.
enum { OLDEST_MAJOR = 7 };

static MgDriver driver;
static int device;
static void *context;

// Reported later, since a checked call must not jump out of pthread_once.
static _Atomic MgStatus trouble;
static char complaint[MG_MESSAGE_SIZE];

__attribute__((format(printf, 1, 2))) static bool complain(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(complaint, sizeof complaint, format, arguments);
  va_end(arguments);
  trouble = MG_SYSTEM_ERROR;
  return false;
}

static MgStatus explain(char message[MG_MESSAGE_SIZE], CuResult result, const char *call, const char *detail) {
  const char *name, *text;
  if (driver.cuGetErrorName(result, &name) != MG_CU_SUCCESS) name = "an unknown error";
  if (driver.cuGetErrorString(result, &text) != MG_CU_SUCCESS) text = "no description";
  bool is_memory = result == MG_CU_ERROR_OUT_OF_MEMORY;
  snprintf(message, MG_MESSAGE_SIZE, "%s: %.*s gave %s (%s)%s%s", is_memory ? "out of memory on the GPU" : "CUDA failed",
           (int)strcspn(call, "_"), call, name, text, *detail ? ": " : "", detail);
  return is_memory ? MG_OUT_OF_MEMORY : MG_SYSTEM_ERROR;
}

void mg_driver_failed(CuResult result, const char *call, const char *detail) {
  char message[MG_MESSAGE_SIZE];
  mg_fail_with(explain(message, result, call, detail), message);
}

static bool succeeded(CuResult result, const char *call) {
  if (result != MG_CU_SUCCESS) trouble = explain(complaint, result, call, "");
  return result == MG_CU_SUCCESS;
}

#define SUCCEEDS(name, ...) succeeded(driver.name(__VA_ARGS__), #name)

// It is never closed: the driver has threads of its own.
static bool load_library(void) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library) return complain("no CUDA driver: %s; install NVIDIA's driver, or build without --device cuda", dlerror());
#define FIND(name, ...) \
  if (!(driver.name = dlsym(library, #name))) return complain("the CUDA driver is too old: it has no %s", #name);
  MG_DRIVER_CALLS(FIND)
  return true;
}

static bool find_device(void) {
  CuResult started = driver.cuInit(0);
  if (started == MG_CU_ERROR_STUB_LIBRARY) return complain("no CUDA driver: libcuda.so.1 is the toolkit's stub");
  int count = 0;
  if (started != MG_CU_ERROR_NO_DEVICE && !(succeeded(started, "cuInit") && SUCCEEDS(cuDeviceGetCount, &count)))
    return false;
  if (count == 0) return complain("no CUDA device: the driver finds no GPU; see nvidia-smi and CUDA_VISIBLE_DEVICES");
  bool is_known = SUCCEEDS(cuDeviceGet, &device, 0) &&
                  SUCCEEDS(cuDeviceGetName, driver.device_name, sizeof driver.device_name, device) &&
                  SUCCEEDS(cuDeviceGetAttribute, &driver.major, MG_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device) &&
                  SUCCEEDS(cuDeviceGetAttribute, &driver.minor, MG_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
  if (!is_known || driver.major >= OLDEST_MAJOR) return is_known;
  return complain("the GPU is too old: %s has compute capability %d.%d, and %d.0 is needed", driver.device_name,
                  driver.major, driver.minor, OLDEST_MAJOR);
}

// A failure here is not reported: the program's work is done, and its host may have shut the driver down.
static void close_device(void) {
  complain("the GPU has been released, since the program is ending");
  if (driver.cuCtxSetCurrent(context) != MG_CU_SUCCESS) return;
  driver.cuCtxSynchronize();
  mg_close_device_pool(&driver);
  mg_unload_kernels(&driver);
  driver.cuDevicePrimaryCtxRelease_v2(device);
}

// Unlike a destructor, a handler that is added now runs before the driver's own. It also runs at dlclose.
static void open_device(void) {
  if (load_library() && find_device() && SUCCEEDS(cuDevicePrimaryCtxRetain, &context, device)) atexit(close_device);
}

const MgDriver *mg_driver(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_device);
  if (trouble != MG_OK) mg_fail_with(trouble, complaint);
  MG_CHECKED(&driver, cuCtxSetCurrent, context); // each time, since a library's host may use other contexts
  return &driver;
}
