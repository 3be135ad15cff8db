// What the readers of both formats need.
#include "io.h"

#include <stdarg.h>

bool mg_has_ending(const char *path, const char *ending) {
  const char *dot = strrchr(path, '.');
  return dot && strcasecmp(dot, ending) == 0;
}

void *mg_resize(void *block, size_t count, size_t size) {
  void *resized = reallocarray(block, count ? count : 1, size);
  if (!resized) mg_exit_with(MG_EXIT_FAILURE, "out of memory: cannot allocate %.0f bytes", (double)count * size);
  return resized;
}

// Room for one more after `count`. libc grows a large block by remapping it, so the old and the new never coexist.
void *mg_make_room(void *block, size_t *capacity, size_t count, size_t size) {
  if (count < *capacity) return block;
  *capacity = count + count / 2 + 16;
  return mg_resize(block, *capacity, size);
}

void mg_check_read(const MgSource *source) {
  if (ferror(source->stream)) mg_exit_with(MG_EXIT_FAILURE, "cannot read %s: %s", source->name, strerror(errno));
}

void mg_refuse(const MgSource *source, size_t line, size_t column, const char *format, ...) {
  char place[64] = "", cause[2 * MG_SHAPE_TEXT_SIZE];
  if (line) snprintf(place, sizeof place, column ? " line %zu, column %zu:" : " line %zu:", line, column);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  mg_exit_with(MG_EXIT_FAILURE, "%s:%s %s", source->name, place, cause);
}
