import { openInput } from "../input.ts";
import type { Line, OptionHelp } from "../option-values.ts";
import { optionsIn } from "../options.ts";
import type { Job } from "../stages.ts";

export interface Subcommand {
  /** Its name and arguments, in cac's notation. */
  readonly usage: string;
  readonly summary: string;
  readonly options: readonly OptionHelp[];
  readonly examples: readonly string[];
  main(line: Line): Promise<void> | void;
}

/** For a command whose first argument is the program. */
export const jobIn = (line: Line): Job => ({ options: optionsIn(line), input: openInput(line.args[0]) });
