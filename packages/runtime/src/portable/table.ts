// Delimited text, read a record at a time into a matrix.
import { exactDigits, nonFiniteName } from "./digits.ts";
import type { Tensor } from "./host.ts";
import {
  cellsOf,
  chooseDelimiter,
  DELIMITERS,
  hasNumber,
  isWord,
  meansMissing,
  readRecords,
  type TextRecord,
} from "./records.ts";
import { byteString, DataError, parseNumber, readable } from "./sources.ts";

const SAMPLE_RECORDS = 20;
const SAMPLE_BYTES = 1 << 20;
const LONGEST_SHOWN = 40;
const MOST_CLASSES_LISTED = 10;

export interface Table extends Tensor {
  readonly firstLine: number;
}

type Note = (text: string) => void;

const clipped = (bytes: string): string => readable(bytes.slice(0, LONGEST_SHOWN));

const cellError = (cell: string, cause: string, line: number, column: number): DataError =>
  new DataError(`'${clipped(cell)}${cell.length > LONGEST_SHOWN ? "..." : ""}' ${cause}`, line, column + 1);

const emptyError = (line: number, column: number): DataError =>
  new DataError("the cell is empty; write nan for a missing value", line, column + 1);

/** The rows from the first that has a number on. */
class Rows {
  private readonly firstCells: readonly string[];
  /** The columns that hold data. A sheet's margins are empty columns that the header does not name. */
  private readonly start: number;
  private readonly end: number;
  private readonly elements: number[] = [];
  /** For each column of words, their numbers in order of appearance. */
  private readonly classes: (Map<string, number> | undefined)[] = [];
  private lineWithPoint = 0;
  private lineWithComma = 0;

  constructor(
    private readonly first: TextRecord,
    header: TextRecord | undefined,
    private readonly delimiter: string,
    private readonly note: Note,
  ) {
    this.firstCells = cellsOf(first, delimiter);
    const names = header ? cellsOf(header, delimiter) : [];
    const used = this.firstCells.map((cell, column) => Boolean(cell || names[column]));
    this.start = used.indexOf(true);
    this.end = used.lastIndexOf(true) + 1;
    // A first row of nothing but "NA" or "5%" has no number in it, and must not vanish unseen.
    if (header && names.length >= used.length && !names.some((name) => isWord(name) && !meansMissing(name)))
      note(`line ${header.line} has no number in it, and is skipped as a header: ${clipped(header.text)}`);
  }

  add(record: TextRecord): void {
    const cells = cellsOf(record, this.delimiter);
    const width = this.firstCells.length;
    const shared = Math.min(cells.length, width);
    for (let column = 0; column < shared; column++) {
      if (column >= this.start && column < this.end) this.elements.push(this.read(cells[column], record.line, column));
      else if (cells[column]) throw emptyError(this.first.line, column); // it was no margin after all
    }
    if (cells.length === width) return;
    const found = `${cells.length} cell${cells.length === 1 ? "" : "s"}`;
    throw new DataError(`the row has ${found}, but line ${this.first.line} has ${width}`, record.line, shared + 1);
  }

  finish(): Table {
    const columns = this.end - this.start;
    const data = Float64Array.from(this.elements);
    for (const [place, classes] of this.classes.slice(this.start).entries())
      if (classes) this.sortClasses(classes, data, place);
    return { shape: [data.length / columns, columns], data, firstLine: this.first.line };
  }

  private read(cell: string, line: number, column: number): number {
    const number = parseNumber(cell);
    if (number !== undefined) {
      if (this.classes[column]) {
        // The first row made this a column of words, and is the likelier to be wrong.
        const cause = `is not a number, though line ${line} has one in this column`;
        throw cellError(this.firstCells[column], cause, this.first.line, column);
      }
      this.checkDecimalMark(cell, line, column);
      return number;
    }
    if (cell === "") throw emptyError(line, column);
    if (line === this.first.line) this.classes[column] = new Map();
    const classes = this.classes[column];
    if (!classes || !isWord(cell)) throw cellError(cell, "is not a number", line, column);
    const known = classes.get(cell) ?? classes.size;
    classes.set(cell, known);
    return known;
  }

  /** 1,234 and 1.234 can each be a thousand times what they seem. */
  private checkDecimalMark(cell: string, line: number, column: number): void {
    if (cell.includes(".")) this.lineWithPoint ||= line;
    if (cell.includes(",")) this.lineWithComma ||= line;
    if (!this.lineWithComma) return;
    if (this.delimiter !== ";")
      throw cellError(cell, "is not a number; a decimal comma needs semicolons between the cells", line, column);
    if (!this.lineWithPoint) return;
    const marks = `line ${this.lineWithPoint} has a decimal point and line ${this.lineWithComma} a decimal comma`;
    throw cellError(cell, `is ambiguous: ${marks}`, line, column);
  }

  private sortClasses(classes: ReadonlyMap<string, number>, data: Float64Array, column: number): void {
    const words = [...classes.keys()].sort();
    const sorted = new Float64Array(words.length);
    for (const [place, word] of words.entries()) sorted[classes.get(word) as number] = place;
    for (let at = column; at < data.length; at += this.end - this.start) data[at] = sorted[data[at]];
    const listed = words.slice(0, MOST_CLASSES_LISTED).map((word, place) => `${place} = ${clipped(word)}`);
    if (words.length > listed.length) listed.push(`... (${words.length} in all)`);
    this.note(`column ${column + 1} holds words, read as class numbers: ${listed.join(", ")}`);
  }
}

export function readTable(bytes: Uint8Array, note: Note): Table {
  const records = readRecords(byteString(bytes));
  const noData = (): DataError => new DataError("no data: no line has a cell that is a number");
  let header: TextRecord | undefined;
  // The first records decide the delimiter together, so that a title such as "Run 2" cannot.
  const sample: TextRecord[] = [];
  for (let length = 0; sample.length < SAMPLE_RECORDS && length < SAMPLE_BYTES; ) {
    const record = records.next().value;
    if (!record) break;
    if (sample.length > 0 || DELIMITERS.some((delimiter) => hasNumber(record, delimiter))) {
      sample.push(record);
      length += record.text.length;
    } else header = record;
  }
  if (sample.length === 0) throw noData();

  const delimiter = chooseDelimiter(sample);
  let rows: Rows | undefined;
  for (const part of [sample, records]) {
    for (const record of part) {
      if (!rows && hasNumber(record, delimiter)) rows = new Rows(record, header, delimiter, note);
      if (rows) rows.add(record);
      else header = record;
    }
  }
  if (!rows) throw noData();
  return rows.finish();
}

export function writeTable({ shape, data }: Tensor, delimiter: string): string {
  const columns = shape.length === 2 ? shape[1] : 1;
  const cell = (value: number, place: number): string =>
    (Number.isFinite(value) ? exactDigits(value) : nonFiniteName(value)) + ((place + 1) % columns ? delimiter : "\n");
  return Array.from(data, cell).join("");
}
