// Runs the user's test on candidates, for mg-reduce.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { systemReason, ToolError } from "@mountain-goat/ir-core/tool";

export interface Verdict {
  /** None if the test was killed. */
  readonly status: number | null;
  readonly timedOut: boolean;
  /** All that it wrote. */
  readonly log: string;
  readonly seconds: number;
}

/** The longest delay that a timer takes. */
const LONGEST_WAIT_MS = 2 ** 31 - 1;

function scratchFolder(): string {
  try {
    return mkdtempSync(join(resolve(tmpdir()), "mg-reduce-"));
  } catch (error) {
    throw new ToolError(`cannot write in '${tmpdir()}': ${systemReason(error)}; set TMPDIR to another folder`);
  }
}

/** A test leads a group of its own, so that all that it started ends with it. */
function endGroup(leader: number | undefined): void {
  try {
    if (leader) process.kill(-leader, "SIGKILL");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

/** `command` is a program's path, or else words for the shell. Throws the reason of `stop` once that is aborted. */
export async function runTest(command: string, text: string, limit: number, stop: AbortSignal): Promise<Verdict> {
  stop.throwIfAborted();
  const folder = scratchFolder();
  try {
    const [file, logFile] = [join(folder, "candidate.mlir"), join(folder, "log")];
    writeFileSync(file, text);
    const isPath = existsSync(command) && statSync(command).isFile();
    const words = isPath ? ['"$0" "$1"', resolve(command)] : [`${command.trimEnd()} "$1"`, "sh"];
    const log = openSync(logFile, "w");
    const started = performance.now();
    // The test's own temporary files go with the folder.
    const env = { ...process.env, TMPDIR: folder };
    const child = spawn("/bin/sh", ["-c", ...words, file], { stdio: ["ignore", log, log], detached: true, env });
    closeSync(log);
    const end = (): void => endGroup(child.pid);
    const timer = setTimeout(end, Math.min(1000 * limit, LONGEST_WAIT_MS));
    stop.addEventListener("abort", end);
    const [status] = await once(child, "exit").finally(() => {
      clearTimeout(timer);
      stop.removeEventListener("abort", end);
      end();
    });
    stop.throwIfAborted();
    const seconds = (performance.now() - started) / 1000;
    const timedOut = status === null && seconds >= 0.99 * limit;
    return { status, timedOut, seconds, log: status === 0 || timedOut ? "" : readFileSync(logFile, "utf8") };
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
