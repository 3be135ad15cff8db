// What a file has beside its ops, and has to have again when it is printed.
import type { Interned } from "../ir/interned.ts";
import type { Operation } from "../ir/operation.ts";
import type { Resources } from "./resources.ts";

export interface FileExtras {
  /** By name, with its `#` or `!`, in the order of the file. */
  readonly aliases: ReadonlyMap<string, Interned>;
  /** The aliases that stay as they were named: only an unknown dialect could name them or spell their uses anew. */
  readonly keptAliases: ReadonlySet<string>;
  readonly resources: Resources;
}

const NO_EXTRAS: FileExtras = { aliases: new Map(), keptAliases: new Set(), resources: new Map() };
const extrasByModule = new WeakMap<Operation, FileExtras>();

export function setExtras(module: Operation, extras: FileExtras): void {
  extrasByModule.set(module, extras);
}

export function extrasAround(op: Operation): FileExtras {
  return op.parentOp ? extrasAround(op.parentOp) : (extrasByModule.get(op) ?? NO_EXTRAS);
}
