// What the passes did: each rewrite as it happens, or their counts at the end.
import {
  describeLocation,
  type Instrument,
  type Operation,
  type Rewrite,
  type Step,
  watchRewrites,
} from "@mountain-goat/ir-core";
import { groupBy } from "../group-by.ts";
import { reportHeading, titleOf } from "./pass-titles.ts";

/** Hands over the rewrites of each pass once it has ended, well or not. */
function collecting<T>(keep: (rewrite: Rewrite) => T, finish: (kept: T[], step: Step, root: Operation) => void) {
  let kept: T[] = [];
  let stop = (): void => {};
  const end = (step: Step, root: Operation): void => {
    stop();
    finish(kept, step, root);
  };
  const before = (): void => {
    kept = [];
    stop = watchRewrites((rewrite) => kept.push(keep(rewrite)));
  };
  return { before, after: end, failed: end } satisfies Instrument;
}

function outcomeOf({ kind, op, made }: Rewrite): string {
  const kinds = [...groupBy(made, (each) => each.name)].map(([name, { length }]) =>
    length > 1 ? `${length} x ${name}` : name,
  );
  if (op.block) return `changed in place${kinds.length > 0 ? `, with ${kinds.join(", ")}` : ""}`;
  if (kinds.length > 0) return kinds.join(", ");
  return kind === "dead" || op.results.length === 0 ? "erased" : "an existing value";
}

const labelOf = ({ kind, name }: Rewrite): string => (name ? `${kind} '${name}'` : kind);

export const traceInstrument = (log: (text: string) => void): Instrument =>
  collecting(
    (rewrite) => [
      describeLocation(rewrite.op.location),
      `${labelOf(rewrite)}: ${rewrite.op.name} -> ${outcomeOf(rewrite)}`,
    ],
    (lines, { pass }) => log(lines.map(([place, what]) => `${place}: [${pass.name}] ${what}\n`).join("")),
  );

const REWRITE_COUNTS = {
  rule: ["rules", "Rules that fired"],
  fold: ["folds", "Ops folded"],
  dead: ["dead-ops", "Ops erased as unused"],
  conversion: ["conversions", "Ops converted"],
} as const;

type Statistic = readonly [count: number, name: string, meaning: string];

export class Statistics {
  private text = "";

  instrument(): Instrument {
    let earlier = new Set<Operation>();
    const watching = collecting(
      ({ kind }) => kind,
      (kinds, { pass }, root) => {
        const ops = root.descendants();
        const kept = ops.filter((op) => earlier.has(op)).length;
        this.add(titleOf(pass), [
          [ops.length - kept, "ops-added", "Ops that are new"],
          [earlier.size - kept, "ops-removed", "Ops that are gone"],
          [ops.length, "ops-after", "Ops in the module afterwards"],
          ...[...groupBy(kinds, (kind) => kind)].map(
            ([kind, { length }]): Statistic => [length, ...REWRITE_COUNTS[kind]],
          ),
        ]);
      },
    );
    const before = (_: Step, root: Operation): void => {
      earlier = new Set(root.descendants());
      watching.before();
    };
    return { ...watching, before };
  }

  report(): string {
    return `${reportHeading("Pass statistics report")}${this.text}\n`;
  }

  private add(title: string, statistics: readonly Statistic[]): void {
    const [digits, letters] = [0, 1].map((part) => Math.max(...statistics.map((each) => String(each[part]).length)));
    this.text += `${title}\n`;
    for (const [count, name, meaning] of statistics)
      this.text += `  (S) ${String(count).padStart(digits)} ${name.padEnd(letters)} - ${meaning}\n`;
  }
}
