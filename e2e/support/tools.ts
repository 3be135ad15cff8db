/** Runs executables for tests. PATH has our four tools, clang-18, mlir-opt-19, mlir-translate-19, FileCheck and not. */
import { execFile, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { afterAll } from "vitest";

export const root = resolve(import.meta.dirname, "../..");

/** True under `npm run test:all`, which runs the whole of each matrix that `npm test` samples. */
export const testAll = process.env.MG_TEST_ALL === "1";

export const environment: NodeJS.ProcessEnv = {
  ...process.env,
  PATH: [
    join(root, "node_modules/.bin"),
    join(root, "e2e/support/bin"),
    process.env.PATH,
    join(root, ".toolchain/bin"),
  ].join(delimiter),
  MGC_CACHE: join(root, "node_modules/.cache/mgc"),
  MG_PRINT: undefined,
  FORCE_COLOR: undefined,
  NODE_EXTRA_CA_CERTS: undefined, // triples Node's start-up, and no tool uses the network
};

export interface RunOptions {
  readonly stdin?: string | Uint8Array;
  /** Added to the environment; `undefined` removes a variable. */
  readonly env?: NodeJS.ProcessEnv;
  readonly cwd?: string;
}

export interface Outcome {
  /** As a shell reports it: death by SIGABRT is 134. */
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

const spawnOptions = ({ env, cwd }: RunOptions) =>
  ({ env: { ...environment, ...env }, cwd, encoding: "utf8", maxBuffer: 2 ** 29, timeout: 170_000 }) as const;

const shellStatus = (status: number | null, signal: NodeJS.Signals | null): number =>
  signal ? 128 + constants.signals[signal] : Number(status);

/** Runs a command to its end. Throws only if it cannot be started or hangs. */
export function run(command: string, args: readonly string[] = [], options: RunOptions = {}): Outcome {
  const { error, status, signal, stdout, stderr } = spawnSync(command, args, {
    input: options.stdin ?? "",
    ...spawnOptions(options),
  });
  const leftInputUnread = error !== undefined && "code" in error && error.code === "EPIPE";
  if (error && !leftInputUnread) throw error;
  return { status: shellStatus(status, signal), stdout, stderr };
}

/** `run`, for concurrent tests. Standard input is empty. */
export function runAsync(command: string, args: readonly string[] = [], options: Omit<RunOptions, "stdin"> = {}) {
  return new Promise<Outcome>((succeed, reject) => {
    const child = execFile(command, args, spawnOptions(options), (error, stdout, stderr) => {
      if (error?.killed || typeof error?.code === "string") reject(error);
      else succeed({ status: shellStatus(child.exitCode, child.signalCode), stdout, stderr });
    });
    child.stdin?.end();
  });
}

/** The standard output of a command that must succeed, for concurrent tests. */
export async function outputAsync(command: string, args: readonly string[] = [], options: RunOptions = {}) {
  return requireSuccess([command, ...args], await runAsync(command, args, options));
}

function requireSuccess(words: readonly string[], { status, stdout, stderr }: Outcome): string {
  if (status !== 0) throw new Error(`${words.join(" ")} exited with ${status}:\n${stderr}`);
  return stdout;
}

/** The standard output of a command that must succeed. */
export function output(command: string, args: readonly string[] = [], options: RunOptions = {}): string {
  return requireSuccess([command, ...args], run(command, args, options));
}

/** Runs a bash script, in which a pipe fails if any part of it does. */
export function shell(script: string, options: RunOptions = {}): Outcome {
  return run("bash", ["-o", "pipefail", "-c", script], options);
}

/** mgc's flags for a program that valgrind, which knows no AVX-512, is to run. */
export const OLDER_CPU = process.arch === "x64" ? ["--cpu", "x86-64-v3"] : [];

/** What to hand to `run` or `runAsync` for `valgrind`. */
export function underValgrind(command: string, args: readonly string[], options: RunOptions) {
  const checks = ["--quiet", "--error-exitcode=99", "--leak-check=full", "--fair-sched=yes"];
  return ["valgrind", [...checks, command, ...args], { ...options, env: { MG_POOL: "0", ...options.env } }] as const;
}

/** Runs a program with pooling off. Any leak or stray access is on standard error, and makes the status 99. */
export function valgrind(command: string, args: readonly string[] = [], options: RunOptions = {}): Outcome {
  return run(...underValgrind(command, args, options));
}

/** MLIR 19's library of print functions. */
export function mlirRunnerLibrary(): string {
  const runner = realpathSync(output("sh", ["-c", "command -v mlir-cpu-runner-19"]).trim());
  const library = [join(root, ".toolchain/mlir-19"), join(runner, "../..")]
    .map((prefix) => join(prefix, "lib/libmlir_runner_utils.so.19.1"))
    .find(existsSync);
  if (!library) throw new Error(`no libmlir_runner_utils was installed with ${runner}`);
  return library;
}

const folders: string[] = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A new folder holding `files`, removed after the test file. A file that starts with `#!` is executable. */
export function tempFolder(files: Readonly<Record<string, string | Uint8Array>> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "mg-test-"));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: typeof content === "string" && content.startsWith("#!") ? 0o755 : 0o644 });
  }
  return folder;
}
