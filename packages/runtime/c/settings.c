// MG_PRINT and MG_THREADS, read at their first use, so that a host may set them after it loads a library.
#include "internal.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static MgSettings settings;
static char complaint[256]; // made later, since a checked call must not jump out of pthread_once

static MgFormat parse_format(const char *name) {
  static const char *const names[] = {[MG_PLAIN] = "plain", [MG_JSON] = "json", [MG_MEMREF] = "memref"};
  for (MgFormat format = 0; format < MG_FORMAT_COUNT; format++)
    if (strcmp(name, names[format]) == 0) return format;
  snprintf(complaint, sizeof complaint, "MG_PRINT must be plain, json or memref, not '%s'", name);
  return MG_PLAIN;
}

static long parse_threads(const char *text) {
  char *rest;
  long threads = strtol(text, &rest, 10);
  if (*rest || threads < 1)
    snprintf(complaint, sizeof complaint, "MG_THREADS must be a whole number from 1 up, not '%s'", text);
  return threads;
}

// A container may see all of its host's cores and yet be given the time of only a few.
static long within_cpu_quota(long cores) {
  FILE *limit = fopen("/sys/fs/cgroup/cpu.max", "re");
  if (!limit) return cores;
  long quota, period;
  if (fscanf(limit, "%ld %ld", &quota, &period) == 2 && quota < cores * period) cores = (quota + period - 1) / period;
  fclose(limit);
  return cores;
}

static long usable_cores(void) {
  cpu_set_t allowed;
  bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  return within_cpu_quota(known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN));
}

static void read_settings(void) {
  const char *format = getenv("MG_PRINT"), *threads = getenv("MG_THREADS");
  long wanted = threads && *threads ? parse_threads(threads) : usable_cores();
  settings.threads = wanted < MG_MAX_THREADS ? (int)wanted : MG_MAX_THREADS;
  settings.format = format && *format ? parse_format(format) : MG_PLAIN;
}

const MgSettings *mg_settings(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_settings);
  if (*complaint) mg_exit_with(MG_EXIT_USAGE, "%s", complaint);
  return &settings;
}
