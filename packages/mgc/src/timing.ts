import { perform } from "./perform.ts";
import type { Step } from "./plan.ts";

function titleOf(step: Step): string | undefined {
  if (step.kind === "pipe") return step.commands.map(({ title }) => title).join(" | ");
  if (step.kind === "spread") return step.clang.title;
  return step.kind === "execute" ? "the program" : undefined;
}

/** `perform`, and then the wall time of each command on standard error, as far as the plan got. */
export async function performTimed(steps: readonly Step[], work: string): Promise<void> {
  const rows: [title: string, milliseconds: number][] = [];
  try {
    for (const step of steps) {
      const [title, start] = [titleOf(step), performance.now()];
      await perform([step], work, []).finally(() => title && rows.push([title, performance.now() - start]));
    }
  } finally {
    rows.push(["total", rows.reduce((sum, [, time]) => sum + time, 0)]);
    process.stderr.write(rows.map(([title, time]) => `${(time / 1000).toFixed(3).padStart(9)} s  ${title}\n`).join(""));
  }
}
