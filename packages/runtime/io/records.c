// Delimited text, cut into records and cells.
#include "io.h"

#include <ctype.h>

static bool is_blank(char character) { return character == ' ' || character == '\t'; }

static const char *past_blanks(const char *text) {
  while (is_blank(*text)) text++;
  return text;
}

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

// A spreadsheet's failed formula also starts with #, and its row must not vanish.
static bool is_failed_formula(const char *text) {
  static const char failures[][8] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  for (size_t i = 0; i < sizeof failures / sizeof *failures; i++)
    if (starts_with(text, failures[i])) return true;
  return false;
}

static bool is_comment(const char *text) {
  text = past_blanks(text);
  return *text == '#' && !is_failed_formula(text);
}

static _Noreturn void refuse_binary(const MgSource *source, size_t line, const char *start) {
  static const struct {
    char magic[8], cause[80];
  } kinds[] = {
      {"\xFF\xFE", "this is UTF-16 text; save it as UTF-8"},
      {"\xFE\xFF", "this is UTF-16 text; save it as UTF-8"},
      {"\x93NUMPY", "this is NumPy's format, which needs a path that ends in .npy"},
      {"PK\3\4", "this is a zip archive, such as .xlsx or .npz; save it as CSV or .npy"},
      {"\x1F\x8B", "this is compressed; unpack it first"},
  };
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
    if (starts_with(start, kinds[i].magic)) mg_refuse(source, 0, 0, "%s", kinds[i].cause);
  mg_refuse(source, line, 0, "a NUL byte: this is not UTF-8 text");
}

// Keeps a NUL after the text.
static void append(MgRecord *record, const char *text, size_t length) {
  record->text = mg_make_room(record->text, &record->capacity, record->length + length, 1);
  memcpy(record->text + record->length, text, length);
  record->length += length;
  record->text[record->length] = '\0';
}

static bool has_more(MgLines *lines) {
  if (lines->next < lines->filled) return true;
  lines->filled = fread(lines->block, 1, MG_BLOCK_SIZE, lines->source->stream);
  lines->block[lines->filled] = '\0';
  lines->next = 0;
  mg_check_read(lines->source);
  return lines->filled > 0;
}

// Adds a line to the record. False if the file had ended.
static bool append_line(MgLines *lines, MgRecord *record) {
  if (!has_more(lines)) return false;
  lines->count++;
  do {
    size_t length = strcspn(lines->block + lines->next, "\r\n");
    append(record, lines->block + lines->next, length);
    lines->next += length;
  } while (lines->next == lines->filled && has_more(lines));
  if (lines->filled == 0) return true;
  char ending = lines->block[lines->next++];
  if (ending == '\0') refuse_binary(lines->source, lines->count, record->text);
  if (ending == '\r' && has_more(lines) && lines->block[lines->next] == '\n') lines->next++;
  return true;
}

// Only a quote at the start of a cell opens one, so that 5" is five inches.
static bool ends_in_quotes(const MgRecord *record, size_t from, bool is_open) {
  for (const char *quote = record->text + from; (quote = strchr(quote, '"')); quote++) {
    if (is_open && quote[1] == '"') quote++;
    else is_open = !is_open && (quote == record->text || strchr(MG_DELIMITERS, quote[-1]));
  }
  return is_open;
}

bool mg_read_record(MgLines *lines, MgRecord *record) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  do {
    record->length = 0;
    if (!append_line(lines, record)) return false;
    if (starts_with(record->text, byte_order_mark)) memset(record->text, ' ', strlen(byte_order_mark));
  } while (is_comment(record->text) || !record->text[strspn(record->text, MG_DELIMITERS "\"\x1A")]);
  record->line = lines->count;
  for (size_t from = 0; ends_in_quotes(record, from, from > 0);) {
    append(record, " ", 1);
    from = record->length;
    if (!append_line(lines, record)) mg_refuse(lines->source, record->line, 0, "a quote is never closed");
  }
  while (is_blank(record->text[record->length - 1])) record->text[--record->length] = '\0';
  return true;
}

