// Calls a library's checked C interface, through koffi.
import type { Library } from "./build-library.ts";
import { RunError } from "./errors.ts";
import { type CompiledFunction, checkedValue, countOf, MAX_RANK, type Signature, type Value } from "./values.ts";

const [OK, WRONG_SHAPE] = [0, 1];

/** An `mg_tensor` in words of 8 bytes: its length, and the places of the fields that a result is read from. */
const [WORDS, DATA, SIZES, SCALAR, ALLOCATED] = [20, 0, 2, 18, 19];

/** An `mg_error`. Calls never overlap, so one serves them all. */
const message = Buffer.alloc(1024);

const NO_SIZES: readonly number[] = Array(MAX_RANK).fill(0);

/** The fields of an `mg_tensor`. koffi hands over the address of a typed array, and copies nothing. */
function describe(value: Value): object {
  if (typeof value === "number") {
    return { data: null, rank: 0, sizes: NO_SIZES, strides: NO_SIZES, scalar: value, allocated: null };
  }
  const { data, shape } = value;
  const [sizes, strides] = [[...NO_SIZES], [...NO_SIZES]];
  for (let axis = shape.length - 1, stride = 1; axis >= 0; stride *= shape[axis--]) {
    sizes[axis] = shape[axis];
    strides[axis] = stride;
  }
  return { data, rank: shape.length, sizes, strides, scalar: 0, allocated: null };
}

interface Memory {
  copy(to: Float64Array, from: bigint, bytes: number): void;
  release(allocated: bigint): void;
}

type Checked = (results: BigUint64Array, args: readonly object[], error: Buffer) => number;

function wrap({ name, parameters, results }: Signature, checked: Checked, { copy, release }: Memory): CompiledFunction {
  const places = parameters.map((_, index) => `argument ${index + 1} of '${name}'`);
  const words = new BigUint64Array(results.length * WORDS);
  const floats = new Float64Array(words.buffer);
  // A copy, since the collector cannot see the library's memory, and so would let any amount of it pile up.
  const resultAt = (start: number, rank: number): Value => {
    if (rank === 0) return floats[start + SCALAR];
    const shape = Array.from({ length: rank }, (_, axis) => Number(words[start + SIZES + axis]));
    const data = new Float64Array(countOf(shape));
    if (data.length > 0) copy(data, words[start + DATA], data.byteLength);
    return { data, shape };
  };
  const call: CompiledFunction = (...args) => {
    if (args.length !== places.length) {
      const names = parameters.map((parameter) => parameter.name).join(", ");
      throw new TypeError(`expected the arguments of ${name}(${names}), but got ${args.length}`);
    }
    const tensors = args.map((argument, index) => describe(checkedValue(argument, places[index])));
    const status = checked(words, tensors, message);
    if (status !== OK) {
      throw new (status === WRONG_SHAPE ? RangeError : RunError)(message.toString("utf8", 0, message.indexOf(0)));
    }
    try {
      const values = results.map(({ shape }, index) => resultAt(index * WORDS, shape.length));
      return values.length === 1 ? values[0] : values;
    } finally {
      for (let start = 0; start < words.length; start += WORDS) release(words[start + ALLOCATED]);
    }
  };
  return Object.defineProperty(call, "name", { value: name });
}

/** `await` would call a `then`, and never give the functions. */
const keyFor = (name: string): string => (/^then_*$/.test(name) ? `${name}_` : name);

async function loadKoffi() {
  const { default: koffi } = await import("koffi");
  const sizes = koffi.array("int64_t", MAX_RANK);
  const fields = { data: "double *", rank: "int64_t", sizes, strides: sizes, scalar: "double", allocated: "void *" };
  return { koffi, tensors: koffi.pointer(koffi.struct(fields)) };
}

/** Loaded late, so that the rest of the package works without it, and once, since it never forgets a type. */
let foreign: ReturnType<typeof loadKoffi> | undefined;

export async function loadLibrary({ path, signatures }: Library): Promise<Record<string, CompiledFunction>> {
  foreign ??= loadKoffi();
  const { koffi, tensors } = await foreign;
  const library = koffi.load(path);
  const memory: Memory = {
    copy: library.func("memcpy", "void", ["void *", "uintptr_t", "size_t"]),
    release: library.func("mg_release", "void", ["uintptr_t"]),
  };
  return Object.fromEntries(
    signatures.map((signature) => {
      const checked = library.func(signature.symbol, "int", ["void *", tensors, "void *"]);
      return [keyFor(signature.name), wrap(signature, checked, memory)];
    }),
  );
}
