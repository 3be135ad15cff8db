import { failOp, type Operation, quote, StringAttr, symbolNameOf } from "@mountain-goat/ir-core";
import { builtin, llvm } from "@mountain-goat/ir-core/dialects";
import { bodyText, type ModuleScope } from "./function-body.ts";
import { LineTables } from "./line-tables.ts";
import { MetadataTable } from "./metadata.ts";
import { kernelAnnotations } from "./nvvm.ts";
import { functionHeader, globalText } from "./symbols.ts";
import { expectLowered } from "./unlowered.ts";

/** Written only for a module that asks: otherwise clang's own target holds. */
const TARGET_LINES = { "llvm.data_layout": "target datalayout", "llvm.target_triple": "target triple" };

const targetLines = ({ attributes }: Operation): string[] =>
  Object.entries(TARGET_LINES).flatMap(([name, start]) => {
    const value = attributes[name];
    return value instanceof StringAttr ? [`${start} = ${quote(value.value)}`] : [];
  });

export function topLevelOps(module: Operation): Operation[] {
  // As in mlir-translate, a module inside the module is a unit of its own, and no part of this one.
  const ops = module.regions[0].entry.ops.filter((op) => !builtin.Module.is(op));
  expectLowered(ops);
  return ops;
}

type Mark = (op: Operation) => string;

/** LLVM IR for a verified module of the llvm dialect, which is left as it is. `mark` gives text to put after each instruction. */
export const translateToLLVMIR = (module: Operation, mark?: Mark): string =>
  translatePart(module, topLevelOps(module), { mark });

interface PartOptions {
  readonly mark?: Mark;
  /** Local symbols that more than one part uses. */
  readonly shared?: ReadonlySet<Operation>;
  /** Symbols that this part only declares. */
  readonly borrowed?: ReadonlySet<Operation>;
}

/** LLVM IR for some of a module's functions and globals. */
export function translatePart(
  module: Operation,
  ops: readonly Operation[],
  { mark, shared, borrowed }: PartOptions = {},
): string {
  const names = new Set(ops.map(symbolNameOf));
  const intrinsics = new Map<string, string>();
  const metadata = new MetadataTable();
  const lineTables = new LineTables(
    ops.filter((op) => llvm.Func.is(op) && !borrowed?.has(op)),
    metadata,
  );
  const scope: ModuleScope = {
    declareIntrinsic: (name, declaration) => names.has(name) || intrinsics.set(name, declaration),
    metadata: metadata.tuple,
  };
  const globals: string[] = [];
  const functions: string[] = [];
  for (const op of ops) {
    const func = llvm.Func.match(op);
    const sharing = { isShared: shared?.has(op), isBorrowed: borrowed?.has(op) };
    if (func && sharing.isBorrowed) functions.push(functionHeader(func, undefined, sharing));
    else if (func) {
      const lines = lineTables.forFunction(op);
      const ending = (each: Operation): string => (lines?.ofInstruction(each) ?? "") + (mark?.(each) ?? "");
      const body = func.body.isEmpty ? "" : ` {\n${bodyText(func.body, scope, ending)}}`;
      functions.push(functionHeader(func, lines?.attachment, sharing) + body);
    } else globals.push(globalText(llvm.Global.match(op) ?? failOp(op, "cannot stand outside a function"), sharing));
  }
  const paragraphs = [
    ["; ModuleID = 'LLVMDialectModule'", 'source_filename = "LLVMDialectModule"', ...targetLines(module)].join("\n"),
    globals.join("\n"),
    functions.join("\n\n"),
    [...intrinsics.values()].join("\n"),
    lineTables.roots,
    kernelAnnotations(ops, metadata),
    metadata.definitions(),
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