static bool is_no_break_space(const char *text) { return text[0] == '\xC2' && text[1] == '\xA0'; }

static MgCell trimmed(const char *start, const char *end) {
  for (;;) {
    if (start < end && is_blank(*start)) start++;
    else if (start < end && is_blank(end[-1])) end--;
    else if (end - start >= 2 && is_no_break_space(start)) start += 2;
    else if (end - start >= 2 && is_no_break_space(end - 2)) end -= 2;
    else return (MgCell){start, end};
  }
}

MgCell mg_next_cell(const MgRecord *record, const char **cursor, char delimiter) {
  const char *start = *cursor, *last = record->text + record->length;
  while (*start == ' ' || (*start == '\t' && delimiter != '\t')) start++;
  const char *end = start;
  if (*start == '"')
    while (*end == '"') end = strchrnul(end + 1, '"'), end += end < last;
  end = delimiter == ' ' ? end + strcspn(end, " \t") : strchrnul(end, delimiter);
  *cursor = end < last ? end + 1 : NULL;
  MgCell cell = trimmed(start, end);
  bool is_quoted = cell.end - cell.start >= 2 && *cell.start == '"' && cell.end[-1] == '"';
  return is_quoted ? trimmed(cell.start + 1, cell.end - 1) : cell;
}

// Of UTF-8's lead bytes, C2 and E2 start the signs: currencies, the minus, the spaces.
static bool is_letter(unsigned char byte) { return isalpha(byte) || (byte > 0xC2 && byte != 0xE2); }

// "setosa", "type 2", ">50K" and "1st" are words. "12%", "$5", "3.5 kg" and "2024-01-31" are numbers gone wrong.
bool mg_is_word(MgCell cell) {
  if (cell.start == cell.end) return false;
  const char *rest = cell.start;
  while (rest < cell.end && isdigit((unsigned char)*rest)) rest++;
  bool has_digit = false, has_letter = false, has_other = false;
  for (const char *at = rest; at < cell.end; at++) {
    has_digit |= isdigit((unsigned char)*at) != 0;
    has_letter |= is_letter((unsigned char)*at);
    has_other |= !isalpha((unsigned char)*at);
  }
  if (rest > cell.start) return has_letter && !has_other;
  return !has_digit || (has_letter && !strchr("+-.", *cell.start));
}

bool mg_means_missing(MgCell cell) {
  static const char marks[][5] = {"na", "n/a", "null", "none", "?"};
  for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
    if (mg_spells(cell.start, cell.end, marks[i])) return true;
  return is_failed_formula(cell.start);
}

typedef struct {
  size_t cells;
  bool has_number, has_nonsense;
} Reading;

static Reading read_as(const MgRecord *record, char delimiter) {
  Reading reading = {0};
  for (const char *cursor = record->text; cursor; reading.cells++) {
    MgCell cell = mg_next_cell(record, &cursor, delimiter);
    double number;
    if (mg_parse_number(cell.start, cell.end, &number)) reading.has_number = true;
    else if (cell.start < cell.end && !mg_is_word(cell)) reading.has_nonsense = true;
  }
  return reading;
}

bool mg_has_number(const MgRecord *record, char delimiter) { return read_as(record, delimiter).has_number; }

// The one that makes the most records into titles, and then sound rows as wide as the last. The first wins a tie.
char mg_choose_delimiter(const MgRecord *sample, size_t count) {
  char best = ',';
  int best_score = INT32_MIN;
  for (const char *delimiter = MG_DELIMITERS; *delimiter; delimiter++) {
    Reading last = read_as(&sample[count - 1], *delimiter);
    bool occurs = *delimiter == ',', is_title = last.has_number;
    int score = 0;
    for (size_t i = 0; i < count; i++) {
      Reading reading = read_as(&sample[i], *delimiter);
      occurs |= reading.cells > 1 && reading.has_number;
      is_title &= !reading.has_number && !reading.has_nonsense;
      score += is_title + (reading.has_number && reading.cells == last.cells) - reading.has_nonsense;
    }
    if (occurs && score > best_score) best = *delimiter, best_score = score;
  }
  return best;
}
