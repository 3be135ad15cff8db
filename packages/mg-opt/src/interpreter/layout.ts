// How values of each type lie in memory, as on a 64-bit, little-endian machine.
import {
  FloatType,
  f32,
  f64,
  IndexType,
  IntegerType,
  MemRefType,
  type Operation,
  type Type,
  VectorType,
} from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import { fromBits, toBits } from "./floats.ts";
import { wrapping } from "./integers.ts";
import type { Allocation, Memory, Pointer } from "./memory.ts";
import { blanks, type Datum, Fault, type Integer, product, Unset } from "./values.ts";

/** `read` and `write` check nothing. What is not set reads as an `Unset`, and such a value is written as not set. */
export interface Layout {
  /** With the padding that it has in an array. */
  readonly size: number;
  /** How many bytes an access touches. */
  readonly extent: number;
  readonly alignment: number;
  /** Of a struct's fields. */
  readonly offsets?: readonly number[];
  read(block: Allocation, offset: number, op: Operation): Datum;
  write(block: Allocation, offset: number, datum: Datum): void;
}

interface Encoding {
  get(view: DataView, offset: number): Datum;
  set(view: DataView, offset: number, datum: Datum): void;
}

const FOUR_MARKS = 0x01010101;
const roundUp = (size: number, alignment: number): number => Math.ceil(size / alignment) * alignment;
const powerOfTwoAbove = (size: number): number => 2 ** Math.ceil(Math.log2(Math.max(size, 1)));

function scalarLayout(size: number, { get, set }: Encoding): Layout {
  return {
    size,
    extent: size,
    alignment: size,
    read(block, offset, op) {
      const { view } = block;
      let marks = block.size + offset;
      const end = marks + size;
      if (size >= 4) while (marks < end && view.getInt32(marks) === FOUR_MARKS) marks += 4;
      else while (marks < end && view.getInt8(marks) === 1) marks++;
      return marks === end ? get(view, offset) : new Unset(op.location, block.origin);
    },
    write(block, offset, datum) {
      const { view } = block;
      const mark = datum instanceof Unset ? 0 : FOUR_MARKS;
      if (mark) set(view, offset, datum);
      const marks = block.size + offset;
      if (size >= 4) for (let i = 0; i < size; i += 4) view.setInt32(marks + i, mark);
      else for (let i = 0; i < size; i++) view.setInt8(marks + i, mark);
    },
  };
}

const wrap64 = wrapping(64);

const WORD: Encoding = {
  get(view, offset) {
    const near = view.getInt32(offset + 4, true) * 2 ** 32 + view.getUint32(offset, true);
    return Number.isSafeInteger(near) ? near : wrap64(view.getBigInt64(offset, true));
  },
  set(view, offset, value: Integer) {
    if (typeof value === "bigint") return view.setBigInt64(offset, value, true);
    view.setUint32(offset, value, true);
    view.setInt32(offset + 4, Math.floor(value / 2 ** 32), true);
  },
};

const bytesFor = (width: number): number => powerOfTwoAbove(width / 8);

function integerEncoding(width: number): Encoding {
  if (width === 64) return WORD;
  if (width === 32)
    return { get: (view, at) => view.getInt32(at, true), set: (view, at, value) => view.setInt32(at, value, true) };
  const [size, wrap] = [bytesFor(width), wrapping(width)];
  return {
    get(view, offset) {
      let bits = 0n;
      for (let i = size - 1; i >= 0; i--) bits = (bits << 8n) | BigInt(view.getUint8(offset + i));
      return wrap(bits);
    },
    set(view, offset, value) {
      let bits = BigInt.asUintN(width, BigInt(value));
      for (let i = 0; i < size; i++, bits >>= 8n) view.setUint8(offset + i, Number(bits & 0xffn));
    },
  };
}

function floatEncoding(type: FloatType): Encoding {
  if (type === f64)
    return { get: (view, at) => view.getFloat64(at, true), set: (view, at, value) => view.setFloat64(at, value, true) };
  if (type === f32)
    return { get: (view, at) => view.getFloat32(at, true), set: (view, at, value) => view.setFloat32(at, value, true) };
  const [{ get, set }, decode, encode] = [integerEncoding(type.width), fromBits(type), toBits(type)];
  return { get: (view, at) => decode(get(view, at)), set: (view, at, value) => set(view, at, encode(value)) };
}

function sequenceLayout(length: number, element: Layout, isVector = false): Layout {
  const extent = length * element.size;
  let blank: Datum[] | undefined;
  return {
    size: isVector ? powerOfTwoAbove(extent) : extent,
    extent,
    alignment: isVector ? powerOfTwoAbove(extent) : element.alignment,
    read(block, offset, op) {
      blank ??= blanks(length);
      const members = blank.slice();
      for (let i = 0; i < length; i++) members[i] = element.read(block, offset + i * element.size, op);
      return members;
    },
    write(block, offset, members) {
      for (let i = 0; i < length; i++) element.write(block, offset + i * element.size, members[i]);
    },
  };
}

