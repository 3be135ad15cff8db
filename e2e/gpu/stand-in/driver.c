// A stand-in for libcuda.so.1 that runs PTX on the CPU. ../README.md lists its settings.
#define _GNU_SOURCE
#include "device.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LEAK_STATUS = 99 };

struct CUmod_st {
  const Program *program;
  void *library;
  CUmodule next;
};

static struct CUctx_st {
  int users;
  CUmodule modules;
  CUresult fault; // a kernel's, which every later call in the context returns
} primary;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local CUcontext current;
static bool initialised;
static size_t leaks;
static int exit_status;

typedef struct {
  const char *name;
  char detail[256];
} Call;
typedef enum { NOTHING, DRIVER, CONTEXT } Need;

// STAND_IN_FAIL is NAME[:NTH[:CODE]].
static CUresult planted_failure(const char *name) {
  static int calls;
  const char *setting = getenv("STAND_IN_FAIL");
  char chosen[64];
  int nth = 1, code = CUDA_ERROR_UNKNOWN;
  if (!setting || sscanf(setting, "%63[^:]:%d:%d", chosen, &nth, &code) < 1) return CUDA_SUCCESS;
  return strcmp(chosen, name) == 0 && ++calls == nth ? (CUresult)code : CUDA_SUCCESS;
}

static CUresult begin(const Call *call, Need need) {
  pthread_mutex_lock(&lock);
  if (need >= DRIVER && !initialised) return CUDA_ERROR_NOT_INITIALIZED;
  if (need == CONTEXT && (!current || !primary.users)) return CUDA_ERROR_INVALID_CONTEXT;
  return need == CONTEXT && primary.fault ? primary.fault : planted_failure(call->name);
}

static void end(const Call *call) {
  const char *path = getenv("STAND_IN_LOG");
  FILE *log = path ? fopen(path, "a") : NULL;
  if (log) {
    fprintf(log, "%s%s%s\n", call->name, *call->detail ? " " : "", call->detail);
    fclose(log);
  }
  pthread_mutex_unlock(&lock);
}

