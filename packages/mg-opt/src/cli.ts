import { parseModule, parseStep, printOp, runPasses, type Step, verify } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import {
  filterCommandLine,
  parseFilterCommandLine,
  readInput,
  runTool,
  writeOutput,
} from "@mountain-goat/ir-core/tool";
import manifest from "../package.json" with { type: "json" };
import { PASS_GROUPS, passesByName } from "./passes.ts";

interface Options {
  mlirPrintOpGeneric: boolean;
  mlirPrintDebuginfo: boolean;
  mlirPrintLocalScope: boolean;
  allowUnregisteredDialect: boolean;
}

const cli = filterCommandLine({
  name: "mg-opt",
  version: manifest.version,
  summary: "Runs passes on MLIR text, in the order given.",
  examples: ["mgfront prog.mg | mg-opt -O2", "mg-opt --canonicalize --cse prog.mlir -o smaller.mlir"],
  sections: () =>
    Object.fromEntries(
      Object.entries(PASS_GROUPS).map(([title, passes]) => [
        title,
        passes.map(({ name, summary }) => `  --${name.padEnd(30)} ${summary}`).join("\n"),
      ]),
    ),
})
  .option("--mlir-print-op-generic", "Print every op in the generic form")
  .option("--mlir-print-debuginfo", "Print locations")
  .option("--mlir-print-local-scope", "Print no aliases")
  .option("--allow-unregistered-dialect", "Let ops of unknown dialects through");

function stepsOf(flag: string): Step[] {
  const [name, settings = ""] = flag.replace(/^-+/, "").split(/=(.*)/s);
  const pass = passesByName.get(name);
  return pass ? [parseStep(pass, settings)] : [];
}

runTool("mg-opt", async (reporter) => {
  const line = parseFilterCommandLine<Options>(cli, [...passesByName.keys()]);
  if (!line) return;
  const { options } = line;
  const steps = line.ordered.flatMap(stepsOf);
  const source = await readInput(line.input);
  reporter.remember(source);
  const registry = standardRegistry();
  const module = parseModule(source.text, {
    registry,
    file: source.file,
    allowUnregistered: options.allowUnregisteredDialect,
  });
  verify(module);
  runPasses(module, steps, { registry, report: reporter.report });
  const text = printOp(module, {
    generic: options.mlirPrintOpGeneric,
    debugInfo: options.mlirPrintDebuginfo,
    localScope: options.mlirPrintLocalScope,
  });
  writeOutput(line.output, options.mlirPrintLocalScope ? text : `${text}\n`);
});
