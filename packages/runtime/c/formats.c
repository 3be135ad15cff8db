// The three print formats. Each is a style of one walk over a tensor's elements.
#include "internal.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_PLAIN_ELEMENTS = 1000, PLAIN_EDGE = 3 };

typedef struct Walk Walk;
struct Walk {
  const MgTensor *tensor;
  int64_t edge; // if not 0, how many entries are visited at each end of a longer axis
  void (*text)(const char *text);
  void (*separator)(const Walk *walk, int64_t axis);
  void (*element)(Walk *walk, double value, int64_t column);
  uint8_t *column_widths;
};

static void put(const char *text) { fputs_unlocked(text, stdout); }

static void repeat(char character, int64_t count) {
  while (count-- > 0) putc_unlocked(character, stdout);
}

static int64_t visited_entries(int64_t size, int64_t edge) { return edge && size > 2 * edge ? 2 * edge : size; }

static void walk_from(Walk *walk, int64_t axis, int64_t offset, int64_t column) {
  const MgTensor *tensor = walk->tensor;
  if (axis == tensor->rank) {
    walk->element(walk, tensor->data[offset], column);
    return;
  }
  int64_t size = tensor->sizes[axis], entries = visited_entries(size, walk->edge), skipped = 0;
  walk->text("[");
  for (int64_t entry = 0; entry < entries; entry++) {
    if (entry > 0) walk->separator(walk, axis);
    if (entries < size && entry == walk->edge) {
      skipped = size - entries;
      walk->text("...");
      walk->separator(walk, axis);
    }
    walk_from(walk, axis + 1, offset + (entry + skipped) * tensor->strides[axis], entry);
  }
  walk->text("]");
}

static void walk_tensor(Walk walk) { walk_from(&walk, 0, walk.tensor->offset, 0); }

static void put_integers(const int64_t *integers, int64_t count, const char *separator) {
  for (int64_t i = 0; i < count; i++) printf("%s%" PRId64, i ? separator : "", integers[i]);
}

// json

static void json_separator(const Walk *walk, int64_t axis) { put(", "); }

static void json_element(Walk *walk, double value, int64_t column) {
  char digits[MG_DIGITS_SIZE];
  if (isfinite(value)) mg_exact_digits(digits, value);
  put(isfinite(value) ? digits : isnan(value) ? "\"nan\"" : value > 0 ? "\"inf\"" : "\"-inf\"");
}

void mg_write_json(const MgTensor *tensor, bool starts_line) {
  put(starts_line ? "[" : ", ");
  walk_tensor((Walk){.tensor = tensor, .text = put, .separator = json_separator, .element = json_element});
}

void mg_write_json_text(const char *text, bool starts_line) {
  put(starts_line ? "[\"" : ", \"");
  for (; *text; text++) {
    if (*text == '\n' || *text == '\t') put(*text == '\n' ? "\\n" : "\\t");
    else if ((unsigned char)*text < ' ') printf("\\u%04x", *text);
    else printf(*text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
  }
  put("\"");
}

// memref

static void memref_separator(const Walk *walk, int64_t axis) {
  put(axis + 1 < walk->tensor->rank ? ", \n" : ", ");
  repeat(' ', axis + 1);
}

static void memref_element(Walk *walk, double value, int64_t column) {
  printf(walk->tensor->rank ? "%g" : "[%g]", value);
}

void mg_write_memref(const MgTensor *tensor, bool starts_line) {
  printf("Unranked Memref base@ = %#" PRIxPTR " rank = %" PRId64 " offset = %" PRId64 " sizes = [",
         (uintptr_t)tensor->data, tensor->rank, tensor->offset);
  put_integers(tensor->sizes, tensor->rank, ", ");
  put("] strides = [");
  put_integers(tensor->strides, tensor->rank, ", ");
  put("] data = \n");
  walk_tensor((Walk){.tensor = tensor, .text = put, .separator = memref_separator, .element = memref_element});
  put("\n");
}

void mg_write_memref_text(const char *text, bool starts_line) { puts(text); }

// plain

void mg_write_plain_text(const char *text, bool starts_line) { printf(starts_line ? "%s" : " %s", text); }

static double without_nan_sign(double value) { return isnan(value) ? NAN : value; }

static void skip_text(const char *text) {}

static void skip_separator(const Walk *walk, int64_t axis) {}

static void measure_element(Walk *walk, double value, int64_t column) {
  int width = snprintf(NULL, 0, "%g", without_nan_sign(value));
  if (width > walk->column_widths[column]) walk->column_widths[column] = (uint8_t)width;
}

static void plain_element(Walk *walk, double value, int64_t column) {
  printf("%*g", walk->column_widths[column], without_nan_sign(value));
}

// Rows go on lines of their own, and matrices have an empty line between them.
static void plain_separator(const Walk *walk, int64_t axis) {
  int64_t inner_axes = walk->tensor->rank - axis - 1;
  put(inner_axes == 0 ? "," : inner_axes == 1 ? ",\n" : ",\n\n");
  repeat(' ', inner_axes == 0 ? 1 : axis + 1);
}

static int64_t visited_elements(const MgTensor *tensor, int64_t edge) {
  int64_t count = 1;
  for (int64_t axis = 0; axis < tensor->rank; axis++) count *= visited_entries(tensor->sizes[axis], edge);
  return count;
}

// The widest edge that keeps the output short, or 0 for a tensor that is short as it is.
static int64_t plain_edge(const MgTensor *tensor) {
  if (visited_elements(tensor, 0) <= MOST_PLAIN_ELEMENTS) return 0;
  int64_t edge = PLAIN_EDGE;
  while (edge > 1 && visited_elements(tensor, edge) > MOST_PLAIN_ELEMENTS) edge--;
  return edge;
}

void mg_write_plain(const MgTensor *tensor, bool starts_line) {
  int64_t count = visited_elements(tensor, 0), edge = plain_edge(tensor);
  bool several_lines = tensor->rank > 1 && count > tensor->sizes[tensor->rank - 1];
  if (!starts_line) put(several_lines ? "\n" : " ");
  if (count == 0) {
    put("[]");
  } else {
    uint8_t widths[MOST_PLAIN_ELEMENTS] = {0};
    if (several_lines) walk_tensor((Walk){tensor, edge, skip_text, skip_separator, measure_element, widths});
    walk_tensor((Walk){tensor, edge, put, plain_separator, plain_element, widths});
  }
  bool brackets_hide_shape = edge || (count == 0 && tensor->rank > 1);
  if (!brackets_hide_shape) return;
  put(" (shape ");
  put_integers(tensor->sizes, tensor->rank, "x");
  put(")");
}
