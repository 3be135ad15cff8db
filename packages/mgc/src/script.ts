import { dirname } from "node:path";
import { shellWord } from "@mountain-goat/ir-core/tool";
import type { Plan, Step, Word } from "./plan.ts";

function quote(word: Word): string {
  if (typeof word !== "string") return `"$work"/${quote(word.name)}`;
  return shellWord(word);
}

const line = (...words: readonly Word[]): string => words.map(quote).join(" ");

export function scriptOfStep(step: Step): string {
  switch (step.kind) {
    case "pipe": {
      const [first, ...rest] = step.commands.map(({ words }) => line(...words));
      const pipe = [step.stdin ? `${first} < ${quote(step.stdin)}` : first, ...rest].join(" |\n  ");
      return step.stdout ? `${pipe} > ${quote(step.stdout)}` : pipe;
    }
    case "spread": {
      const [parts, clang] = [quote(step.parts), line(...step.clang.words)];
      const compile = `${clang} ${line(...step.compileFlags)} @PART@ -o @PART@.o`;
      return [
        `printf '%s\\0' ${parts}/*.ll | xargs -0 -P ${step.jobs} -I @PART@ ${compile}`,
        `${clang} ${parts}/*.o ${line(...step.linkFlags)}`,
      ].join("\n");
    }
    case "receive":
      return `${line("cat", step.from)} > ${quote(step.to)}`;
    case "deliver": {
      if (step.to === "-") return line("cat", step.from);
      const copy = line("cp", step.from, step.to);
      return step.makesFolder ? `${line("mkdir", "-p", "--", dirname(step.to))} && ${copy}` : copy;
    }
    case "execute": {
      const settings = Object.entries(step.env).map(([name, value]) => `${name}=${quote(value)} `);
      return settings.join("") + line(step.program, ...step.args);
    }
  }
}

/** In a subshell, so that pasting it changes nothing in the user's own. Not every `sh` has pipefail. */
export const scriptOf = ({ build, finish }: Plan): string =>
  [
    "(",
    "set -e; (set -o pipefail) 2> /dev/null && set -o pipefail",
    `work=$(mktemp -d); trap 'rm -rf "$work"' EXIT`,
    ...[...build, ...finish].map(scriptOfStep),
    ")\n",
  ].join("\n");
