// The functions that a program may declare and call: the runtime's, MLIR's runner library, and some of libc and libm.
import {
  bf16,
  type FloatType,
  f16,
  f32,
  f64,
  i8,
  i16,
  i32,
  i64,
  index,
  type Operation,
  type Type,
} from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import { runtimeFunctions } from "@mountain-goat/runtime/abi";
import {
  formatPrintf,
  ProgramExit,
  type RunnerArgument,
  type RunnerFunction,
  runnerFunctions,
} from "@mountain-goat/runtime/portable";
import { copyElements, type Descriptor, loadDescriptor, readElements, writeElements } from "./descriptor.ts";
import { type FloatFunction, fromBits, fusedMultiplyAdd, LIBM } from "./floats.ts";
import { unsigned, wrapping } from "./integers.ts";
import type { Machine } from "./machine.ts";
import { NULL, Pointer } from "./memory.ts";
import { newElements } from "./tensor.ts";
import type { Callee } from "./thread.ts";
import { type Datum, Fault, type Integer } from "./values.ts";

type External = (machine: Machine, args: Datum[], call: Operation) => Datum;

const C_INTERFACE = "_mlir_ciface_";
const ABORTED = 134;

const UNRANKED = llvm.structType([i64, llvm.ptr]);

function loadUnranked(machine: Machine, { block, offset }: Pointer, call: Operation): Descriptor {
  const [rank, pointer] = machine.layouts.load(machine.layouts.of(UNRANKED), block, offset, call);
  return loadDescriptor(machine, rank, pointer, call);
}

/** Takes an unranked memref off the arguments. Once it is lowered, it is a rank and a pointer. */
function takeMemRef(machine: Machine, args: Datum[], call: Operation): Descriptor {
  const first = args.shift();
  if (Array.isArray(first)) return first as unknown as Descriptor;
  if (first instanceof Pointer) return loadUnranked(machine, first, call);
  return loadDescriptor(machine, first, asPointer(args.shift()), call);
}

function asPointer(argument: Datum): Pointer {
  if (!(argument instanceof Pointer)) throw new Fault("the callee expects a pointer among these arguments");
  return argument;
}

/** The runtime's functions that store into their memref, each with whether it reads it first. */
const FILLS = new Map([
  ["mg_read_number", false],
  ["mg_read_input", false],
  ["mg_open_input", true],
]);

const runtimeCall =
  (name: string, parameters: readonly string[]): External =>
  (machine, args, call) => {
    let copyBack: (() => void) | undefined;
    const given = parameters.map((type) => {
      if (type === "!llvm.ptr") return machine.memory.text(asPointer(args.shift()), call);
      if (!type.startsWith("memref")) return Number(args.shift());
      const [memref, element] = [takeMemRef(machine, args, call), type.includes("index") ? index : f64];
      const shape = memref[3];
      const data =
        FILLS.get(name) === false
          ? newElements(shape)
          : Float64Array.from(readElements(machine, memref, element, call), Number);
      if (FILLS.has(name)) copyBack = () => writeElements(machine, memref, element, data, call);
      return { shape, data };
    });
    (machine.runtime as Datum)[name](...given);
    copyBack?.();
  };

const RUNNER_TYPES: Readonly<Record<string, Type>> = {
  I8: i8,
  I16: i16,
  I32: i32,
  I64: i64,
  Ind: index,
  F16: f16,
  BF16: bf16,
  F32: f32,
  F64: f64,
};

function runnerCall(name: string, run: RunnerFunction): External {
  const [, rank, suffix = ""] = /(?:(\d)d)?(BF16|[IF]\d+|Ind)$/.exec(name) ?? [];
  const type = RUNNER_TYPES[suffix];
  const memref = (machine: Machine, args: Datum[], call: Operation): RunnerArgument => {
    const isByPointer = rank !== undefined && args[0] instanceof Pointer;
    const descriptor = isByPointer
      ? loadDescriptor(machine, Number(rank), args.shift(), call)
      : takeMemRef(machine, args, call);
    const [, , offset, shape, strides] = descriptor;
    return {
      offset,
      shape,
      strides,
      data: name.includes("Shape") ? [] : readElements(machine, descriptor, type, call),
    };
  };
  return (machine, args, call) => {
    const given: RunnerArgument[] = [];
    if (/memref/i.test(name)) while (args.length > 0) given.push(memref(machine, args, call));
    else if (name === "printString") given.push(machine.memory.text(asPointer(args[0]), call));
    else if (suffix.endsWith("F16") && call.operands[0].type === i16) given.push(fromBits(type as FloatType)(args[0]));
    else given.push(...args);
    const result = run(machine.host, given);
    return typeof result === "bigint" ? wrapping(64)(result) : result;
  };
}

