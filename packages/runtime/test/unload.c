// Loads the shared runtime, uses its threads and memory, and unloads it, again and again.
#include <assert.h>
#include <dlfcn.h>

#include "runtime.h"

static void allocate_and_release(void *library, int64_t begin, int64_t end) {
  void *(*allocate)(size_t) = dlsym(library, "_mlir_memref_to_llvm_alloc");
  void (*release)(void *) = dlsym(library, "mg_release");
  for (; begin < end; begin++) release(allocate((size_t)1 << begin));
}

int main(int count, char **arguments) {
  for (int round = 0; round < 10; round++) {
    void *library = dlopen(arguments[1], RTLD_NOW);
    void (*parallel_for)(MgBody *, void *, int64_t) = dlsym(library, "mg_parallel_for");
    parallel_for(allocate_and_release, library, 23);
    dlclose(library);
    assert(!dlopen(arguments[1], RTLD_NOW | RTLD_NOLOAD));
  }
}