// Holds the lock until the function returns, and then logs the call.
#define ENTER(function, need)                                                                                          \
  __attribute__((cleanup(end))) Call call = {#function, ""};                                                           \
  CUresult refusal = begin(&call, need);                                                                               \
  if (refusal) return refusal
#define DESCRIBE(...) snprintf(call.detail, sizeof call.detail, __VA_ARGS__)
#define REQUIRE(condition, error)                                                                                      \
  if (!(condition)) return CUDA_ERROR_##error

static void note_exit(int status, void *unused) {
  (void)unused;
  exit_status = status;
}

// A program that stops on an error is not expected to tidy up.
__attribute__((destructor)) static void report_leaks(void) {
  leaks += memory_free_all();
  if (!leaks || exit_status != 0 || getenv("STAND_IN_ALLOW_LEAKS")) return;
  fprintf(stderr, "stand-in: %zu allocations were never freed\n", leaks);
  fflush(NULL);
  _exit(LEAK_STATUS);
}

CUresult cuInit(unsigned flags) {
  ENTER(cuInit, NOTHING);
  REQUIRE(flags == 0, INVALID_VALUE);
  REQUIRE(!getenv("STAND_IN_NO_DEVICE"), NO_DEVICE);
  if (!initialised) on_exit(note_exit, NULL);
  initialised = true;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
  ENTER(cuDeviceGetCount, DRIVER);
  REQUIRE(count, INVALID_VALUE);
  *count = 1;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  ENTER(cuDeviceGet, DRIVER);
  REQUIRE(device, INVALID_VALUE);
  REQUIRE(ordinal == 0, INVALID_DEVICE);
  *device = 0;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  ENTER(cuDeviceGetAttribute, DRIVER);
  REQUIRE(value, INVALID_VALUE);
  REQUIRE(device == 0, INVALID_DEVICE);
#define ANSWER(name, _, answer)                                                                                        \
  if (attribute == name) return *value = answer, CUDA_SUCCESS;
  ATTRIBUTES(ANSWER)
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  ENTER(cuDeviceGetName, DRIVER);
  REQUIRE(name && length > 0, INVALID_VALUE);
  REQUIRE(device == 0, INVALID_DEVICE);
  snprintf(name, length, "Stand-in (not a GPU)");
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  ENTER(cuDevicePrimaryCtxRetain, DRIVER);
  REQUIRE(context, INVALID_VALUE);
  REQUIRE(device == 0, INVALID_DEVICE);
  primary.users++;
  *context = &primary;
  return CUDA_SUCCESS;
}

static void unload(CUmodule *link) {
  CUmodule module = *link;
  *link = module->next;
  dlclose(module->library);
  free(module);
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  ENTER(cuDevicePrimaryCtxRelease, DRIVER);
  REQUIRE(device == 0, INVALID_DEVICE);
  REQUIRE(primary.users > 0, INVALID_CONTEXT);
  if (--primary.users > 0) return CUDA_SUCCESS;
  size_t left = memory_free_all();
  if (!primary.fault) leaks += left;
  while (primary.modules) unload(&primary.modules);
  primary.fault = CUDA_SUCCESS;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  ENTER(cuCtxSetCurrent, DRIVER);
  REQUIRE(!context || context == &primary, INVALID_CONTEXT);
  current = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
  ENTER(cuCtxSynchronize, CONTEXT);
  return CUDA_SUCCESS;
}

// What translate.py has to say goes to `log`.
static bool translate(const char *ptx, char *library, char *log, size_t log_size) {
  char *command[] = {"python3", "-S", SOURCES "/translate.py", library, NULL};
  int input = memfd_create("ptx", MFD_CLOEXEC), errors = memfd_create("log", MFD_CLOEXEC), status = 1;
  dprintf(input, "%s", ptx);
  lseek(input, 0, SEEK_SET);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  pid_t child;
  if (posix_spawnp(&child, *command, &actions, NULL, command, environ)) dprintf(errors, "cannot run python3\n");
  else waitpid(child, &status, 0);
  ssize_t length = pread(errors, log, log_size - 1, 0);
  log[length > 0 ? length : 0] = '\0';
  posix_spawn_file_actions_destroy(&actions);
  close(input);
  close(errors);
  return status == 0;
}

static void *compiled(const char *ptx, char *log, size_t log_size) {
  uint64_t hash = 0xcbf29ce484222325; // FNV-1a
  for (const char *c = ptx; *c; c++) hash = (hash ^ (uint8_t)*c) * 0x100000001b3;
  char library[PATH_MAX];
  snprintf(library, sizeof library, "%s/ptx-%016llx.so", CACHE, (unsigned long long)hash);
  if (access(library, R_OK) != 0 && !translate(ptx, library, log, log_size)) return NULL;
  void *handle = dlopen(library, RTLD_NOW);
  if (!handle) snprintf(log, log_size, "%s\n", dlerror());
  return handle;
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count, CUjit_option *options, void **values) {
  ENTER(cuModuleLoadDataEx, CONTEXT);
  REQUIRE(module && image && (count == 0 || (options && values)), INVALID_VALUE);
  char log[2048] = "", *callers_log = NULL;
  unsigned callers_size = 0;
  for (unsigned i = 0; i < count; i++) {
    if (options[i] == CU_JIT_ERROR_LOG_BUFFER) callers_log = values[i];
    else if (options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) callers_size = (uintptr_t)values[i];
    else return CUDA_ERROR_INVALID_VALUE;
  }
  void *library = compiled(image, log, sizeof log);
  if (callers_log) snprintf(callers_log, callers_size, "%s", log);
  else if (!library) fprintf(stderr, "stand-in: %s", log);
  REQUIRE(library, INVALID_PTX);
  *module = malloc(sizeof **module);
  **module = (struct CUmod_st){dlsym(library, "program"), library, primary.modules};
  primary.modules = *module;
  return CUDA_SUCCESS;
}

static CUmodule *link_to(CUmodule module) {
  CUmodule *link = &primary.modules;
  while (*link && *link != module) link = &(*link)->next;
  return *link ? link : NULL;
}

CUresult cuModuleUnload(CUmodule module) {
  ENTER(cuModuleUnload, CONTEXT);
  REQUIRE(link_to(module), INVALID_HANDLE);
  unload(link_to(module));
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  ENTER(cuModuleGetFunction, CONTEXT);
  REQUIRE(function && name, INVALID_VALUE);
  REQUIRE(link_to(module), INVALID_HANDLE);
  DESCRIBE("%s", name);
  const Kernel *kernel = module->program->kernels;
  while (kernel->name && strcmp(kernel->name, name) != 0) kernel++;
  REQUIRE(kernel->name, NOT_FOUND);
  *function = (CUfunction)kernel;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
  ENTER(cuMemAlloc, CONTEXT);
  DESCRIBE("%zu", size);
  REQUIRE(address && size > 0, INVALID_VALUE);
  return memory_allocate(address, size);
}

CUresult cuMemFree(CUdeviceptr address) {
  ENTER(cuMemFree, CONTEXT);
  REQUIRE(!address || memory_free(address), INVALID_VALUE);
  return CUDA_SUCCESS;
}

static const char *side(CUdeviceptr address) { return memory_is_device(address) ? "device" : "host"; }

static char *bytes_at(CUdeviceptr address, size_t size) {
  return memory_is_device(address) ? memory_locate(address, size) : (char *)address;
}

CUresult cuMemcpy(CUdeviceptr target, CUdeviceptr source, size_t size) {
  ENTER(cuMemcpy, CONTEXT);
  DESCRIBE("%s-to-%s %zu", side(source), side(target), size);
  if (size == 0) return CUDA_SUCCESS;
  char *to = bytes_at(target, size), *from = bytes_at(source, size);
  REQUIRE(to && from && (to == from || to + size <= from || from + size <= to), INVALID_VALUE);
  memmove(to, from, size);
  return CUDA_SUCCESS;
}

static const Program *program_with(CUfunction function) {
  for (CUmodule module = primary.modules; module; module = module->next)
    for (const Kernel *kernel = module->program->kernels; kernel->name; kernel++)
      if (kernel == function) return module->program;
  return NULL;
}

static bool within(Triple sizes, Triple most) {
  return sizes.x - 1 < most.x && sizes.y - 1 < most.y && sizes.z - 1 < most.z;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void **parameters,
                        void **extra) {
  ENTER(cuLaunchKernel, CONTEXT);
  const Program *program = program_with(function);
  REQUIRE(program && !stream, INVALID_HANDLE);
  DESCRIBE("%s %ux%ux%u %ux%ux%u", function->name, grid_x, grid_y, grid_z, block_x, block_y, block_z);
  Triple grid = {grid_x, grid_y, grid_z}, block = {block_x, block_y, block_z};
  REQUIRE(within(grid, (Triple){INT_MAX, 65535, 65535}) && within(block, (Triple){1024, 1024, 64}), INVALID_VALUE);
  REQUIRE(block_x * block_y * block_z <= function->most_threads && !shared_bytes && !extra, INVALID_VALUE);
  // A real launch returns before its kernel runs, so it is the next call that tells of a fault.
  primary.fault = run_grid(program, function, grid, block, parameters);
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **text) {
#define NAME_OF(name, _, meaning) error == name ? #name:
  *text = RESULTS(NAME_OF) NULL;
  return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char **text) {
#define MEANING_OF(name, _, meaning) error == name ? meaning:
  *text = RESULTS(MEANING_OF) NULL;
  return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
