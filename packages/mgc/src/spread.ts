// Stage 5 for a module in parts: a clang for each, as many at once as there are cores, and then the link.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { runPipe, spell, type Transcript } from "./pipe.ts";
import type { Command, Spread, Word } from "./plan.ts";
import { removeFolder } from "./processes.ts";

export async function runSpread(step: Spread, work: string, transcript?: Transcript): Promise<void> {
  const { clang, compileFlags, linkFlags, jobs } = step;
  const run = (...args: readonly Word[]): Promise<void> => {
    const command: Command = { ...clang, words: [...clang.words, ...args] };
    return runPipe({ kind: "pipe", commands: [command] }, work, transcript);
  };
  const folder = spell(step.parts, work);
  const parts = readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
  if (parts.length === 1) await run(...parts, ...linkFlags);
  else {
    const waiting = [...parts];
    const compileInTurn = async (): Promise<void> => {
      try {
        for (let part = waiting.shift(); part; part = waiting.shift())
          await run(...compileFlags, part, "-o", `${part}.o`);
      } finally {
        waiting.length = 0;
      }
    };
    // All must have ended before a failure removes their folder.
    const endings = await Promise.allSettled(Array.from({ length: jobs }, compileInTurn));
    for (const ending of endings) if (ending.status === "rejected") throw ending.reason;
    await run(...parts.map((part) => `${part}.o`), ...linkFlags);
  }
  removeFolder(folder);
}
