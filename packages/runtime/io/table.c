// Delimited text, read a record at a time into a matrix.
#include "io.h"

enum { SAMPLE_RECORDS = 20, SAMPLE_BYTES = 1 << 20, LONGEST_SHOWN = 40 };
enum { NO_MARK = '\n' }; // no record holds one

typedef struct {
  const MgSource *source;
  char delimiter, decimal_mark; // between semicolons, the mark is not known until a cell has one
  MgTable table;
  size_t count, capacity;
  MgRecord header, first_row; // the header is the last line that was skipped
  size_t width, margin;       // the cells in a row, and how many of them come before the data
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
  reader->decimal_mark = reader->line_with_comma ? ',' : reader->line_with_point ? '.' : NO_MARK;
  if (!reader->line_with_comma || !reader->line_with_point) return;
  char cause[160];
  snprintf(cause, sizeof cause, "is ambiguous: line %zu has a decimal point and line %zu a decimal comma",
           reader->line_with_point, reader->line_with_comma);
  refuse_cell(reader, line, column, cell, cause);
}

static _Noreturn void refuse_empty(const Reader *reader, size_t line, size_t column) {
  mg_refuse(reader->source, line, column + 1, "the cell is empty; write nan for a missing value");
}

static double value_of(Reader *reader, size_t line, size_t column, MgCell cell) {
  double number;
  if (mg_parse_number(cell.start, cell.end, &number)) {
    if (reader->classes[column]) refuse_first_word(reader, line, column);
    check_decimal_mark(reader, line, column, cell);
    return number;
  }
  if (cell.start == cell.end) refuse_empty(reader, line, column);
  bool takes_words = reader->table.rows == 0 || reader->classes[column];
  if (!takes_words || !mg_is_word(cell)) refuse_cell(reader, line, column, cell, "is not a number");
  return mg_class_of(&reader->classes[column], cell);
}

static size_t count_cells(const MgRecord *record, char delimiter) {
  size_t count = 0;
  for (const char *cursor = record->text; cursor; count++) mg_next_cell(record, &cursor, delimiter);
  return count;
}

static void swap(MgRecord *a, MgRecord *b) {
  MgRecord old = *a;
  *a = *b;
  *b = old;
}

// A sheet's margins, and a delimiter that ends every line, make empty columns that the header does not name.
static void find_margins(Reader *reader) {
  size_t end = 0;
  const char *title = reader->header.text;
  for (const char *cursor = reader->first_row.text; cursor; reader->width++) {
    MgCell cell = mg_next_cell(&reader->first_row, &cursor, reader->delimiter);
    MgCell name = title ? mg_next_cell(&reader->header, &title, reader->delimiter) : (MgCell){0};
    if (cell.start == cell.end && name.start == name.end) continue;
    if (end == 0) reader->margin = reader->width;
    end = reader->width + 1;
  }
  reader->table.columns = end - reader->margin;
}

// A first row of nothing but "NA" or "5%" has no number in it, and must not vanish unseen.
static void question_header(const Reader *reader) {
  const MgRecord *header = &reader->header;
  if (!header->text || count_cells(header, reader->delimiter) < reader->width) return;
  for (const char *cursor = header->text; cursor;) {
    MgCell cell = mg_next_cell(header, &cursor, reader->delimiter);
    if (mg_is_word(cell) && !mg_means_missing(cell)) return;
  }
  fflush(stdout);
  fprintf(stderr, "note: %s: line %zu has no number in it, and is skipped as a header: %.*s\n", reader->source->name,
          header->line, LONGEST_SHOWN, header->text);
}

// The reader keeps the record's text.
static void start_table(Reader *reader, MgRecord *record) {
  swap(&reader->first_row, record);
  reader->table.first_line = reader->first_row.line;
  find_margins(reader);
  question_header(reader);
  size_t size = sizeof *reader->classes;
  reader->classes = memset(mg_resize(NULL, reader->width, size), 0, reader->width * size);
}

// Most cells are a bare number, which is read in one pass. Any other is left to `value_of`.
static bool take_bare_number(const Reader *reader, const char **cursor, double *number) {
  const char *start = *cursor;
  while (*start == ' ') start++;
  const char *end = mg_scan_number(start, reader->decimal_mark, number);
  if (!end || (*end && *end != reader->delimiter)) return false;
  *cursor = *end ? end + 1 : NULL;
  return true;
}

static void add_record(Reader *reader, MgRecord *record) {
  MgTable *table = &reader->table;
  if (table->rows == 0) {
    if (!mg_has_number(record, reader->delimiter)) {
      swap(&reader->header, record);
      return;
    }
    start_table(reader, record);
    record = &reader->first_row;
  }
  table->elements = mg_make_room(table->elements, &reader->capacity, reader->count + table->columns, sizeof(double));
  size_t column = 0;
  const char *cursor = record->text;
  for (; cursor && column < reader->width; column++) {
    if (column < reader->margin || column >= reader->margin + table->columns) {
      MgCell cell = mg_next_cell(record, &cursor, reader->delimiter);
      if (cell.start < cell.end) refuse_empty(reader, table->first_line, column); // it was no margin after all
      continue;
    }
    double *element = &table->elements[reader->count++];
    if (reader->classes[column] || !take_bare_number(reader, &cursor, element))
      *element = value_of(reader, record->line, column, mg_next_cell(record, &cursor, reader->delimiter));
  }
  if (cursor || column < reader->width) {
    size_t cells = count_cells(record, reader->delimiter);
    mg_refuse(reader->source, record->line, column + 1, "the row has %zu cell%s, but line %zu has %zu", cells,
              cells == 1 ? "" : "s", table->first_line, reader->width);
  }
  table->rows++;
}

static bool may_be_data(const MgRecord *record) {
  for (const char *delimiter = MG_DELIMITERS; *delimiter; delimiter++)
    if (mg_has_number(record, *delimiter)) return true;
  return false;
}

// The first records decide the delimiter together, so that a title such as "Run 2" cannot.
static void read_sample(Reader *reader, MgLines *lines) {
  MgRecord sample[SAMPLE_RECORDS] = {0};
  size_t count = 0, bytes = 0;
  while (count < SAMPLE_RECORDS && bytes < SAMPLE_BYTES && mg_read_record(lines, &sample[count])) {
    if (count > 0 || may_be_data(&sample[0])) bytes += sample[count++].length;
    else swap(&reader->header, &sample[0]);
  }
  reader->delimiter = count > 0 ? mg_choose_delimiter(sample, count) : ',';
  reader->decimal_mark = reader->delimiter == ';' ? NO_MARK : '.';
  for (size_t i = 0; i < count; i++) add_record(reader, &sample[i]);
  for (size_t i = 0; i < SAMPLE_RECORDS; i++) free(sample[i].text);
}

MgTable mg_read_table(const MgSource *source) {
  Reader reader = {source};
  MgLines lines = {source};
  read_sample(&reader, &lines);
  MgRecord record = {0};
  while (mg_read_record(&lines, &record)) add_record(&reader, &record);
  if (reader.table.rows == 0) mg_refuse(source, 0, 0, "no data: no line has a cell that is a number");
  MgClasses **classes = reader.classes + reader.margin;
  for (size_t column = 0; column < reader.table.columns; column++)
    if (classes[column]) mg_sort_classes(classes[column], source, &reader.table, column);
  free(record.text);
  free(reader.header.text);
  free(reader.first_row.text);
  free(reader.classes);
  return reader.table;
}
