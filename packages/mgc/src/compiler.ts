// The compiler as a library: stages 1 to 4 and the interpreter, called in process.
import * as core from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import { splitWords } from "@mountain-goat/ir-core/tool";
import { interpret as interpretOn, LEVELS, passesByName } from "@mountain-goat/mg-opt";
import { readDataFile, stepsOf, writeDataFile } from "@mountain-goat/mg-opt/node";
import { translateToLLVMIR } from "@mountain-goat/mg-translate";
import { compile } from "@mountain-goat/mgfront";
import { FileImporter } from "@mountain-goat/mgfront/file-importer";

export { type Diagnostic, DiagnosticError, type Operation, PipelineError } from "@mountain-goat/ir-core";
export { LOWERING_FLAGS } from "./stages.ts";

/** The dialects that these functions know. `registry.add(dialect)` adds one. */
export const registry: core.Registry = standardRegistry();

export interface ReportOptions {
  /** Hears warnings and remarks, which otherwise go to standard error. An error is thrown. */
  readonly report?: (diagnostic: core.Diagnostic) => void;
}

const log = (text: string): void => void process.stderr.write(text);
const logDiagnostic = (diagnostic: core.Diagnostic): void => log(core.renderDiagnostic(diagnostic));

function expectText(text: unknown): void {
  if (typeof text !== "string") throw new TypeError("expected a string; read a file with the encoding 'utf8'");
}

function expectValid(module: unknown): void {
  if (!(module instanceof core.Operation)) throw new TypeError("expected a module, from parseSource or parseIR");
  core.verify(module);
}

export interface SourceOptions extends ReportOptions {
  /** The name that messages give the text. Its imports are found from there. */
  readonly file?: string;
  /** As `mgfront --lib`: leaves out `main`, and exports the functions. */
  readonly library?: boolean;
}

/** Stage 1: Mountain Goat to a module in the `mg` dialect. */
export function parseSource(text: string, options: SourceOptions = {}): core.Operation {
  expectText(text);
  const { file = "<source>", library, report = logDiagnostic } = options;
  const { module, warnings } = compile(text, { file, library, importer: new FileImporter() });
  for (const warning of warnings) report(warning);
  return module;
}

/** MLIR's text to a verified module. */
export function parseIR(text: string, options: { file?: string; allowUnregistered?: boolean } = {}): core.Operation {
  expectText(text);
  const module = core.parseModule(text, { file: "<ir>", ...options, registry });
  core.verify(module);
  return module;
}

export interface PassOptions extends ReportOptions {
  /** The processor to tune for; the host by default. */
  readonly cpu?: string;
  /** Called before and after each pass. */
  readonly instruments?: readonly core.Instrument[];
}

const PASSES = passesByName();

function stepsFor(pass: string | core.Pass, cpu: string | undefined): core.Step[] {
  if (typeof pass !== "string") return [core.step(pass)];
  if (isPipeline(pass)) return stepsOf([], { cpu, passPipeline: pass }, PASSES);
  const [name] = pass.replace(/^-+/, "").split("=");
  const known = [...PASSES.keys(), ...Object.keys(LEVELS)];
  if (!known.includes(name)) throw new core.PipelineError(`there is no pass '${name}'${core.didYouMean(name, known)}`);
  return stepsOf([pass], { cpu }, PASSES);
}

const isPipeline = (text: string): boolean => /^\s*[\w.]+\(/.test(text);

/**
 * Changes the module in place, and gives it back. `passes` is `mg-opt`'s flags, as in `"-O2 --cse"`; or a pipeline, as in
 * `"builtin.module(cse)"`; or a list, each item a flag, a pipeline or a pass of your own.
 */
export function runPasses(
  module: core.Operation,
  passes: string | readonly (string | core.Pass)[],
  { cpu, instruments, report = logDiagnostic }: PassOptions = {},
): core.Operation {
  const list = typeof passes !== "string" ? passes : isPipeline(passes) ? [passes] : splitWords(passes);
  const steps = list.flatMap((pass) => stepsFor(pass, cpu));
  expectValid(module);
  core.runPasses(module, steps, { registry, report, log, instruments });
  return module;
}

/** MLIR's text, of a module or of any op in one. */
export const printIR = (op: core.Operation, options?: core.PrintOptions): string => core.printOp(op, options);

/** Stage 4: a module in the `llvm` dialect to LLVM IR. */
export function printLLVMIR(module: core.Operation): string {
  expectValid(module);
  return translateToLLVMIR(module);
}

export interface InterpretOptions {
  /** The program's arguments, such as `x=data.csv`. */
  readonly args?: readonly string[];
  /** As `mgc run --print`. */
  readonly print?: "plain" | "json" | "memref";
}

export interface Outcome {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs `main` as `mg-run` does, at any stage, and leaves the module as it is. */
export function interpret(module: core.Operation, { args = [], print }: InterpretOptions = {}): Outcome {
  expectValid(module);
  const [stdout, stderr]: string[][] = [[], []];
  const status = interpretOn(module, {
    registry,
    host: {
      name: "program",
      args,
      env: { MG_PRINT: print },
      stdout: (text) => stdout.push(text),
      stderr: (text) => stderr.push(text),
      readFile: readDataFile,
      writeFile: (path, bytes) =>
        path === "-" ? stdout.push(new TextDecoder().decode(bytes)) : writeDataFile(path, bytes),
    },
  });
  return { status, stdout: stdout.join(""), stderr: stderr.join("") };
}
