// Child processes and temporary folders, and getting rid of both when a signal comes.
import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, statfsSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { systemReason, ToolError } from "@mountain-goat/ir-core/tool";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

const children = new Set<ChildProcess>();
let interruption: NodeJS.Signals | undefined;

function interrupt(signal: NodeJS.Signals): void {
  // A child that sat out the first signal does not get to sit out the second.
  for (const child of children) child.kill(interruption ? "SIGKILL" : signal);
  interruption = signal;
}

/** A signal during `work` ends its children, lets it clean up, and only then ends this process. */
export async function interruptibly<T>(work: () => Promise<T>): Promise<T> {
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  try {
    return await work();
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
    if (interruption) process.kill(process.pid, interruption);
  }
}

export interface Ending {
  /** As a shell reports it: 128 plus the number of a signal, or 126 for a program that could not start. */
  readonly status: number;
  readonly signal?: NodeJS.Signals;
  /** Completes "the program ...". */
  readonly description: string;
}

export interface Process {
  readonly child: ChildProcess;
  readonly ended: Promise<Ending>;
}

const endingOf = (status: number | null, signal: NodeJS.Signals | null): Ending =>
  signal
    ? { status: 128 + constants.signals[signal], signal, description: `was killed by ${signal}` }
    : { status: Number(status), description: `failed with exit status ${status}` };

export function start([program, ...args]: readonly string[], options: SpawnOptions): Process {
  const child = spawn(program, args, options);
  children.add(child);
  if (interruption) child.kill("SIGKILL");
  const ended = new Promise<Ending>((resolve) => {
    child.on("exit", (status, signal) => resolve(endingOf(status, signal)));
    child.on("error", ({ code }: NodeJS.ErrnoException) =>
      resolve({ status: 126, description: `could not be started (${code})` }),
    );
  });
  return { child, ended: ended.finally(() => children.delete(child)) };
}

export const SCRATCH_PREFIX = "mgc-";

export const removeFolder = (folder: string): void => rmSync(folder, { recursive: true, force: true });

const NO_ROOM: readonly unknown[] = ["ENOSPC", "EDQUOT"];
/** A tool that runs out of room removes what it had written, which leaves a little free. */
const NEARLY_FULL_BYTES = 2 ** 20;

function isNearlyFull(folder: string): boolean {
  const { blocks, bavail, bsize } = statfsSync(folder);
  return blocks > 0 && bavail * bsize < NEARLY_FULL_BYTES;
}

/** A stage's own word about a full disk may have had no room either. */
function withFullDiskNamed(error: unknown, parent: string, setting: string): unknown {
  if (!(error instanceof Error)) return error;
  const named = NO_ROOM.includes((error as NodeJS.ErrnoException).code)
    ? new ToolError(`cannot write a build's files: ${systemReason(error)}`)
    : error;
  if (existsSync(parent) && isNearlyFull(parent))
    named.message += `; the disk that holds '${parent}' is full: make room, or set ${setting} to another folder`;
  return named;
}

/** Lends a new folder inside `parent`, which the environment variable `setting` would move. */
export async function withScratch<T>(parent: string, setting: string, use: (folder: string) => Promise<T>): Promise<T> {
  let folder: string;
  try {
    mkdirSync(parent, { recursive: true });
    folder = mkdtempSync(join(parent, SCRATCH_PREFIX));
  } catch (error) {
    throw new ToolError(`cannot write in '${parent}': ${systemReason(error)}; set ${setting} to another folder`);
  }
  try {
    return await use(folder);
  } catch (error) {
    throw withFullDiskNamed(error, parent, setting);
  } finally {
    removeFolder(folder);
  }
}
