import eigen from "../../prelude/eigen.mg?raw";
import factor from "../../prelude/factor.mg?raw";
import networks from "../../prelude/networks.mg?raw";
import spread from "../../prelude/spread.mg?raw";
import { SourceFile, type Span } from "../syntax/source.ts";

class Prelude extends SourceFile {}

const PARTS = { spread, networks, factor, eigen };

export const preludeSource = (): SourceFile => new Prelude("<prelude>", Object.values(PARTS).join("\n"));

/** The same stretch of text, in the file of the package's prelude/ folder that it came from. */
export function inPreludeFile(span: Span): Span | undefined {
  let passed = 0;
  for (const [name, text] of Object.entries(PARTS)) {
    const [start, end] = [span.start - passed, span.end - passed];
    if (end <= text.length) return { source: new SourceFile(`${name}.mg`, text), start, end };
    passed += text.length + 1;
  }
  return undefined;
}

export const isInPrelude = ({ source }: Span): boolean => source instanceof Prelude;
