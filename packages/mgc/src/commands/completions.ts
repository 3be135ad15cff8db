import { didYouMean, UsageError, writeOutput } from "@mountain-goat/ir-core/tool";
import { SCRIPTS } from "../completion/scripts.ts";
import type { Subcommand } from "./subcommand.ts";

const SHELLS = [...SCRIPTS.keys()];

export const completions: Subcommand = {
  usage: "completions [shell]",
  summary: `Print the script that completes every tool's command line, for ${SHELLS.join(" or ")}`,
  options: [],
  examples: ['eval "$(mgc completions bash)"'],
  main({ args: [shell = ""] }) {
    const script = SCRIPTS.get(shell);
    if (!script) throw new UsageError(`completions takes ${SHELLS.join(" or ")}${didYouMean(shell, SHELLS)}`);
    writeOutput("-", script);
  },
};
