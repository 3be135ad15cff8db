// Delimited text, read a record at a time into a matrix.
#include "io.h"

enum { SAMPLE_RECORDS = 20, SAMPLE_BYTES = 1 << 20, LONGEST_SHOWN = 40 };

typedef struct {
  const MgSource *source;
  char delimiter;
  MgTable table;
  size_t count, capacity;
  MgRecord first_row;
  MgClasses **classes; // by column; NULL for one of numbers
  size_t line_with_point, line_with_comma;
} Reader;

static _Noreturn void refuse_cell(const Reader *reader, size_t line, size_t column, MgCell cell, const char *cause) {
  bool is_long = cell.end - cell.start > LONGEST_SHOWN;
  int shown = is_long ? LONGEST_SHOWN : (int)(cell.end - cell.start);
  mg_refuse(reader->source, line, column + 1, "'%.*s%s' %s", shown, cell.start, is_long ? "..." : "", cause);
}

// The first row made this a column of words, and is the likelier to be wrong.
static _Noreturn void refuse_first_word(const Reader *reader, size_t line, size_t column) {
  const char *cursor = reader->first_row.text;
  MgCell word = {0};
  for (size_t i = 0; i <= column; i++) word = mg_next_cell(&reader->first_row, &cursor, reader->delimiter);
  char cause[96];
  snprintf(cause, sizeof cause, "is not a number, though line %zu has one in this column", line);
  refuse_cell(reader, reader->first_row.line, column, word, cause);
}

// 1,234 and 1.234 can each be a thousand times what they seem.
static void check_decimal_mark(Reader *reader, size_t line, size_t column, MgCell cell) {
  size_t length = (size_t)(cell.end - cell.start);
  if (memchr(cell.start, ',', length)) reader->line_with_comma = line;
  if (reader->delimiter != ';') {
    if (!reader->line_with_comma) return;
    refuse_cell(reader, line, column, cell, "is not a number; a decimal comma needs semicolons between the cells");
  }
  if (memchr(cell.start, '.', length)) reader->line_with_point = line;
  if (!reader->line_with_comma || !reader->line_with_point) return;
  char cause[160];
  snprintf(cause, sizeof cause, "is ambiguous: line %zu has a decimal point and line %zu a decimal comma",
           reader->line_with_point, reader->line_with_comma);
  refuse_cell(reader, line, column, cell, cause);
}

static double value_of(Reader *reader, size_t line, size_t column, MgCell cell) {
  double number;
  if (mg_parse_number(cell.start, cell.end, &number)) {
    if (reader->classes[column]) refuse_first_word(reader, line, column);
    check_decimal_mark(reader, line, column, cell);
    return number;
  }
  if (cell.start == cell.end)
    mg_refuse(reader->source, line, column + 1, "the cell is empty; write nan for a missing value");
  bool takes_words = reader->table.rows == 0 || reader->classes[column];
  if (!takes_words || !mg_is_word(cell)) refuse_cell(reader, line, column, cell, "is not a number");
  return mg_class_of(&reader->classes[column], cell);
}

static size_t count_cells(const MgRecord *record, char delimiter) {
  size_t count = 0;
  for (const char *cursor = record->text; cursor; count++) mg_next_cell(record, &cursor, delimiter);
  return count;
}

// The reader keeps the record's text.
static void start_table(Reader *reader, MgRecord *record) {
  size_t columns = count_cells(record, reader->delimiter), size = sizeof *reader->classes;
  reader->table = (MgTable){.columns = columns, .first_line = record->line};
  reader->classes = memset(mg_resize(NULL, columns, size), 0, columns * size);
  reader->first_row = *record;
  *record = (MgRecord){0};
}

static void add_record(Reader *reader, MgRecord *record) {
  MgTable *table = &reader->table;
  if (table->rows == 0) {
    if (!mg_has_number(record, reader->delimiter)) return;
    start_table(reader, record);
    record = &reader->first_row;
  }
  size_t column = 0;
  const char *cursor = record->text;
  for (; cursor && column < table->columns; column++) {
    double value = value_of(reader, record->line, column, mg_next_cell(record, &cursor, reader->delimiter));
    table->elements = mg_make_room(table->elements, &reader->capacity, reader->count, sizeof value);
    table->elements[reader->count++] = value;
  }
  if (cursor || column < table->columns) {
    size_t cells = count_cells(record, reader->delimiter);
    mg_refuse(reader->source, record->line, column + 1, "the row has %zu cell%s, but line %zu has %zu", cells,
              cells == 1 ? "" : "s", table->first_line, table->columns);
  }
  table->rows++;
}

static bool may_be_data(const MgRecord *record) {
  for (const char *delimiter = MG_DELIMITERS; *delimiter; delimiter++)
    if (mg_has_number(record, *delimiter)) return true;
  return false;
}

// The first records decide the delimiter together, so that a title such as "Run 2" cannot.
static void read_sample(Reader *reader, size_t *lines) {
  MgRecord sample[SAMPLE_RECORDS] = {0};
  size_t count = 0, bytes = 0;
  while (count < SAMPLE_RECORDS && bytes < SAMPLE_BYTES && mg_read_record(reader->source, lines, &sample[count]))
    if (count > 0 || may_be_data(&sample[0])) bytes += sample[count++].length;
  reader->delimiter = count > 0 ? mg_choose_delimiter(sample, count) : ',';
  for (size_t i = 0; i < count; i++) add_record(reader, &sample[i]);
  for (size_t i = 0; i < SAMPLE_RECORDS; i++) free(sample[i].text);
}

MgTable mg_read_table(const MgSource *source) {
  Reader reader = {source};
  size_t lines = 0;
  read_sample(&reader, &lines);
  MgRecord record = {0};
  while (!feof(source->stream) && mg_read_record(source, &lines, &record)) add_record(&reader, &record);
  if (reader.table.rows == 0) mg_refuse(source, 0, 0, "no data: no line has a cell that is a number");
  for (size_t column = 0; column < reader.table.columns; column++)
    if (reader.classes[column]) mg_sort_classes(reader.classes[column], source, &reader.table, column);
  free(record.text);
  free(reader.first_row.text);
  free(reader.classes);
  return reader.table;
}
