// The five stages: the flags that each gets, and how they join into steps of a plan.
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { splitWords } from "@mountain-goat/ir-core/tool";
import { DEVICE_STAGES, type DeviceStage, HOST_STAGE, PTX_SUFFIX } from "./device.ts";
import { asPathWord, type Input } from "./input.ts";
import type { Options } from "./options.ts";
import type { Command, Deliver, Step, Word, WorkFile } from "./plan.ts";
import { targetFlags } from "./targets.ts";
import { programFor, STAGES, type StageName } from "./toolchain.ts";

/** Stage 3. Upstream's flags only, in an order that suits our mg-opt and MLIR 19 to 21 alike. */
export const LOWERING_FLAGS: readonly string[] = [
  "--convert-vector-to-scf", // MLIR's leaves affine and scf ops, so it goes first
  "--expand-strided-metadata",
  "--lower-affine",
  "--convert-scf-to-cf",
  "--convert-math-to-llvm",
  "--convert-math-to-libm", // what LLVM has no intrinsic for
  "--convert-vector-to-llvm",
  "--finalize-memref-to-llvm=use-generic-functions", // allocations go through the runtime's pools
  "--convert-arith-to-llvm",
  "--arith-expand", // MLIR 19's rounded divisions. Any earlier, and a maximum would lose the sign of a zero
  "--convert-index-to-llvm",
  "--convert-func-to-llvm",
  "--convert-cf-to-llvm",
  "--convert-ub-to-llvm", // MLIR 21's vector lowering leaves ub.poison
  "--reconcile-unrealized-casts",
];

export const loweringFlags = ({ debugInfo }: Options): string[] => [
  ...LOWERING_FLAGS,
  ...(debugInfo ? ["--ensure-debug-info-scope-on-llvm-func", DEBUG_INFO] : []),
];

/** Our IR names no triple and no CPU, so these decide them. */
export const compileFlags = ({ level, debugInfo, target, cpu = "native" }: Options): string[] => [
  `-O${level}`,
  ...targetFlags(target),
  `${target.cpuFlag}=${cpu}`,
  "-Wno-override-module",
  ...(debugInfo ? ["-g"] : []),
];

/** The tuned path unrolls what is worth it. Unrolling the rest makes nothing faster, and triples clang's time. */
const tunedFlags = ({ input, options: { level, stageTwo } }: Job): string[] =>
  input.firstStage === 1 && level > 0 && stageTwo.includes(`-O${level}`) ? ["-fno-unroll-loops"] : [];

export const userFlags = (): string[] => splitWords(process.env.MGC_CFLAGS ?? "");

const DEBUG_INFO = "--mlir-print-debuginfo";
/** Verifying after every pass would be a third of the time that a long program takes. Experiments keep it. */
const VERIFY_ONCE = "--verify-each=false";

interface TextStage {
  readonly name: StageName;
  /** Follows PROG in the name of its output. */
  readonly suffix: string;
  flags(job: Job, locations: readonly string[]): readonly string[];
}

const TEXT_STAGES: readonly TextStage[] = [
  {
    name: "front",
    suffix: ".mlir",
    flags: ({ isLibrary, exportsToo }) => [
      DEBUG_INFO,
      ...(isLibrary ? ["--lib"] : []),
      ...(exportsToo ? ["--export"] : []),
    ],
  },
  {
    name: "opt",
    suffix: ".affine.mlir",
    flags: ({ options: { stageTwo, cpu, usesGpu } }, locations) => [
      ...stageTwo,
      ...(stageTwo.filter((flag) => flag !== "--profile").length === 1 ? [VERIFY_ONCE] : []),
      ...(cpu ? [`--cpu=${cpu}`] : []),
      ...(usesGpu ? ["--device=cuda"] : []),
      ...locations,
    ],
  },
  {
    name: "lower",
    suffix: ".llvm.mlir",
    flags: ({ options }, locations) => [...new Set([...loweringFlags(options), VERIFY_ONCE, ...locations])],
  },
  { name: "translate", suffix: ".ll", flags: () => ["--mlir-to-llvmir"] },
];

