// Finds the program for each stage.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { basename, delimiter, join, resolve } from "node:path";
import { splitWords, ToolError } from "@mountain-goat/ir-core/tool";
import type { Command } from "./plan.ts";

/** Each stage, by the option that swaps it. */
export const STAGES = {
  front: { number: 1, variable: "MG_FRONT", tool: "mgfront" },
  opt: { number: 2, variable: "MG_OPT", tool: "mg-opt" },
  lower: { number: 3, variable: "MG_LOWER", tool: "mg-opt" },
  translate: { number: 4, variable: "MG_TRANSLATE", tool: "mg-translate" },
  clang: { number: 5, variable: "MGC_CLANG", tool: "clang" },
} as const;

export type StageName = keyof typeof STAGES;
export type Swaps = Readonly<Partial<Record<StageName, string>>>;

export const STAGE_NAMES = Object.keys(STAGES) as StageName[];

export interface Program extends Command {
  readonly words: readonly string[];
}

// Our packages lie side by side, in a checkout and when installed.
const PACKAGES = resolve(import.meta.dirname, "../..");
const FETCHED_TOOLS = resolve(PACKAGES, "../.toolchain/bin");

export const ourTool = (tool: string): string => join(PACKAGES, tool, `bin/${tool}.cjs`);

/** Written with the bundles, which would take too long to hash on every run. */
export const ourBundleDigests = ["mgfront", "mg-opt", "mg-translate"].map((tool) =>
  join(PACKAGES, tool, "dist/bundle.js.sha256"),
);

function isExecutable(path: string): boolean {
  const stats = existsSync(path) ? statSync(path) : undefined;
  return stats?.isFile() === true && (stats.mode & 0o111) !== 0;
}

/** Looks on PATH, and then among the tools that set-up fetched. */
export function which(name: string): string | undefined {
  const folders = name.includes("/") ? ["."] : [...(process.env.PATH ?? "").split(delimiter), FETCHED_TOOLS];
  const folder = folders.find((each) => isExecutable(name.startsWith("/") ? name : `${each || "."}/${name}`));
  return folder === undefined ? undefined : resolve(folder, name);
}

export function versionOf({ words, isOurs }: Pick<Program, "words" | "isOurs">): string | undefined {
  const [program, ...args] = isOurs ? [process.execPath, ...words] : words;
  const { status, stdout } = spawnSync(program, [...args, "--version"], { encoding: "utf8" });
  return status === 0 ? (/\d+\.\d+\.\d+/.exec(stdout)?.[0] ?? "unknown") : undefined;
}

const [OLDEST_CLANG, NEWEST_CLANG] = [18, 40];

export const HOW_TO_GET_CLANG = "`apt-get install clang-18` (or clang-19), or `npm run setup` in the checkout";

function installedClang(): string | undefined {
  for (let version = OLDEST_CLANG; version <= NEWEST_CLANG; version++) {
    const path = which(`clang-${version}`);
    if (path) return path;
  }
  const path = which("clang");
  if (path && Number.parseInt(versionOf({ words: [path], isOurs: false }) ?? "", 10) >= OLDEST_CLANG) return path;
  return undefined;
}

/** One that is named counts, so that a mistake in its name is reported. */
export const hasClang = ({ clang }: Swaps): boolean =>
  Boolean(clang || process.env[STAGES.clang.variable] || installedClang());

export const INTERPRETER = join(PACKAGES, "mg-opt/bin/mg-run.cjs");

function findClang(): string {
  const path = installedClang();
  if (path) return path;
  throw new ToolError(
    `stage 5 needs clang ${OLDEST_CLANG} or later, and none is on PATH; get one with ${HOW_TO_GET_CLANG}`,
  );
}

/** A swap is a program, whose path may hold spaces, or else a program and its first arguments. */
function findSwap(name: StageName, swap: string): string[] {
  const [program = swap, ...args] = which(swap) ? [swap] : splitWords(swap);
  const path = which(program);
  if (path) return [path, ...args];
  const { number, variable } = STAGES[name];
  throw new ToolError(`cannot find the program '${program}' for stage ${number}, named by --${name} or ${variable}`);
}

export function programFor(name: StageName, swaps: Swaps): Program {
  const { number, variable, tool } = STAGES[name];
  const swap = swaps[name] || process.env[variable];
  if (!swap && tool !== "clang") {
    return { title: `stage ${number} (${tool})`, words: [ourTool(tool)], isOurs: true };
  }
  const words = swap ? findSwap(name, swap) : [findClang()];
  return { title: `stage ${number} (${basename(words[0])})`, words, isOurs: false };
}
