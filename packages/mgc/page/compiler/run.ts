// The interpreter, with the page as its operating system.
import { runPasses } from "@mountain-goat/ir-core";
import { interpret } from "@mountain-goat/mg-opt";
import type { Host } from "@mountain-goat/runtime/portable";
import type { RunRequest, Send } from "../messages.ts";
import { contextOf, moduleOf, tidy } from "./front.ts";
import { stepsIn } from "./pass-lists.ts";

/** A loop that prints for ever must leave the page able to stop it. */
const MOST_OUTPUT = { characters: 500_000, writes: 10_000 };

function hostOf({ program, args, files }: RunRequest, send: Send): Host {
  const held = new Map([...files].map(([path, bytes]) => [tidy(path), bytes]));
  const left = { ...MOST_OUTPUT };
  const isFull = (): boolean => left.characters <= 0 || left.writes <= 0;
  const stderr = (text: string): void => send({ kind: "output", stream: "stderr", text });
  function stdout(text: string): void {
    if (isFull()) return;
    send({ kind: "output", stream: "stdout", text: text.slice(0, left.characters) });
    left.characters -= text.length;
    left.writes--;
    if (isFull()) stderr("\n(further output is not shown)\n");
  }
  return {
    name: program.file,
    args,
    env: {},
    stdout,
    stderr,
    readFile(path) {
      const bytes = held.get(tidy(path));
      if (!bytes) throw new Error("the page does not hold it; use Add data");
      return bytes;
    },
    writeFile(path, bytes) {
      if (path === "-") return stdout(new TextDecoder().decode(bytes));
      held.set(tidy(path), bytes);
      send({ kind: "file", path, bytes });
    },
  };
}

/** Gives the exit status. */
export function runProgram(request: RunRequest, send: Send): number {
  const { program, passes } = request;
  const context = contextOf(program, () => {}); // the compilation beside it has shown the warnings
  const module = moduleOf(program, context);
  if (passes > 0) {
    runPasses(module, [...stepsIn(program, "stageTwo"), ...stepsIn(program, "stageThree")].slice(0, passes), context);
  }
  return interpret(module, { registry: context.registry, host: hostOf(request, send) });
}