export interface Job {
  readonly input: Input;
  readonly options: Options;
  readonly isLibrary?: boolean;
  /** It has both `main` and what a library would export. */
  readonly exportsToo?: boolean;
  /** For a reader of the last text that reports faults by their place in the source. */
  readonly keepsLocations?: boolean;
}

export function commandFor(name: StageName, { swaps }: Options, args: readonly Word[]): Command {
  const program = programFor(name, swaps);
  const isFront = name === "front";
  return {
    ...program,
    words: [...program.words, ...args],
    followsImports: isFront,
    speaksAtOnce: isFront && !program.isOurs,
  };
}

export const workFile = ({ name }: Input, suffix: string): WorkFile => ({ name: name + suffix });

export const deliverInto = (folder: string, from: WorkFile): Deliver => ({
  kind: "deliver",
  from,
  to: asPathWord(join(folder, from.name)),
  makesFolder: true,
});

/** A command, and the file that it makes: on its standard output, unless it is clang. */
interface Link {
  readonly command: Command;
  readonly product: WorkFile;
  readonly stdout?: WorkFile;
  /** What it reads, where that is not what the link before it makes. */
  readonly stdin?: WorkFile;
}

function locationFlags({ input, options, keepsLocations }: Job, lastStage: number, name: StageName): string[] {
  // Stage 2 turns the locations that a program reports into strings. Only foreign IR can be at fault after it.
  const mayBeBlamed = input.firstStage === 2 && STAGES[name].number < lastStage;
  return mayBeBlamed || options.debugInfo || keepsLocations ? [DEBUG_INFO] : [];
}

function plainLinks(job: Job, lastStage: number): Link[] {
  const { input, options } = job;
  // A debugger may run in any folder, and has only this name to find the source by.
  const source = options.debugInfo && !input.receive ? resolve(input.word) : input.word;
  return TEXT_STAGES.slice(input.firstStage - 1, lastStage).map(({ name, suffix, flags }, index) => {
    const locations = locationFlags(job, lastStage, name);
    const command = commandFor(name, options, [...(index === 0 ? [source] : []), ...flags(job, locations)]);
    return { command, product: workFile(input, suffix), stdout: workFile(input, suffix) };
  });
}

function linkOfHalf({ input, options }: Job, half: string, stage: DeviceStage, more: readonly Word[] = []): Link {
  const command = commandFor(stage.name, options, [...stage.flags, ...more]);
  const product = workFile(input, stage.suffix);
  return { command: { ...command, title: `${command.title} for ${half}` }, product, stdout: product };
}

/** From stage 2's output to the PTX. */
function deviceLinks(job: Job, whole: WorkFile): Link[] {
  const links = DEVICE_STAGES.map((stage) => linkOfHalf(job, "the kernels", stage));
  return links.with(0, { ...links[0], stdin: whole });
}

/** For a GPU the staircase forks after stage 2. The kernels go down first, since the host's half embeds their PTX. */
function textLinks(job: Job, lastStage: number): Link[] {
  const { input, options } = job;
  const links = plainLinks(job, lastStage);
  const fork = STAGES.lower.number - input.firstStage;
  if (!options.usesGpu || fork < 0 || fork >= links.length) return links;
  const whole = links[fork - 1].product;
  const flags = ["--ptx", workFile(input, PTX_SUFFIX), ...locationFlags(job, lastStage, HOST_STAGE.name)];
  const host = { ...linkOfHalf(job, "the host", HOST_STAGE, flags), stdin: whole };
  return links.toSpliced(fork, 0, ...deviceLinks(job, whole), host);
}

