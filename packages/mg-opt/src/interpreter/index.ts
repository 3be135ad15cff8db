// Runs a module of any stage, or of a mix of them.
import { fail, IndexType, IntegerType, type Operation, type Registry, SymbolTable } from "@mountain-goat/ir-core";
import { func, llvm } from "@mountain-goat/ir-core/dialects";
import { type Host, ProgramExit } from "@mountain-goat/runtime/portable";
import { autodiffPass } from "../autodiff/autodiff.ts";
import { declareArguments } from "../runtime/declare-arguments.ts";
import { holdsGrad } from "../tensors/expand.ts";
import { isTensorCode } from "../tensors/tensor-code.ts";
import { Machine } from "./machine.ts";
import { LARGEST_BLOCK, NULL, OutOfMemory } from "./memory.ts";
import { semanticsOf } from "./semantics/index.ts";
import type { Datum } from "./values.ts";

export interface InterpretOptions {
  readonly registry: Registry;
  readonly host: Host;
  /** Roughly, ops run and elements of tensors computed. */
  readonly maxSteps?: number;
}

/** Tensor code gets, in a copy, the two steps that every pipeline would give it. */
function prepared(module: Operation, registry: Registry): Operation {
  if (!module.regions[0].first?.ops.some(isTensorCode)) return module;
  const copy = module.clone();
  declareArguments(copy, registry);
  if (holdsGrad(copy)) autodiffPass.run(copy, {}, { registry, report() {}, log() {} });
  return copy;
}

/** `argc` and `argv`. */
function argumentsOfC({ host, memory, layouts }: Machine, main: Operation): Datum[] {
  const words = [host.name, ...host.args].map((word) => {
    const bytes = new TextEncoder().encode(`${word}\0`);
    const pointer = memory.allocate(bytes.length, "global", main);
    memory.overwrite(pointer, bytes.length, main).set(bytes);
    return pointer;
  });
  const layout = layouts.of(llvm.arrayType(words.length + 1, llvm.ptr));
  const list = memory.allocate(layout.size, "global", main);
  layout.write(list.block, 0, [...words, NULL]);
  return [words.length, list];
}

/** Runs `main`, and gives its exit status. What has no meaning, such as a stray access, is a `DiagnosticError`. */
export function interpret(module: Operation, { registry, host, maxSteps = Infinity }: InterpretOptions): number {
  const symbol = new SymbolTable(prepared(module, registry)).lookup("main");
  const main = func.Func.match(symbol) ?? llvm.Func.match(symbol);
  if (!main || main.body.isEmpty) fail(module.location, "there is no function 'main' to run");
  const { inputs, results } = main.function_type;
  if (!inputs.every((type, i) => (i === 0 ? type instanceof IntegerType : i === 1 && type === llvm.ptr)))
    fail(main.op.location, "'main' must take no arguments, or C's argc and argv");
  const machine = new Machine(host, semanticsOf, maxSteps);
  try {
    const [status] = machine.evaluate(main.op, argumentsOfC(machine, main.op));
    machine.memory.expectNoLeaks();
    const [type] = results.length === 1 ? results : [];
    return type instanceof IntegerType || type instanceof IndexType
      ? Number(BigInt.asUintN(Math.min(type.width, 8), BigInt(status)))
      : 0;
  } catch (error) {
    if (error instanceof ProgramExit) return error.status;
    if (!(error instanceof OutOfMemory)) throw error;
    host.stderr(
      `error: out of memory: cannot allocate ${error.bytes} bytes: the interpreter's limit is ${LARGEST_BLOCK}\n`,
    );
    return 1;
  }
}
