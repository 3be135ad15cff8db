// The functions that MLIR's runner libraries give a program, under their names and with their output.
import { general } from "./digits.ts";
import { type Layout, memrefHeader, memrefText } from "./formats.ts";
import { denseStrides, elementCount, type Host } from "./host.ts";
import { formatPrintf, type PrintfArgument } from "./printf.ts";

type Element = number | bigint;

/** `data` is dense and row-major, whatever the layout. A float of any width is its value. */
export interface RunnerMemRef extends Layout {
  readonly data: ArrayLike<Element>;
}

export type RunnerArgument = PrintfArgument | RunnerMemRef;

/** An `i64` result is a bigint. */
export type RunnerFunction = (host: Host, args: readonly RunnerArgument[]) => Element | undefined;

interface ElementKind {
  spell(element: Element): string;
  /** Relative. Without one, elements must be equal. */
  readonly tolerance?: number;
}

const MOST_REPORTED = 10;

const signed = (element: Element): string => String(BigInt.asIntN(64, BigInt(element)));
const unsigned = (element: Element): string => String(BigInt.asUintN(64, BigInt(element)));
const float = (element: Element): string => general(Number(element));

const ELEMENT_KINDS: Readonly<Record<string, ElementKind>> = {
  I8: { spell: (element) => formatPrintf("%c", [element]) },
  I16: { spell: signed },
  I32: { spell: signed },
  I64: { spell: signed },
  Ind: { spell: unsigned },
  F16: { spell: float },
  BF16: { spell: float },
  F32: { spell: float, tolerance: 1e-6 },
  F64: { spell: float, tolerance: 1e-12 },
};

const printing =
  <Argument extends RunnerArgument>(text: (argument: Argument) => string): RunnerFunction =>
  (host, [argument]) =>
    void host.stdout(text(argument as Argument));

function agrees({ tolerance }: ElementKind, actual: Element, expected: Element): boolean {
  if (tolerance === undefined) return actual === expected;
  const [x, y] = [Number(actual), Number(expected)];
  return Number.isFinite(x) && Number.isFinite(y) && Math.abs(x - y) <= tolerance * Math.abs(y);
}

function offsetOf({ shape, offset = 0, strides = denseStrides(shape) }: Layout, place: number): number {
  const indices = denseStrides(shape).map((stride, axis) => Math.floor(place / stride) % shape[axis]);
  return indices.reduce((sum, index, axis) => sum + index * strides[axis], offset);
}

/** How many elements differ, or -1 if the layouts do. */
function countDifferences(host: Host, kind: ElementKind, [actual, expected]: readonly RunnerMemRef[]): bigint {
  if (memrefHeader(actual) !== memrefHeader(expected)) {
    host.stderr(memrefHeader(actual) + memrefHeader(expected));
    return -1n;
  }
  let differences = 0n;
  for (let place = 0, count = elementCount(actual.shape); place < count; place++) {
    const [x, y] = [actual.data[place], expected.data[place]];
    if (agrees(kind, x, y) || ++differences > MOST_REPORTED) continue;
    host.stderr(`${kind.spell(x)} != ${kind.spell(y)} offset = ${offsetOf(actual, place)}\n`);
  }
  return differences;
}

function memrefFunctions([name, kind]: [string, ElementKind]): [string, RunnerFunction][] {
  const printer = (title: string): RunnerFunction =>
    printing((memref: RunnerMemRef) => title + memrefText(memref, (at) => kind.spell(memref.data[at])));
  const ranks = name === "F32" ? [0, 1, 2, 3, 4] : [1];
  return [
    [`printMemref${name}`, printer("Unranked Memref ")],
    [`printMemrefShape${name}`, printing((memref: RunnerMemRef) => `Unranked Memref ${memrefHeader(memref)}\n`)],
    [`verifyMemRef${name}`, (host, args) => countDifferences(host, kind, args as RunnerMemRef[])],
    ...ranks.map((rank): [string, RunnerFunction] => [`printMemref${rank}d${name}`, printer("Memref ")]),
  ];
}

const scalarFunctions: Readonly<Record<string, RunnerFunction>> = {
  printI64: printing(signed),
  printU64: printing(unsigned),
  printF64: printing(float),
  printF32: printing(float),
  printF16: printing(float),
  printBF16: printing(float),
  printString: printing(String),
  printOpen: printing(() => "( "),
  printClose: printing(() => " )"),
  printComma: printing(() => ", "),
  printNewline: printing(() => "\n"),
  printFlops: (host, [flops]) => void host.stderr(formatPrintf("%f GFLOPS\n", [Number(flops) / 1e9])),
  nanoTime: () => BigInt(Math.round((performance.timeOrigin + performance.now()) * 1e6)),
  rtclock: () => (performance.timeOrigin + performance.now()) / 1e3,
};

/** By name, less any `_mlir_ciface_`. A memref is one argument, ranked or not. */
export const runnerFunctions: ReadonlyMap<string, RunnerFunction> = new Map([
  ...Object.entries(scalarFunctions),
  ...Object.entries(ELEMENT_KINDS).flatMap(memrefFunctions),
]);
