import { existsSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { systemReason, ToolError } from "./failure.ts";

export interface Source {
  /** As messages name it. */
  readonly file: string;
  readonly text: string;
}

const LARGEST_INPUT_MB = 400;

function refuseIfTooLarge(file: string, bytes: number): void {
  if (bytes > LARGEST_INPUT_MB * 2 ** 20)
    throw new ToolError(`'${file}' is larger than the limit of ${LARGEST_INPUT_MB} MB`);
}

function readBytes(file: string): Uint8Array {
  try {
    refuseIfTooLarge(file, statSync(file).size);
    return readFileSync(file);
  } catch (error) {
    throw error instanceof ToolError ? error : new ToolError(`cannot read '${file}': ${systemReason(error)}`);
  }
}

/** Reads UTF-8 text, less any byte-order mark. */
export const readSource = (file: string): Source => ({ file, text: new TextDecoder().decode(readBytes(file)) });

/** Reads the file, or standard input for `-` or none. */
export async function readInput(file: string | undefined): Promise<Source> {
  if (file !== undefined && file !== "-") return readSource(file);
  const { default: getStdin } = await import("get-stdin"); // loading it opens standard input, which takes milliseconds
  const bytes = await getStdin.buffer({ allowTTY: true });
  refuseIfTooLarge("<stdin>", bytes.length);
  return { file: "<stdin>", text: new TextDecoder().decode(bytes) };
}

/** Has `write` fill a file beside `file`, which then takes its place. A device or a pipe is written directly. */
export function replaceFile(file: string, write: (path: string) => void): void {
  const existing = existsSync(file) ? statSync(file) : undefined;
  if (existing && !existing.isFile()) {
    write(file);
    return;
  }
  const target = existing ? realpathSync(file) : file;
  const draft = `${target}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    write(draft);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Writes the file, which is replaced only when complete, or standard output for `-` or none. */
export function writeOutput(file: string | undefined, content: string | Uint8Array): void {
  if (file === undefined || file === "-") {
    process.stdout.write(content);
    return;
  }
  try {
    replaceFile(file, (path) => writeFileSync(path, content));
  } catch (error) {
    throw new ToolError(`cannot write '${file}': ${systemReason(error)}`);
  }
}
