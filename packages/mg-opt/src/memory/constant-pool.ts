import {
  Builder,
  DenseElementsAttr,
  denseAttrFromBytes,
  i8,
  memrefType,
  type Operation,
  referencedSymbols,
  type SymbolTable,
  tensorType,
} from "@mountain-goat/ir-core";
import { arith, memref } from "@mountain-goat/ir-core/dialects";
import { CACHE_LINE_BYTES } from "../emit/buffers.ts";
import { ownName } from "../tensors/seal-symbols.ts";
import { constantGlobal } from "./module-buffers.ts";

/** The contents of a constant that stage 2 made, or of a pool of them. */
export function contentsOf(op: Operation | undefined, stems = ["constant", "pool"]): DenseElementsAttr | undefined {
  const global = memref.Global.match(op);
  const isOurs = global?.constant && stems.some((stem) => global.sym_name.startsWith(ownName(stem)));
  return isOurs && global.initial_value instanceof DenseElementsAttr ? global.initial_value : undefined;
}

/** Makes the constants that the calls read into views of one global, so that they differ only in an offset. */
export function poolConstants(calls: readonly Operation[], symbols: SymbolTable): void {
  const feeding = new Set(calls);
  for (const op of feeding) {
    for (const { value } of op.uses) if (value.definingOp?.name.startsWith("memref.")) feeding.add(value.definingOp);
  }
  const offsets = new Map<DenseElementsAttr, number>();
  let size = 0;
  const reads = [...feeding].flatMap((op) => {
    const contents = memref.GetGlobal.is(op)
      ? contentsOf(symbols.lookup(memref.GetGlobal.view(op).name), ["constant"])
      : undefined;
    if (!contents) return [];
    const offset = offsets.get(contents) ?? size;
    if (!offsets.has(contents)) size += contents.allBytes().length;
    offsets.set(contents, offset);
    return [{ op, offset }];
  });
  if (offsets.size < 2) return;
  const bytes = new Uint8Array(size);
  for (const [contents, offset] of offsets) bytes.set(contents.allBytes(), offset);
  const pool = constantGlobal(
    Builder.before(calls[0]),
    "pool",
    denseAttrFromBytes(tensorType([size], i8), bytes),
    CACHE_LINE_BYTES,
  );
  const name = symbols.insert(pool, symbols.module.regions[0].entry.first);
  for (const { op, offset } of reads) {
    const b = Builder.before(op);
    const source = b.value(memref.GetGlobal, { name, result: memrefType([size], i8) });
    op.replaceWith([
      b.value(memref.View, { source, byte_shift: arith.indexConstant(b, offset), result: op.results[0].type }),
    ]);
  }
}

export function eraseUnusedConstants(symbols: SymbolTable): void {
  const used = new Set(referencedSymbols(symbols.module));
  for (const op of symbols.module.regions[0].entry.ops) {
    if (contentsOf(op) && !used.has(memref.Global.view(op).sym_name)) symbols.erase(op);
  }
}
