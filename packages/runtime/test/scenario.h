// A test program is a table of scenarios, of which its first argument names one.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "runtime.h"

typedef struct {
  const char *name;
  void (*run)(void);
} Scenario;

#define SCENARIO(function) {#function, function}
#define SCENARIOS(...)                                                                \
  int main(int count, char **arguments) {                                             \
    const Scenario scenarios[] = {__VA_ARGS__};                                       \
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)                 \
      if (strcmp(arguments[1], scenarios[i].name) == 0) return scenarios[i].run(), 0; \
    abort();                                                                          \
  }
