// Delimited text, cut into records and cells. All text here is byte strings.
import { DataError, parseNumber } from "./sources.ts";

export const DELIMITERS = [",", ";", "\t", " "];

/** A line, or several if a quoted cell has line breaks in it. */
export interface TextRecord {
  readonly text: string;
  readonly line: number;
}

const NO_BREAK_SPACE = "\xC2\xA0";
const FAILED_FORMULA = /^[ \t]*#(N\/A|DIV\/0!|VALUE!|REF!|NUM!|NAME\?|NULL!)/;
const FILLERS = new Set([...DELIMITERS, '"', "\x1A"]);

const BINARY_KINDS = [
  ["\xFF\xFE", "this is UTF-16 text; save it as UTF-8"],
  ["\xFE\xFF", "this is UTF-16 text; save it as UTF-8"],
  ["\x93NUMPY", "this is NumPy's format, which needs a path that ends in .npy"],
  ["PK\x03\x04", "this is a zip archive, such as .xlsx or .npz; save it as CSV or .npy"],
  ["\x1F\x8B", "this is compressed; unpack it first"],
];

function binaryError(start: string, line: number): DataError {
  const kind = BINARY_KINDS.find(([magic]) => start.startsWith(magic));
  return kind ? new DataError(kind[1]) : new DataError("a NUL byte: this is not UTF-8 text", line);
}

const isBlank = (character: string): boolean => character === " " || character === "\t";

/** A spreadsheet's failed formula also starts with #, and its row must not vanish. */
const isComment = (text: string): boolean => /^[ \t]*#/.test(text) && !FAILED_FORMULA.test(text);

function hasContent(text: string): boolean {
  for (const character of text) if (!FILLERS.has(character)) return true;
  return false;
}

/** Only a quote at the start of a cell opens one, so that 5" is five inches. */
function endsInQuotes(line: string, startsOpen: boolean): boolean {
  let isOpen = startsOpen;
  for (let at = line.indexOf('"'); at >= 0; at = line.indexOf('"', at + 1)) {
    if (isOpen && line[at + 1] === '"') at++;
    else isOpen = !isOpen && (at === 0 || DELIMITERS.includes(line[at - 1]));
  }
  return isOpen;
}

/** Passes over comments and lines with nothing in their cells. */
export function* readRecords(file: string): Generator<TextRecord, undefined> {
  const lines = file.split(/\r\n?|\n/);
  let count = 0;
  const nextLine = (start = lines[count]): string => {
    if (lines[count++].includes("\0")) throw binaryError(start, count);
    return lines[count - 1];
  };
  while (count < lines.length) {
    let text = nextLine().replace(/^\xEF\xBB\xBF/, "   ");
    if (isComment(text) || !hasContent(text)) continue;
    const line = count;
    for (let isOpen = endsInQuotes(text, false); isOpen; isOpen = endsInQuotes(lines[count - 1], true)) {
      if (count === lines.length) throw new DataError("a quote is never closed", line);
      text += ` ${nextLine(text)}`;
    }
    let end = text.length;
    while (isBlank(text[end - 1])) end--;
    yield { text: text.slice(0, end), line };
  }
}

function trimmed(text: string): string {
  for (let start = 0, end = text.length; ; ) {
    if (start < end && isBlank(text[start])) start++;
    else if (start < end && isBlank(text[end - 1])) end--;
    else if (end - start >= 2 && text.startsWith(NO_BREAK_SPACE, start)) start += 2;
    else if (end - start >= 2 && text.endsWith(NO_BREAK_SPACE, end)) end -= 2;
    else return text.slice(start, end);
  }
}

/** Less their padding and quotes. */
export function cellsOf({ text }: TextRecord, delimiter: string): string[] {
  const endsCell = (character: string): boolean => (delimiter === " " ? isBlank(character) : character === delimiter);
  const cells: string[] = [];
  for (let start = 0, end = 0; start <= text.length; start = end + 1) {
    while (text[start] === " " || (text[start] === "\t" && delimiter !== "\t")) start++;
    for (end = start; text[end] === '"'; ) end = text.indexOf('"', end + 1) + 1 || text.length;
    while (end < text.length && !endsCell(text[end])) end++;
    const cell = trimmed(text.slice(start, end));
    cells.push(cell.length >= 2 && cell.startsWith('"') && cell.endsWith('"') ? trimmed(cell.slice(1, -1)) : cell);
  }
  return cells;
}

/** Of UTF-8's lead bytes, C2 and E2 start the signs: currencies, the minus, the spaces. */
const LETTER = /[A-Za-z\xC3-\xE1\xE3-\xFF]/;

/** "setosa", "type 2", ">50K" and "1st" are words. "12%", "$5", "3.5 kg" and "2024-01-31" are numbers gone wrong. */
export function isWord(cell: string): boolean {
  if (/^\d/.test(cell)) return /^\d+[A-Za-z]+$/.test(cell);
  return cell !== "" && (!/\d/.test(cell) || (LETTER.test(cell) && !/^[-+.]/.test(cell)));
}

export const meansMissing = (cell: string): boolean =>
  /^(na|n\/a|null|none|\?)$/i.test(cell) || FAILED_FORMULA.test(cell);

const isNumber = (cell: string): boolean => parseNumber(cell) !== undefined;

export const hasNumber = (record: TextRecord, delimiter: string): boolean => cellsOf(record, delimiter).some(isNumber);

/** How many records it makes into titles, and then sound rows as wide as the last. */
function scoreOf(sample: readonly TextRecord[], delimiter: string): number {
  const rows = sample.map((record) => cellsOf(record, delimiter));
  if (delimiter !== "," && !rows.some((cells) => cells.length > 1 && cells.some(isNumber))) return -Infinity;
  const last = rows[rows.length - 1];
  let isTitle = last.some(isNumber);
  let score = 0;
  for (const cells of rows) {
    const isData = cells.some(isNumber);
    const hasNonsense = cells.some((cell) => cell !== "" && !isNumber(cell) && !isWord(cell));
    isTitle &&= !isData && !hasNonsense;
    score += Number(isTitle) + Number(isData && cells.length === last.length) - Number(hasNonsense);
  }
  return score;
}

/** The first wins a tie. */
export function chooseDelimiter(sample: readonly TextRecord[]): string {
  const scores = DELIMITERS.map((delimiter) => scoreOf(sample, delimiter));
  return DELIMITERS[scores.indexOf(Math.max(...scores))];
}
