// Files and standard output for an interpreted program. All is synchronous, as the interpreter is.
import { readFileSync, writeFileSync, writeSync } from "node:fs";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { replaceFile, systemReason, ToolError } from "@mountain-goat/ir-core/tool";
import { ProgramExit } from "@mountain-goat/runtime/portable";

const BUFFER_LENGTH = 1 << 14;

/** With the reason as C's `strerror` words it. */
function withPlainReason<Result>(action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw new Error(systemReason(error).replace(/^./, (letter) => letter.toUpperCase()));
  }
}

export const readDataFile = (path: string): Uint8Array => withPlainReason(() => readFileSync(path === "-" ? 0 : path));

export const writeDataFile = (path: string, bytes: Uint8Array): void =>
  withPlainReason(() => replaceFile(path, (draft) => writeFileSync(draft, bytes)));

/** Node has made a pipe non-blocking, so a full one is waited for here. */
function writeAll(bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(1, bytes, written);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EPIPE") throw new ProgramExit(128 + constants.signals.SIGPIPE);
      if (code !== "EAGAIN") throw new ToolError(`cannot write to standard output: ${systemReason(error)}`);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Buffered as C's is: by lines on a terminal. */
export class StandardOutput {
  private pending = "";
  private readonly isTerminal = isatty(1);

  write(text: string): void {
    this.pending += text;
    if (this.pending.length > BUFFER_LENGTH || (this.isTerminal && text.includes("\n"))) this.flush();
  }

  flush(): void {
    const bytes = Buffer.from(this.pending);
    this.pending = "";
    writeAll(bytes);
  }
}