const CONVERSION = /%[^a-zA-Z%]*[hljztL]*[a-zA-Z%]/g;

function printf(machine: Machine, [pointer, ...args]: Datum[], call: Operation): number {
  const format = machine.memory.text(asPointer(pointer), call);
  // For each argument, the letter of its conversion, or the `*` that takes it.
  const uses = (format.match(CONVERSION) ?? []).flatMap((conversion) => conversion.match(/\*|[a-zA-Z]$/g) ?? []);
  const given = args.map((argument, i) =>
    uses[i] === "s"
      ? machine.memory.text(asPointer(argument), call)
      : argument instanceof Pointer
        ? argument.address
        : argument,
  );
  try {
    const text = formatPrintf(format, given);
    machine.host.stdout(text);
    return new TextEncoder().encode(text).length;
  } catch (error) {
    throw error instanceof RangeError ? new Fault(error.message) : error;
  }
}

const sizeOf = (bytes: Integer): number => Number(unsigned(bytes, 64));

const malloc: External = ({ memory }, args, call) => memory.allocate(sizeOf(args.at(-1)), "heap", call);
const free: External = ({ memory }, [pointer], call) => memory.free(asPointer(pointer), call);

const memmove: External = ({ memory }, [to, from, length], call) => {
  memory.copy(asPointer(to), asPointer(from), sizeOf(length), call);
  return to;
};

const LIBC: Readonly<Record<string, External>> = {
  ...{ malloc, aligned_alloc: malloc, free, memcpy: memmove, memmove, printf },
  ...{ _mlir_memref_to_llvm_alloc: malloc, _mlir_memref_to_llvm_aligned_alloc: malloc },
  ...{ _mlir_memref_to_llvm_free: free, mg_release: free },
  calloc({ memory }, [count, size], call) {
    const pointer = memory.allocate(sizeOf(count) * sizeOf(size), "heap", call);
    memory.overwrite(pointer, pointer.block.size, call);
    return pointer;
  },
  realloc({ memory }, [old, size], call) {
    const pointer = sizeOf(size) === 0 ? NULL : memory.allocate(sizeOf(size), "heap", call);
    memory.copy(pointer, old, Math.min(asPointer(old).block.size, sizeOf(size)), call);
    memory.free(old, call);
    return pointer;
  },
  memset({ memory }, [to, byte, length], call) {
    memory.overwrite(asPointer(to), sizeOf(length), call).fill(byte);
    return to;
  },
  strlen: ({ memory }, [text], call) => memory.string(asPointer(text), call).length,
  puts: ({ host, memory }, [text], call) => host.stdout(`${memory.text(asPointer(text), call)}\n`),
  putchar(machine, [byte]) {
    machine.putByte(byte);
    return byte & 0xff;
  },
  fflush: () => 0,
  abort() {
    throw new ProgramExit(ABORTED);
  },
  exit(_, [status]) {
    throw new ProgramExit(status & 0xff);
  },
  memrefCopy(machine, [size, ...args], call) {
    const [source, target] = [takeMemRef(machine, args, call), takeMemRef(machine, args, call)];
    copyElements(machine, source, target, machine.layouts.of(llvm.arrayType(size, i8)), call);
  },
};

const libm = (name: string, forDoubles: FloatFunction, forFloats = forDoubles): [string, External][] => [
  [name, (_, args) => forDoubles(...args)],
  [`${name}f`, (_, args) => Math.fround(forFloats(...args))],
];

const EXTERNALS = new Map<string, External>([
  ...Object.entries(LIBC),
  ...Object.entries<FloatFunction>(LIBM).flatMap(([name, compute]) => libm(name, compute)),
  ...libm("fma", fusedMultiplyAdd(f64), fusedMultiplyAdd(f32)),
  ...Object.entries(runtimeFunctions).map(
    ([name, { parameters }]) => [name, runtimeCall(name, Object.values(parameters))] as const,
  ),
  ...[...runnerFunctions].flatMap(([name, run]) =>
    ["", C_INTERFACE].map((prefix) => [prefix + name, runnerCall(name, run)] as const),
  ),
]);

export function externalFunction(machine: Machine, name: string): Callee {
  // The tasks are independent, so one thread may take them all.
  if (name === "mg_parallel_for")
    return (thread, [body, context, tasks], call) =>
      machine.functionAt(asPointer(body))(thread, [context, 0, tasks], call);
  const external = EXTERNALS.get(name);
  return (thread, args, call) => {
    if (!external) throw new Fault(`'${name}' has no body, and the interpreter cannot call linked code`);
    thread.deliver([external(machine, args, call)]);
  };
}
