// A cache key is a digest of everything that affects what is cached.
import { createHash } from "node:crypto";
import { closeSync, existsSync, openSync, readFileSync, readSync, realpathSync, statSync } from "node:fs";
import type { Step, Word } from "./plan.ts";
import { scriptOfStep } from "./script.ts";
import { ourBundleDigests } from "./toolchain.ts";

type Part = string | Uint8Array;

export function digest(parts: readonly Part[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("hex").slice(0, 32);
}

const LARGEST_FILE_READ = 8 * 2 ** 20;

/** The file that a word names, if it does. One too large to read on every run, such as a compiler, goes by its age. */
function contentOf(word: Word): Part[] {
  if (typeof word !== "string" || !existsSync(word)) return [];
  const stats = statSync(word);
  if (!stats.isFile()) return [];
  return [
    realpathSync.native(word),
    stats.size > LARGEST_FILE_READ ? `${stats.size} ${stats.ctimeMs}` : readFileSync(word),
  ];
}

export const filesNamedIn = (words: readonly Word[]): Part[] => words.flatMap(contentOf);

/** Stage 2 and clang each tune for the host, and a home folder may be shared between hosts. */
export function hostCpu(): string {
  const file = openSync("/proc/cpuinfo", "r");
  const start = Buffer.alloc(8192); // enough for the first processor; the kernel is slow to describe them all
  const [first] = start.toString("utf8", 0, readSync(file, start)).split("\n\n");
  closeSync(file);
  return String(first.match(/^(vendor_id|cpu family|model|cache size|flags|Features|CPU \w+)\b.*/gm));
}

export async function keyOfBuild(steps: readonly Step[]): Promise<string> {
  const parts: Part[] = [hostCpu(), ...ourBundleDigests.map((path) => readFileSync(path))];
  for (const step of steps) {
    parts.push(scriptOfStep(step));
    if (step.kind === "pipe") parts.push(...step.commands.flatMap(({ words }) => filesNamedIn(words)));
    if (step.kind === "spread") parts.push(...filesNamedIn([...step.clang.words, ...step.linkFlags]));
    if (step.kind === "receive") parts.push(await step.read());
  }
  return digest(parts);
}
