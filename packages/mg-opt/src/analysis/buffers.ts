// Which memory a memref is a view of.
import {
  definedBy,
  effectsOf,
  isStatic,
  MemRefType,
  type Operation,
  pure,
  stridedLayoutOf,
  UnrankedMemRefType,
  type Value,
} from "@mountain-goat/ir-core";
import { func, memref } from "@mountain-goat/ir-core/dialects";

export interface Buffer {
  /** A `foreign` buffer comes from a call, a branch or a load, and could be any other. */
  readonly kind: "allocation" | "global" | "argument" | "foreign";
  readonly origin: Value;
  /** Its place in the text. A foreign buffer has one only if it is defined once for each call of the function. */
  readonly position: number;
}

export interface View {
  readonly buffer: Buffer;
  /** Whether two subscripts may name one element, as with a stride of 0. */
  readonly overlapsItself: boolean;
}

export const isMemRef = ({ type }: Value): boolean => type instanceof MemRefType || type instanceof UnrankedMemRefType;

/** A cast keeps the meaning of subscripts. */
export function withoutCasts(value: Value): Value {
  for (let cast = definedBy(value, memref.Cast); cast; cast = definedBy(value, memref.Cast)) value = cast.source;
  return value;
}

function sourceOf({ definingOp: op }: Value): Value | undefined {
  return op?.definition.dialect === "memref" && op.has(pure) ? op.operands.find(isMemRef) : undefined;
}

/** Undefined where that depends on a `?`. */
function stridesOverlap({ type }: Value): boolean | undefined {
  if (!(type instanceof MemRefType) || !type.layout) return false;
  const strides = stridedLayoutOf(type)?.strides;
  if (!strides) return true;
  if (!strides.every(isStatic)) return strides.includes(0) || undefined;
  const axes = strides.map((stride, axis) => ({ stride: Math.abs(stride), size: type.shape[axis] }));
  let reach: number | undefined = 0;
  for (const { stride, size } of axes.filter((axis) => axis.size !== 1).sort((a, b) => a.stride - b.stride)) {
    if (stride <= (reach ?? 0)) return true;
    if (reach === undefined) return undefined;
    reach = isStatic(size) ? reach + stride * (size - 1) : undefined;
  }
  return false;
}

/** The buffers of one function, as it is now. */
export class Buffers {
  private readonly positions = new Map<Operation, number>();
  private readonly views = new Map<Value, View>();
  private readonly globals = new Map<string, Buffer>();

  constructor(private readonly owner: Operation) {
    owner.walk((op) => this.positions.set(op, this.positions.size));
  }

  positionOf(op: Operation): number {
    return this.positions.get(op) ?? 0;
  }

  viewOf(value: Value): View {
    const chain = new Set<Value>();
    let base = value;
    // Code that cannot be reached may hold a cycle.
    for (let source = sourceOf(base); source && !this.views.has(base) && !chain.has(base); source = sourceOf(base)) {
      chain.add(base);
      base = source;
    }
    let view = this.views.get(base) ?? { buffer: this.bufferAt(base), overlapsItself: stridesOverlap(base) === true };
    this.views.set(base, view);
    for (const link of [...chain].reverse()) {
      if (memref.ReinterpretCast.is(link.definingOp)) view = { ...view, overlapsItself: stridesOverlap(link) ?? true };
      this.views.set(link, view);
    }
    return view;
  }

  private bufferAt(origin: Value): Buffer {
    const op = origin.definingOp;
    const isInEntry = origin.block === func.Func.view(this.owner).body.first;
    if (!op) return { kind: isInEntry ? "argument" : "foreign", origin, position: Infinity };
    const position = this.positionOf(op);
    const name = memref.GetGlobal.match(op)?.name;
    if (name !== undefined) {
      const buffer = this.globals.get(name) ?? { kind: "global", origin, position };
      this.globals.set(name, buffer);
      return buffer;
    }
    if (effectsOf(op)?.some(({ kind, on }) => kind === "allocate" && on === origin))
      return { kind: "allocation", origin, position };
    return { kind: "foreign", origin, position: isInEntry && op.regions.length === 0 ? position : Infinity };
  }
}
