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
  uint64_t fives = mg_power_of_five(abs(scale));
  if (digits == 0) return 0;
  if (scale == 0) return (double)digits;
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
  char *copy = memcpy(mg_resize(NULL, length + 1, 1), text, length), *comma = memchr(copy, ',', length);
  copy[length] = '\0';
  if (comma) *comma = '.';
  double number = strtod(copy, NULL);
  free(copy);
  return number;
}

static bool spells(const char *text, const char *end, const char *name) {
  return (size_t)(end - text) == strlen(name) && strncasecmp(text, name, strlen(name)) == 0;
}

// Moves past a sign, and says whether it was a minus.
static bool take_sign(const char **text, const char *end) {
  return *text < end && (**text == '-' || **text == '+') && *(*text)++ == '-';
}

static bool parse_magnitude(const char *text, const char *end, double *magnitude) {
  const char *at = text, *mark = NULL;
  uint64_t digits = 0;
  int64_t significant = 0, exponent = 0;
  for (; at < end; at++) {
    if (is_digit(*at)) digits = 10 * digits + (uint64_t)(*at - '0'), significant += significant || digits;
    else if (!mark && (*at == '.' || *at == ',')) mark = at;
    else break;
  }
  if (at - text == (mark != NULL)) {
    *magnitude = spells(text, end, "nan") ? NAN : INFINITY;
    return isnan(*magnitude) || spells(text, end, "inf") || spells(text, end, "infinity");
  }
  int64_t scale = mark ? mark + 1 - at : 0;
  if (at < end) {
    if (*at != 'e' && *at != 'E') return false;
    at++;
    bool is_negative = take_sign(&at, end);
    if (at == end) return false;
    for (; at < end; at++) {
      if (!is_digit(*at)) return false;
      if (exponent < HUGE_EXPONENT) exponent = 10 * exponent + (*at - '0');
    }
    scale += is_negative ? -exponent : exponent;
  }
  bool is_common = significant <= MOST_DIGITS && exponent < HUGE_EXPONENT && llabs(scale) <= LARGEST_SCALE;
  *magnitude = is_common ? scaled(digits, (int)scale) : by_strtod(text, (size_t)(end - text));
  return true;
}

bool mg_parse_number(const char *text, const char *end, double *number) {
  bool is_negative = take_sign(&text, end);
  if (!parse_magnitude(text, end, number)) return false;
  if (is_negative) *number = -*number;
  return true;
}
