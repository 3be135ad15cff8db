// Decimal text to the nearest double.
#include "io.h"

#include <math.h>

typedef unsigned __int128 Wide;

enum { MOST_DIGITS = 19, LARGEST_SCALE = 27, HUGE_EXPONENT = 100000 }; // 10^19 and 5^27 fit 64 bits

static bool is_digit(char character) { return character >= '0' && character <= '9'; }

static double power_of_two(int exponent) {
  uint64_t bits = (uint64_t)(1023 + exponent) << 52;
  double power;
  memcpy(&power, &bits, sizeof power);
  return power;
}

// digits * 10^scale, rounded once: by the conversion from an integer. Powers of two are exact.
static double scaled(uint64_t digits, int scale) {
  if (scale == 0 || digits == 0) return (double)digits;
  uint64_t fives = mg_power_of_five(abs(scale));
  if (scale > 0) return (double)((Wide)digits * fives) * power_of_two(scale);
  if ((digits | fives) >> 53 == 0) return (double)digits / (double)fives * power_of_two(scale);
  // The quotient has 63 bits or more, so its last can stand for the remainder.
  int up = __builtin_clzll(digits), down = __builtin_clzll(fives);
  Wide dividend = (Wide)(digits << up) << 63;
  uint64_t divisor = fives << down, quotient = (uint64_t)(dividend / divisor);
  bool is_inexact = (Wide)quotient * divisor != dividend;
  return (double)(quotient | is_inexact) * power_of_two(scale + down - up - 63);
}

static double by_strtod(const char *text, size_t length) {
  char *copy = mg_resize(NULL, length + 1, 1), *end = copy;
  for (const char *at = text; at < text + length; at++) {
    if (*at == '\xE2') *end++ = '-', at += 2;
    else *end++ = *at == ',' ? '.' : *at;
  }
  *end = '\0';
  double number = strtod(copy, NULL);
  free(copy);
  return number;
}

bool mg_spells(const char *text, const char *end, const char *name) {
  return (size_t)(end - text) == strlen(name) && strncasecmp(text, name, strlen(name)) == 0;
}

// Moves past a sign, and says whether it was a minus.
static inline bool take_sign(const char **text) {
  const char *at = *text;
  if (at[0] == '\xE2' && at[1] == '\x88' && at[2] == '\x92') return *text += 3, true; // as typeset: U+2212
  *text += (*at == '-') | (*at == '+');
  return *at == '-';
}

// Wraps around after MOST_DIGITS.
static inline const char *take_digits(const char *at, uint64_t *digits) {
  uint64_t sum = *digits;
  for (; is_digit(*at); at++) sum = 10 * sum + (uint64_t)(*at - '0');
  *digits = sum;
  return at;
}

static const char *take_exponent(const char *start, int64_t *exponent) {
  const char *at = start + 1;
  bool is_negative = take_sign(&at);
  if (!is_digit(*at)) return start;
  for (; is_digit(*at); at++)
    if (*exponent < HUGE_EXPONENT) *exponent = 10 * *exponent + (*at - '0');
  if (is_negative) *exponent = -*exponent;
  return at;
}

static int64_t leading_zeros(const char *at, const char *end) {
  int64_t count = 0;
  for (; at < end && (*at == '0' || !is_digit(*at)); at++) count += *at == '0';
  return count;
}

const char *mg_scan_number(const char *text, char decimal_mark, double *number) {
  bool is_negative = take_sign(&text);
  uint64_t digits = 0;
  int64_t exponent = 0;
  const char *mark = take_digits(text, &digits), *fraction = mark + (*mark == decimal_mark);
  const char *last = take_digits(fraction, &digits);
  int64_t count = (mark - text) + (last - fraction);
  if (count == 0) return NULL;
  if (count > MOST_DIGITS) count -= leading_zeros(text, last);
  const char *end = *last == 'e' || *last == 'E' ? take_exponent(last, &exponent) : last;
  int64_t scale = exponent - (last - fraction);
  bool is_common = count <= MOST_DIGITS && exponent < HUGE_EXPONENT && llabs(scale) <= LARGEST_SCALE;
  double magnitude = is_common ? scaled(digits, (int)scale) : by_strtod(text, (size_t)(end - text));
  *number = magnitude * (1 - 2 * is_negative); // a branch on the sign would be a coin toss
  return end;
}

bool mg_parse_number(const char *text, const char *end, double *number) {
  if (mg_scan_number(text, memchr(text, ',', (size_t)(end - text)) ? ',' : '.', number) == end) return true;
  double infinity = take_sign(&text) ? -INFINITY : INFINITY;
  *number = mg_spells(text, end, "nan") ? NAN : infinity;
  return isnan(*number) || mg_spells(text, end, "inf") || mg_spells(text, end, "infinity");
}
