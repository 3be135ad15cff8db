// Finds out, before a program starts, whether this CPU has the instructions that it was compiled to.
// The file is preprocessed for the program's CPU, which picks the features, and then compiled for the oldest one.
// Only those that clang uses of its own accord count: valgrind and qemu hide many of the others.
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TEXT_OF(text) #text
// A feature's macro is 1, or else is undefined and stays a long name.
#define NEED(macro, name, is_present) \
  if (sizeof TEXT_OF(macro) == sizeof "1" && !(is_present)) note_missing(name)

static char problem[512];

static void note_missing(const char *feature) {
  strcat(problem, *problem ? ", " : "built for a newer CPU: this one lacks ");
  strcat(problem, feature);
}

#if defined(__x86_64__)
#include <cpuid.h>

#define OLDEST_CPU "x86-64"

typedef struct {
  unsigned eax, ebx, ecx, edx;
} Leaf;

static Leaf leaf(unsigned number) {
  Leaf answer;
  __cpuid_count(number, 0, answer.eax, answer.ebx, answer.ecx, answer.edx);
  return answer;
}

// Wide registers are of no use unless the kernel saves them.
static unsigned saved_registers(void) {
  unsigned low, high;
  __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}

static void find_missing(void) {
  enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };
  Leaf basic = leaf(1), later = leaf(0).eax >= 7 ? leaf(7) : (Leaf){0}, extended = leaf(0x80000001);
  unsigned saved = basic.ecx & bit_OSXSAVE ? saved_registers() : 0;
  bool ymm = (saved & SAVES_YMM) == SAVES_YMM, zmm = (saved & SAVES_ZMM) == SAVES_ZMM;
  NEED(__SSE3__, "sse3", basic.ecx & bit_SSE3);
  NEED(__SSSE3__, "ssse3", basic.ecx & bit_SSSE3);
  NEED(__SSE4_1__, "sse4.1", basic.ecx & bit_SSE4_1);
  NEED(__SSE4_2__, "sse4.2", basic.ecx & bit_SSE4_2);
  NEED(__POPCNT__, "popcnt", basic.ecx & bit_POPCNT);
  NEED(__AVX__, "avx", ymm && basic.ecx & bit_AVX);
  NEED(__AVX2__, "avx2", ymm && later.ebx & bit_AVX2);
  NEED(__FMA__, "fma", ymm && basic.ecx & bit_FMA);
  NEED(__F16C__, "f16c", ymm && basic.ecx & bit_F16C);
  NEED(__BMI__, "bmi", later.ebx & bit_BMI);
  NEED(__BMI2__, "bmi2", later.ebx & bit_BMI2);
  NEED(__LZCNT__, "lzcnt", extended.ecx & bit_LZCNT);
  NEED(__MOVBE__, "movbe", basic.ecx & bit_MOVBE);
  NEED(__FMA4__, "fma4", ymm && extended.ecx & bit_FMA4);
  NEED(__XOP__, "xop", ymm && extended.ecx & bit_XOP);
  NEED(__TBM__, "tbm", extended.ecx & bit_TBM);
  NEED(__AVX512F__, "avx512f", zmm && later.ebx & bit_AVX512F);
  NEED(__AVX512DQ__, "avx512dq", zmm && later.ebx & bit_AVX512DQ);
  NEED(__AVX512CD__, "avx512cd", zmm && later.ebx & bit_AVX512CD);
  NEED(__AVX512BW__, "avx512bw", zmm && later.ebx & bit_AVX512BW);
  NEED(__AVX512VL__, "avx512vl", zmm && later.ebx & bit_AVX512VL);
  NEED(__AVX512VBMI__, "avx512vbmi", zmm && later.ecx & bit_AVX512VBMI);
  NEED(__AVX512VBMI2__, "avx512vbmi2", zmm && later.ecx & bit_AVX512VBMI2);
  NEED(__AVX512BITALG__, "avx512bitalg", zmm && later.ecx & bit_AVX512BITALG);
  NEED(__AVX512VPOPCNTDQ__, "avx512vpopcntdq", zmm && later.ecx & bit_AVX512VPOPCNTDQ);
  NEED(__AVX512FP16__, "avx512fp16", zmm && later.edx & bit_AVX512FP16);
}

#elif defined(__aarch64__)
#include <asm/hwcap.h>
#include <sys/auxv.h>

#define OLDEST_CPU "generic"

static void find_missing(void) {
  enum { HAS_SVE2 = 1 << 1 }; // older headers have no name for it
  unsigned long first = getauxval(AT_HWCAP), second = getauxval(AT_HWCAP2);
  NEED(__ARM_FEATURE_ATOMICS, "lse", first & HWCAP_ATOMICS);
  NEED(__ARM_FEATURE_FP16_VECTOR_ARITHMETIC, "fp16", first & HWCAP_ASIMDHP);
  NEED(__ARM_FEATURE_DOTPROD, "dotprod", first & HWCAP_ASIMDDP);
  NEED(__ARM_FEATURE_SVE, "sve", first & HWCAP_SVE);
  NEED(__ARM_FEATURE_SVE2, "sve2", second & HAS_SVE2);
}
#endif

#ifdef MG_LIBRARY
// A library must not end its host. The runtime fails each checked call instead.
__attribute__((weak, visibility("default"))) const char *mg_cpu_problem;

static void report(void) { mg_cpu_problem = problem; }

// A runtime that is shared with another library outlives this one.
__attribute__((destructor)) static void withdraw(void) {
  if (mg_cpu_problem == problem) mg_cpu_problem = NULL;
}
#else
static void report(void) {
  fprintf(stderr, "error: this program was %s\n", problem);
  _exit(1);
}
#endif

// Before any other constructor, which may be compiled for the newer CPU too.
__attribute__((constructor(101))) static void check_cpu(void) {
  find_missing();
  if (!*problem) return;
  strcat(problem, "; build it again on this machine, or with an older --cpu, such as " OLDEST_CPU);
  report();
}
