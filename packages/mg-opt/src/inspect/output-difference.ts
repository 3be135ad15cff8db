// Finds the first place at which two runs of a program disagree by more than rounding.
import { readNpy } from "@mountain-goat/runtime/portable";

/** What a run left behind. `print` wrote in the json format. */
export interface Outcome {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
  readonly files: ReadonlyMap<string, Uint8Array>;
}

/** A tensor, or a text and the numbers in it. */
interface Item {
  /** What must be equal exactly: the shape, or the text less its numbers. */
  readonly form: string;
  readonly numbers: ArrayLike<number>;
  readonly shown: string;
  placeOf(position: number): string;
}

const LONGEST_SHOWN = 80;
const NUMBER = /-?(?:\d+(?:\.\d*)?(?:e[-+]?\d+)?|\bnan\b|\binf\b)/g;

const quoted = (text: string): string =>
  `'${text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}...` : text}'`;

const numberOf = (text: string | number): number =>
  typeof text === "number" ? text : Number(text.replace("inf", "Infinity"));

function tensorItem(shape: readonly number[], numbers: ArrayLike<number>): Item {
  const shown = shape.length === 0 ? "a scalar" : `a tensor of shape ${shape.join("x")}`;
  const indicesOf = (position: number): number[] =>
    shape.map((size, axis) => Math.floor(position / shape.slice(axis + 1).reduce((a, b) => a * b, 1)) % size);
  const placeOf = (position: number): string =>
    shape.length > 0 ? `, element [${indicesOf(position).join(", ")}]` : "";
  return { form: shown, shown, numbers, placeOf };
}

function textItem(text: string): Item {
  const numbers = (text.match(NUMBER) ?? []).map(numberOf);
  return { form: text.replace(NUMBER, "0"), shown: quoted(text), numbers, placeOf: (at) => `, number ${at + 1}` };
}

function printedItem(value: unknown): Item {
  if (typeof value === "string" && !/^(nan|-?inf)$/.test(value))
    return { form: value, shown: quoted(value), numbers: [], placeOf: () => "" };
  const shape: number[] = [];
  for (let inner = value; Array.isArray(inner); inner = inner[0]) shape.push(inner.length);
  const elements = [value].flat(shape.length) as unknown[];
  const isTensor = elements.every((element) => typeof element === "number" || /^(nan|-?inf)$/.test(String(element)));
  return isTensor
    ? tensorItem(shape, (elements as (string | number)[]).map(numberOf))
    : textItem(JSON.stringify(value));
}

/** A line that `print` did not write, such as one of `printf`, is one item. */
function itemsOf(line: string): Item[] {
  try {
    const parsed: unknown = JSON.parse(line);
    if (Array.isArray(parsed)) return parsed.map(printedItem);
  } catch {}
  return [textItem(line)];
}

function fileItem(path: string, bytes: Uint8Array): Item {
  if (/\.npy$/i.test(path)) {
    const { shape, data } = readNpy(bytes);
    return tensorItem(shape, data);
  }
  const rows = new TextDecoder().decode(bytes).split("\n").slice(0, -1);
  const cells = rows.map((row) => row.split(/[,\t]/).map(numberOf));
  return tensorItem([rows.length, cells[0]?.length ?? 0], cells.flat());
}

function largestFinite(numbers: ArrayLike<number>): number {
  let largest = 0;
  for (let i = 0; i < numbers.length; i++)
    if (Number.isFinite(numbers[i])) largest = Math.max(largest, Math.abs(numbers[i]));
  return largest;
}

function itemDifference(place: string, before: Item, after: Item, tolerance: number): string | undefined {
  if (before.form !== after.form || before.numbers.length !== after.numbers.length)
    return `${place}: was ${before.shown}, is now ${after.shown}`;
  const allowed = tolerance * largestFinite(before.numbers);
  for (let i = 0; i < before.numbers.length; i++) {
    const [was, is] = [before.numbers[i], after.numbers[i]];
    if (Object.is(was, is) || Math.abs(was - is) <= allowed) continue;
    return `${place}${before.placeOf(i)}: was ${spell(was)}, is now ${spell(is)}`;
  }
  return undefined;
}

const spell = (number: number): string => String(number).replace("Infinity", "inf").replace("NaN", "nan");

function lineDifference(place: string, before: string, after: string, tolerance: number): string | undefined {
  const [was, is] = [itemsOf(before), itemsOf(after)];
  if (was.length !== is.length) return `${place}: was ${quoted(before)}, is now ${quoted(after)}`;
  return was
    .map((item, i) => itemDifference(was.length > 1 ? `${place}, item ${i + 1}` : place, item, is[i], tolerance))
    .find(Boolean);
}

function printedDifference(before: string, after: string, tolerance: number): string | undefined {
  const [was, is] = [before, after].map((text) => (text === "" ? [] : text.replace(/\n$/, "").split("\n")));
  for (let i = 0; i < Math.max(was.length, is.length); i++) {
    if (was[i] === is[i]) continue;
    const place = `line ${i + 1} of the output`;
    if (i >= is.length) return `${place}: was ${quoted(was[i])}, is now missing`;
    if (i >= was.length) return `${place}: was not there, is now ${quoted(is[i])}`;
    const difference = lineDifference(place, was[i], is[i], tolerance);
    if (difference) return difference;
  }
  return undefined;
}

/** `tolerance` is a fraction of each tensor's largest finite magnitude. */
export function firstDifference(before: Outcome, after: Outcome, tolerance: number): string | undefined {
  if (before.status !== after.status) {
    const lastWords = (after.status === 0 ? before : after).stderr.trimEnd().split("\n").at(-1);
    return `the exit status was ${before.status}, is now ${after.status}${lastWords ? ` (${lastWords})` : ""}`;
  }
  const fileDifference = (path: string): string | undefined => {
    const [was, is] = [before.files.get(path), after.files.get(path)];
    if (!was || !is) return `the file ${path} is ${is ? "now written, and was not" : "no longer written"}`;
    return itemDifference(`the file ${path}`, fileItem(path, was), fileItem(path, is), tolerance);
  };
  const paths = new Set([...before.files.keys(), ...after.files.keys()]);
  return printedDifference(before.stdout, after.stdout, tolerance) ?? [...paths].map(fileDifference).find(Boolean);
}
