import { type CommandLine, didYouMean, UsageError } from "@mountain-goat/ir-core/tool";
import { asPathWord } from "./input.ts";

export type OptionHelp = readonly [spelling: string, meaning: string];

const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`;

export type Line = CommandLine<Record<string, string | boolean | (string | boolean)[]>>;

/** `name` is in camel case. */
export const valuesIn = ({ options }: Line, name: string): string[] =>
  [options[name]].flat().filter((value) => typeof value === "string");

/** Of an option that is given twice, the last counts. */
export function valueIn(line: Line, name: string): string | undefined {
  const value = valuesIn(line, name).at(-1);
  if (value === "") throw new UsageError(`${flagOf(name)} needs a value`);
  return value;
}

export function choiceIn(line: Line, name: string, choices: readonly string[]): string | undefined {
  const value = valueIn(line, name);
  if (value === undefined || choices.includes(value)) return value;
  throw new UsageError(
    `${flagOf(name)} takes one of ${choices.join(", ")}, not '${value}'${didYouMean(value, choices)}`,
  );
}

export const outputIn = (line: Line, otherwise: string): string => asPathWord(valueIn(line, "output") ?? otherwise);
