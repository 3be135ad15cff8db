// What a tool takes, read from its --help. mgc links none of them.
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import type { OptionHelp } from "../option-values.ts";
import { ourTool } from "../toolchain.ts";

/** Each tool but mgc: the package that ships it, and the endings of the files that it reads. */
export const TOOLS: ReadonlyMap<string, { readonly owner: string; readonly reads: string }> = new Map([
  ["mgfront", { owner: "mgfront", reads: "mg" }],
  ["mg-opt", { owner: "mg-opt", reads: "mlir" }],
  ["mg-run", { owner: "mg-opt", reads: "mlir" }],
  ["mg-reduce", { owner: "mg-opt", reads: "mlir" }],
  ["mg-translate", { owner: "mg-translate", reads: "mlir" }],
]);

export interface Flag {
  /** With its dashes. */
  readonly name: string;
  readonly meaning: string;
  /** What the help calls its value. */
  readonly value?: string;
  /** Whether the next word is its value. One that may be left out follows only an `=`. */
  readonly needsValue: boolean;
  /** Only a pass has them: each `key=`, and its meaning. */
  readonly settings?: OptionHelp[];
}

export function flagsIn([spelling, meaning]: OptionHelp): Flag[] {
  const [, names, bracket, value] = /^(.*?)(?: ([<[])(.*).)?$/.exec(spelling) ?? [];
  return names.split(", ").map((name) => ({ name, meaning, value, needsValue: bracket === "<" }));
}

export function ask(tool: string, flag: string): string {
  const program = join(dirname(ourTool(TOOLS.get(tool)?.owner ?? tool)), `${tool}.cjs`);
  return spawnSync(process.execPath, [program, flag], { encoding: "utf8" }).stdout;
}

const FLAG_LINE = /^ {2}(-[^\s,]+(?:, -[^\s,]+)*(?: [<[]\S+)?) +(.*)/;
const SETTING_LINE = /^ {6}([\w-]+=)\S* +(.*)/;

export function flagsOf(tool: string): Flag[] {
  const flags: Flag[] = [];
  for (const section of ask(tool, "--help").split("\n\n")) {
    for (const line of section.split("\n")) {
      const [flag, setting] = [FLAG_LINE.exec(line), SETTING_LINE.exec(line)];
      // The long flags of every other section are passes.
      const isPass = !section.startsWith("Options:") && line.startsWith("  --");
      for (const each of flag ? flagsIn([flag[1], flag[2].trim()]) : [])
        flags.push(isPass ? { ...each, settings: [] } : each);
      if (setting) flags.at(-1)?.settings?.push([setting[1], setting[2]]);
    }
  }
  return flags;
}

/** The values that a meaning lists, as "a, b or c" or as "1: this; 2: that". */
export function choicesIn(meaning: string): string[] {
  const numbered = [...meaning.matchAll(/(?:^|; )(\d+): /g)].map(([, number]) => number);
  const listed = /(?:^|: |order |for )([\w-]+(?:(?:, | or )[\w-]+)+)(?=$|[;.]| [([])/.exec(meaning)?.[1];
  return numbered.length > 1 ? numbered : (listed?.split(/, | or /) ?? []);
}
