// Each kernel gets one function on the host that launches it, so a launch is one call and takes no stack in a loop.
import {
  Builder,
  failOp,
  i8,
  i64,
  isNumberType,
  type Operation,
  stringAttr,
  type Type,
  typesOf,
  type Value,
} from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import { Emitter, type Lowerer } from "../../conversions/llvm/emitter.ts";
import { keepOutOfLine, ownName } from "../../tensors/seal-symbols.ts";
import { callCuda } from "./cuda-calls.ts";

/** What every driver can pass to a kernel. */
const MOST_PARAMETER_BYTES = 4096;

const bytesOf = (type: Type): number => (isNumberType(type) ? Math.ceil(type.width / 8) : 8);

const addressOf = (e: Emitter, global_name: string): Value =>
  e.builder.value(llvm.AddressOf, { global_name, result: llvm.ptr });

function addText(e: Emitter, stem: string, bytes: string): string {
  const [global_type, value] = [llvm.arrayType(bytes.length + 1, i8), stringAttr(`${bytes}\0`)];
  const fields = { sym_name: ownName(stem), global_type, value, constant: true, linkage: "private" } as const;
  return e.declare(llvm.Global.make(e.builder.location, fields));
}

/** A word in which the runtime keeps a handle. */
function addCache(e: Emitter, stem: string): string {
  const op = llvm.Global.make(e.builder.location, {
    sym_name: ownName(stem),
    global_type: llvm.ptr,
    linkage: "internal",
  });
  const builder = Builder.atEnd(op.regions[0].addBlock());
  builder.create(llvm.Return, { arg: builder.value(llvm.Zero, { result: llvm.ptr }) });
  return e.declare(op);
}

/** The address of an array, on the stack, of values that have this type. */
function stackArray(e: Emitter, type: Type, values: readonly Value[]): Value {
  const array = e.alloca(type, e.index(values.length));
  for (const [i, value] of values.entries()) e.builder.create(llvm.Store, { value, addr: e.gep(array, type, i) });
  return array;
}

export class Launchers {
  private readonly byKernel = new Map<string, string>();
  /** The globals that all kernels share: the cache of the loaded module, and its PTX. */
  private shared?: readonly string[];

  constructor(private readonly ptx: string | undefined) {}

  /** `kernel` is the name in the PTX, and `sizes` are those of `mg_cuda_launch`. */
  launch(e: Lowerer, kernel: string, sizes: readonly Value[], parameters: readonly Value[]): void {
    const callee = this.byKernel.get(kernel) ?? this.add(e, kernel, sizes.length, typesOf(parameters));
    this.byKernel.set(kernel, callee);
    e.builder.create(llvm.Call, { callee, callee_operands: [...sizes, ...parameters] });
  }

  private sharedGlobals(e: Emitter, launch: Operation): readonly string[] {
    const ptx = this.ptx ?? failOp(launch, "needs its kernel's PTX: name the file with --ptx");
    this.shared ??= [addCache(e, "cuda.module"), addText(e, "cuda.ptx", ptx)];
    return this.shared;
  }

  private add(site: Lowerer, kernel: string, sizeCount: number, parameterTypes: readonly Type[]): string {
    const bytes = parameterTypes.reduce((sum, type) => sum + bytesOf(type), 0);
    if (bytes > MOST_PARAMETER_BYTES)
      failOp(site.source, `passes ${bytes} bytes to a kernel, which can take at most ${MOST_PARAMETER_BYTES}`);
    const inputs = [...Array<Type>(sizeCount).fill(i64), ...parameterTypes];
    const op = llvm.Func.make(site.builder.location, {
      sym_name: ownName(`launch.${kernel}`),
      function_type: llvm.funcType(inputs, []),
      linkage: "internal",
    });
    keepOutOfLine(op);
    const name = site.declare(op);
    const body = op.regions[0].addBlock(inputs);
    const e = new Emitter(Builder.atEnd(body), site.target);
    const shared = this.sharedGlobals(e, site.source);
    const globals = [addCache(e, `cuda.function.${kernel}`), ...shared, addText(e, `cuda.name.${kernel}`, kernel)];
    const sizes = stackArray(e, i64, body.arguments.slice(0, sizeCount));
    const addresses = body.arguments.slice(sizeCount).map((parameter) => e.spill(parameter));
    const handle = callCuda(e, "mg_cuda_function", ...globals.map((global) => addressOf(e, global)));
    callCuda(e, "mg_cuda_launch", handle, sizes, stackArray(e, llvm.ptr, addresses));
    e.builder.create(llvm.Return, {});
    return name;
  }
}