/** As few pipes as can be; or a stage at a time: for --time, and for --keep, so that all before a failure is kept. */
function stepsOf(links: readonly Link[], { input: { receive }, options: { keep, time } }: Job): Step[] {
  const starts = [...links.keys()].filter((index) => index === 0 || keep || time || links[index].stdin);
  const steps = starts.flatMap((start, index): Step[] => {
    const joined = links.slice(start, starts[index + 1]);
    const { product, stdout } = joined[joined.length - 1];
    const stdin = joined[0].stdin ?? links[start - 1]?.product ?? receive?.to;
    const pipe: Step = { kind: "pipe", commands: joined.map(({ command }) => command), stdin, stdout };
    return keep ? [pipe, deliverInto(keep, product)] : [pipe];
  });
  return receive ? [receive, ...steps] : steps;
}

/** Takes the input up to its kernels' PTX. */
export function stepsToPtx(job: Job): { steps: Step[]; text: WorkFile } {
  const links = plainLinks(job, STAGES.opt.number);
  const kernels = deviceLinks(job, links[links.length - 1].product);
  const onePipe = [...links, ...kernels.map((link) => ({ ...link, stdin: undefined }))];
  return { steps: stepsOf(onePipe, job), text: workFile(job.input, PTX_SUFFIX) };
}

/** Takes the input up to the text that a stage from 1 to 4 writes. */
export function stepsToText(job: Job, lastStage: number): { steps: Step[]; text: WorkFile } {
  const links = textLinks(job, lastStage);
  return { steps: stepsOf(links, job), text: links[links.length - 1].product };
}

/** Stage 1 alone, with flags of its own. */
export function stepsOfFront(job: Job, flags: readonly string[]): { steps: Step[]; text: WorkFile } {
  const text = workFile(job.input, ".front");
  const { word, receive } = job.input;
  const commands = [commandFor("front", job.options, [word, ...flags])];
  const pipe: Step = { kind: "pipe", commands, stdin: receive?.to, stdout: text };
  return { steps: receive ? [receive, pipe] : [pipe], text };
}

/** Takes the input through clang, which makes `product`. */
export function stepsThroughClang(job: Job, product: WorkFile, flags: readonly string[]): Step[] {
  const links = textLinks(job, STAGES.clang.number);
  const source = ["-x", "ir", links.length > 0 ? "-" : job.input.word];
  const args = [...source, ...compileFlags(job.options), ...tunedFlags(job), ...flags, ...userFlags(), "-o", product];
  return stepsOf([...links, { command: commandFor("clang", job.options, args), product }], job);
}

/** A shorter program is seldom worth dividing, and gains more from a clang that starts along with the other stages. */
const LEAST_DIVIDED_BYTES = 512;

function mayBeDivided({ input, options: { keep, swaps } }: Job): boolean {
  if (keep || input.firstStage > STAGES.translate.number || !programFor("translate", swaps).isOurs) return false;
  return input.bytes === undefined || input.bytes >= LEAST_DIVIDED_BYTES;
}

/** Takes the input to an executable, which is linked with `libraries`. */
export function stepsThroughLinker(job: Job, executable: WorkFile, libraries: readonly string[]): Step[] {
  if (!mayBeDivided(job)) return stepsThroughClang(job, executable, ["-x", "none", ...libraries]);
  const parts = workFile(job.input, ".parts");
  const links = textLinks(job, STAGES.translate.number);
  const { command } = links[links.length - 1];
  const divide = { command: { ...command, words: [...command.words, "--split", "-o", parts] }, product: parts };
  const flags = [...compileFlags(job.options), ...tunedFlags(job)];
  return [
    ...stepsOf(links.with(-1, divide), job),
    {
      kind: "spread",
      parts,
      clang: commandFor("clang", job.options, []),
      compileFlags: ["-c", ...flags, "-Qunused-arguments", ...userFlags()], // MGC_CFLAGS may be for the linker
      linkFlags: [...flags, ...libraries, ...userFlags(), "-o", executable],
      jobs: availableParallelism(),
    },
  ];
}
