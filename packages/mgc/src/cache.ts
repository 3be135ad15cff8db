// Folders of files, by key. An entry appears by one rename, so concurrent runs need no lock.
import { createHash } from "node:crypto";
import {
  constants,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { systemReason, ToolError } from "@mountain-goat/ir-core/tool";
import { removeFolder, SCRATCH_PREFIX, withScratch } from "./processes.ts";

export { cacheRoot } from "@mountain-goat/ir-core/tool";

export interface Limits {
  readonly entries: number;
  readonly bytes: number;
}

/** Describes an entry's files, so that one which has been damaged is built again. */
const MANIFEST = "manifest";
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

const filesIn = (entry: string): string[] =>
  readdirSync(entry)
    .filter((name) => name !== MANIFEST)
    .sort();

/** A crash can leave a file of the right size that holds only zeros. */
function manifestOf(entry: string): string {
  const describe = (name: string): unknown[] => {
    const stats = statSync(join(entry, name));
    const content = stats.isFile() ? readFileSync(join(entry, name)) : "";
    return [name, stats.mode & constants.S_IXUSR, createHash("sha256").update(content).digest("hex")];
  };
  return JSON.stringify(filesIn(entry).map(describe));
}

const bytesIn = (entry: string): number =>
  filesIn(entry).reduce((sum, name) => sum + statSync(join(entry, name)).size, 0);

/** A file at a time, so that a run which has just mended the entry and is using it never misses one. */
function mend(entry: string, draft: string): void {
  const names = [...filesIn(draft), MANIFEST];
  for (const name of readdirSync(entry)) if (!names.includes(name)) removeFolder(join(entry, name));
  for (const name of names) renameSync(join(draft, name), join(entry, name));
}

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
    if (!attempt(() => readFileSync(join(entry, MANIFEST), "utf8") === manifestOf(entry))) return undefined;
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
    writeFileSync(join(draft, MANIFEST), manifestOf(draft));
    attempt(() => renameSync(draft, entry));
    if (existsSync(draft) && !this.find(key)) {
      try {
        mend(entry, draft);
      } catch (error) {
        throw new ToolError(`cannot mend '${entry}': ${systemReason(error)}; delete it`);
      }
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
      bytes -= attempt(() => bytesIn(path)) ?? 0;
      if ((entries < 0 || bytes < 0) && name !== spared) attempt(() => removeFolder(path));
    }
  }
}
