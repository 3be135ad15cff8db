// What the files of this folder share: a program's arguments, and its data files. Include it first.
#pragma once

#include "../c/internal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MG_MAX_RANK = 64, MG_ANY_SIZE = -1, MG_SHAPE_TEXT_SIZE = 24 * MG_MAX_RANK };

typedef struct {
  int64_t rank, sizes[MG_MAX_RANK];
} MgShape;

// A data file that is being read.
typedef struct {
  FILE *stream;
  const char *name;
} MgSource;

// arguments.c
typedef struct {
  const char *name, *type; // an output has no type
  bool is_number;
  const char *fallback, *value; // NULL if there is none
} MgArgument;
MG_INTERNAL const MgArgument *mg_argument(const char *name);

// sources.c
MG_INTERNAL bool mg_has_ending(const char *path, const char *ending);
MG_INTERNAL void *mg_resize(void *block, size_t count, size_t size);
MG_INTERNAL void *mg_make_room(void *block, size_t *capacity, size_t count, size_t size);
MG_INTERNAL void mg_check_read(const MgSource *source);
// A line or a column of 0 is left out of the message.
MG_INTERNAL _Noreturn void mg_refuse(const MgSource *source, size_t line, size_t column, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

// numbers.c. Whether the whole text is a number, whose decimal mark may be a point or a comma.
// The text must lie in a string that ends in a NUL.
MG_INTERNAL bool mg_parse_number(const char *text, const char *end, double *number);
// Reads the number in digits that the text starts with, and gives its end, or NULL if there is none.
MG_INTERNAL const char *mg_scan_number(const char *text, char decimal_mark, double *number);
// Whether the whole text is `name`, in any case.
MG_INTERNAL bool mg_spells(const char *text, const char *end, const char *name);

// npy.c
typedef struct {
  MgShape shape;
  char kind;
  int item_size;
  bool is_big_endian, is_fortran;
} MgNpyHeader;
MG_INTERNAL void mg_read_npy_header(const MgSource *source, MgNpyHeader *header);
MG_INTERNAL void mg_read_npy_elements(const MgSource *source, const MgNpyHeader *header, double *elements);
MG_INTERNAL void mg_write_npy(FILE *stream, const MgTensor *tensor);

// records.c. A record is a line, or several if a quoted cell has line breaks in it.
typedef struct {
  char *text;
  size_t length, capacity, line;
} MgRecord;
typedef struct {
  const char *start, *end;
} MgCell;
enum { MG_BLOCK_SIZE = 1 << 16 };
typedef struct {
  const MgSource *source;
  size_t count;        // the lines read so far
  size_t next, filled; // places in the block
  char block[MG_BLOCK_SIZE + 1];
} MgLines;
// Passes over comments and lines with nothing in their cells.
MG_INTERNAL bool mg_read_record(MgLines *lines, MgRecord *record);
// Takes the cell at `*cursor`, less its padding and quotes. The cursor becomes NULL after the last.
MG_INTERNAL MgCell mg_next_cell(const MgRecord *record, const char **cursor, char delimiter);
MG_INTERNAL bool mg_is_word(MgCell cell);
MG_INTERNAL bool mg_means_missing(MgCell cell);
MG_INTERNAL bool mg_has_number(const MgRecord *record, char delimiter);
MG_INTERNAL char mg_choose_delimiter(const MgRecord *sample, size_t count);
#define MG_DELIMITERS ",;\t "

// classes.c. The words of one column.
typedef struct MgClasses MgClasses;
// Numbers a word by its first appearance, for now.
MG_INTERNAL double mg_class_of(MgClasses **classes, MgCell word);

// table.c
typedef struct {
  double *elements;
  size_t rows, columns, first_line;
} MgTable;
MG_INTERNAL MgTable mg_read_table(const MgSource *source);
// Renumbers a column in its words' sorted order, says so, and frees `classes`.
MG_INTERNAL void mg_sort_classes(MgClasses *classes, const MgSource *source, MgTable *table, size_t column);

static inline size_t mg_element_count(int64_t rank, const int64_t *sizes) {
  size_t count = 1;
  for (int64_t axis = 0; axis < rank; axis++) count *= (size_t)sizes[axis];
  return count;
}
