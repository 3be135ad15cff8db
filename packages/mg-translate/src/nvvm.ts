// The nvvm dialect: its ops are intrinsics, and its attributes on functions become annotations.
import { DenseArrayAttr, IntegerAttr, type OpDefinition, type Operation } from "@mountain-goat/ir-core";
import { llvm, nvvm } from "@mountain-goat/ir-core/dialects";
import { type Spelling, spelling } from "./instructions.ts";
import { callNamed } from "./intrinsics.ts";
import type { MetadataTable } from "./metadata.ts";
import { globalName, mangledType } from "./spelling.ts";

const byOwnName: Spelling = (op, scope) => callNamed(op, scope, `llvm.${op.name}`, []);

/** A later entry replaces an earlier one for the same op. */
export const NVVM_INTRINSICS: readonly [OpDefinition, Spelling][] = [
  ...nvvm.dialect.ops.map((op): [OpDefinition, Spelling] => [op, byOwnName]),
  spelling(nvvm.Shuffle, ({ op, kind, val, return_value_and_is_valid }, scope) => {
    const name = `llvm.${op.name}.${kind}.${mangledType(val.type)}${return_value_and_is_valid ? "p" : ""}`;
    return callNamed(op, scope, name, op.operands);
  }),
];

const LIMITS = ["maxntid", "reqntid", "minctasm", "maxnreg"];

function annotationsOf({ attributes }: Operation): [key: string, value: unknown][] {
  const limits = LIMITS.flatMap((key): [string, unknown][] => {
    const limit = attributes[`nvvm.${key}`];
    if (limit instanceof IntegerAttr) return [[key, limit.value]];
    if (!(limit instanceof DenseArrayAttr)) return [];
    return limit.elements.slice(0, 3).map((size, axis) => [key + "xyz"[axis], (size as IntegerAttr).value]);
  });
  return attributes[nvvm.KERNEL] ? [["kernel", 1], ...limits] : limits;
}

/** The line that tells the back end which functions are kernels, and their limits. Empty if there are none. */
export function kernelAnnotations(ops: readonly Operation[], metadata: MetadataTable): string {
  const nodes = ops.flatMap((op) => {
    const name = llvm.Func.match(op)?.sym_name;
    if (name === undefined) return [];
    return annotationsOf(op).map(([key, value]) => metadata.tuple(`ptr ${globalName(name)}, !"${key}", i32 ${value}`));
  });
  return nodes.length > 0 ? `!nvvm.annotations = !{${nodes.join(", ")}}` : "";
}
