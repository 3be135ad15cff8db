// The lists of passes that the page lets a user edit: mg-opt's flags, with `#` for comments.
import { didYouMean, optionFlag, PipelineError, parseStep, type Step } from "@mountain-goat/ir-core";
import { LEVELS, passesByName } from "@mountain-goat/mg-opt";
import type { EditorName, Problem, Program } from "../messages.ts";
import { quoted, unquoted, WORD } from "../words.ts";

const PASSES = passesByName();

export class PassListError extends Error {
  constructor(
    message: string,
    readonly place: Problem["place"],
  ) {
    super(message);
  }
}

/** The processor is left out, as on mg-opt's command line. */
function flagOf({ pass, options }: Step): string {
  const settings = Object.entries(options)
    .filter(([name, value]) => name !== "cpu" && value !== pass.options?.[name].initial)
    .map(([name, value]) => `${optionFlag(name)}=${value}`);
  return quoted(`--${pass.name}${settings.length > 0 ? `=${settings.join(" ")}` : ""}`);
}

/** The passes of each level, one a line, by its flag. */
export const levelLists = (cpu: string): Record<string, string> =>
  Object.fromEntries(
    Object.entries(LEVELS).map(([name, { steps }]) => [`-${name}`, steps(cpu).map(flagOf).join("\n")]),
  );

function stepsOfFlag(flag: string, cpu: string): Step[] {
  const [name, settings = ""] = flag.replace(/^-+/, "").split(/=(.*)/s);
  if (Object.hasOwn(LEVELS, name)) return LEVELS[name].steps(cpu);
  const pass = PASSES.get(name);
  if (!pass) throw new PipelineError(`there is no pass '${name}'${didYouMean(name, PASSES.keys())}`);
  return [parseStep(pass, pass.options?.cpu ? `cpu=${cpu} ${settings}` : settings)];
}

export function stepsIn(program: Program, editor: EditorName): Step[] {
  return program[editor].split("\n").flatMap((text, row) =>
    [...text.replace(/#.*/, "").matchAll(WORD)].flatMap(({ 0: word, index }) => {
      try {
        return stepsOfFlag(unquoted(word), program.cpu);
      } catch (error) {
        if (!(error instanceof PipelineError)) throw error;
        throw new PassListError(error.message, { editor, line: row + 1, column: index + 1, length: word.length });
      }
    }),
  );
}
