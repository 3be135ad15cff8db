// What every compiling command does with its plan: prints it, or finds its build in the cache, or builds.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { isColored, ToolError, UsageError, writeOutput } from "@mountain-goat/ir-core/tool";
import { Cache, cacheRoot } from "./cache.ts";
import { keyForDraft, listingImports, lookUp } from "./imports.ts";
import { keyOfBuild } from "./keys.ts";
import { perform } from "./perform.ts";
import { CommandFailure, type Transcript } from "./pipe.ts";
import type { Plan } from "./plan.ts";
import { interruptibly, withScratch } from "./processes.ts";
import { scriptOf } from "./script.ts";
import type { Job } from "./stages.ts";
import { performTimed } from "./timing.ts";

const LIMITS = { entries: 256, bytes: 512 * 2 ** 20 };

/** What the stages said of a build, kept with it. */
const MESSAGES = "messages.log";

function repeatMessages(entry: string): void {
  const path = join(entry, MESSAGES);
  if (!existsSync(path)) return;
  const text = readFileSync(path, "utf8");
  process.stderr.write(isColored ? text : process.getBuiltinModule("node:util").stripVTControlCharacters(text));
}

/** As GNU's linkers and LLVM's put it. */
const NO_MAIN = /undefined (reference to [`']main'|symbol: main$)/m;

async function performCached({ build, finish }: Plan, verbose: boolean): Promise<void> {
  const cache = new Cache(join(cacheRoot(), "builds"), LIMITS);
  const key = await keyOfBuild(build);
  const place = lookUp(cache, key);
  const { entry } = place;
  if (entry && verbose) process.stderr.write(`# built before, in ${entry}\n`);
  if (entry) repeatMessages(entry);
  if (entry) return perform(finish, entry);
  return cache.withDraft(async (draft) => {
    const started = Date.now();
    const transcript: Transcript = [];
    await perform(build.map(listingImports), draft, transcript);
    const messages = Buffer.concat(transcript);
    if (messages.length > 0) writeFileSync(join(draft, MESSAGES), messages);
    // A source that was saved during the build leaves it unknown which version was read.
    const finalKey = key === (await keyOfBuild(build)) && (await keyForDraft(cache, place, draft, started));
    await perform(finish, finalKey ? cache.adopt(finalKey, draft) : draft);
  });
}

export async function carryOut(plan: Plan, { input, options }: Job): Promise<void> {
  const steps = [...plan.build, ...plan.finish];
  for (const step of steps) {
    if (step.kind === "deliver" && input.isSameFileAs(step.to)) {
      throw new UsageError(`the output '${step.to}' would replace the input`);
    }
  }
  if (options.dryRun) return writeOutput("-", scriptOf(plan));
  if (options.verbose) process.stderr.write(scriptOf(plan));
  await input.receive?.read(); // now, while Ctrl-C still ends us at once
  return interruptibly(() =>
    options.cache && !options.keep && !options.time
      ? performCached(plan, options.verbose)
      : withScratch(resolve(tmpdir()), "TMPDIR", (work) => (options.time ? performTimed : perform)(steps, work, [])),
  ).catch((error: unknown) => {
    if (!(error instanceof CommandFailure && NO_MAIN.test(error.log.toString()))) throw error;
    throw new ToolError(
      `'${input.word}' defines no function @main, so it is not a program; add one, or build it with 'mgc lib'`,
    );
  });
}
