// Decimal digits that read back as the same double, and no more of them than that takes.
#include "internal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned __int128 Wide;

// digits * 10^exponent
typedef struct {
  uint64_t digits;
  int exponent;
} Decimal;

uint64_t mg_power_of_five(int exponent) {
  uint64_t power = 1;
  for (uint64_t square = 5; exponent; exponent >>= 1, square *= square)
    if (exponent & 1) power *= square;
  return power;
}

// Scales the interval of reals that round to `magnitude` until it lies among the 18- and 19-digit integers, and drops
// digits for as long as an integer stays inside. Declines where 128 bits cannot do that exactly: outside 1e-10 to 1e15.
static bool shortest_decimal(double magnitude, Decimal *decimal) {
  const uint64_t hidden_bit = UINT64_C(1) << 52;
  uint64_t bits;
  memcpy(&bits, &magnitude, sizeof bits);
  int log2 = (int)(bits >> 52) - 1023;
  int scale = 17 - (log2 * 1233 >> 12); // 1233 / 4096 is log10(2)
  int shift = 54 - log2 - scale;
  if (scale > 27 || scale < 0 || shift < 0) return false;

  uint64_t significand = bits % hidden_bit + hidden_bit;
  Wide quarter_ulp = mg_power_of_five(scale), exact = 4 * significand * quarter_ulp;
  Wide gap_above = 2 * quarter_ulp, gap_below = significand == hidden_bit ? quarter_ulp : gap_above;
  uint64_t low = (uint64_t)((exact - gap_below) >> shift) + 1, high = (uint64_t)((exact + gap_above - 1) >> shift);
  uint64_t unit = 1;
  for (; (low + 9) / 10 <= high / 10; scale--) low = (low + 9) / 10, high /= 10, unit *= 10;
  uint64_t nearest = ((uint64_t)(exact >> shift) + unit / 2) / unit;
  *decimal = (Decimal){nearest < low ? low : nearest > high ? high : nearest, -scale};
  return true;
}

// Writes the number without an exponent, from its last digit to its first.
static void write_decimal(char *text, bool negative, Decimal decimal) {
  char buffer[MG_DIGITS_SIZE], *end = buffer + sizeof buffer, *start = end;
  *--start = '\0';
  for (int zeros = decimal.exponent; zeros > 0; zeros--) *--start = '0';
  for (int place = decimal.exponent; decimal.digits || place <= 0; place++, decimal.digits /= 10) {
    *--start = (char)('0' + decimal.digits % 10);
    if (place == -1) *--start = '.';
  }
  if (negative) *--start = '-';
  memcpy(text, start, (size_t)(end - start));
}

// Ten times slower, and right for every double.
static void search_with_printf(char *text, double value) {
  for (int precision = 15; precision <= 17; precision++) {
    snprintf(text, MG_DIGITS_SIZE, "%.*g", precision, value);
    if (strtod(text, NULL) == value) return;
  }
}

void mg_exact_digits(char text[MG_DIGITS_SIZE], double finite) {
  Decimal decimal;
  if (finite == 0) strcpy(text, signbit(finite) ? "-0.0" : "0"); // some readers take "-0" for an integer
  else if (shortest_decimal(fabs(finite), &decimal)) write_decimal(text, finite < 0, decimal);
  else search_with_printf(text, finite);
}
