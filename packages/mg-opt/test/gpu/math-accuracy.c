// Compares the device's math functions, compiled for this machine, with libm's for `long double`. Prints a line for
// each function: its name, its worst error in ulps, and the operands that give it.
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t state = 1;

static uint64_t bits(void) {
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

static double evenly(double from, double to) { return from + (to - from) * ldexp(bits() >> 11, -53); }

static double any(void) {
  uint64_t pattern = bits();
  double value;
  memcpy(&value, &pattern, sizeof value);
  return value;
}

static double worst, worst_x, worst_y;

/** A NaN, an infinity or the sign of a zero must be just right. */
static void judge(double got, long double truth, double x, double y) {
  double near = truth, error;
  if (isnan(near) || isnan(got)) error = isnan(near) && isnan(got) ? 0 : INFINITY;
  else if (!signbit(near) != !signbit(got)) error = INFINITY;
  else if (isinf(near) || truth == 0) error = got == near ? 0 : INFINITY;
  else error = fabsl(got - truth) / ldexpl(1, fmax(ilogbl(truth) - 52, -1074));
  if (error > worst) worst = error, worst_x = x, worst_y = y;
}

static void report(const char *name) {
  printf("%s %.3f %a %a\n", name, fmin(worst, 1e9), worst_x, worst_y);
  worst = worst_x = worst_y = 0;
}

// The last is the double that is nearest to a multiple of pi / 2.
static const double SPECIAL[] = {0,       0x1p-1074, 0x3p-1074, DBL_MIN,    1e-300, 0.5,    1 - 0x1p-53, 1,
                                 1.5,     2,         3,         4,          709.78, 745.1,  1074,        0x1p30,
                                 0x1p31,  1e22,      0x1p53,    0x1p53 - 1, 1e300,  DBL_MAX, INFINITY,   NAN,
                                 0x1.6ac5b262ca1ffp849};
enum { SPECIALS = 2 * sizeof SPECIAL / sizeof *SPECIAL };

static double special(int i) { return i % 2 ? -SPECIAL[i / 2] : SPECIAL[i / 2]; }

static long double maximuml(long double x, long double y) {
  return isnan(x) || isnan(y) ? NAN : x > y || (x == y && signbit(y)) ? x : y;
}

static long double minimuml(long double x, long double y) { return -maximuml(-x, -y); }

#define UNARY(name) \
  double device_##name(double); \
  static void try_##name(double x, double y) { judge(device_##name(x), name##l(x), x, y); }
#define BINARY(name) \
  double device_##name(double, double); \
  static void try_##name(double x, double y) { judge(device_##name(x, y), name##l(x, y), x, y); }

UNARY(exp) UNARY(log) UNARY(tanh) UNARY(erf) UNARY(sin) UNARY(cos)
BINARY(pow) BINARY(atan2) BINARY(fmod) BINARY(maximum) BINARY(minimum)

static int trials;

static void try_all(const char *name, void (*try)(double, double), double range) {
  for (int i = 0; i < SPECIALS * SPECIALS; i++) try(special(i / SPECIALS), special(i % SPECIALS));
  for (int i = 0; i < trials; i++) {
    try(any(), any());
    try(evenly(-range, range), evenly(-range, range));
    try(evenly(-2, 2), evenly(-2, 2));
    try(evenly(-range, range), round(evenly(-20, 20)));
    try(ldexp(evenly(-1, 1), evenly(-1074, -950)), ldexp(evenly(-1, 1), evenly(-1074, -950)));
    try(any(), ldexp(evenly(-1, 1), -1040));
  }
  report(name);
}

static void try_exact_power(double x, double y, double truth) { judge(device_pow(x, y), truth, x, y); }

int main(int argc, char **argv) {
  trials = atoi(argv[1]);
  try_all("exp", try_exp, 750);
  try_all("log", try_log, 100);
  try_all("tanh", try_tanh, 20);
  try_all("erf", try_erf, 7);
  try_all("sin", try_sin, 4e9);
  try_all("cos", try_cos, 4e9);
  try_all("atan2", try_atan2, 100);
  try_all("fmod", try_fmod, 1e17);
  try_all("maximum", try_maximum, 2);
  try_all("minimum", try_minimum, 2);

  // Results over the whole range, where an error in the logarithm counts most.
  for (int i = 0; i < trials; i++) {
    double bases[] = {fabs(any()), evenly(0.5, 2), 1 + ldexp(evenly(-1, 1), evenly(-52, 0))};
    for (int j = 0; j < 3; j++) try_pow(bases[j], evenly(-750, 715) / log(bases[j]));
  }
  try_all("pow", try_pow, 100);

  for (int base = -2000; base <= 2000; base++) {
    double power = base;
    for (int n = 1; abs(base) > 1 && fma(power, base, -(power * base)) == 0; n++) {
      try_exact_power(base, n + 1, power *= base);
      if (base > 0 && (n & (n + 1)) == 0) try_exact_power(power, 1.0 / (n + 1), base);
    }
  }
  for (int n = -1074; n < 1024; n++) try_exact_power(2, n, ldexp(1, n)), try_exact_power(0.5, -n, ldexp(1, n));
  report("exact_pow");
}
