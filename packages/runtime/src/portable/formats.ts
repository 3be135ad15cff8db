// The three print formats. Each is a style of one walk over a tensor's elements.
import { exactDigits, general, nonFiniteName } from "./digits.ts";
import { denseStrides, elementCount, type Tensor } from "./host.ts";

const MOST_PLAIN_ELEMENTS = 1000;
const PLAIN_EDGE = 3;

interface Style {
  /** If not 0, how many entries are visited at each end of a longer axis. */
  readonly edge?: number;
  separator(axis: number): string;
  element(offset: number, column: number): string;
}

const visitedEntries = (size: number, edge: number): number => (edge > 0 ? Math.min(size, 2 * edge) : size);

function nested(shape: readonly number[], { edge = 0, separator, element }: Style): string {
  const strides = denseStrides(shape);
  const from = (axis: number, offset: number, column: number): string => {
    if (axis === shape.length) return element(offset, column);
    const length = visitedEntries(shape[axis], edge);
    const skipped = shape[axis] - length;
    const entries = Array.from({ length }, (_, entry) =>
      from(axis + 1, offset + (entry < edge ? entry : entry + skipped) * strides[axis], entry),
    );
    if (skipped > 0) entries.splice(edge, 0, "...");
    return `[${entries.join(separator(axis))}]`;
  };
  return from(0, 0, 0);
}

/** The offset and strides are only shown. */
export interface Layout {
  readonly shape: readonly number[];
  readonly offset?: number;
  readonly strides?: readonly number[];
}

export const memrefHeader = ({ shape, offset = 0, strides = denseStrides(shape) }: Layout): string =>
  `base@ = 0x0 rank = ${shape.length} offset = ${offset} sizes = [${shape.join(", ")}] strides = [${strides.join(", ")}]`;

export function memrefText(layout: Layout, element: (offset: number) => string): string {
  const rank = layout.shape.length;
  const separator = (axis: number): string => (axis + 1 < rank ? ", \n" : ", ") + " ".repeat(axis + 1);
  const data = nested(layout.shape, { separator, element });
  return `${memrefHeader(layout)} data = \n${rank === 0 ? `[${data}]` : data}\n`;
}

/** The widest edge that keeps the output short, or 0 for a tensor that is short as it is. */
function plainEdge(shape: readonly number[]): number {
  const isShort = (edge: number): boolean =>
    elementCount(shape.map((size) => visitedEntries(size, edge))) <= MOST_PLAIN_ELEMENTS;
  if (isShort(0)) return 0;
  let edge = PLAIN_EDGE;
  while (edge > 1 && !isShort(edge)) edge--;
  return edge;
}

function plainTensor({ shape, data }: Tensor, startsLine: boolean): string {
  const [rank, count, edge] = [shape.length, elementCount(shape), plainEdge(shape)];
  const hasSeveralLines = rank > 1 && count > shape[rank - 1];
  const widths: number[] = [];
  const style: Style = {
    edge,
    // Rows go on lines of their own, and matrices have an empty line between them.
    separator: (axis) => (axis === rank - 1 ? ", " : `,${axis === rank - 2 ? "\n" : "\n\n"}${" ".repeat(axis + 1)}`),
    element(offset, column) {
      const text = Number.isNaN(data[offset]) ? "nan" : general(data[offset]);
      widths[column] = Math.max(widths[column] ?? 0, text.length);
      return text.padStart(widths[column]);
    },
  };
  if (hasSeveralLines) nested(shape, style); // learns the columns' widths
  const lead = startsLine ? "" : hasSeveralLines ? "\n" : " ";
  const bracketsHideShape = edge > 0 || (count === 0 && rank > 1);
  return lead + (count === 0 ? "[]" : nested(shape, style)) + (bracketsHideShape ? ` (shape ${shape.join("x")})` : "");
}

const jsonNumber = (value: number): string =>
  Number.isFinite(value) ? exactDigits(value) : `"${nonFiniteName(value)}"`;

function jsonCharacter(character: string): string {
  const isControl = character < " " && character !== "\n" && character !== "\t";
  if (isControl) return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(character).slice(1, -1);
}

export interface Format {
  tensor(tensor: Tensor, startsLine: boolean): string;
  text(text: string, startsLine: boolean): string;
  readonly lineEnd: string;
  readonly emptyLine: string;
}

export const formats: ReadonlyMap<string, Format> = new Map(
  Object.entries<Format>({
    plain: {
      tensor: plainTensor,
      text: (text, startsLine) => (startsLine ? text : ` ${text}`),
      lineEnd: "\n",
      emptyLine: "\n",
    },
    json: {
      tensor: ({ shape, data }, startsLine) =>
        (startsLine ? "[" : ", ") + nested(shape, { separator: () => ", ", element: (at) => jsonNumber(data[at]) }),
      text: (text, startsLine) => `${startsLine ? "[" : ", "}"${Array.from(text, jsonCharacter).join("")}"`,
      lineEnd: "]\n",
      emptyLine: "[]\n",
    },
    memref: {
      tensor: (tensor) => `Unranked Memref ${memrefText(tensor, (at) => general(tensor.data[at]))}`,
      text: (text) => `${text}\n`,
      lineEnd: "",
      emptyLine: "",
    },
  }),
);
