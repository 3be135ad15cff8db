// The driver is tested alone here: stages 1 to 4 pass their input on, so a "program" is LLVM IR under any name.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { run, shell, tempFolder } from "../../../e2e/support/tools.ts";

const PASS_ON = `#!/bin/sh
echo "\${0##*/} $*" >> "$LOG"
case $1 in -*) exec cat ;; *) exec cat "$1" ;; esac
`;

/** A program that prints its first argument, or else `text`, and exits with `status`. */
export const printing = (text, status = 0) => `
@text = constant [${text.length + 1} x i8] c"${text}\\00"
declare i32 @puts(ptr)
define i32 @main(i32 %count, ptr %arguments) {
  %place = getelementptr ptr, ptr %arguments, i32 1
  %first = load ptr, ptr %place
  %none = icmp eq i32 %count, 1
  %shown = select i1 %none, ptr @text, ptr %first
  call i32 @puts(ptr %shown)
  ret i32 ${status}
}`;

/** A folder to work in, which holds p.mg and `files`, and the stand-ins, to which `scripts` are added. */
export function workplace(files = {}, scripts = {}) {
  const cwd = tempFolder({ "p.mg": printing("hello"), ...files });
  const bin = tempFolder({ front: PASS_ON, opt: PASS_ON, lower: PASS_ON, translate: PASS_ON, ...scripts });
  const [LOG, TMPDIR] = [join(bin, "log"), tempFolder()];
  const stages = ["front", "opt", "lower", "translate"].map((name) => [`MG_${name.toUpperCase()}`, join(bin, name)]);
  const env = { ...Object.fromEntries(stages), LOG, TMPDIR };
  return {
    cwd,
    bin,
    env,
    mgc: (args, options = {}) => run("mgc", args, { cwd, ...options, env: { ...env, ...options.env } }),
    shell: (script, options = {}) => shell(script, { cwd, ...options, env: { ...env, ...options.env } }),
    /** The stages that have run since this was last asked, with their arguments. */
    calls() {
      // Only a build for the cache asks for a list of imports, in a folder with a random name.
      const log = existsSync(LOG) ? readFileSync(LOG, "utf8").replace(/ --depfile .*/g, "") : "";
      const calls = log.split("\n").filter(Boolean).sort();
      rmSync(LOG, { force: true });
      return calls;
    },
    /** Every output and temporary file. */
    files: () => [cwd, TMPDIR].flatMap((folder) => readdirSync(folder, { recursive: true })).sort(),
  };
}
