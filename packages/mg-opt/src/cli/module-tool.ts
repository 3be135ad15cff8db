// What mg-run and mg-reduce share: each reads one module, in dialects that plugins may add to.
import { type Operation, parseModule, type Registry, verify } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import { type cac, type Reporter, runTool, type Source, UsageError } from "@mountain-goat/ir-core/tool";
import { blamePlugin, loadPlugin, pluginFilesIn } from "./plugins.ts";

type Cli = ReturnType<typeof cac>;

export interface ModuleOptions {
  allowUnregisteredDialect: boolean;
}

export const withModuleOptions = (cli: Cli): Cli =>
  cli
    .option("--load-dialect-plugin <file>", "Load the dialects of a JavaScript module")
    .option("--load-pass-plugin <file>", "The same")
    .option("--allow-unregistered-dialect", "Let ops, types and attributes of unknown dialects through");

/** Of an option that is given twice, the last counts. */
export function numberIn(given: string | string[] | undefined, flag: string, allowsZero = false): number | undefined {
  const text = [given].flat().at(-1);
  if (text === undefined) return undefined;
  const number = Number(text.trim() || Number.NaN);
  if (number > 0 || (allowsZero && number === 0)) return number;
  throw new UsageError(`${flag} takes a number ${allowsZero ? "from 0 up" : "above 0"}, not '${text}'`);
}

export function readModule(
  source: Source,
  { allowUnregisteredDialect }: Partial<ModuleOptions>,
  pluginFiles: readonly string[],
  reporter: Reporter,
): { module: Operation; registry: Registry } {
  const registry = standardRegistry();
  for (const dialect of pluginFiles.map(loadPlugin).flatMap(({ dialects = [] }) => dialects)) registry.add(dialect);
  if (source.file.endsWith(".mg")) throw new UsageError(`expected MLIR text, which 'mgfront ${source.file}' writes`);
  reporter.remember(source);
  const module = parseModule(source.text, { file: source.file, registry, allowUnregistered: allowUnregisteredDialect });
  verify(module);
  return { module, registry };
}

export function runModuleTool(
  name: string,
  main: (reporter: Reporter, pluginFiles: readonly string[]) => Promise<void>,
): void {
  runTool(name, (reporter) => {
    const pluginFiles = pluginFilesIn(process.argv.slice(2));
    return main(reporter, pluginFiles).catch((error: unknown) => {
      throw blamePlugin(error, pluginFiles);
    });
  });
}
