// Runs a grid one block at a time. Each thread is a fiber, which runs until it ends or has to meet others.
#undef _FORTIFY_SOURCE // forbids a jump to another stack
#include "device.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { WARP = 32, MOST_THREADS = 1024, STACK_BYTES = 1 << 20, GUARD_BYTES = 1 << 16 };
typedef enum { READY, AT_BARRIER, AT_SHUFFLE, ENDED } State;

typedef struct {
  jmp_buf place;
  char *stack;
  State state;
  Triple id;
  int barrier_site;
  uint32_t mask, offered, source_lane, received;
} Thread;

static Thread threads[MOST_THREADS], *current;
static jmp_buf scheduler;
static Device device;
static struct {
  const Program *program;
  const Kernel *kernel;
  void **parameters;
  CUresult fault;
} launch;

static void wait_in(State state) {
  current->state = state;
  if (!_setjmp(current->place)) _longjmp(scheduler, 1);
}

__attribute__((format(printf, 2, 3))) static void report(CUresult fault, const char *format, ...) {
  Triple block = device.ctaid, thread = current->id;
  fprintf(stderr, "stand-in: %s, block (%u, %u, %u), thread (%u, %u, %u): ", launch.kernel->name, block.x, block.y,
          block.z, thread.x, thread.y, thread.z);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  launch.fault = fault;
}

static void *find(Space space, uint64_t address, uint64_t size) {
  if (memory_is_device(address)) return space <= SPACE_GLOBAL ? memory_locate(address, size) : NULL;
  uint64_t number = (address >> VARIABLE_BITS) - 1, offset = address % (1 << VARIABLE_BITS);
  if (number < launch.program->variable_count) {
    const Variable *variable = &launch.program->variables[number];
    bool reaches = space == SPACE_GENERIC || space == variable->space;
    return reaches && offset + size <= variable->size ? (char *)variable->bytes + offset : NULL;
  }
  bool on_own_stack = address - (uintptr_t)current->stack <= STACK_BYTES - size;
  return on_own_stack && (space == SPACE_GENERIC || space == SPACE_LOCAL) ? (void *)address : NULL;
}

static void *locate(Space space, uint64_t address, uint64_t size) {
  void *bytes = find(space, address, size);
  if (bytes && (address & (size - 1)) == 0) return bytes;
  report(bytes ? CUDA_ERROR_MISALIGNED_ADDRESS : CUDA_ERROR_ILLEGAL_ADDRESS, "%s access to %d bytes at %#llx",
         bytes ? "misaligned" : "stray", (int)size, (unsigned long long)address);
  _longjmp(scheduler, 1);
}

static void trap(void) {
  report(CUDA_ERROR_LAUNCH_FAILED, "trap");
  _longjmp(scheduler, 1);
}

static void barrier(int site) {
  current->barrier_site = site;
  wait_in(AT_BARRIER);
}

static uint32_t shuffle(ShuffleMode mode, uint32_t value, uint32_t operand, uint32_t clamp, uint32_t mask,
                        bool *valid) {
  int lane = device.laneid, step = operand % WARP, segment = (clamp >> 8) % WARP;
  int first = lane & segment, bound = first | (clamp % WARP & ~segment);
  int source = mode == SHUFFLE_UP     ? lane - step
               : mode == SHUFFLE_DOWN ? lane + step
               : mode == SHUFFLE_BFLY ? lane ^ step
                                      : first | (step & ~segment);
  *valid = mode == SHUFFLE_UP ? source >= bound : source <= bound;
  current->source_lane = *valid ? source : lane;
  current->offered = value;
  current->mask = mask;
  wait_in(AT_SHUFFLE);
  return current->received;
}

static void fiber(void) {
  for (;;) {
    launch.kernel->run(launch.parameters);
    wait_in(ENDED);
  }
}

// Only a fiber's first start goes through ucontext, which makes a system call.
static void start_fiber(void) {
  static ucontext_t context;
  current->stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (current->stack == MAP_FAILED || mprotect(current->stack, GUARD_BYTES, PROT_NONE) || getcontext(&context)) abort();
  context.uc_stack = (stack_t){.ss_sp = current->stack, .ss_size = STACK_BYTES};
  makecontext(&context, fiber, 0);
  setcontext(&context);
}

