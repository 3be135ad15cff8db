// A device address is a tag, a slot and an offset. No host has such addresses, so reading one there is a crash.
#include "device.h"

#include <stdlib.h>
#include <string.h>

enum { TAG = 0xd5, TAG_SHIFT = 48, SLOT_SHIFT = 32, SLOTS = 1 << (TAG_SHIFT - SLOT_SHIFT) };

static struct {
  char *bytes;
  size_t size;
} slots[SLOTS];
static size_t used_bytes, live_count;
static uint16_t last_slot; // goes round, so that a freed address stays bad for long

static size_t capacity(void) {
  const char *setting = getenv("STAND_IN_MEMORY");
  size_t most = (size_t)1 << SLOT_SHIFT, asked = setting ? strtoull(setting, NULL, 10) : most;
  return asked < most ? asked : most;
}

static CUdeviceptr start_of(uint16_t slot) { return (CUdeviceptr)TAG << TAG_SHIFT | (CUdeviceptr)slot << SLOT_SHIFT; }

CUresult memory_allocate(CUdeviceptr *address, size_t size) {
  char *bytes = size <= capacity() - used_bytes && live_count < SLOTS ? malloc(size) : NULL;
  if (!bytes) return CUDA_ERROR_OUT_OF_MEMORY;
  while (slots[++last_slot].bytes) {}
  slots[last_slot].bytes = memset(bytes, UNWRITTEN_BYTE, size);
  slots[last_slot].size = size;
  used_bytes += size;
  live_count++;
  *address = start_of(last_slot);
  return CUDA_SUCCESS;
}

bool memory_free(CUdeviceptr address) {
  uint16_t slot = address >> SLOT_SHIFT;
  if (address != start_of(slot) || !slots[slot].bytes) return false;
  free(slots[slot].bytes);
  used_bytes -= slots[slot].size;
  live_count--;
  memset(&slots[slot], 0, sizeof slots[slot]);
  return true;
}

size_t memory_free_all(void) {
  size_t count = live_count;
  for (uint16_t slot = 0; live_count; slot++) memory_free(start_of(slot));
  return count;
}

bool memory_is_device(CUdeviceptr address) { return address >> TAG_SHIFT == TAG; }

void *memory_locate(CUdeviceptr address, size_t size) {
  uint16_t slot = address >> SLOT_SHIFT;
  uint32_t offset = address;
  bool fits = offset < slots[slot].size && size <= slots[slot].size - offset;
  return memory_is_device(address) && fits ? slots[slot].bytes + offset : NULL;
}
