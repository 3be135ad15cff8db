// What may come next on a command line.
import { basename } from "node:path";
import type { Subcommand } from "../commands/subcommand.ts";
import type { OptionHelp } from "../option-values.ts";
import { FOREIGN, HOST } from "../targets.ts";
import { ask, choicesIn, type Flag, flagsIn, flagsOf, TOOLS } from "./help.ts";

interface Wanted {
  readonly kind: "words" | "files" | "folders" | "commands";
  /** Of files, with `|` between. */
  readonly endings?: string;
  readonly words?: readonly OptionHelp[];
  /** The end of the word that is to be completed, if not all of it. */
  readonly stem?: string;
}

const NOTHING: Wanted = { kind: "words" };
const HELP: OptionHelp = ["-h, --help", "Show the help"];

const oneOf = (words: readonly string[]): Wanted => ({ kind: "words", words: words.map((word) => [word, ""]) });
const oneFlagOf = (flags: readonly Flag[]): Wanted => ({
  kind: "words",
  words: flags.map(({ name, meaning }) => [name, meaning]),
});

/** The words as the shell would pass them. The last may be empty, or in a quote that is still open. */
function wordsOf(line: string): string[] {
  const words = [""];
  for (const [, space, escaped, single, double, plain] of line
    .trimStart()
    .matchAll(/(\s+)|\\(.?)|'([^']*)'?|"((?:\\.|[^"])*)"?|([^\s\\'"]+)/gs)) {
    if (space) words.push("");
    else words[words.length - 1] += escaped ?? single ?? double ?? plain;
  }
  return words;
}

const passes = (): Flag[] => flagsOf("mg-opt").filter(({ settings }) => settings);

/** What follows the last of the separators. */
const tailOf = (text: string, separators: RegExp): string => text.split(separators).at(-1) ?? "";

function valueOfFlag({ name, value, meaning, settings }: Flag, typed: string): Wanted {
  if (settings) return { kind: "words", words: settings, stem: tailOf(typed, /\s/) };
  if (name.endsWith("-passes")) {
    const stem = tailOf(typed, /\s/);
    return stem === "" || stem.startsWith("-") ? flagOrValue(passes(), stem) : passName(stem);
  }
  if (value === "passes" || name === "-p" || name === "--pass-pipeline") return passName(tailOf(typed, /[\s,(]/));
  if (name === "--cpu") return oneOf(["native", ...HOST.commonCpus, ...FOREIGN.commonCpus]);
  if (name === "--print-dialect-docs") return oneOf(tailOf(ask("mg-opt", "--show-dialects").trim(), / /).split(","));
  if (value === "file") return { kind: "files" };
  if (value === "dir") return { kind: "folders" };
  if (value === "command") return { kind: "commands" };
  return oneOf(value === "boolean" ? ["true", "false"] : choicesIn(meaning));
}

const passName = (stem: string): Wanted => ({
  kind: "words",
  words: passes().map(({ name, meaning }) => [name.slice(2), meaning]),
  stem,
});

/** Flags take one dash or two. */
const flagNamed = (flags: readonly Flag[], word: string): Flag | undefined =>
  word.startsWith("-") ? flags.find(({ name }) => name.replace(/^-+/, "") === word.replace(/^-+/, "")) : undefined;

function flagOrValue(flags: readonly Flag[], word: string): Wanted {
  const [name, typed] = word.split(/=(.*)/s);
  if (typed === undefined) return { ...oneFlagOf(flags), stem: word };
  const flag = flagNamed(flags, name);
  return flag?.value || flag?.settings ? { stem: typed, ...valueOfFlag(flag, typed) } : NOTHING;
}

/** `argument` is given how many arguments came before. */
function next(
  flags: readonly Flag[],
  before: readonly string[],
  word: string,
  argument: (count: number) => Wanted,
): Wanted {
  let count = 0;
  for (let i = 0; i < before.length; i++) {
    const flag = flagNamed(flags, before[i]);
    if (flag?.needsValue && ++i === before.length) return valueOfFlag(flag, word);
    if (!flag && !/^-./.test(before[i])) count++;
  }
  if (word.startsWith("-")) return flagOrValue(flags, word);
  // After the program come its own arguments, as NAME=PATH.
  return count > 0 && /^\w+=/.test(word) ? { kind: "files", stem: word.replace(/^\w+=/, "") } : argument(count);
}

function nextForMgc(commands: ReadonlyMap<string, Subcommand>, before: readonly string[], word: string): Wanted {
  if (before.length === 0) {
    if (word.startsWith("-")) return oneFlagOf([HELP, ["--version", "Show the version"] as const].flatMap(flagsIn));
    return { kind: "words", words: [...commands].map(([name, { summary }]) => [name, summary]) };
  }
  const command = commands.get(before[0]);
  if (!command) return NOTHING;
  const { usage, summary, options } = command;
  return next([...options, HELP].flatMap(flagsIn), before.slice(1), word, (count) => {
    if (usage.includes("<...files>")) return { kind: "files", endings: "mg" };
    if (count > 0) return NOTHING;
    if (usage.includes("<program>")) return { kind: "files", endings: "mg|mlir|ll" };
    return usage.includes("[") ? oneOf(choicesIn(summary)) : NOTHING;
  });
}

/** The answer that scripts.ts describes, for the text before the cursor. */
export function complete(commands: ReadonlyMap<string, Subcommand>, line: string): string {
  const words = wordsOf(line.replaceAll("\\\n", ""));
  const [tool, before, word] = [basename(words[0]), words.slice(1, -1), words[words.length - 1]];
  const endings = TOOLS.get(tool)?.reads;
  const wanted = endings
    ? next(flagsOf(tool), before, word, (count) => (count > 0 ? NOTHING : { kind: "files", endings }))
    : nextForMgc(commands, before, word);
  const { kind, stem = word } = wanted;
  const found = (wanted.words ?? []).filter(([each]) => each.startsWith(stem)).map((each) => each.join("\t"));
  return `${[kind, wanted.endings ?? "*", word.slice(0, word.length - stem.length), stem, ...found].join("\n")}\n`;
}
