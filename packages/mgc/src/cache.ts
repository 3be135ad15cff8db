// Folders of files, by key. An entry appears by one rename, so concurrent runs need no lock.
import { readdirSync, readFileSync, renameSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { removeFolder, SCRATCH_PREFIX, withScratch } from "./processes.ts";

export { cacheRoot } from "@mountain-goat/ir-core/tool";

export interface Limits {
  readonly entries: number;
  readonly bytes: number;
}

/** Lists an entry's files and their sizes, so that one which has lost some is built again. */
const MANIFEST = "manifest";
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

const sizesIn = (entry: string): [string, number][] =>
  readdirSync(entry)
    .filter((name) => name !== MANIFEST)
    .sort()
    .map((name) => [name, statSync(join(entry, name)).size]);

/** Another run may remove or add an entry at any moment, and the cache may be read-only. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export class Cache {
  constructor(
    private readonly folder: string,
    private readonly limits: Limits,
  ) {}

  find(key: string): string | undefined {
    const entry = join(this.folder, key);
    if (!attempt(() => readFileSync(join(entry, MANIFEST), "utf8") === JSON.stringify(sizesIn(entry))))
      return undefined;
    attempt(() => utimesSync(entry, new Date(), new Date()));
    return entry;
  }

  /** Lends an empty folder, which is removed afterwards unless it has been adopted. */
  withDraft<T>(use: (draft: string) => Promise<T>): Promise<T> {
    return withScratch(this.folder, "MGC_CACHE", use);
  }

  /** Makes the draft the entry for `key`, unless another run got there first. Gives the entry. */
  adopt(key: string, draft: string): string {
    const entry = join(this.folder, key);
    writeFileSync(join(draft, MANIFEST), JSON.stringify(sizesIn(draft)));
    attempt(() => renameSync(draft, entry));
    if (!this.find(key)) {
      removeFolder(entry);
      attempt(() => renameSync(draft, entry));
    }
    this.trim(key);
    return entry;
  }

  /** Drops the least recently used entries that are over the limits, and the drafts of runs that were killed. */
  private trim(spared: string): void {
    const newestFirst = readdirSync(this.folder)
      .flatMap((name) => attempt(() => ({ name, used: statSync(join(this.folder, name)).mtimeMs })) ?? [])
      .sort((a, b) => b.used - a.used);
    let { entries, bytes } = this.limits;
    for (const { name, used } of newestFirst) {
      const path = join(this.folder, name);
      if (name.startsWith(SCRATCH_PREFIX) && Date.now() - used > ABANDONED_AFTER_MS) attempt(() => removeFolder(path));
      if (!/^[0-9a-f]{32}$/.test(name)) continue;
      entries--;
      for (const [, size] of attempt(() => sizesIn(path)) ?? []) bytes -= size;
      if ((entries < 0 || bytes < 0) && name !== spared) attempt(() => removeFolder(path));
    }
  }
}
