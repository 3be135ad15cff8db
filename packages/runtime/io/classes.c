// A column of words becomes class numbers.
#include "io.h"

#include <search.h>

enum { MOST_LISTED = 10, LONGEST_LISTED = 40 };

typedef struct {
  MgCell word;
  size_t number;
  char text[];
} Class;

struct MgClasses {
  void *tree;
  Class **list;
  size_t count, capacity;
};

static size_t length_of(const Class *class) { return (size_t)(class->word.end - class->word.start); }

static int compare(const void *first, const void *second) {
  const Class *a = first, *b = second;
  size_t m = length_of(a), n = length_of(b);
  int order = memcmp(a->word.start, b->word.start, m < n ? m : n);
  return order ? order : (m > n) - (m < n);
}

static int compare_entries(const void *a, const void *b) { return compare(*(Class *const *)a, *(Class *const *)b); }

double mg_class_of(MgClasses **place, MgCell word) {
  if (!*place) *place = memset(mg_resize(NULL, 1, sizeof **place), 0, sizeof **place);
  MgClasses *classes = *place;
  Class key = {word}, **known = tfind(&key, &classes->tree, compare);
  if (known) return (double)(*known)->number;

  size_t length = length_of(&key);
  Class *class = mg_resize(NULL, 1, sizeof *class + length);
  *class = (Class){{class->text, class->text + length}, classes->count};
  memcpy(class->text, word.start, length);
  if (!tsearch(class, &classes->tree, compare)) mg_exit_with(MG_EXIT_FAILURE, "out of memory for a column's words");
  classes->list = mg_make_room(classes->list, &classes->capacity, classes->count, sizeof class);
  classes->list[classes->count++] = class;
  return (double)class->number;
}

static void announce(const MgClasses *classes, const MgSource *source, size_t column) {
  fflush(stdout);
  fprintf(stderr, "note: %s: column %zu holds words, read as class numbers:", source->name, column + 1);
  for (size_t i = 0; i < classes->count && i < MOST_LISTED; i++) {
    size_t length = length_of(classes->list[i]);
    int shown = length < LONGEST_LISTED ? (int)length : LONGEST_LISTED;
    fprintf(stderr, "%s %zu = %.*s", i ? "," : "", i, shown, classes->list[i]->text);
  }
  fprintf(stderr, classes->count > MOST_LISTED ? ", ... (%zu in all)\n" : "\n", classes->count);
}

void mg_sort_classes(MgClasses *classes, const MgSource *source, MgTable *table, size_t column) {
  qsort(classes->list, classes->count, sizeof *classes->list, compare_entries);
  double *sorted = mg_resize(NULL, classes->count, sizeof *sorted);
  for (size_t i = 0; i < classes->count; i++) sorted[classes->list[i]->number] = (double)i;
  for (size_t row = 0; row < table->rows; row++) {
    double *element = &table->elements[row * table->columns + column];
    *element = sorted[(size_t)*element];
  }
  announce(classes, source, column);
  free(sorted);
  tdestroy(classes->tree, free);
  free(classes->list);
  free(classes);
}
