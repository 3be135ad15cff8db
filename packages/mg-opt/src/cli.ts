import { resolve } from "node:path";
import {
  type Diagnostic,
  describePipeline,
  dialectPage,
  didYouMean,
  type Operation,
  parseModule,
  passesPage,
  printOp,
  type Registry,
  runPasses,
  verify,
} from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import {
  type Chunk,
  parseFilterCommandLine,
  type Reporter,
  readInput,
  runTool,
  transformChunks,
  UsageError,
  writeOutput,
} from "@mountain-goat/ir-core/tool";
import { checkingFor } from "./cli/checking.ts";
import { commandLine, lastOf, type Options, printOptionsOf, stepsOf } from "./cli/command-line.ts";
import { Looking } from "./cli/looking.ts";
import { blamePlugin, loadPlugin, pluginFilesIn } from "./cli/plugins.ts";
import { runReproducibly } from "./cli/reproducer-file.ts";
import { withPtx } from "./gpu/lowering/lower-host.ts";
import { takeReproducer } from "./inspect/reproducer.ts";
import { verifyRoundTrip } from "./inspect/round-trip.ts";
import { PASS_GROUPS, type PassGroups, passesByName } from "./passes.ts";
import { LEVELS } from "./pipelines.ts";

/** The answer to a flag that asks about the tool itself, and needs no input. */
function answer(options: Partial<Options>, registry: Registry, groups: PassGroups): string | undefined {
  if (options.showDialects) return `Available Dialects: ${[...registry.dialects.keys()].sort()}\n`;
  if (options.printPassDocs) return passesPage(groups);
  const name = lastOf(options.printDialectDocs);
  if (name === undefined) return undefined;
  const dialect = registry.dialects.get(name);
  if (!dialect) throw new UsageError(`there is no dialect '${name}'${didYouMean(name, registry.dialects.keys())}`);
  return dialectPage(dialect);
}

async function main(reporter: Reporter, pluginFiles: readonly string[]): Promise<void> {
  const plugins = pluginFiles.map(loadPlugin);
  const registry = standardRegistry();
  for (const dialect of plugins.flatMap(({ dialects = [] }) => dialects)) registry.add(dialect);
  const added = plugins.flatMap(({ passes = [] }) => passes);
  const groups = added.length > 0 ? { ...PASS_GROUPS, "Passes of plugins": added } : PASS_GROUPS;
  const passes = passesByName(groups);

  const ordered = [...passes.keys(), ...Object.keys(LEVELS)];
  const line = parseFilterCommandLine<Options>(
    commandLine(groups),
    ordered,
    (options) => !answer(options, registry, groups),
  );
  if (!line) return;
  const { options } = line;
  const reply = answer(options, registry, groups);
  if (reply) return writeOutput(line.output, reply);
  const [steps, printOptions] = [stepsOf(line.ordered, options, passes), printOptionsOf(options)];
  const log = (text: string): void => void process.stderr.write(text);
  if (options.dumpPassPipeline) log(`Pass Manager with ${steps.length} passes:\n${describePipeline(steps)}\n`);

  if (options.runReproducer && steps.length > 0)
    throw new UsageError("--run-reproducer takes its passes from the input");
  const source = await readInput(line.input);
  const ptxFile = lastOf(options.ptx);
  const ptx = ptxFile === undefined ? undefined : (await readInput(ptxFile)).text;
  const looking = new Looking(options, passes, printOptions, log);
  const file = lastOf(options.mlirPassPipelineCrashReproducer);
  const flags = [
    ...pluginFiles.map((plugin) => `--load-pass-plugin=${resolve(plugin)}`),
    ...(options.allowUnregisteredDialect ? ["--allow-unregistered-dialect"] : []),
  ];

  const makeCheck = checkingFor(options, registry, flags);

  const transform = (chunk: Chunk, report: (diagnostic: Diagnostic) => void): string => {
    const parseOptions = { ...chunk, registry, allowUnregistered: options.allowUnregisteredDialect };
    const parse = (): Operation => withPtx(parseModule(chunk.text, parseOptions), ptx);
    const module = looking.timed("Parser", parse);
    looking.timed("Verifier", () => verify(module));
    if (options.verifyRoundtrip) verifyRoundTrip(module, parseOptions);
    const saved = options.runReproducer ? takeReproducer(module) : undefined;
    const chosen = saved ? stepsOf([], { ...options, passPipeline: saved.pipeline }, passes) : steps;
    const verifyEach = saved?.verifyEach ?? !/^(false|0)$/i.test(lastOf(options.verifyEach) ?? "");
    // Outermost, so that a wrong pass's dump comes before the verdict, and its time is its own.
    const check = makeCheck?.(report);
    const run = {
      registry,
      report,
      log,
      verifyEach,
      instruments: [...(check ? [check] : []), ...looking.instruments()],
    };
    const isFailureExpected = options.verifyDiagnostics || options.runReproducer;
    if (isFailureExpected && file === undefined) runPasses(module, chosen, run);
    else runReproducibly(module, chosen, run, { file, flags, parseAgain: parse });
    check?.finish();
    return looking.timed("Output", () => printOp(module, printOptions)) + (printOptions.localScope ? "" : "\n");
  };
  transformChunks(source, line, reporter, transform);
  looking.finish();
}

runTool("mg-opt", (reporter) => {
  const pluginFiles = pluginFilesIn(process.argv.slice(2));
  return main(reporter, pluginFiles).catch((error: unknown) => {
    throw blamePlugin(error, pluginFiles);
  });
});
