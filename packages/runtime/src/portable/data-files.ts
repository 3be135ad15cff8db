// The files of the `input` and `output` statements.
import type { Argument } from "./arguments.ts";
import { ExitStatus, exitWith, type Host, type Tensor } from "./host.ts";
import { readNpy, writeNpy } from "./npy.ts";
import { DataError, hasEnding, utf8 } from "./sources.ts";
import { readTable, type Table, writeTable } from "./table.ts";

/** Below it, -2 - K wants the size of axis K. */
const ANY_SIZE = -1;

const spellShape = (shape: readonly number[]): string =>
  shape.map((size) => (size < 0 ? "?" : size)).join("x") || "a scalar";

const fits = (shape: readonly number[], wanted: readonly number[]): boolean =>
  shape.length === wanted.length &&
  wanted.every((size, axis) => size === ANY_SIZE || shape[axis] === (size < 0 ? shape[ANY_SIZE - 1 - size] : size));

function shapeError({ name, type = "" }: Argument, found: Tensor | Table, wanted: readonly number[]): DataError {
  const needed = spellShape(wanted);
  const here = type.includes(needed) || !/\d/.test(needed) ? "" : `, here ${needed}`;
  const cause = `the data's shape is ${spellShape(found.shape)}, but input '${name}' is ${type}${here}`;
  if (!("firstLine" in found)) return new DataError(cause);
  if (wanted.length > 2) return new DataError(`${cause}; a rank above 2 needs a .npy file`);
  const hasWrongWidth = wanted.length === 2 && wanted[1] >= 0 && wanted[1] !== found.shape[1];
  return new DataError(cause, hasWrongWidth ? found.firstLine : 0, 1 + Math.min(wanted[1], found.shape[1]));
}

function orExit<Result>(host: Host, failure: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    return exitWith(host, ExitStatus.failure, `${failure}: ${(error as Error).message}`);
  }
}

export function readInput(host: Host, input: Argument, wanted: readonly number[]): Tensor {
  const path = input.value ?? "";
  const source = path === "-" ? "standard input" : path;
  const bytes = orExit(host, `cannot read ${path} for input '${input.name}'`, () => host.readFile(path));
  const readText = (): Table => {
    const table = readTable(bytes, (note) => host.stderr(`note: ${source}: ${note}\n`));
    return wanted.length === 1 && table.shape.includes(1) ? { ...table, shape: [table.data.length] } : table;
  };
  try {
    const tensor = hasEnding(path, ".npy") ? readNpy(bytes) : readText();
    if (!fits(tensor.shape, wanted)) throw shapeError(input, tensor, wanted);
    return tensor;
  } catch (error) {
    if (error instanceof DataError) exitWith(host, ExitStatus.failure, `${source}: ${error.message}`);
    throw error;
  }
}

export function writeOutput(host: Host, name: string, path: string, tensor: Tensor): void {
  const failure = `cannot write output '${name}' to ${path}`;
  const isNpy = hasEnding(path, ".npy");
  const rank = tensor.shape.length;
  if (rank > 2 && !isNpy) exitWith(host, ExitStatus.failure, `${failure}: rank ${rank} needs a .npy file`);
  const text = (): string => writeTable(tensor, hasEnding(path, ".tsv") ? "\t" : ",");
  if (path === "-") host.stdout(text());
  else orExit(host, failure, () => host.writeFile(path, isNpy ? writeNpy(tensor) : utf8(text())));
}
