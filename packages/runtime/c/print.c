// The `print` statement: a line of items in the chosen format, and what happens when it cannot be written.
#include "internal.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct {
  void (*write)(const MgTensor *tensor, bool starts_line);
  void (*write_text)(const char *text, bool starts_line);
  const char *line_end, *empty_line;
} formats[MG_FORMAT_COUNT] = {
    [MG_PLAIN] = {mg_write_plain, mg_write_plain_text, "\n", "\n"},
    [MG_JSON] = {mg_write_json, mg_write_json_text, "]\n", "[]\n"},
    [MG_MEMREF] = {mg_write_memref, mg_write_memref_text, "", ""},
};

static _Thread_local bool line_has_items;
static atomic_bool has_printed;

void mg_check_standard_output(void) {
  if (!ferror(stdout)) return;
  line_has_items = false;
  // The reader has seen enough: end as the ignored signal would have.
  if (errno == EPIPE && !*mg_thread_guard()) _exit(128 + SIGPIPE);
  mg_exit_with(MG_EXIT_FAILURE, "cannot write to standard output: %s", strerror(errno));
}

MgTensor mg_tensor_of(int64_t rank, const MgMemRef *memref) {
  const int64_t *sizes = memref->sizes_then_strides;
  return (MgTensor){rank, memref->offset, memref->aligned, sizes, sizes + rank};
}

void mg_print_tensor(int64_t rank, const MgMemRef *memref) {
  MgTensor tensor = mg_tensor_of(rank, memref);
  MgFormat format = mg_settings()->format;

  // A host program may have chosen a locale that writes decimal commas.
  locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0), host_locale = uselocale(c_locale);
  flockfile(stdout);
  formats[format].write(&tensor, !line_has_items);
  funlockfile(stdout);
  uselocale(host_locale);
  freelocale(c_locale);
  mg_check_standard_output();
  line_has_items = true;
}

void mg_print_text(const char *text) {
  MgFormat format = mg_settings()->format;
  flockfile(stdout);
  formats[format].write_text(text, !line_has_items);
  funlockfile(stdout);
  mg_check_standard_output();
  line_has_items = true;
}

void mg_print_end(void) {
  MgFormat format = mg_settings()->format;
  fputs(line_has_items ? formats[format].line_end : formats[format].empty_line, stdout);
  if (*mg_thread_guard()) fflush(stdout); // Python and Node do not share libc's buffer
  else has_printed = true;
  mg_check_standard_output();
  line_has_items = false;
}

// libc would flush too, but would keep quiet about a failure.
__attribute__((destructor(MG_UNLOAD_OUTPUT))) static void flush_output(void) {
  if (has_printed && fflush(stdout) != 0) mg_check_standard_output();
}
