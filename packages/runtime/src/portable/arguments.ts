// A program's NAME=VALUE arguments, and its usage.
import { ExitStatus, exitWith, type Host, ProgramExit } from "./host.ts";
import { byteString, parseNumber, utf8 } from "./sources.ts";

const LONGEST_SUGGESTED = 64;

export interface Argument {
  readonly name: string;
  /** An output has none. */
  readonly type?: string;
  readonly isNumber?: boolean;
  readonly fallback?: string;
  value?: string;
}

const spelled = ({ name, isNumber }: Argument): string => `${name}=${isNumber ? "NUMBER" : "PATH"}`;

const described = ({ type, fallback }: Argument): string =>
  type ? `input ${type}${fallback ? `, by default ${fallback}` : ""}` : "output, printed if it has no path";

export const numberOf = ({ value = "" }: Argument): number | undefined =>
  value.includes(",") ? undefined : parseNumber(byteString(utf8(value)));

/** In insertions, deletions, changes and swaps of neighbours, whatever the case. */
function editDistance(a: string, b: string): number {
  if (Math.max(a.length, b.length) > LONGEST_SUGGESTED) return Infinity;
  const cost = Array.from({ length: a.length + 1 }, (_, i) => Array.from({ length: b.length + 1 }, (_, j) => i + j));
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const change = cost[i - 1][j - 1] + Number(a[i - 1].toLowerCase() !== b[j - 1].toLowerCase());
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? cost[i - 2][j - 2] + 1 : Infinity;
      cost[i][j] = Math.min(change, swap, cost[i - 1][j] + 1, cost[i][j - 1] + 1);
    }
  }
  return cost[a.length][b.length];
}

export class ArgumentTable {
  private readonly entries: Argument[] = [];

  constructor(private readonly host: Host) {}

  declare(argument: Argument): void {
    this.entries.push(argument);
  }

  get(name: string): Argument {
    const message = `'${name}' is no argument: only a program with a main has them`;
    return this.find(name) ?? exitWith(this.host, ExitStatus.failure, message);
  }

  parse(): void {
    if (this.host.args.some((word) => word === "--help" || word === "-h")) {
      this.host.stdout(this.usage());
      throw new ProgramExit(0);
    }
    for (const word of this.host.args) this.take(word);
    let standardReader: Argument | undefined;
    for (const input of this.entries.filter(({ type }) => type)) {
      input.value ??= input.fallback;
      if (!input.value) this.refuse(`missing argument ${spelled(input)}`);
      if (input.isNumber && numberOf(input) === undefined)
        this.refuse(`'${input.name}' must be a number, not '${input.value}'`);
      if (input.value !== "-") continue;
      if (standardReader) this.refuse(`'${standardReader.name}' and '${input.name}' cannot both read standard input`);
      standardReader = input;
    }
  }

  private find(name: string): Argument | undefined {
    return this.entries.find((entry) => entry.name === name);
  }

  private take(word: string): void {
    const [name] = word.split("=", 1);
    const argument = this.find(name) ?? this.refuseUnknown(word, name);
    const value = word.slice(name.length + 1);
    if (!value) this.refuse(`'${name}' needs a value: ${spelled(argument)}`);
    if (argument.value) this.refuse(`'${name}' is given twice`);
    argument.value = value;
  }

  private refuseUnknown(word: string, name: string): never {
    const bare = name.replace(/^-+/, "");
    const distances = this.entries.map((entry) => editDistance(bare, entry.name));
    const least = Math.min(...distances);
    if (least < Math.floor(bare.length / 3) + 2)
      this.refuse(`unknown argument '${name}'; did you mean ${spelled(this.entries[distances.indexOf(least)])}?`);
    const hint = word === name && this.entries.length > 0 ? "; an argument is NAME=VALUE" : "";
    this.refuse(`unknown argument '${name || word}'${hint}`);
  }

  private refuse(message: string): never {
    this.host.stderr(`error: ${message}\n\n${this.usage()}`);
    throw new ProgramExit(ExitStatus.usage);
  }

  private usage(): string {
    const { entries } = this;
    const program = this.host.name.replace(/^.*\//s, "").replace(/\.exe$/i, "");
    const words = entries.map((each) => (each.type && !each.fallback ? spelled(each) : `[${spelled(each)}]`));
    const width = Math.max(...entries.map(({ name }) => name.length));
    const lines = entries.map((each) => `  ${each.name.padEnd(width)}  ${described(each)}`);
    if (entries.length === 0) lines.push("This program takes no arguments.");
    if (entries.some(({ isNumber }) => !isNumber))
      lines.push("", "A PATH is a .npy file, delimited text such as CSV, or - for standard input or output.");
    return `usage: ${[program, ...words].join(" ")}\n\n${lines.join("\n")}\n`;
  }
}
