import { failOp, type Operation, quote, StringAttr, SymbolTable } from "@mountain-goat/ir-core";
import { builtin, llvm } from "@mountain-goat/ir-core/dialects";
import { bodyText, type ModuleScope } from "./function-body.ts";
import { LineTables } from "./line-tables.ts";
import { MetadataTable } from "./metadata.ts";
import { functionHeader, globalText } from "./symbols.ts";
import { expectLowered } from "./unlowered.ts";

/** Written only for a module that asks: otherwise clang's own target holds. */
const TARGET_LINES = { "llvm.data_layout": "target datalayout", "llvm.target_triple": "target triple" };

const targetLines = ({ attributes }: Operation): string[] =>
  Object.entries(TARGET_LINES).flatMap(([name, start]) => {
    const value = attributes[name];
    return value instanceof StringAttr ? [`${start} = ${quote(value.value)}`] : [];
  });

/** LLVM IR for a verified module of the llvm dialect, which is left as it is. `mark` gives text to put after each instruction. */
export function translateToLLVMIR(module: Operation, mark?: (op: Operation) => string): string {
  // As in mlir-translate, a module inside the module is a unit of its own, and no part of this one.
  const ops = module.regions[0].entry.ops.filter((op) => !builtin.Module.is(op));
  expectLowered(ops);
  const symbols = new SymbolTable(module);
  const intrinsics = new Map<string, string>();
  const metadata = new MetadataTable();
  const lineTables = new LineTables(
    ops.filter((op) => llvm.Func.is(op)),
    metadata,
  );
  const scope: ModuleScope = {
    declareIntrinsic: (name, declaration) => symbols.lookup(name) ?? intrinsics.set(name, declaration),
    metadata: metadata.tuple,
  };
  const globals: string[] = [];
  const functions: string[] = [];
  for (const op of ops) {
    const func = llvm.Func.match(op);
    if (func) {
      const lines = lineTables.forFunction(op);
      const ending = (each: Operation): string => (lines?.ofInstruction(each) ?? "") + (mark?.(each) ?? "");
      const body = func.body.isEmpty ? "" : ` {\n${bodyText(func.body, scope, ending)}}`;
      functions.push(functionHeader(func, lines?.attachment) + body);
    } else globals.push(globalText(llvm.Global.match(op) ?? failOp(op, "cannot stand outside a function")));
  }
  const paragraphs = [
    ["; ModuleID = 'LLVMDialectModule'", 'source_filename = "LLVMDialectModule"', ...targetLines(module)].join("\n"),
    globals.join("\n"),
    functions.join("\n\n"),
    [...intrinsics.values()].join("\n"),
    lineTables.roots,
    metadata.definitions(),
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
