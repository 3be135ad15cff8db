import type { Interned } from "../ir/interned.ts";
import { isOpaque } from "../ir/opaque.ts";
import { DEEPEST_NESTING, type Scanner } from "./scanner.ts";

/** How long and how deep a value would be with its aliases spelled out. */
interface Extent {
  length: number;
  depth: number;
}

/** An alias may stand for this much more text than the whole file has. Each line could otherwise double it. */
const MOST_EXTRA_TEXT = 2 ** 22;

/** The aliases that a file has defined so far, by their names with `#` or `!`. */
export class AliasTable {
  readonly values = new Map<string, Interned>();
  readonly kept = new Set<string>();
  private readonly extents = new Map<string, Extent>();
  private current: Extent | undefined;

  constructor(private readonly scanner: Scanner) {}

  get isDefining(): boolean {
    return this.current !== undefined;
  }

  define(name: string, position: number, parseValue: () => Interned): void {
    const { scanner } = this;
    if (this.values.has(name)) scanner.fail(`redefinition of alias '${name}'`, position);
    const extent = { length: 0, depth: 0 };
    this.current = extent;
    const value = parseValue();
    this.current = undefined;
    extent.length += scanner.wordEnd - position;
    if (extent.depth > DEEPEST_NESTING) scanner.fail(`nested more than ${DEEPEST_NESTING} levels deep`, position);
    if (extent.length > scanner.text.length + MOST_EXTRA_TEXT) {
      scanner.fail(`alias '${name}' stands for too much text: ${extent.length} characters`, position);
    }
    if (isOpaque(value)) this.kept.add(name);
    this.values.set(name, value);
    this.extents.set(name, extent);
  }

  /** With `keep`, the use will be printed by name. */
  use(name: string, { keep = false } = {}): Interned | undefined {
    const { current } = this;
    const extent = this.extents.get(name);
    if (extent && keep) this.kept.add(name);
    if (extent && current) {
      current.depth = Math.max(current.depth, extent.depth + Math.max(this.scanner.depth, Number(keep)));
      if (!keep) current.length += extent.length;
    }
    return this.values.get(name);
  }
}
