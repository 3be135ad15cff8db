import { type FileLocation, fileLocation } from "@mountain-goat/ir-core";

export class SourceFile {
  private readonly lineStarts = [0];

  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) this.lineStarts.push(end + 1);
  }

  locate(offset: number): FileLocation {
    let [line, after] = [0, this.lineStarts.length];
    while (after - line > 1) {
      const middle = (line + after) >> 1;
      if (this.lineStarts[middle] <= offset) line = middle;
      else after = middle;
    }
    return fileLocation(this.file, line + 1, offset - this.lineStarts[line] + 1);
  }

  offsetOf({ line, column }: FileLocation): number {
    return this.lineStarts[line - 1] + column - 1;
  }
}

/** A stretch of a file. Every token and every node of the syntax tree is one. */
export interface Span {
  readonly source: SourceFile;
  readonly start: number;
  readonly end: number;
}

export const spanning = ({ source, start }: Span, { end }: Span): Span => ({ source, start, end });
export const textOf = ({ source, start, end }: Span): string => source.text.slice(start, end);
export const locationOf = ({ source, start }: Span): FileLocation => source.locate(start);
