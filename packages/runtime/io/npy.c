// NumPy's format: a magic string, a version, a header that is a Python dictionary, and the elements.
#include "io.h"

#include <ctype.h>
#include <sys/stat.h>

static const char MAGIC[] = "\x93NUMPY";
enum { MAGIC_SIZE = sizeof MAGIC - 1, LONGEST_HEADER = 1 << 16, HEADER_ALIGNMENT = 64, PIECE = 4096 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements are read and written as little-endian");

static void read_exactly(const MgSource *source, void *bytes, size_t count, const char *part) {
  if (fread(bytes, 1, count, source->stream) == count) return;
  mg_check_read(source);
  mg_refuse(source, 0, 0, "the file ends in the middle of its %s", part);
}

static _Noreturn void refuse_entry(const MgSource *source, const char *key) {
  mg_refuse(source, 0, 0, "the .npy header has no valid '%s'", key);
}

static const char *entry(const MgSource *source, const char *dictionary, const char *key) {
  const char *at = strstr(dictionary, key);
  if (!at) refuse_entry(source, key);
  at += strlen(key);
  return at + strspn(at, "'\"") + strspn(at + strspn(at, "'\""), ": ");
}

static void parse_element_type(const MgSource *source, const char *text, MgNpyHeader *header) {
  static const char known[][3] = {"f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1"};
  if (*text == '[') mg_refuse(source, 0, 0, "the array has named fields; save a plain array of numbers");
  if (*text != '\'' && *text != '"') refuse_entry(source, "descr");
  const char *type = text + 1, *code = type + (*type && strchr("<>|=", *type));
  for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
    if (strncmp(code, known[i], 2) != 0 || code[2] != *text) continue;
    header->kind = code[0];
    header->item_size = code[1] - '0';
    header->is_big_endian = *type == '>';
    return;
  }
  mg_refuse(source, 0, 0, "the elements are '%.*s', not floats of 32 or 64 bits, integers or booleans",
            (int)strcspn(type, "'\"\n"), type);
}

static void parse_shape(const MgSource *source, const char *text, MgShape *shape) {
  if (*text++ != '(') refuse_entry(source, "shape");
  int64_t bytes = sizeof(double);
  for (shape->rank = 0; *(text += strspn(text, " ")) != ')'; shape->rank++) {
    if (!isdigit((unsigned char)*text) || shape->rank == MG_MAX_RANK) refuse_entry(source, "shape");
    char *end;
    int64_t size = shape->sizes[shape->rank] = strtoll(text, &end, 10);
    if (__builtin_mul_overflow(bytes, size ? size : 1, &bytes))
      mg_refuse(source, 0, 0, "the shape in the header is too large: its size overflows");
    text = end + strspn(end, "L "); // Python 2 wrote 3L
    text += *text == ',';
  }
}

// Before any memory is asked for. A pipe has no size, and is found out when it ends.
static void check_length(const MgSource *source, const MgNpyHeader *header) {
  struct stat status;
  if (fstat(fileno(source->stream), &status) != 0 || !S_ISREG(status.st_mode)) return;
  size_t promised = mg_element_count(header->shape.rank, header->shape.sizes) * (size_t)header->item_size;
  size_t held = (size_t)(status.st_size - ftello(source->stream));
  if (promised > held)
    mg_refuse(source, 0, 0, "truncated: the header promises %zu bytes of data, but the file holds %zu", promised, held);
}