function structLayout(fields: readonly Layout[], isPacked = false): Layout {
  let [end, alignment] = [0, 1];
  const offsets = fields.map((field) => {
    const offset = isPacked ? end : roundUp(end, field.alignment);
    if (!isPacked) alignment = Math.max(alignment, field.alignment);
    end = offset + field.size;
    return offset;
  });
  return {
    size: roundUp(end, alignment),
    extent: end,
    alignment,
    offsets,
    read: (block, offset, op) => fields.map((field, i) => field.read(block, offset + offsets[i], op)),
    write(block, offset, members) {
      for (let i = 0; i < fields.length; i++) fields[i].write(block, offset + offsets[i], members[i]);
    },
  };
}

/** Loads and stores of whole values. */
export class Layouts {
  private readonly known = new Map<Type, Layout>();

  constructor(private readonly memory: Memory) {}

  of(type: Type): Layout {
    const layout = this.known.get(type) ?? this.make(type);
    this.known.set(type, layout);
    return layout;
  }

  /** A scalar must be set. A vector or a struct may have padding. */
  load(layout: Layout, block: Allocation, offset: number, op: Operation): Datum {
    this.memory.check(block, offset, layout.extent, "read", op);
    const datum = layout.read(block, offset, op);
    if (datum instanceof Unset) throw block.unsetRead(offset);
    return datum;
  }

  store(layout: Layout, block: Allocation, offset: number, datum: Datum, op: Operation): void {
    this.memory.check(block, offset, layout.extent, "write", op);
    layout.write(block, offset, datum);
  }

  /** The lanes whose mask is set. Memory under the others need not exist. */
  loadMasked(lane: Layout, { block, offset }: Pointer, mask: Datum[], others: Datum[], op: Operation): Datum[] {
    const lanes = others.slice();
    for (let i = 0; i < mask.length; i++) {
      if (mask[i] === 0) continue;
      this.memory.check(block, offset + i * lane.size, lane.size, "read", op);
      lanes[i] = mask[i] instanceof Unset ? mask[i] : lane.read(block, offset + i * lane.size, op);
    }
    return lanes;
  }

  storeMasked(lane: Layout, { block, offset }: Pointer, mask: Datum[], lanes: Datum[], op: Operation): void {
    for (let i = 0; i < mask.length; i++) {
      if (mask[i] instanceof Unset) throw mask[i].fault;
      if (mask[i]) this.store(lane, block, offset + i * lane.size, lanes[i], op);
    }
  }

  private make(type: Type): Layout {
    if (type instanceof FloatType) return scalarLayout(bytesFor(type.width), floatEncoding(type));
    if (type instanceof IntegerType || type instanceof IndexType)
      return scalarLayout(bytesFor(type.width), integerEncoding(type.width));
    if (type instanceof llvm.PointerType) {
      return scalarLayout(8, {
        get: (view, offset) => this.memory.pointerAt(Number(WORD.get(view, offset))),
        set: (view, offset, { address }: Pointer) => WORD.set(view, offset, wrap64(address)),
      });
    }
    if (type instanceof VectorType) {
      const row = sequenceLayout(type.shape.at(-1) ?? 1, this.of(type.elementType), true);
      return type.rank > 1 ? rowsLayout(type.shape, row) : row;
    }
    if (type instanceof llvm.ArrayType) return sequenceLayout(type.length, this.of(type.elementType));
    if (type instanceof llvm.StructType)
      return structLayout(
        type.fields.map((field) => this.of(field)),
        type.traits.isPacked,
      );
    if (type instanceof MemRefType) {
      const { read, ...descriptor } = this.of(llvm.descriptorType(type));
      return { ...descriptor, read: (block, offset, op) => withAxes(read(block, offset, op)) };
    }
    throw new Fault(`the interpreter cannot keep '${type}' in memory`);
  }
}

/** LLVM's descriptor of rank 0 has no lists of sizes and strides. */
export const withAxes = (fields: Datum[]): Datum => (fields.length > 3 ? fields : [...fields, [], []]);

/** A vector of several axes is flat as a value, and in memory an array of padded rows. */
function rowsLayout(shape: readonly number[], row: Layout): Layout {
  const [count, width] = [product(shape.slice(0, -1)), shape[shape.length - 1]];
  const rows = sequenceLayout(count, row);
  return {
    ...rows,
    read: (block, offset, op) => rows.read(block, offset, op).flat(),
    write: (block, offset, lanes) =>
      rows.write(
        block,
        offset,
        Array.from({ length: count }, (_, i) => lanes.slice(i * width, (i + 1) * width)),
      ),
  };
}
