import type { Value } from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import { type CudaFunctionName, cudaFunctions } from "@mountain-goat/runtime/abi";
import type { Emitter } from "../../conversions/llvm/emitter.ts";

/** The only result that any of them has is a pointer. */
export const callCuda = (e: Emitter, name: CudaFunctionName, ...args: Value[]): Value =>
  e.callLibrary(name, args, "result" in cudaFunctions[name] ? llvm.ptr : undefined);
