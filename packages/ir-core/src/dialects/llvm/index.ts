import { type Dialect, opsIn } from "../../define/dialect.ts";
import * as aggregates from "./aggregates.ts";
import * as arithmetic from "./arithmetic.ts";
import { callingConvention, fastmath, linkageKind, memoryEffects, overflow, tailCallKind } from "./attributes.ts";
import * as constants from "./constants.ts";
import * as controlFlow from "./control-flow.ts";
import { DEBUG_INFO_SYNTAXES } from "./debug-info.ts";
import * as intrinsics from "./intrinsics.ts";
import * as memory from "./memory.ts";
import { METADATA_SYNTAXES } from "./metadata.ts";
import { TYPE_SYNTAXES } from "./parse-types.ts";
import * as symbols from "./symbols.ts";

export * from "./aggregates.ts";
export * from "./arithmetic.ts";
export { fastmath, type Linkage, linkageAttr, linkageKind, NO_MEMORY_EFFECTS, overflow } from "./attributes.ts";
export * from "./constants.ts";
export * from "./control-flow.ts";
export { DebugFile, DebugNode, debugFile, debugNode, subprogramIn } from "./debug-info.ts";
export * from "./intrinsics.ts";
export * from "./memory.ts";
export { AddressOf, Func, Global } from "./symbols.ts";
export * from "./types.ts";

export const dialect: Dialect = {
  name: "llvm",
  summary: "LLVM IR, instruction for instruction, with block arguments in place of phis.",
  ops: opsIn(symbols, constants, controlFlow, memory, aggregates, arithmetic, intrinsics),
  types: TYPE_SYNTAXES,
  attributes: [
    linkageKind,
    callingConvention,
    tailCallKind,
    overflow,
    fastmath,
    memoryEffects,
    ...METADATA_SYNTAXES,
    ...DEBUG_INFO_SYNTAXES,
  ],
  materializeConstant: (builder, value, result) => builder.value(constants.Constant, { value, result }),
};