void mg_read_npy_header(const MgSource *source, MgNpyHeader *header) {
  unsigned char start[MAGIC_SIZE + 2];
  bool is_whole = fread(start, sizeof start, 1, source->stream) == 1;
  mg_check_read(source);
  if (!is_whole || memcmp(start, MAGIC, MAGIC_SIZE) != 0) mg_refuse(source, 0, 0, "this is not in NumPy's .npy format");
  int version = start[MAGIC_SIZE];
  if (version < 1 || version > 3) mg_refuse(source, 0, 0, "version %d of the .npy format is not known", version);
  uint32_t length = 0;
  read_exactly(source, &length, version == 1 ? 2 : 4, "header");
  if (length > LONGEST_HEADER) mg_refuse(source, 0, 0, "a .npy header of %" PRIu32 " bytes is too long", length);
  char dictionary[length + 1];
  read_exactly(source, dictionary, length, "header");
  dictionary[length] = '\0';

  parse_element_type(source, entry(source, dictionary, "descr"), header);
  parse_shape(source, entry(source, dictionary, "shape"), &header->shape);
  const char *order = entry(source, dictionary, "fortran_order");
  header->is_fortran = strncmp(order, "True", 4) == 0;
  if (!header->is_fortran && strncmp(order, "False", 5) != 0) refuse_entry(source, "fortran_order");
  check_length(source, header);
}

static double decode(const unsigned char *item, const MgNpyHeader *header) {
  union {
    uint64_t bits;
    double wide;
    float narrow;
  } value;
  int spare_bits = 64 - 8 * header->item_size;
  memcpy(&value, item, sizeof value);
  value.bits = (header->is_big_endian ? __builtin_bswap64(value.bits) : value.bits << spare_bits) >> spare_bits;
  switch (header->kind) {
  case 'f': return spare_bits ? value.narrow : value.wide;
  case 'i': return (double)((int64_t)(value.bits << spare_bits) >> spare_bits);
  case 'u': return (double)value.bits;
  default: return value.bits != 0;
  }
}

// Steps through a shape with its first axis fastest, and gives the change in the row-major offset.
static int64_t fortran_step(const MgShape *shape, const int64_t *strides, int64_t *indices) {
  int64_t step = 0;
  for (int64_t axis = 0; axis < shape->rank; axis++) {
    if (++indices[axis] < shape->sizes[axis]) return step + strides[axis];
    step -= (shape->sizes[axis] - 1) * strides[axis];
    indices[axis] = 0;
  }
  return step;
}

void mg_read_npy_elements(const MgSource *source, const MgNpyHeader *header, double *elements) {
  const MgShape *shape = &header->shape;
  size_t left = mg_element_count(shape->rank, shape->sizes), item_size = (size_t)header->item_size;
  if (header->kind == 'f' && item_size == sizeof(double) && !header->is_big_endian && !header->is_fortran) {
    read_exactly(source, elements, left * item_size, "data");
    return;
  }
  int64_t strides[MG_MAX_RANK], indices[MG_MAX_RANK] = {0};
  for (int64_t axis = 0; axis < shape->rank; axis++)
    strides[axis] = (int64_t)mg_element_count(shape->rank - axis - 1, shape->sizes + axis + 1);
  unsigned char piece[PIECE * sizeof(double)] = {0};
  for (size_t count; left > 0; left -= count) {
    count = left < PIECE ? left : PIECE;
    read_exactly(source, piece, count * item_size, "data");
    for (size_t i = 0; i < count; i++) {
      *elements = decode(piece + i * item_size, header);
      elements += header->is_fortran ? fortran_step(shape, strides, indices) : 1;
    }
  }
}

void mg_write_npy(FILE *stream, const MgTensor *tensor) {
  char dictionary[MG_SHAPE_TEXT_SIZE];
  int length = sprintf(dictionary, "{'descr': '<f8', 'fortran_order': False, 'shape': (");
  for (int64_t axis = 0; axis < tensor->rank; axis++)
    length += sprintf(dictionary + length, "%s%" PRId64, axis ? ", " : "", tensor->sizes[axis]);
  length += sprintf(dictionary + length, "%s), }", tensor->rank == 1 ? "," : "");
  int before = MAGIC_SIZE + 4, padded = ((before + length) / HEADER_ALIGNMENT + 1) * HEADER_ALIGNMENT - before;
  fprintf(stream, "%s%c%c%c%c%-*s\n", MAGIC, 1, 0, padded % 256, padded / 256, padded - 1, dictionary);
  fwrite(tensor->data + tensor->offset, sizeof(double), mg_element_count(tensor->rank, tensor->sizes), stream);
}
