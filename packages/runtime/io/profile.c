// The table of `mgc run --profile`. Only the thread that runs `main` comes here.
#include "../c/internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 50 };

typedef struct {
  const char *label; // up to a newline
  double calls, nanoseconds, flops, bytes;
} Row;

static struct {
  const char *heading;
  Row *rows;
  size_t count;
  int64_t started, entered;
} profile;

static const char *next_line(const char *text) { return strchr(text, '\n') + 1; }

void mg_profile_start(const char *labels) {
  profile.heading = labels;
  for (const char *line = next_line(labels); *line; line = next_line(line)) profile.count++;
  profile.rows = calloc(profile.count + 1, sizeof(Row));
  if (!profile.rows) mg_exit_with(MG_EXIT_FAILURE, "out of memory: cannot allocate the profile");
  for (size_t i = 0; i < profile.count; i++) profile.rows[i].label = labels = next_line(labels);
  profile.started = mg_nanoseconds();
}

void mg_profile_enter(void) { profile.entered = mg_nanoseconds(); }

static void add(Row *total, Row part) {
  total->calls += part.calls;
  total->nanoseconds += part.nanoseconds;
  total->flops += part.flops;
  total->bytes += part.bytes;
}

void mg_profile_leave(int64_t row, int64_t flops, int64_t bytes) {
  add(&profile.rows[row], (Row){NULL, 1, mg_nanoseconds() - profile.entered, flops, bytes});
}

static int slowest_first(const void *first, const void *second) {
  const Row *a = first, *b = second;
  if (a->nanoseconds != b->nanoseconds) return a->nanoseconds < b->nanoseconds ? 1 : -1;
  return (a->label > b->label) - (a->label < b->label);
}

static void write_cell(int decimals, double amount, double per) {
  if (amount > 0 && per > 0) fprintf(stderr, " %9.*f", decimals, amount / per);
  else fprintf(stderr, " %9s", "-");
}

static void write_label(const char *label) { fprintf(stderr, "  %.*s", (int)(next_line(label) - label), label); }

static void write_row(Row row, double whole) {
  fprintf(stderr, "%10.3f %5.1f%%", row.nanoseconds / 1e6, whole > 0 ? 100 * row.nanoseconds / whole : 0);
  write_cell(0, row.calls, 1);
  write_cell(2, row.flops, row.nanoseconds);
  write_cell(2, row.bytes, row.nanoseconds);
  write_label(row.label);
}

void mg_profile_report(void) {
  double whole = mg_nanoseconds() - profile.started;
  fflush(stdout);
  qsort(profile.rows, profile.count, sizeof(Row), slowest_first);
  fprintf(stderr, "%10s %6s %9s %9s %9s", "ms", "share", "calls", "GFLOP/s", "GB/s");
  write_label(profile.heading);
  char more[32];
  Row total = {.label = "total\n"}, rest = {.label = more};
  size_t ran = 0;
  for (Row *row = profile.rows; row < profile.rows + profile.count; row++) {
    if (row->calls == 0) continue;
    add(&total, *row);
    if (++ran <= MOST_ROWS) write_row(*row, whole);
    else add(&rest, *row);
  }
  if (ran > MOST_ROWS) {
    snprintf(more, sizeof more, "%zu more\n", ran - MOST_ROWS);
    write_row(rest, whole);
  }
  write_row((Row){.label = "outside kernels\n", .nanoseconds = whole - total.nanoseconds}, whole);
  total.nanoseconds = whole;
  write_row(total, whole);
  free(profile.rows);
  memset(&profile, 0, sizeof profile);
}
