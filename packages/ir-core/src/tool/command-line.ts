// cac declares commands and options and writes the help. This file keeps from it the words that it would mangle.
import { isatty } from "node:tty";
import { type CAC, cac } from "cac";
import { didYouMean } from "../ir/nearest.ts";
import { UsageError } from "./failure.ts";

type Option = CAC["globalCommand"]["options"][number];

export interface CommandLine<Options> {
  /** The name of the command that was given, if the tool has commands. */
  readonly command: string | undefined;
  readonly args: readonly string[];
  /** By camel-cased name. A value is always a string, and an option that is repeated gives a list. */
  readonly options: Partial<Options>;
  /** The words that `ordered` named, with their dashes and any `=value`, in the order given. */
  readonly ordered: readonly string[];
}

/** Put before a value, it stops cac from taking it for a flag or a number. No argument can contain it. */
const SHIELD = "\0";

function unshield(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unshield);
  return typeof value === "string" ? value.replace(SHIELD, "") : value;
}

const withDashes = (name: string): string => (name.length === 1 || /^(O\d|#+)$/.test(name) ? `-${name}` : `--${name}`);

/** The options by each name that they may be given by, without its dashes. */
function optionsByName(options: readonly Option[]): Map<string, Option> {
  const namesOf = ({ rawName }: Option): string[] => rawName.replace(/\s*[<[].*/, "").split(/,\s*/);
  return new Map(
    options.flatMap((option) => namesOf(option).map((name) => [name.replace(/^-+/, ""), option] as const)),
  );
}

/**
 * Flags take one dash or two. `ordered` names, without dashes, the flags that cac cannot handle: those whose order
 * matters, and the likes of `O2` and `###`. Gives undefined once it has printed the help or the version.
 */
export function parseCommandLine<Options>(
  cli: CAC,
  words: readonly string[],
  ordered: readonly string[] = [],
): CommandLine<Options> | undefined {
  const taken: string[] = [];
  const passed: string[] = [];
  const declared = optionsByName([cli.globalCommand, ...cli.commands].flatMap((command) => command.options));
  let awaitsCommand = cli.commands.length > 0;
  for (let i = 0, flagsEnded = false; i < words.length; i++) {
    const [, name, value] = (!flagsEnded && /^--?([^=]+)(?:=(.*))?$/s.exec(words[i])) || [];
    const option = declared.get(name);
    if (name === undefined) {
      passed.push(awaitsCommand ? words[i] : SHIELD + words[i]);
      awaitsCommand = false;
    } else if (name === "-") flagsEnded = true;
    else if (ordered.includes(name)) taken.push(withDashes(name) + (value === undefined ? "" : `=${value}`));
    else if (!option) {
      const known = [...declared.keys(), ...ordered].map(withDashes);
      throw new UsageError(`unknown option '${words[i].split("=")[0]}'${didYouMean(withDashes(name), known)}`);
    } else if (option.isBoolean) {
      if (value !== undefined && !/^(true|false|1|0)$/.test(value))
        throw new UsageError(`${withDashes(name)} takes no value`);
      // cac lets a flag with a dash in its name swallow the next word, so flags go last.
      if (value !== "false" && value !== "0") passed.push(withDashes(name));
    } else {
      const given = value ?? (option.required ? words[++i] : "");
      if (given === undefined) throw new UsageError(`${withDashes(name)} needs a value`);
      passed.push(`${withDashes(name)}=${SHIELD}${given}`);
    }
  }
  const isFlag = (word: string): boolean => word.startsWith("-");
  const { args, options } = cli.parse(["", "", ...passed.filter((word) => !isFlag(word)), ...passed.filter(isFlag)], {
    run: false,
  });
  if (options.help || options.version) return undefined;
  return {
    command: cli.matchedCommandName,
    args: args.map((word) => String(unshield(word))),
    options: Object.fromEntries(
      Object.entries(options).map(([name, value]) => [name, unshield(value)]),
    ) as Partial<Options>,
    ordered: taken,
  };
}

export interface FilterDescription {
  readonly name: string;
  readonly version: string;
  readonly summary: string;
  readonly examples: readonly string[];
  /** More sections for the help, by title. */
  readonly sections?: () => Readonly<Record<string, string>>;
}

/** The command line of a tool that reads one input and writes one output, to which the tool adds its own options. */
export function filterCommandLine({ name, version, summary, examples, sections }: FilterDescription): CAC {
  const cli = cac(name).usage(`[options] [FILE]\n\n${summary}`).version(version, "--version");
  for (const example of examples) cli.example(`  ${example}`);
  const more = (): { title: string; body: string }[] =>
    Object.entries(sections?.() ?? {}).map(([title, body]) => ({ title, body }));
  return cli.help((usual) => [...usual, ...more()]).option("-o, --output <file>", "Write here, not to standard output");
}

/** `parseCommandLine` for a filter. On a terminal, with no file named, it prints the help. */
export function parseFilterCommandLine<Options>(
  cli: CAC,
  ordered?: readonly string[],
  needsInput: (options: Partial<Options>) => boolean = () => true,
): (CommandLine<Options> & { readonly input?: string; readonly output?: string }) | undefined {
  const line = parseCommandLine<Options & { output: string | string[] }>(cli, process.argv.slice(2), ordered);
  if (!line) return undefined;
  const [input, extra] = line.args;
  const output = [line.options.output ?? []].flat() as string[];
  if (extra !== undefined) throw new UsageError(`expected one input file, but got '${input}' and '${extra}'`);
  if (output.length > 1) throw new UsageError("-o may be given only once");
  if (input !== undefined || !isatty(0) || !needsInput(line.options)) return { ...line, input, output: output[0] };
  cli.outputHelp();
  process.exitCode = 2;
  return undefined;
}

/** The word as a shell would have to be given it. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** Splits at spaces, except those in quotes. */
export const splitWords = (text: string): string[] =>
  (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
