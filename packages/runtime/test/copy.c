// `input x`, of the sizes in WANTED (such as "-1 3"), `input rate: scalar = 0.5` and `output y = x`.
#include <stdlib.h>

#include "runtime.h"

enum { MOST_AXES = 8 };

typedef struct {
  void *allocated, *aligned;
  int64_t offset, sizes_then_strides[2 * MOST_AXES];
} Descriptor;

int main(void) {
  int64_t sizes[MOST_AXES], rank = 0, count = 1;
  for (char *wanted = getenv("WANTED"); *wanted;) sizes[rank++] = strtoll(wanted, &wanted, 10);
  mg_declare_input("x", "tensor[n, d]", rank, "");
  mg_declare_input("rate", "scalar", 0, "0.5");
  mg_declare_output("y");
  mg_parse_arguments();

  Descriptor list = {sizes, sizes, 0, {rank, 1}}, tensor = {0};
  mg_open_input("x", 1, (MgMemRef *)&list);
  for (int64_t axis = rank - 1; axis >= 0; count *= sizes[axis--])
    tensor.sizes_then_strides[axis] = sizes[axis], tensor.sizes_then_strides[rank + axis] = count;
  tensor.aligned = _mlir_memref_to_llvm_alloc(count * sizeof(double));
  mg_read_input(rank, (MgMemRef *)&tensor);
  mg_write_output("y", rank, (MgMemRef *)&tensor);
  _mlir_memref_to_llvm_free(tensor.aligned);
}
