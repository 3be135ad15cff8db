import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { replaceFile, systemReason, ToolError, writeOutput } from "@mountain-goat/ir-core/tool";
import { runPipe, spell, type Transcript } from "./pipe.ts";
import type { Deliver, Execute, Step } from "./plan.ts";
import { start } from "./processes.ts";
import { runSpread } from "./spread.ts";

function writing(path: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    throw new ToolError(`cannot write '${path}': ${systemReason(error)}`);
  }
}

function deliver({ from, to, makesFolder }: Deliver, work: string): void {
  const content = readFileSync(spell(from, work));
  if (to === "-") {
    writeOutput(to, content);
    return;
  }
  const { mode } = statSync(spell(from, work));
  if (makesFolder) writing(dirname(to), () => mkdirSync(dirname(to), { recursive: true }));
  writing(to, () => replaceFile(to, (path) => writeFileSync(path, content, { mode })));
}

/** A failed check has explained itself, and the others are the user's own doing. */
const QUIET_SIGNALS: readonly string[] = ["SIGABRT", "SIGPIPE", "SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

async function execute({ program, isOurs, args, env }: Execute, work: string): Promise<void> {
  const path = spell(program, work);
  const argv = [...(isOurs ? [process.execPath] : []), path, ...args.map((word) => spell(word, work))];
  const { child, ended } = start(argv, { env: { ...process.env, ...env }, stdio: "inherit" });
  const { status, signal, description } = await ended;
  if (child.pid === undefined) throw new ToolError(`'${path}' ${description}`);
  if (signal && !QUIET_SIGNALS.includes(signal)) process.stderr.write(`mgc: the program ${description}\n`);
  process.exitCode = status;
}

export async function perform(steps: readonly Step[], work: string, transcript?: Transcript): Promise<void> {
  for (const step of steps) {
    if (step.kind === "pipe") await runPipe(step, work, transcript);
    else if (step.kind === "spread") await runSpread(step, work, transcript);
    else if (step.kind === "deliver") deliver(step, work);
    else if (step.kind === "execute") await execute(step, work);
    else {
      const [path, content] = [spell(step.to, work), await step.read()];
      writing(path, () => writeFileSync(path, content));
    }
  }
}
