// What a program imports is known only once it has been built. So the entry for its key holds just the list of those
// files, and their contents lead on to the next key. If they have come to import others, that entry is a list too.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Cache } from "./cache.ts";
import { digest, filesNamedIn } from "./keys.ts";
import type { Step, WorkFile } from "./plan.ts";

const DEPFILE: WorkFile = { name: "imports.depfile" };

/** Where the search for a build ended. */
export interface Place {
  readonly key: string;
  /** The imports whose contents went into the key last. */
  readonly list: string;
  readonly entry?: string;
}

export function listingImports(step: Step): Step {
  if (step.kind !== "pipe") return step;
  const commands = step.commands.map((command) =>
    command.followsImports ? { ...command, words: [...command.words, "--depfile", DEPFILE] } : command,
  );
  return { ...step, commands };
}

function listIn(folder: string): string {
  const path = join(folder, DEPFILE.name);
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

const filesIn = (list: string): string[] => list.split("\n").slice(0, -1);
const keyAfter = (key: string, list: string): string => digest([key, list, ...filesNamedIn(filesIn(list))]);

export function lookUp(cache: Cache, key: string, list: string = ""): Place {
  const entry = cache.find(key);
  const next = entry ? listIn(entry) : list;
  return next === list ? { key, list, entry } : lookUp(cache, keyAfter(key, next), next);
}

/** The key for a new build, to which `lookUp` will now lead. Undefined if an import has changed since `started`. */
export async function keyForDraft(
  cache: Cache,
  place: Place,
  draft: string,
  started: number,
): Promise<string | undefined> {
  const list = listIn(draft);
  const key = list === place.list ? place.key : keyAfter(place.key, list);
  if (filesIn(list).some((file) => !existsSync(file) || statSync(file).ctimeMs > started)) return undefined;
  if (key === place.key) return key;
  await cache.withDraft(async (signpost) => {
    writeFileSync(join(signpost, DEPFILE.name), list);
    cache.adopt(place.key, signpost);
  });
  return key;
}
