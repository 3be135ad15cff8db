import { accessSync, chmodSync, constants, readFileSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { replaceFile, systemReason, ToolError, writeOutput } from "@mountain-goat/ir-core/tool";
import { type Input, openInput } from "../input.ts";
import { FRONT_OPTION, type Options, optionsIn } from "../options.ts";
import { perform } from "../perform.ts";
import { CommandFailure, spell } from "../pipe.ts";
import { interruptibly, withScratch } from "../processes.ts";
import { stepsOfFront } from "../stages.ts";
import type { Subcommand } from "./subcommand.ts";

async function formattedText(input: Input, options: Options): Promise<Buffer> {
  const { steps, text } = stepsOfFront({ input, options }, ["--emit", "source"]);
  await input.receive?.read();
  return interruptibly(() =>
    withScratch(resolve(tmpdir()), "TMPDIR", async (work) => {
      await perform(steps, work);
      return readFileSync(spell(text, work));
    }),
  );
}

/** Keeps the file's permissions, and respects them. */
function rewrite(path: string, text: Buffer): void {
  try {
    accessSync(path, constants.W_OK);
    replaceFile(path, (draft) => {
      writeFileSync(draft, text);
      chmodSync(draft, statSync(path).mode);
    });
  } catch (error) {
    throw new ToolError(`cannot write '${path}': ${systemReason(error)}`);
  }
}

async function formatFile(path: string, options: Options, onlyChecks: boolean): Promise<void> {
  const input = openInput(path);
  if (input.firstStage !== 1) throw new ToolError(`cannot format '${path}': it is not Mountain Goat`);
  const text = await formattedText(input, options);
  if (input.receive && !onlyChecks) return writeOutput("-", text);
  if (text.equals((await input.receive?.read()) ?? readFileSync(path))) return;
  if (!onlyChecks) return rewrite(path, text);
  writeOutput("-", `${path}\n`);
  process.exitCode = 1;
}

export const fmt: Subcommand = {
  usage: "fmt <...files>",
  summary: "Format programs in place; - goes from standard input to standard output",
  options: [["--check", "Change nothing: list the files that would change, and fail if there are any"], FRONT_OPTION],
  examples: ["mgc fmt prog.mg", "mgc fmt --check *.mg"],
  async main(line) {
    const options = optionsIn(line);
    for (const path of line.args) {
      try {
        await formatFile(path, options, Boolean(line.options.check));
      } catch (error) {
        // One bad file does not hold up the others.
        if (!(error instanceof ToolError || error instanceof CommandFailure)) throw error;
        const reason = error instanceof ToolError ? error.message : `'${path}' is left as it was: ${error.message}`;
        process.stderr.write(`mgc: ${reason}\n`);
        process.exitCode = 1;
      }
    }
  },
};
