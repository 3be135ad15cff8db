// MLIR's C interface. A user's name comes only after a prefix, or in a comment, so it can be any reserved word.
import type { Shape } from "@mountain-goat/ir-core";
import type { Signature } from "./signatures.ts";

const OPENING = `/* MLIR's C interface. A tensor is a descriptor of dense, row-major doubles, which start at
 * aligned + offset. A failed check aborts the process. */`;

const descriptorName = (rank: number): string => `mg_memref${rank}`;

/** Two libraries' headers may both have it. */
function descriptor(rank: number): string {
  const guard = `MG_MEMREF${rank}_DEFINED`;
  return `#ifndef ${guard}
#define ${guard}
typedef struct ${descriptorName(rank)} {
  double *allocated;
  double *aligned;
  int64_t offset;
  int64_t sizes[${rank}];
  int64_t strides[${rank}];
} ${descriptorName(rank)};
#endif`;
}

/** Holds a function's several results. */
function resultsStruct(name: string, results: readonly Shape[]): string {
  const fields = results.map(({ length }, i) => `  ${length === 0 ? "double" : descriptorName(length)} result${i};\n`);
  return `typedef struct {\n${fields.join("")}} mg_results_${name};\n`;
}

function prototype({ name, parameters, results }: Signature): string {
  const inputs = parameters.map(
    ({ name, shape: { length } }) => `${length === 0 ? "double" : `const ${descriptorName(length)} *`} /* ${name} */`,
  );
  const [isOne, rank] = [results.length === 1, results[0].length];
  const holder = isOne ? descriptorName(rank) : `mg_results_${name}`;
  const [returned, outputs] = isOne && rank === 0 ? ["double", []] : ["void", [`${holder} * /* result */`]];
  const declared = [...outputs, ...inputs].join(", ") || "void";
  return `${isOne ? "" : resultsStruct(name, results)}${returned} _mlir_ciface_${name}(${declared});`;
}

export function mlirInterface(signatures: readonly Signature[]): string[] {
  const shapes = signatures.flatMap(({ parameters, results }) => [...results, ...parameters.map(({ shape }) => shape)]);
  const ranks = [...new Set(shapes.map(({ length }) => length))].filter((rank) => rank > 0).sort();
  return [OPENING, ...ranks.map(descriptor), signatures.map(prototype).join("\n")];
}