static void resume(Thread *thread) {
  current = thread;
  device.tid = thread->id;
  device.laneid = (thread - threads) % WARP;
  if (_setjmp(scheduler)) return;
  if (current->stack) _longjmp(current->place, 1);
  start_fiber();
}

static uint32_t lanes_in(State state, const Thread *warp, int width) {
  uint32_t lanes = 0;
  for (int lane = 0; lane < width; lane++) lanes |= (uint32_t)(warp[lane].state == state) << lane;
  return lanes;
}

// Completes each shuffle at which all of its lanes have arrived. Reading a lane that takes no part gives rubbish.
static bool exchange(Thread *warp, int width) {
  uint32_t arrived = lanes_in(AT_SHUFFLE, warp, width), elsewhere = lanes_in(AT_BARRIER, warp, width);
  for (int lane = 0; lane < width && !launch.fault; lane++) {
    if (!(arrived >> lane & 1)) continue;
    current = &warp[lane];
    if (!(current->mask >> lane & 1)) report(CUDA_ERROR_LAUNCH_FAILED, "a shuffle's mask leaves out its own lane");
    else if (current->mask & elsewhere) report(CUDA_ERROR_LAUNCH_FAILED, "a shuffle waits for a lane at a barrier");
    bool present = (arrived & current->mask) >> current->source_lane & 1;
    current->received = present ? warp[current->source_lane].offered : UINT32_MAX;
    current->state = READY;
  }
  return arrived;
}

static void run_warp(Thread *warp, int width) {
  do {
    for (int lane = 0; lane < width && !launch.fault; lane++)
      if (warp[lane].state == READY) resume(&warp[lane]);
  } while (!launch.fault && exchange(warp, width));
}

// False if no thread is waiting.
static bool open_barrier(int count) {
  const Thread *first = NULL;
  for (int i = 0; i < count && !launch.fault; i++) {
    if (threads[i].state != AT_BARRIER) continue;
    current = &threads[i];
    if (!first) first = current;
    if (current->barrier_site != first->barrier_site) report(CUDA_ERROR_LAUNCH_FAILED, "threads at different barriers");
    current->state = READY;
  }
  return first && !launch.fault;
}

static void run_block(int count) {
  for (const int *number = launch.kernel->shared; *number >= 0; number++)
    memset(launch.program->variables[*number].bytes, UNWRITTEN_BYTE, launch.program->variables[*number].size);
  for (int i = 0; i < count; i++) threads[i].state = READY;
  do {
    for (int i = 0; i < count; i += WARP) run_warp(&threads[i], count - i < WARP ? count - i : WARP);
  } while (open_barrier(count));
}

static Triple position(uint64_t index, Triple sizes) {
  return (Triple){index % sizes.x, index / sizes.x % sizes.y, index / sizes.x / sizes.y};
}

CUresult run_grid(const Program *program, const Kernel *kernel, Triple grid, Triple block, void **parameters) {
  launch = (typeof(launch)){program, kernel, parameters, CUDA_SUCCESS};
  device = (Device){.ntid = block, .nctaid = grid, .locate = locate, barrier, shuffle, trap};
  *program->device = &device;
  int count = block.x * block.y * block.z;
  for (int i = 0; i < count; i++) threads[i].id = position(i, block);
  // Backwards, since no order is promised and forwards is the one that a kernel might rely on by mistake.
  for (uint64_t left = (uint64_t)grid.x * grid.y * grid.z; left > 0 && !launch.fault; left--) {
    device.ctaid = position(left - 1, grid);
    run_block(count);
  }
  // A fault leaves fibers halfway through the kernel.
  for (int i = 0; i < count && launch.fault; i++) {
    if (threads[i].stack) munmap(threads[i].stack, STACK_BYTES);
    threads[i].stack = NULL;
  }
  return launch.fault;
}
