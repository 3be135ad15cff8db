// Gives the buffers of static size their places once for each call of a function, so that no loop allocates them.
import {
  Builder,
  elementCount,
  i8,
  isStatic,
  memrefType,
  type Operation,
  type ShapedType,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, func, memref } from "@mountain-goat/ir-core/dialects";
import { CACHE_LINE_BYTES, ELEMENT_BYTES } from "../emit/buffers.ts";
import { Arena } from "./arena.ts";

const LARGEST_ON_STACK = 4096;
/** Past this many, all buffers go to the arena, where a table can name them by their offsets. */
const MOST_ON_STACK = 16;

/** A buffer that is allocated and freed in one block. */
export interface Temporary {
  readonly alloc: Operation;
  readonly dealloc: Operation;
  readonly bytes: number;
}

export function temporariesOf(allocs: readonly Operation[]): Temporary[] {
  return allocs.flatMap((alloc) => {
    const [buffer] = alloc.results;
    const { shape, elementType } = buffer.type as ShapedType;
    const count = elementCount(shape);
    const dealloc = buffer.users.find((user) => memref.Dealloc.is(user) && user.block === alloc.block);
    return dealloc && isStatic(count)
      ? [
          {
            alloc,
            dealloc,
            bytes: Math.ceil((count * (elementType === i8 ? 1 : ELEMENT_BYTES)) / CACHE_LINE_BYTES) * CACHE_LINE_BYTES,
          },
        ]
      : [];
  });
}

function replace({ alloc, dealloc }: Temporary, buffer: Value): void {
  dealloc.erase();
  alloc.replaceWith([buffer]);
}

/** Places at which no two that are in use at once overlap, and the size of the whole. */
export function layOut(
  owner: Operation,
  temporaries: readonly Temporary[],
): { offsets: Map<Temporary, number>; size: number } {
  const events = new Map(
    temporaries.flatMap((temporary) => [temporary.alloc, temporary.dealloc].map((op) => [op, temporary] as const)),
  );
  const layout = new Arena();
  const offsets = new Map<Temporary, number>();
  owner.walk((op) => {
    const temporary = events.get(op);
    if (temporary?.alloc === op) offsets.set(temporary, layout.take(temporary.bytes));
    else if (temporary) layout.giveBack(offsets.get(temporary) ?? 0, temporary.bytes);
  });
  return { offsets, size: layout.size };
}

function placeInArena(owner: Operation, temporaries: readonly Temporary[]): void {
  const { offsets, size } = layOut(owner, temporaries);
  const entry = Builder.atStart(owner.regions[0].entry);
  const source = entry.value(memref.Alloc, { result: memrefType([size], i8) });
  const shifts = new Map([...new Set(offsets.values())].map((offset) => [offset, arith.indexConstant(entry, offset)]));
  for (const [temporary, offset] of offsets) {
    const { alloc } = temporary;
    replace(
      temporary,
      Builder.before(alloc).value(memref.View, {
        source,
        byte_shift: shifts.get(offset) as Value,
        result: alloc.results[0].type,
      }),
    );
  }
  for (const { last } of owner.regions[0].blocks) {
    if (last && func.Return.is(last)) Builder.before(last).create(memref.Dealloc, { memref: source });
  }
}

/** `allocs` are those of the function that may be moved. */
export function packBuffers(owner: Operation, allocs: readonly Operation[], { useStack = true } = {}): void {
  const { entry } = owner.regions[0];
  const temporaries = temporariesOf(allocs);
  const small = temporaries.filter(({ bytes }) => bytes <= LARGEST_ON_STACK);
  const stacked = new Set(useStack && small.length <= MOST_ON_STACK ? small : []);
  for (const temporary of stacked) {
    const { location, results } = temporary.alloc;
    replace(
      temporary,
      Builder.atStart(entry, location).value(memref.Alloca, { result: results[0].type, alignment: CACHE_LINE_BYTES }),
    );
  }
  const rest = temporaries.filter((temporary) => !stacked.has(temporary));
  if (rest.length > 1 || rest.some(({ alloc }) => alloc.block !== entry)) placeInArena(owner, rest);
}
