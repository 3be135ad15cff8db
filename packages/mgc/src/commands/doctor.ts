import { spawnSync } from "node:child_process";
import { ToolError, writeOutput } from "@mountain-goat/ir-core/tool";
import { cacheRoot } from "../cache.ts";
import { type Options, optionsIn, SWAP_OPTIONS } from "../options.ts";
import { compiledCudaProbe, compiledRuntime } from "../runtime.ts";
import { type CrossTool, crossToolchain, emulatorOf, FOREIGN, howToGet } from "../targets.ts";
import {
  HOW_TO_GET_CLANG,
  programFor,
  STAGE_NAMES,
  STAGES,
  type StageName,
  type Swaps,
  versionOf,
  which,
} from "../toolchain.ts";
import type { Subcommand } from "./subcommand.ts";

type Row = readonly [what: string, state: string, detail: string];

/** Each with the Debian package that holds it. */
const OPTIONAL_TOOLS = { "mlir-opt": "mlir-19-tools", "mlir-translate": "mlir-19-tools", FileCheck: "llvm-19-tools" };

const PROBLEMS = { missing: "missing", broken: "broken" };

function stageRow(name: StageName, swaps: Swaps): Row {
  try {
    const program = programFor(name, swaps);
    return [program.title, versionOf(program) ?? PROBLEMS.broken, program.words.join(" ")];
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return [`stage ${STAGES[name].number}`, PROBLEMS.missing, error.message];
  }
}

function optionalRow([name, debianPackage]: [string, string]): Row {
  const path = [`${name}-19`, `${name}-20`, `${name}-21`, name].map(which).find(Boolean);
  const what = `${name} (optional)`;
  if (path) return [what, versionOf({ words: [path], isOurs: false }) ?? PROBLEMS.broken, path];
  return [what, PROBLEMS.missing, `get it with \`apt-get install ${debianPackage}\`, or \`npm test\` in the checkout`];
}

function crossRow(tool: CrossTool): Row {
  const what = `${FOREIGN.name} ${tool.what} (optional)`;
  return tool.path ? [what, "", tool.path] : [what, PROBLEMS.missing, `for --target; get it with ${howToGet([tool])}`];
}

function backEndRow({ swaps }: Options): Row {
  const [clang, ...args] = programFor("clang", swaps).words;
  const { stdout } = spawnSync(clang, [...args, "--print-targets"], { encoding: "utf8" });
  const what = "PTX back end (optional)";
  if (/\bnvptx64\b/.test(stdout)) return [what, "", clang];
  return [what, PROBLEMS.missing, `to build with --device cuda; get a clang that has it with ${HOW_TO_GET_CLANG}`];
}

async function gpuRow(options: Options): Promise<Row> {
  const { status, stdout, stderr } = spawnSync(await compiledCudaProbe(options), { encoding: "utf8" });
  const what = "GPU (optional)";
  return status === 0 ? [what, "", stdout.trim()] : [what, PROBLEMS.missing, stderr.replace(/^error: /, "").trim()];
}

function print(rows: readonly Row[]): void {
  writeOutput("-", rows.map(([what, state, detail]) => `${what.padEnd(27)} ${state.padEnd(8)} ${detail}\n`).join(""));
}

export const doctor: Subcommand = {
  usage: "doctor",
  summary: "List the tools found, and how to install those that are missing",
  options: SWAP_OPTIONS,
  examples: ["mgc doctor"],
  async main(line) {
    const options = optionsIn(line);
    const { swaps } = options;
    const stages = STAGE_NAMES.map((name) => stageRow(name, swaps));
    print([["node", process.versions.node, process.execPath], ...stages]);
    const crossTools = [...crossToolchain(FOREIGN), emulatorOf(FOREIGN)];
    print([
      ...Object.entries(OPTIONAL_TOOLS).map(optionalRow),
      ...crossTools.map(crossRow),
      ["cache", "", cacheRoot()],
    ]);
    const problem = stages.find(([, state]) => state in PROBLEMS);
    if (problem) throw new ToolError(`${problem[0]} is ${problem[1]}`);
    // Compiling it shows that clang has its headers and its linker, and that the cache can be written.
    print([["runtime", "", (await compiledRuntime(options)).object]]);
    print([backEndRow(options), await gpuRow(options)]);
  },
};
