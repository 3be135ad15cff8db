// The `input` statement. Generated code learns a tensor's sizes, allocates it, and then has it filled.
#include "io.h"

enum { MOVED_AT_ONCE = 1 << 17 };

// The file between those two calls.
static struct {
  MgSource source;
  MgNpyHeader header;
  MgTable table; // if it is text
} pending;

static const char *spell_shape(char text[MG_SHAPE_TEXT_SIZE], int64_t rank, const int64_t *sizes) {
  char *end = text;
  for (int64_t axis = 0; axis < rank; axis++) {
    if (axis > 0) *end++ = 'x';
    end += sprintf(end, sizes[axis] < 0 ? "?" : "%" PRId64, sizes[axis]);
  }
  return rank > 0 ? text : "a scalar";
}

static bool fits(const MgShape *shape, int64_t rank, const int64_t *wanted) {
  for (int64_t axis = 0; axis < rank && rank == shape->rank; axis++) {
    int64_t size = wanted[axis] < MG_ANY_SIZE ? shape->sizes[MG_ANY_SIZE - 1 - wanted[axis]] : wanted[axis];
    if (size != MG_ANY_SIZE && size != shape->sizes[axis]) return false;
  }
  return rank == shape->rank;
}

static _Noreturn void refuse_shape(const MgArgument *input, const MgShape *shape, int64_t rank, const int64_t *wanted) {
  char found[MG_SHAPE_TEXT_SIZE], needed[MG_SHAPE_TEXT_SIZE];
  const MgTable *table = &pending.table;
  bool has_wrong_width = rank == 2 && wanted[1] >= 0 && (size_t)wanted[1] != table->columns;
  size_t line = has_wrong_width ? table->first_line : 0;
  size_t column = line ? 1 + ((size_t)wanted[1] < table->columns ? (size_t)wanted[1] : table->columns) : 0;
  spell_shape(needed, rank, wanted);
  bool type_says_all = strstr(input->type, needed) || !strpbrk(needed, "0123456789");
  mg_refuse(&pending.source, line, column, "the data's shape is %s, but input '%s' is %s%s%s%s",
            spell_shape(found, shape->rank, shape->sizes), input->name, input->type, type_says_all ? "" : ", here ",
            type_says_all ? "" : needed, table->elements && rank > 2 ? "; a rank above 2 needs a .npy file" : "");
}

static MgShape read_text(int64_t rank) {
  MgTable table = pending.table = mg_read_table(&pending.source);
  if (rank == 1 && (table.rows == 1 || table.columns == 1)) return (MgShape){1, {table.rows * table.columns}};
  return (MgShape){2, {table.rows, table.columns}};
}

void mg_open_input(const char *name, int64_t one, const MgMemRef *list) {
  const MgArgument *input = mg_argument(name);
  int64_t rank = list->sizes_then_strides[0], *sizes = (int64_t *)list->aligned + list->offset;
  bool is_standard = strcmp(input->value, "-") == 0, is_npy = mg_has_ending(input->value, ".npy");
  if (is_standard) pending.source = (MgSource){stdin, "standard input"};
  else pending.source = (MgSource){fopen(input->value, "re"), input->value};
  if (!pending.source.stream)
    mg_exit_with(MG_EXIT_FAILURE, "cannot read %s for input '%s': %s", input->value, name, strerror(errno));
  if (is_npy) mg_read_npy_header(&pending.source, &pending.header);
  MgShape shape = is_npy ? pending.header.shape : read_text(rank);
  if (!fits(&shape, rank, sizes)) refuse_shape(input, &shape, rank, sizes);
  memcpy(sizes, shape.sizes, (size_t)rank * sizeof *sizes);
}

// From the end, giving memory back on the way, so that the data is never held twice.
static void move_table(MgTable table, double *elements) {
  for (size_t left = table.rows * table.columns; left > 0;) {
    size_t count = left < MOVED_AT_ONCE ? left : MOVED_AT_ONCE;
    left -= count;
    memcpy(elements + left, table.elements + left, count * sizeof *elements);
    table.elements = mg_resize(table.elements, left, sizeof *elements);
  }
  free(table.elements);
}

void mg_read_input(int64_t rank, const MgMemRef *tensor) {
  double *elements = tensor->aligned + tensor->offset;
  if (pending.table.elements) move_table(pending.table, elements);
  else mg_read_npy_elements(&pending.source, &pending.header, elements);
  if (pending.source.stream != stdin) fclose(pending.source.stream);
  memset(&pending, 0, sizeof pending);
}

void mg_read_number(const char *name, int64_t zero, const MgMemRef *scalar) {
  const char *text = mg_argument(name)->value;
  mg_parse_number(text, text + strlen(text), scalar->aligned + scalar->offset);
}
