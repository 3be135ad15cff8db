// Runs commands joined by pipes, all started at once, and works out which of them is to blame for a failure.
import type { ChildProcess } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { isColored } from "@mountain-goat/ir-core/tool";
import type { Pipe, Word } from "./plan.ts";
import { type Process, start, withScratch } from "./processes.ts";

/** A command has failed. It has had its own say, which `log` holds unless that has been shown already. */
export class CommandFailure extends Error {
  constructor(
    message: string,
    readonly log: Uint8Array,
    readonly status: number,
  ) {
    super(message);
  }
}

/** Collects what the commands of a build say on standard error. */
export type Transcript = Uint8Array[];

export const spell = (word: Word, work: string): string => (typeof word === "string" ? word : join(work, word.name));

function startAll({ commands, stdin, stdout }: Pipe, work: string, scratch: string, firstLogged: number): Process[] {
  const opened: number[] = [];
  const open = (path: string, flags: string): number => opened[opened.push(openSync(path, flags)) - 1];
  // NODE_EXTRA_CA_CERTS triples Node's start-up, and no stage uses the network.
  const env = {
    ...process.env,
    NODE_EXTRA_CA_CERTS: undefined,
    TMPDIR: scratch,
    MG_COLOR: isColored ? "1" : undefined,
  };
  let previous: Readable | null = null;
  const processes = commands.map(({ words, isOurs }, index) => {
    const input = previous ?? (stdin && index === 0 ? open(spell(stdin, work), "r") : "ignore");
    const output = index < commands.length - 1 ? "pipe" : stdout ? open(spell(stdout, work), "w") : 2;
    const errors = index < firstLogged ? 2 : open(join(scratch, `${index}.log`), "w");
    const argv = [...(isOurs ? [process.execPath] : []), ...words.map((word) => spell(word, work))];
    const started = start(argv, { env, stdio: [input, output, errors, "pipe"] });
    previous = started.child.stdout;
    return started;
  });
  opened.forEach(closeSync);
  return processes;
}

const ORPHAN_PATIENCE_MS = 10_000;

/**
 * A command that is killed can leave children, as clang does, who go on writing in folders that are about to be removed.
 * They all hold its descriptor 3, which ends with the last of them.
 */
async function outliveOrphans({ signalCode, stdio }: ChildProcess): Promise<void> {
  const lifeline = stdio[3] as Readable | null;
  if (signalCode && lifeline) {
    // One that never ends must not hold up the report of the failure.
    await finished(lifeline.resume(), { writable: false, signal: AbortSignal.timeout(ORPHAN_PATIENCE_MS) }).catch(
      () => {},
    );
  }
  lifeline?.destroy();
}

export const runPipe = (pipe: Pipe, work: string, transcript?: Transcript): Promise<void> =>
  withScratch(resolve(tmpdir()), "TMPDIR", async (scratch) => {
    // The first command is never a victim, so it may speak for itself.
    const firstLogged = transcript && !pipe.commands[0].speaksAtOnce ? 0 : 1;
    const processes = startAll(pipe, work, scratch, firstLogged);
    const endings = await Promise.all(
      processes.map(async ({ ended }, index) => {
        const ending = await ended;
        // We read what it left unread, so that its writer never fails for want of a reader.
        processes[index - 1]?.child.stdout?.resume();
        if (ending.status !== 0) for (const { child } of processes.slice(index + 1)) child.kill("SIGKILL");
        return ending;
      }),
    );
    for (const { child } of processes) child.stdout?.destroy();
    await Promise.all(processes.map(({ child }) => outliveOrphans(child)));
    // Those after the first to fail only choke on the lack of input.
    const culprit = endings.findIndex(({ status }) => status !== 0);
    const speakers = processes.slice(firstLogged, culprit < 0 ? undefined : culprit + 1);
    const log = Buffer.concat(speakers.map((_, index) => readFileSync(join(scratch, `${index + firstLogged}.log`))));
    if (culprit >= 0) {
      const [{ title, isOurs }, { status, description }] = [pipe.commands[culprit], endings[culprit]];
      throw new CommandFailure(`${title} ${description}`, log, isOurs && status === 2 ? 2 : 1);
    }
    transcript?.push(log);
    if (log.length > 0) process.stderr.write(log);
  });
