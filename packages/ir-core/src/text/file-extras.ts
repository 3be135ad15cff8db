// What a file has beside its ops, and has to have again when it is printed.
import type { Interned } from "../ir/interned.ts";
import type { Operation } from "../ir/operation.ts";
import { bytesOfHex, keywordOrString } from "../ir/spelling.ts";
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

/** The opening quote, `0x`, and four bytes of alignment. */
const BLOB_HEADER_LENGTH = 11;

/** The contents of `dense_resource<key>`, if the file around `op` has them. */
export function resourceBytes(op: Operation, key: string): Uint8Array | undefined {
  const blob = extrasAround(op).resources.get("dialect_resources")?.get("builtin")?.get(keywordOrString(key));
  return blob === undefined ? undefined : bytesOfHex(blob.slice(BLOB_HEADER_LENGTH, -1));
}
