// What the readers of both formats need.

/** A data file's fault. A line or a column of 0 is left out of the message. */
export class DataError extends Error {
  constructor(cause: string, line = 0, column = 0) {
    super(line === 0 ? cause : `line ${line}${column === 0 ? "" : `, column ${column}`}: ${cause}`);
  }
}

export const hasEnding = (path: string, ending: string): boolean => path.toLowerCase().endsWith(ending);

/** A character per byte. Files are read so, for a file in any encoding to keep its words apart and in C's order. */
export const byteString = (bytes: Uint8Array): string => new TextDecoder("utf-16le").decode(new Uint16Array(bytes));

/** A byte string as the text that it encodes. */
export const readable = (bytes: string): string =>
  new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));

export const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

const TYPESET_MINUS = "\xE2\x88\x92";
const DECIMAL = /^[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?$/i;

/** The number that a whole byte string spells, with a point or a comma for its decimal mark. */
export function parseNumber(bytes: string): number | undefined {
  const text = bytes.replaceAll(TYPESET_MINUS, "-");
  if (DECIMAL.test(text)) return Number(text.replace(",", "."));
  if (/^[-+]?nan$/i.test(text)) return Number.NaN;
  if (/^[-+]?inf(inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  return undefined;
}
