/** What the operating system gives a program. */
export interface Host {
  readonly name: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string | undefined>>;
  stdout(text: string): void;
  stderr(text: string): void;
  /** "-" is standard input. Throws an Error whose message is the reason. */
  readFile(path: string): Uint8Array;
  /** Replaces the file only when complete. Throws as `readFile` does. */
  writeFile(path: string, bytes: Uint8Array): void;
}

/** Dense and row-major. */
export interface Tensor {
  readonly shape: readonly number[];
  readonly data: Float64Array;
}

export const ExitStatus = { failure: 1, usage: 2, abort: 134 } as const;

/** The program has stopped early, and has already said why. */
export class ProgramExit extends Error {
  constructor(readonly status: number) {
    super(`the program exited with status ${status}`);
  }
}

export function exitWith(host: Host, status: number, message: string): never {
  host.stderr(`error: ${message}\n`);
  throw new ProgramExit(status);
}

export const elementCount = (shape: readonly number[]): number => shape.reduce((count, size) => count * size, 1);

export const denseStrides = (shape: readonly number[]): number[] =>
  shape.map((_, axis) => elementCount(shape.slice(axis + 1)));
