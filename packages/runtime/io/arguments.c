// A program's NAME=VALUE arguments, and its usage.
#include "io.h"

#include <link.h>
#include <stdarg.h>
#include <sys/auxv.h>

enum { LONGEST_SUGGESTED = 64 };

static char **words = (char *[]){"program", NULL};
static MgArgument *table;
static size_t count, capacity;

extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

// glibc gives constructors the arguments of `main`. In a shared library they are the host's, such as mlir-runner's.
__attribute__((constructor)) static void capture_words(int word_count, char **given) {
  bool is_executable = (uintptr_t)&__ehdr_start + __ehdr_start.e_phoff == getauxval(AT_PHDR);
  if (is_executable && word_count > 0) words = given;
}

static void declare(MgArgument argument) {
  table = mg_make_room(table, &capacity, count, sizeof argument);
  table[count++] = argument;
}

__attribute__((destructor)) static void free_table(void) { free(table); }

void mg_declare_input(const char *name, const char *type, int64_t rank, const char *fallback) {
  declare((MgArgument){name, type, rank == 0, *fallback ? fallback : NULL});
}

void mg_declare_output(const char *name) { declare((MgArgument){name}); }

static MgArgument *find(const char *name, size_t length) {
  for (size_t i = 0; i < count; i++)
    if (strncmp(table[i].name, name, length) == 0 && !table[i].name[length]) return &table[i];
  return NULL;
}

const MgArgument *mg_argument(const char *name) {
  const MgArgument *argument = find(name, strlen(name));
  if (!argument) mg_exit_with(MG_EXIT_FAILURE, "'%s' is no argument: only a program with a main has them", name);
  return argument;
}

static const char *placeholder(const MgArgument *argument) { return argument->is_number ? "NUMBER" : "PATH"; }

static bool is_required(const MgArgument *argument) { return argument->type && !argument->fallback; }

static void write_usage(FILE *stream) {
  const char *program = basename(words[0]);
  int width = 0;
  fprintf(stream, "usage: %.*s", (int)(strlen(program) - (mg_has_ending(program, ".exe") ? 4 : 0)), program);
  for (size_t i = 0; i < count; i++) {
    fprintf(stream, is_required(&table[i]) ? " %s=%s" : " [%s=%s]", table[i].name, placeholder(&table[i]));
    if ((int)strlen(table[i].name) > width) width = (int)strlen(table[i].name);
  }
  fputs(count ? "\n\n" : "\n\nThis program takes no arguments.\n", stream);
  bool has_paths = false;
  for (size_t i = 0; i < count; i++) {
    const MgArgument *each = &table[i];
    fprintf(stream, "  %-*s  ", width, each->name);
    if (!each->type) fputs("output, printed if it has no path\n", stream);
    else fprintf(stream, each->fallback ? "input %s, by default %s\n" : "input %s\n", each->type, each->fallback);
    has_paths |= !each->is_number;
  }
  if (has_paths) fputs("\nA PATH is a .npy file, delimited text such as CSV, or - for standard input or output.\n", stream);
}

__attribute__((format(printf, 1, 2))) static _Noreturn void refuse(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("error: ", stderr);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputs("\n\n", stderr);
  write_usage(stderr);
  exit(MG_EXIT_USAGE);
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

// In insertions, deletions, changes and swaps of neighbours, whatever the case.
static size_t edit_distance(const char *a, size_t m, const char *b, size_t n) {
  uint8_t cost[LONGEST_SUGGESTED + 1][LONGEST_SUGGESTED + 1];
  if (m > LONGEST_SUGGESTED || n > LONGEST_SUGGESTED) return SIZE_MAX;
  for (size_t i = 0; i <= m; i++) {
    for (size_t j = 0; j <= n; j++) {
      size_t best = i + j;
      if (i > 0 && j > 0) {
        size_t change = cost[i - 1][j - 1] + (strncasecmp(a + i - 1, b + j - 1, 1) != 0);
        best = least(change, least(cost[i - 1][j], cost[i][j - 1]) + 1);
      }
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) best = least(best, cost[i - 2][j - 2] + 1);
      cost[i][j] = (uint8_t)best;
    }
  }
  return cost[m][n];
}

static _Noreturn void refuse_unknown(const char *word, size_t length) {
  size_t dashes = strspn(word, "-"), best = (length - dashes) / 3 + 2;
  const MgArgument *nearest = NULL;
  for (size_t i = 0; i < count; i++) {
    size_t distance = edit_distance(word + dashes, length - dashes, table[i].name, strlen(table[i].name));
    if (distance < best) nearest = &table[i], best = distance;
  }
  if (nearest)
    refuse("unknown argument '%.*s'; did you mean %s=%s?", (int)length, word, nearest->name, placeholder(nearest));
  if (word[length]) refuse("unknown argument '%.*s'", length ? (int)length : (int)strlen(word), word);
  refuse(count ? "unknown argument '%s'; an argument is NAME=VALUE" : "unknown argument '%s'", word);
}

static void take_word(const char *word) {
  size_t length = strcspn(word, "=");
  MgArgument *argument = find(word, length);
  if (!argument) refuse_unknown(word, length);
  const char *name = argument->name;
  if (!word[length] || !word[length + 1]) refuse("'%s' needs a value: %s=%s", name, name, placeholder(argument));
  if (argument->value) refuse("'%s' is given twice", name);
  argument->value = word + length + 1;
}

static bool is_number(const char *text) {
  double number;
  return !strchr(text, ',') && mg_parse_number(text, text + strlen(text), &number);
}

static void check_inputs(void) {
  const char *reads_standard_input = NULL;
  for (size_t i = 0; i < count; i++) {
    MgArgument *each = &table[i];
    if (!each->type) continue;
    if (!each->value) each->value = each->fallback;
    if (!each->value) refuse("missing argument %s=%s", each->name, placeholder(each));
    if (each->is_number && !is_number(each->value)) refuse("'%s' must be a number, not '%s'", each->name, each->value);
    if (strcmp(each->value, "-") != 0) continue;
    if (reads_standard_input) refuse("'%s' and '%s' cannot both read standard input", reads_standard_input, each->name);
    reads_standard_input = each->name;
  }
}

void mg_parse_arguments(void) {
  for (char **word = words + 1; *word; word++) {
    if (strcmp(*word, "--help") != 0 && strcmp(*word, "-h") != 0) continue;
    write_usage(stdout);
    exit(0);
  }
  for (char **word = words + 1; *word; word++) take_word(*word);
  check_inputs();
}
