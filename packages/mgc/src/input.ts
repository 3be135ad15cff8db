import { accessSync, constants, createReadStream, existsSync, type Stats, statSync } from "node:fs";
import { parse } from "node:path";
import { systemReason, ToolError } from "@mountain-goat/ir-core/tool";
import type { Receive } from "./plan.ts";

export interface Input {
  /** PROG, after which the outputs are named. */
  readonly name: string;
  readonly firstStage: number;
  /** Undefined for a stream. */
  readonly bytes?: number;
  /** The word that hands it to a tool. */
  readonly word: string;
  /** For input that can be read only once. Tools then get the saved copy on their standard input. */
  readonly receive?: Receive;
  isSameFileAs(path: string): boolean;
}

/** Anything else is Mountain Goat. */
const FIRST_STAGES: Readonly<Record<string, number>> = { ".mlir": 2, ".ll": 5 };

/** So that no tool takes the path for a flag, nor LLVM's for a file of flags. */
export const asPathWord = (path: string): string => (/^[-@]./.test(path) ? `./${path}` : path);

function streamInput(path: string, name: string, firstStage: number): Input {
  let content: Promise<Uint8Array> | undefined;
  const read = (): Promise<Uint8Array> => {
    const { buffer } = process.getBuiltinModule("node:stream/consumers");
    content ??= buffer(path === "-" ? process.stdin : createReadStream(path)).catch((error) => {
      throw new ToolError(`cannot read '${path}': ${systemReason(error)}`);
    });
    return content;
  };
  const receive: Receive = { kind: "receive", from: asPathWord(path), read, to: { name: `${name}.input` } };
  return { name, firstStage, word: "-", receive, isSameFileAs: () => false };
}

function readableStats(path: string): Stats {
  try {
    accessSync(path, constants.R_OK);
    return statSync(path);
  } catch (error) {
    throw new ToolError(`cannot read '${path}': ${systemReason(error)}`);
  }
}

export function openInput(path: string): Input {
  if (path === "-" || path === "/dev/stdin") return streamInput("-", "stdin", 1);
  const stats = readableStats(path);
  if (stats.isDirectory()) throw new ToolError(`cannot read '${path}': it is a folder`);
  const { name, ext } = parse(path);
  const firstStage = FIRST_STAGES[ext.toLowerCase()] ?? 1;
  // The stages do not inherit our open files.
  if (!stats.isFile() || path.startsWith("/dev/fd/")) return streamInput(path, name, firstStage);
  const isSame = ({ dev, ino }: Stats): boolean => dev === stats.dev && ino === stats.ino;
  return {
    name,
    firstStage,
    bytes: stats.size,
    word: asPathWord(path),
    isSameFileAs: (other) => existsSync(other) && isSame(statSync(other)),
  };
}
