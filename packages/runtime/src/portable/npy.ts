// NumPy's format: a magic string, a version, a header that is a Python dictionary, and the elements.
import { denseStrides, elementCount, type Tensor } from "./host.ts";
import { byteString, DataError, readable } from "./sources.ts";

const MAGIC = "\x93NUMPY";
const LONGEST_HEADER = 1 << 16;
const HEADER_ALIGNMENT = 64;
const MOST_AXES = 64;

type Decoder = (view: DataView, at: number, isLittleEndian: boolean) => number | bigint;

/** By NumPy's code, whose digit is the size in bytes. */
const DECODERS: Readonly<Record<string, Decoder>> = {
  f4: (view, at, little) => view.getFloat32(at, little),
  f8: (view, at, little) => view.getFloat64(at, little),
  i1: (view, at) => view.getInt8(at),
  i2: (view, at, little) => view.getInt16(at, little),
  i4: (view, at, little) => view.getInt32(at, little),
  i8: (view, at, little) => view.getBigInt64(at, little),
  u1: (view, at) => view.getUint8(at),
  u2: (view, at, little) => view.getUint16(at, little),
  u4: (view, at, little) => view.getUint32(at, little),
  u8: (view, at, little) => view.getBigUint64(at, little),
  b1: (view, at) => Math.sign(view.getUint8(at)),
};

const badEntry = (key: string): DataError => new DataError(`the .npy header has no valid '${key}'`);

/** The dictionary from a key's value on. */
function entry(dictionary: string, key: string): string {
  const at = dictionary.indexOf(key);
  if (at < 0) throw badEntry(key);
  return dictionary.slice(at + key.length).replace(/^['"]*[: ]*/, "");
}

function parseElementType(text: string): { decode: Decoder; size: number; isLittleEndian: boolean } {
  if (text.startsWith("[")) throw new DataError("the array has named fields; save a plain array of numbers");
  if (!/^['"]/.test(text)) throw badEntry("descr");
  const [, , order, code] = /^(.)([<>|=]?)(\w\d)\1/.exec(text) ?? [];
  if (code in DECODERS) return { decode: DECODERS[code], size: Number(code[1]), isLittleEndian: order !== ">" };
  const type = readable(text.slice(1).split(/['"\n]/, 1)[0]);
  throw new DataError(`the elements are '${type}', not floats of 32 or 64 bits, integers or booleans`);
}

function parseShape(text: string): bigint[] {
  if (!text.startsWith("(")) throw badEntry("shape");
  const shape: bigint[] = [];
  let bytes = 8n;
  // Python 2 wrote 3L.
  for (const [, digits] of text.slice(1).matchAll(/ *(?:\)|(\d+)[L ]*,?)/gy)) {
    if (digits === undefined) return shape;
    if (shape.push(BigInt(digits)) > MOST_AXES) break;
    bytes *= BigInt(digits) || 1n;
    if (bytes >= 2n ** 63n) throw new DataError("the shape in the header is too large: its size overflows");
  }
  throw badEntry("shape");
}

function splitHeader(bytes: Uint8Array): { dictionary: string; rest: Uint8Array } {
  let rest = bytes.subarray(MAGIC.length + 2);
  const take = (count: number): Uint8Array => {
    if (rest.length < count) throw new DataError("the file ends in the middle of its header");
    const taken = rest.subarray(0, count);
    rest = rest.subarray(count);
    return taken;
  };
  if (bytes.length < MAGIC.length + 2 || byteString(bytes.subarray(0, MAGIC.length)) !== MAGIC)
    throw new DataError("this is not in NumPy's .npy format");
  const version = bytes[MAGIC.length];
  if (version < 1 || version > 3) throw new DataError(`version ${version} of the .npy format is not known`);
  const length = take(version === 1 ? 2 : 4).reduceRight((sum, byte) => 256 * sum + byte, 0);
  if (length > LONGEST_HEADER) throw new DataError(`a .npy header of ${length} bytes is too long`);
  return { dictionary: byteString(take(length)).split("\0", 1)[0], rest };
}

/** Maps an element's place in row-major order to its place with the first axis fastest. */
function fortranPlaces(shape: readonly number[]): (place: number) => number {
  const strides = denseStrides(shape);
  return (place) => shape.reduceRight((sum, size, axis) => sum * size + (Math.floor(place / strides[axis]) % size), 0);
}

export function readNpy(bytes: Uint8Array): Tensor {
  const { dictionary, rest } = splitHeader(bytes);
  const { decode, size, isLittleEndian } = parseElementType(entry(dictionary, "descr"));
  const sizes = parseShape(entry(dictionary, "shape"));
  const order = /^(True|False)/.exec(entry(dictionary, "fortran_order"))?.[0];
  if (!order) throw badEntry("fortran_order");
  const promised = sizes.reduce((product, each) => product * each, BigInt(size));
  if (promised > rest.length)
    throw new DataError(`truncated: the header promises ${promised} bytes of data, but the file holds ${rest.length}`);

  const shape = sizes.map(Number);
  const view = new DataView(rest.buffer, rest.byteOffset, rest.length);
  const placeInFile = order === "True" ? fortranPlaces(shape) : (place: number): number => place;
  const data = new Float64Array(elementCount(shape));
  for (let place = 0; place < data.length; place++)
    data[place] = Number(decode(view, size * placeInFile(place), isLittleEndian));
  return { shape, data };
}

export function writeNpy({ shape, data }: Tensor): Uint8Array {
  const sizes = shape.join(", ") + (shape.length === 1 ? "," : "");
  const dictionary = `{'descr': '<f8', 'fortran_order': False, 'shape': (${sizes}), }`;
  const before = MAGIC.length + 4;
  const length = (Math.floor((before + dictionary.length) / HEADER_ALIGNMENT) + 1) * HEADER_ALIGNMENT - before;
  const header = `${MAGIC}${String.fromCharCode(1, 0, length % 256, length >> 8)}${dictionary.padEnd(length - 1)}\n`;
  const bytes = new Uint8Array(header.length + data.byteLength);
  bytes.set(Array.from(header, (byte) => byte.charCodeAt(0)));
  new Float64Array(bytes.buffer, header.length).set(data);
  return bytes;
}
