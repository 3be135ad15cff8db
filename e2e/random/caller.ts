/** A C program that calls a library's functions. In a whole program the compiler can see through a `?`; here it cannot. */
import { count } from "./reference.ts";

const SUPPORT = `#include <stdio.h>
#include "prog.h"

static void show(const double *data, const int64_t *sizes, const int64_t *strides, int rank) {
  if (rank == 0) {
    printf("%.17g", *data);
    return;
  }
  for (int64_t i = 0; i < *sizes; i++) {
    putchar(i ? ',' : '[');
    show(data + i * *strides, sizes + 1, strides + 1, rank - 1);
  }
  putchar(']');
}`;

function callText({ name, args, result }) {
  const descriptors = args.map(({ shape }, i) => {
    const strides = shape.map((_, axis) => count(shape.slice(axis + 1)));
    return `mg_memref${shape.length} a${i} = {0, take(${count(shape)}), 0, {${shape}}, {${strides}}};`;
  });
  return `{
    ${descriptors.join("\n    ")}
    mg_memref${result.shape.length} r;
    _mlir_ciface_${name}(&r${args.map((_, i) => `, &a${i}`).join("")});
    putchar('['), show(r.aligned + r.offset, r.sizes, r.strides, ${result.shape.length}), puts("]");
    mg_release(r.allocated);
  }`;
}

/** The caller's files. It prints each result as `MG_PRINT=json` would. */
export function callerFiles(calls) {
  const elements = Float64Array.from(calls.flatMap(({ args }) => args.flatMap(({ data }) => data)));
  const source = `${SUPPORT}

static double elements[${elements.length}], *next = elements;
static double *take(int64_t count) { return (next += count) - count; }

int main(void) {
  if (fread(elements, sizeof elements, 1, fopen("arguments", "rb")) != 1) return 1;
  ${calls.map(callText).join("\n  ")}
}
`;
  return { "caller.c": source, arguments: new Uint8Array(elements.buffer) };
}
