// Fills in the page that scripts/bundle-page.js has built. It is read from disk, so that no other command pays for it.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { readSource, systemReason, ToolError, UsageError, writeOutput } from "@mountain-goat/ir-core/tool";
import { assemblyListing } from "../assembly.ts";
import type { Bundle } from "../explore-bundle.ts";
import { outputIn } from "../option-values.ts";
import { COMPILE_OPTIONS, TARGET_OPTIONS } from "../options.ts";
import { perform } from "../perform.ts";
import { CommandFailure, spell } from "../pipe.ts";
import { interruptibly, withScratch } from "../processes.ts";
import { type Job, LOWERING_FLAGS, stepsOfFront, stepsThroughClang, workFile } from "../stages.ts";
import { ourTool } from "../toolchain.ts";
import { jobIn, type Subcommand } from "./subcommand.ts";

const PAGE = resolve(import.meta.dirname, "../dist/explore.html");
const LARGEST_DATA_MB = 16;

const note = (message: string): void => void process.stderr.write(`mgc: note: ${message}\n`);

/** The page cannot ask the machine, so it is told what mg-opt would tune for. */
function tunedCpu({ options: { cpu = "native" } }: Job): string {
  const words = [ourTool("mg-opt"), "-O2", `--cpu=${cpu}`, "--dump-pass-pipeline"];
  const { stderr } = spawnSync(process.execPath, words, { input: "", encoding: "utf8" });
  const name = /\{cpu=([^\s}]+)/.exec(stderr)?.[1];
  if (!name) throw new UsageError(stderr.split("\n")[0].replace("mg-opt: error: ", ""));
  return name;
}

/** The program in MLIR, and the paths of its imports. */
async function front(job: Job, work: string, source: string): Promise<{ mlir: string; imports: string[] }> {
  if (job.input.firstStage !== 1) return { mlir: source, imports: [] };
  const depfile = join(work, "imports");
  const { steps, text } = stepsOfFront(job, ["--depfile", depfile]);
  await perform(steps, work);
  const imports = readFileSync(depfile, "utf8").split("\n").filter(Boolean);
  return { mlir: readFileSync(spell(text, work), "utf8"), imports };
}

/** MLIR writes a byte as `\` and two hexadecimal digits. */
const unescaped = (text: string): string =>
  decodeURIComponent(text.replaceAll("%", "%25").replace(/\\(\\|[\dA-F]{2})/g, (_, c) => `%${c === "\\" ? "5C" : c}`));

/** The files that the inputs would read, given these arguments. */
function dataPaths(mlir: string, args: readonly string[]): Set<string> {
  const paths = [...mlir.matchAll(/\bmg\.input "(\w+)"(.*)/g)].flatMap(([, name, rest]) => {
    if (rest.includes(": tensor<f64>")) return [];
    const given = args.find((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1);
    const fallback = /\bfallback = "([^"]*)"/.exec(rest)?.[1];
    return given ?? (fallback === undefined ? [] : unescaped(fallback));
  });
  return new Set(paths.filter((path) => path !== "-"));
}

function dataFile(path: string): Bundle["data"] {
  let reason = `it is not a plain file of at most ${LARGEST_DATA_MB} MB`;
  try {
    const stats = statSync(path);
    if (stats.isFile() && stats.size <= LARGEST_DATA_MB * 2 ** 20) return [[path, readFileSync(path, "base64")]];
  } catch (error) {
    reason = systemReason(error);
  }
  note(`the page will not hold '${path}': ${reason}`);
  return [];
}

/** A failure here is no reason to withhold the page, which is the place to look into it. */
async function assemblyOf(job: Job, file: string, work: string): Promise<Bundle["assembly"]> {
  const product = workFile(job.input, ".s");
  try {
    const withLines = { ...job, options: { ...job.options, debugInfo: true } };
    await perform(stepsThroughClang(withLines, product, ["-S"]), work);
    // Line tables come with the program's whole path, which a page that is passed around should not tell.
    const { word } = job.input;
    return assemblyListing(
      readFileSync(spell(product, work), "utf8").replaceAll(resolve(word), () => word),
      file,
    );
  } catch (error) {
    if (!(error instanceof ToolError || error instanceof CommandFailure)) throw error;
    if (error instanceof CommandFailure) process.stderr.write(error.log);
    note(`the page will show no assembly: ${error.message}`);
    return { missing: error.message };
  }
}

async function bundleOf(job: Job, args: readonly string[]): Promise<Bundle> {
  const { word, receive, firstStage } = job.input;
  const { file, text: source } = receive
    ? { file: "<stdin>", text: new TextDecoder().decode(await receive.read()) }
    : readSource(word);
  const cpu = tunedCpu(job);
  const gather = async (work: string): Promise<Bundle> => {
    const { mlir, imports } = await front(job, work, source);
    return {
      file,
      language: firstStage === 1 ? "mg" : "mlir",
      source,
      imports: imports.map((path) => [path, readSource(path).text]),
      data: [...dataPaths(mlir, args)].flatMap(dataFile),
      args,
      cpu,
      stageTwo: job.options.stageTwo,
      stageThree: LOWERING_FLAGS,
      assembly: await assemblyOf(job, file, work),
    };
  };
  return interruptibly(() => withScratch(resolve(tmpdir()), "TMPDIR", gather));
}

function pageOf(bundle: Bundle): string {
  if (!existsSync(PAGE)) throw new ToolError(`'${PAGE}' is missing; \`npm run build\` in the checkout makes it`);
  // With no `<` in it, no text can end the script element that holds it.
  const json = JSON.stringify(bundle).replaceAll("<", "\\u003c");
  return readFileSync(PAGE, "utf8").replace("{{bundle}}", () => json);
}

export const explore: Subcommand = {
  usage: "explore <program> [...arguments]",
  summary: "Write one HTML page that shows every stage and pass, and recompiles as you edit",
  options: [
    ["-o, --output <file>", "The page; by default the program's name with .html"],
    ...TARGET_OPTIONS.filter(([spelling]) => !/^(-g|--device .*)$/.test(spelling)),
    ...COMPILE_OPTIONS.filter(([spelling]) => /^--(passes|matmul-order|mg-passes|fast-math|clang) /.test(spelling)),
  ],
  examples: ["mgc explore prog.mg -o prog.html", "mgc explore prog.mg -O0 x=table.csv"],
  async main(line) {
    const { input, options } = jobIn(line);
    if (input.firstStage > 2) throw new UsageError(`cannot explore '${line.args[0]}': it is past every pass`);
    const to = outputIn(line, `${input.name}.html`);
    if (input.isSameFileAs(to)) throw new UsageError(`the output '${to}' would replace the input`);
    writeOutput(to, pageOf(await bundleOf({ input, options: { ...options, keep: undefined } }, line.args.slice(1))));
  },
};
