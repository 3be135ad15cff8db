// What `memref.copy` calls when either side is not contiguous.
#include "runner.h"

static void copy_from_axis(int64_t bytes, int64_t axis, Unranked from, const char *source, Unranked to, char *target) {
  if (axis == from.rank) {
    memmove(target, source, (size_t)bytes);
    return;
  }
  int64_t source_step = stride_of(from, axis) * bytes, target_step = stride_of(to, axis) * bytes;
  for (int64_t i = 0; i < size_of(from, axis); i++)
    copy_from_axis(bytes, axis + 1, from, source + i * source_step, to, target + i * target_step);
}

static char *first_element(const Ranked *memref, int64_t bytes) { return memref->aligned + memref->offset * bytes; }

RUNNER void memrefCopy(int64_t bytes, const Unranked *from, const Unranked *to) {
  copy_from_axis(bytes, 0, *from, first_element(from->ranked, bytes), *to, first_element(to->ranked, bytes));
}
