import {
  Builder,
  constantIntegerOf,
  constantOf,
  definePass,
  functionType,
  i64,
  index,
  integerAttr,
  MemRefType,
  type Operation,
  SymbolTable,
  type Type,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, builtin, func, llvm, scf } from "@mountain-goat/ir-core/dialects";
import { isKernel } from "../fusion/kernel-ops.ts";
import { addOwnFunction } from "../tensors/seal-symbols.ts";
import { capturedBy } from "../tensors/tensor-code.ts";
import { asStorable, packStruct } from "./c-interface.ts";
import { RuntimeCalls } from "./runtime-calls.ts";

const toField = (b: Builder, value: Value): Value =>
  value.type === index ? b.value(arith.IndexCast, { in: value, result: i64 }) : asStorable(b, value);

function fromField(b: Builder, field: Value, type: Type): Value {
  if (type === index) return b.value(arith.IndexCast, { in: field, result: index });
  return type instanceof MemRefType ? builtin.unrealizedCast(b, field, type) : field;
}

/** The trips of `loop`, from `begin` to `end`, as a function of a pointer to what they capture. */
function outlineBody(
  symbols: SymbolTable,
  loop: Operation,
  stem: string,
  captured: readonly Value[],
  contextType: Type,
): string {
  const region = loop.regions[0];
  const { name, body } = addOwnFunction(symbols, stem, loop, [llvm.ptr, index, index]);
  const [addr, lower, upper] = body.arguments;
  const b = Builder.atEnd(body);
  const context = b.value(llvm.Load, { addr, result: contextType });
  const inner = new Map(
    captured.map((value, position) => [value, fromField(b, llvm.extractValue(b, context, [position]), value.type)]),
  );
  for (const value of capturedBy(loop)) if (value.definingOp && !inner.has(value)) b.clone(value.definingOp, inner);
  for (const op of loop.descendants()) for (const use of op.uses) use.set(inner.get(use.value) ?? use.value);
  scf.buildFor(b, { lower, upper, step: arith.indexConstant(b, 1) }, (trip, task) => trip.inline(region.entry, [task]));
  b.create(func.Return, {});
  return name;
}

function outline(runtime: RuntimeCalls, kernel: Operation, loop: Operation): void {
  const captured = capturedBy(loop).filter((value) => !constantOf(value));
  const b = Builder.before(loop);
  const value = packStruct(
    b,
    captured.map((each) => toField(b, each)),
  );
  const entry = Builder.atStart(kernel.regions[0].entry);
  const addr = entry.value(llvm.Alloca, {
    arraySize: arith.constant(entry, integerAttr(1)),
    elem_type: value.type,
    result: llvm.ptr,
  });
  b.create(llvm.Store, { value, addr });
  const stem = `${func.Func.view(kernel).sym_name.replace(/^mg\./, "")}.tasks`;
  const name = outlineBody(runtime.symbols, loop, stem, captured, value.type);
  const body = b.value(func.Constant, { value: name, result: functionType([llvm.ptr, index, index], []) });
  runtime.call(b, "mg_parallel_for", [body, addr, scf.Parallel.view(loop).upperBound[0]]);
  loop.erase();
}

/** A loop over `0..tasks` that gives nothing back. */
function isTaskLoop(op: Operation): boolean {
  const loop = scf.Parallel.match(op);
  if (loop?.step.length !== 1 || op.results.length > 0) return false;
  return constantIntegerOf(loop.lowerBound[0]) === 0 && constantIntegerOf(loop.step[0]) === 1;
}

export const outlineParallelPass = definePass({
  name: "mg-outline-parallel",
  summary: "Hand the parallel loops of kernels to the runtime's threads",
  needsModule: true,
  run(module, _, { registry }) {
    const runtime = new RuntimeCalls(new SymbolTable(module), registry);
    for (const kernel of module.regions[0].entry.ops.filter(isKernel)) {
      for (const loop of kernel.descendants("post").filter(isTaskLoop)) outline(runtime, kernel, loop);
    }
  },
});
