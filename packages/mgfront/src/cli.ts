import { parse } from "node:path";
import { type Diagnostic, didYouMean, printOp } from "@mountain-goat/ir-core";
import {
  filterCommandLine,
  parseFilterCommandLine,
  readInput,
  runTool,
  tuneEngineFor,
  UsageError,
  writeOutput,
} from "@mountain-goat/ir-core/tool";
import manifest from "../package.json" with { type: "json" };
import { FileImporter } from "./cli/file-importer.ts";
import { type Compilation, cHeader, compile, pythonModule, SYNTAX_VIEWS, signaturesJson } from "./index.ts";

interface Options {
  depfile: string;
  emit: string | string[];
  export: boolean;
  header: boolean;
  lib: boolean;
  lsp: boolean;
  mlirPrintDebuginfo: boolean;
  mlirPrintOpGeneric: boolean;
  name: string;
  warnUnused: boolean;
}

type Writer = (compilation: Compilation, options: Partial<Options>, program: string) => string;

const WRITERS = new Map<string, Writer>([
  [
    "mlir",
    ({ module }, options) =>
      printOp(module, { generic: options.mlirPrintOpGeneric, debugInfo: options.mlirPrintDebuginfo }),
  ],
  ["header", ({ signatures }, _, program) => cHeader(signatures, program)],
  ["python", ({ signatures }, _, program) => pythonModule(signatures, program)],
  ["signatures", ({ signatures }) => signaturesJson(signatures)],
]);

const KINDS = [...WRITERS.keys(), ...SYNTAX_VIEWS.keys()];

const cli = filterCommandLine({
  name: "mgfront",
  version: manifest.version,
  summary: "Checks a Mountain Goat program, and writes it in the mg dialect.",
  examples: [
    "mgfront prog.mg | mg-opt -O2",
    "mgfront --lib model.mg -o model.mlir",
    "mgfront --header model.mg -o model.h",
  ],
})
  .option("--emit <kind>", `What to write: ${KINDS.join(", ")} (default: mlir; source is formatted)`)
  .option("--header", "Short for --emit header: what --lib exports, for C and C++")
  .option("--name <prog>", "The library's name in a header or a Python module (default: the file's)")
  .option("--lib", "Leave out main, and export the functions")
  .option("--export", "Export the functions, and keep main")
  .option("--warn-unused", "Also warn of names that are never used")
  .option("--depfile <file>", "Write the paths of the imported files here, one a line")
  .option("--lsp", "Be a language server, on standard input and output")
  .option("--stdio", "Accepted with --lsp, for the editors that add it")
  .option("--mlir-print-debuginfo", "Print each op's place in the source")
  .option("--mlir-print-op-generic", "Print every op in the generic form");

function writerFor(
  options: Partial<Options>,
  importer: FileImporter,
  report: (warning: Diagnostic) => void,
): (text: string, file: string) => string {
  const { emit = [], header, lib, warnUnused } = options;
  const [kind = "mlir", other] = new Set([emit, header ? "header" : []].flat());
  if (other !== undefined) throw new UsageError(`cannot emit both '${kind}' and '${other}'`);
  const view = SYNTAX_VIEWS.get(kind);
  if (view) return view;
  const writer = WRITERS.get(kind);
  if (!writer) throw new UsageError(`--emit takes one of ${KINDS.join(", ")}, not '${kind}'${didYouMean(kind, KINDS)}`);
  return (text, file) => {
    const library = lib || kind !== "mlir";
    const compilation = compile(text, { file, library, exports: options.export, importer, warnsOfUnused: warnUnused });
    // An interface goes with a build of the same file, which gives the warnings.
    if (kind === "mlir") compilation.warnings.forEach(report);
    return writer(compilation, options, options.name ?? parse(file).name.replace(/^<stdin>$/, "stdin"));
  };
}

function serveEditor(input: string | undefined): void {
  if (input !== undefined) throw new UsageError("--lsp takes no file: the editor sends them");
  const launcher = `${import.meta.dirname}/language-server/cli.cjs`;
  process.getBuiltinModule("node:module").createRequire(launcher)(launcher);
}

runTool("mgfront", async (reporter) => {
  const line = parseFilterCommandLine<Options>(cli, [], ({ lsp }) => !lsp);
  if (!line) return;
  if (line.options.lsp) return serveEditor(line.input);
  const importer = new FileImporter();
  const write = writerFor(line.options, importer, reporter.report);
  const source = await readInput(line.input);
  reporter.remember(source);
  tuneEngineFor(source.text);
  writeOutput(line.output, write(source.text, source.file));
  const { depfile } = line.options;
  if (depfile !== undefined) writeOutput(depfile, importer.depfile());
});
