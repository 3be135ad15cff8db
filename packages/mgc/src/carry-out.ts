// What every compiling command does with its plan: prints it, or finds its build in the cache, or builds.
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { UsageError, writeOutput } from "@mountain-goat/ir-core/tool";
import { Cache, cacheRoot } from "./cache.ts";
import { keyForDraft, listingImports, lookUp } from "./imports.ts";
import { keyOfBuild } from "./keys.ts";
import { perform } from "./perform.ts";
import type { Plan } from "./plan.ts";
import { interruptibly, withScratch } from "./processes.ts";
import { scriptOf } from "./script.ts";
import type { Job } from "./stages.ts";
import { performTimed } from "./timing.ts";

const LIMITS = { entries: 256, bytes: 512 * 2 ** 20 };

async function performCached({ build, finish }: Plan, verbose: boolean): Promise<void> {
  const cache = new Cache(join(cacheRoot(), "builds"), LIMITS);
  const key = await keyOfBuild(build);
  const place = lookUp(cache, key);
  const { entry } = place;
  if (entry && verbose) process.stderr.write(`# built before, in ${entry}\n`);
  if (entry) return perform(finish, entry);
  return cache.withDraft(async (draft) => {
    const started = Date.now();
    await perform(build.map(listingImports), draft);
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
      : withScratch(resolve(tmpdir()), "TMPDIR", (work) => (options.time ? performTimed : perform)(steps, work)),
  );
}
