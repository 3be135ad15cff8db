import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as core from "@mountain-goat/ir-core";
import * as dialects from "@mountain-goat/ir-core/dialects";
import { ToolError } from "@mountain-goat/ir-core/tool";
import { type Plugin, pluginProblem } from "../plugin.ts";

export const PLUGIN_FLAGS = ["load-dialect-plugin", "load-pass-plugin"];

/** Plugins add flags, so they are loaded before the command line is read. Either flag loads all that a file gives. */
export function pluginFilesIn(words: readonly string[]): string[] {
  const files = words.flatMap((word, i) => {
    const [, flag, value] = /^--?([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    return PLUGIN_FLAGS.includes(flag) ? (value ?? words[i + 1] ?? []) : [];
  });
  return [...new Map(files.map((file) => [resolve(file), file])).values()];
}

/** An error in a plugin's own code, told from the innermost of its lines that was running. */
export function blamePlugin(error: unknown, files: readonly string[]): unknown {
  const cause = error instanceof core.PassCrash ? error.cause : error;
  if (!(cause instanceof Error) || cause instanceof core.DiagnosticError || cause instanceof ToolError) return error;
  for (const frame of cause.stack?.split("\n") ?? []) {
    const file = files.find((each) => decodeURI(frame.replaceAll(/%(?![\dA-F]{2})/g, "%25")).includes(resolve(each)));
    const place = /(:\d+(?::\d+)?)\)?$/.exec(frame)?.[1] ?? "";
    if (!file) continue;
    const message = `in the plugin ${file}${place}: ${cause.message}`;
    return error instanceof core.PassCrash
      ? new core.DiagnosticError([{ severity: "error", message }, ...error.notes])
      : new ToolError(message);
  }
  return error;
}

export function loadPlugin(file: string): Plugin {
  const path = resolve(file);
  if (!existsSync(path)) throw new ToolError(`cannot load the plugin '${file}': no such file`);
  try {
    const exported = process.getBuiltinModule("node:module").createRequire(path)(path);
    const make = exported.default ?? exported;
    if (typeof make !== "function") throw new Error("its default export must be a function");
    const plugin = make({ ...core, ...dialects });
    const problem = pluginProblem(plugin);
    if (problem) throw new Error(problem);
    return plugin;
  } catch (error) {
    const blamed = blamePlugin(error, [file]);
    throw blamed instanceof ToolError
      ? blamed
      : new ToolError(`cannot load the plugin '${file}': ${error instanceof Error ? error.message : error}`);
  }
}
