import type { Registry } from "../define/dialect.ts";
import type { Diagnostic } from "../ir/diagnostic.ts";
import type { Operation } from "../ir/operation.ts";

export interface PassOption<T = unknown> {
  readonly summary: string;
  readonly initial: T;
  /** What a valid value looks like, for a message. */
  readonly expected: string;
  /** Undefined for text that is no valid value. */
  parse(text: string): T | undefined;
}

export const integerOption = (summary: string, initial: number): PassOption<number> => ({
  summary,
  initial,
  expected: "a whole number",
  parse: (text) => (/^-?\d{1,15}$/.test(text) ? Number(text) : undefined),
});

const BOOLEANS = new Map([...["", "1", "true"], ...["0", "false"]].map((text, i) => [text, i < 3]));

export const booleanOption = (summary: string, initial = false): PassOption<boolean> => ({
  summary,
  initial,
  expected: "true or false",
  parse: (text) => BOOLEANS.get(text.toLowerCase()),
});

/** The first choice is the default. */
export const choiceOption = <const Choice extends string>(summary: string, choices: Choice[]): PassOption<Choice> => ({
  summary,
  initial: choices[0],
  expected: `one of ${choices.join(", ")}`,
  parse: (text) => choices.find((choice) => choice === text),
});

export interface PassContext {
  readonly registry: Registry;
  /** For a warning or a remark. An error is thrown, by `fail`. */
  report(diagnostic: Diagnostic): void;
  /** For what is not the result, such as statistics: a tool writes it to standard error. */
  log(text: string): void;
}

type PassOptions = Readonly<Record<string, PassOption>>;
export type OptionValues<Options> = {
  readonly [K in keyof Options]: Options[K] extends PassOption<infer T> ? T : never;
};

export interface Pass<Options extends PassOptions = PassOptions> {
  /** Its flag, without the dashes. */
  readonly name: string;
  readonly summary: string;
  /** `minLoops` is `min-loops` on the command line. */
  readonly options?: Options;
  /** Otherwise its root may be any op, such as one function. */
  readonly needsModule?: boolean;
  /** May give `false` to say that it changed nothing, which saves verifying the IR again. */
  run(root: Operation, options: OptionValues<Options>, context: PassContext): unknown;
}

export const definePass = <Options extends PassOptions = Record<never, never>>(pass: Pass<Options>): Pass<Options> =>
  pass;
