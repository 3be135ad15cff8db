// Memory on the device. cuMemFree waits for all work, so freed blocks are kept for reuse. That is safe while kernels
// still use them, since all work is in one stream.
#include "driver.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST = 256, CLASSES = 256, UNPOOLED = -1, ALWAYS_KEPT = 256 << 20 };

struct MgDeviceBlock {
  CuAddress address; // first, where generated code reads it
  size_t capacity;
  int class;
  const MgDriver *driver;
  MgDeviceBlock *next;
};

static struct {
  pthread_mutex_t mutex;
  MgDeviceBlock *by_class[CLASSES];
  size_t kept, live, most_live; // in bytes
} pool = {.mutex = PTHREAD_MUTEX_INITIALIZER};

// MG_POOL=0 shows a memory checker each block's exact size and lifetime.
static bool pooling;

__attribute__((constructor)) static void read_pool_setting(void) {
  const char *setting = getenv("MG_POOL");
  pooling = !(setting && strcmp(setting, "0") == 0);
}

// Sizes go up in classes, four to each doubling.
static MgDeviceBlock shape_for(size_t bytes) {
  if (!pooling || bytes > PTRDIFF_MAX) return (MgDeviceBlock){.capacity = bytes, .class = UNPOOLED};
  size_t last = (bytes < SMALLEST ? SMALLEST : bytes) - 1;
  int shift = 61 - __builtin_clzll(last);
  return (MgDeviceBlock){.capacity = ((last >> shift) + 1) << shift, .class = 4 * shift + (int)(last >> shift)};
}

// Gives the first failure, if there is one.
static CuResult empty_pool(const MgDriver *driver) {
  CuResult outcome = MG_CU_SUCCESS;
  pthread_mutex_lock(&pool.mutex);
  for (int class = 0; class < CLASSES; class++) {
    for (MgDeviceBlock *block; (block = pool.by_class[class]); free(block)) {
      pool.by_class[class] = block->next;
      CuResult result = driver->cuMemFree_v2(block->address);
      if (outcome == MG_CU_SUCCESS) outcome = result;
    }
  }
  pool.kept = 0;
  pthread_mutex_unlock(&pool.mutex);
  return outcome;
}

void mg_close_device_pool(const MgDriver *driver) { empty_pool(driver); }

static void make_room(const MgDriver *driver) {
  CuResult result = empty_pool(driver);
  if (result != MG_CU_SUCCESS) mg_driver_failed(result, "cuMemFree", "");
}

// `is_crowded`: sizes that are no longer in use have come to hold much of the device.
static MgDeviceBlock *fresh_block(MgDeviceBlock shape, size_t bytes, bool is_crowded) {
  const MgDriver *driver = mg_driver();
  if (is_crowded) make_room(driver);
  CuResult result = driver->cuMemAlloc_v2(&shape.address, shape.capacity);
  if (result == MG_CU_ERROR_OUT_OF_MEMORY) {
    make_room(driver);
    shape = (MgDeviceBlock){.capacity = bytes, .class = UNPOOLED};
    result = driver->cuMemAlloc_v2(&shape.address, bytes);
  }
  if (result == MG_CU_ERROR_OUT_OF_MEMORY) {
    char message[MG_MESSAGE_SIZE];
    snprintf(message, sizeof message, "out of memory on the GPU: cannot allocate %zu bytes", bytes);
    mg_fail_with(MG_OUT_OF_MEMORY, message);
  }
  if (result != MG_CU_SUCCESS) mg_driver_failed(result, "cuMemAlloc", "");
  MgDeviceBlock *block = malloc(sizeof *block);
  if (!block) {
    driver->cuMemFree_v2(shape.address);
    mg_fail_with(MG_OUT_OF_MEMORY, "out of memory");
  }
  *block = shape;
  block->driver = driver;
  return block;
}

// Also what a guard calls after a failure, so it must not fail itself.
static CuResult give_back(MgDeviceBlock *block) {
  MgDeviceBlock shape = *block;
  pthread_mutex_lock(&pool.mutex);
  pool.live -= shape.capacity;
  if (shape.class != UNPOOLED) {
    block->next = pool.by_class[shape.class];
    pool.by_class[shape.class] = block;
    pool.kept += shape.capacity;
  }
  pthread_mutex_unlock(&pool.mutex);
  if (shape.class != UNPOOLED) return MG_CU_SUCCESS;
  free(block);
  return shape.driver->cuMemFree_v2(shape.address);
}

static void abandon(void *block) { give_back(block); }

MgDeviceBlock *mg_cuda_alloc(size_t bytes) {
  if (bytes == 0) bytes = 1; // the driver refuses to allocate nothing
  MgDeviceBlock shape = shape_for(bytes);
  pthread_mutex_lock(&pool.mutex);
  MgDeviceBlock *block = shape.class == UNPOOLED ? NULL : pool.by_class[shape.class];
  if (block) pool.by_class[shape.class] = block->next, pool.kept -= block->capacity;
  bool is_crowded = pool.kept > ALWAYS_KEPT && pool.kept / 2 > pool.most_live;
  pthread_mutex_unlock(&pool.mutex);
  if (!block) block = fresh_block(shape, bytes, is_crowded);
  pthread_mutex_lock(&pool.mutex);
  pool.live += block->capacity;
  if (pool.live > pool.most_live) pool.most_live = pool.live;
  pthread_mutex_unlock(&pool.mutex);
  mg_hold_resource(block, abandon);
  return block;
}

void mg_cuda_free(MgDeviceBlock *block) {
  if (block->class == UNPOOLED) mg_driver();
  mg_drop_resource(block);
  CuResult result = give_back(block);
  if (result != MG_CU_SUCCESS) mg_driver_failed(result, "cuMemFree", "");
}

// Addresses are unified, so the driver can tell which side each is on.
void mg_cuda_copy(void *to, const void *from, size_t bytes) {
  if (bytes > 0) MG_CHECKED(mg_driver(), cuMemcpy, (uintptr_t)to, (uintptr_t)from, bytes);
}
