// Runs `mgc lib` as a process, which keeps its signal handlers and its messages out of the host.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { cacheRoot } from "../cache.ts";
import { ourTool } from "../toolchain.ts";
import { CompileError } from "./errors.ts";
import type { Signature } from "./values.ts";

export interface CompileOptions {
  /** As `-O`: 2 by default. */
  readonly level?: 0 | 1 | 2 | 3;
  /** As `--cpu`: this machine's by default. */
  readonly cpu?: string;
  /** As `--device`: "cpu" by default. */
  readonly device?: "cpu" | "cuda";
  /** The folder that imports are relative to: the current one by default. */
  readonly folder?: string;
}

export interface Library {
  readonly path: string;
  readonly signatures: readonly Signature[];
}

const OPTION_NAMES: readonly string[] = ["level", "cpu", "device", "folder"];

function checkOptions(options: CompileOptions): void {
  const { level = 2, device = "cpu", folder = "." } = options;
  const stray = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
  if (stray) throw new TypeError(`compile has no option '${stray}'; it takes ${OPTION_NAMES.join(", ")}`);
  if (![0, 1, 2, 3].includes(level)) throw new RangeError(`level must be the number 0, 1, 2 or 3, not '${level}'`);
  if (!["cpu", "cuda"].includes(device)) throw new RangeError(`device must be "cpu" or "cuda", not '${device}'`);
  if (!existsSync(folder) || !statSync(folder).isDirectory()) throw new CompileError(`'${folder}' is not a folder`);
}

/** The last line of mgc's report adds nothing when the fault is in the source. */
const BLAMES_THE_FRONT = /^mgc: stage 1 .* exit status 1\n$/m;

async function runTool(tool: string, args: readonly string[], source: string, cwd?: string): Promise<[string, string]> {
  const env = {
    ...process.env,
    MGC_CACHE: cacheRoot(), // it may be relative to our folder
    MGC_KEEP: undefined,
    MG_COLOR: undefined,
    NO_COLOR: "1",
    FORCE_COLOR: undefined,
    NODE_EXTRA_CA_CERTS: undefined, // triples Node's start-up
  };
  const child = spawn(process.execPath, [ourTool(tool), ...args], { cwd, env });
  child.stdin.on("error", () => {}).end(source); // a tool that leaves it unread says why
  const [output, messages, [status, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  if (status === 0) return [output, messages];
  throw new CompileError(messages.replace(BLAMES_THE_FRONT, "").trimEnd() || `${tool} ended with ${signal ?? status}`);
}

export async function buildLibrary(source: string, options: CompileOptions, into: string): Promise<Library> {
  checkOptions(options);
  const { level = 2, cpu = "native", device = "cpu", folder } = options;
  // Both must have ended before a failure removes their folder.
  const [built, described] = await Promise.allSettled([
    runTool("mgc", ["lib", "-", `-O${level}`, `--cpu=${cpu}`, `--device=${device}`, "-o", into], source, folder),
    runTool("mgfront", ["-", "--emit", "signatures"], source, folder),
  ]);
  if (built.status === "rejected") throw built.reason;
  if (described.status === "rejected") throw described.reason;
  const [[, warnings], [json]] = [built.value, described.value];
  if (warnings) process.emitWarning(warnings.trimEnd(), "CompileWarning");
  return { path: join(into, "libstdin.so"), signatures: JSON.parse(json).functions };
}
