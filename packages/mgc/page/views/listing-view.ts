// The text of a step, or its difference from the step before.
import type { Listing } from "../messages.ts";
import { CodeView } from "./code-view.ts";
import { differenceOf, type Row, rowsOf } from "./difference.ts";
import type { LanguageName } from "./languages.ts";
import type { Pointer } from "./pointer.ts";

export class ListingView {
  private readonly code: CodeView;
  private rows: readonly Row[] = [];
  private shown: { listing?: Listing; before?: Listing; key?: string } = {};

  constructor(
    parent: HTMLElement,
    private readonly pointer: Pointer,
  ) {
    this.code = new CodeView(parent, {
      label: "IR of the selected step",
      onHover: (line) => pointer.hover("listing", line ? this.rows[line - 1]?.lines : undefined),
      onCursor: (line) => queueMicrotask(() => pointer.pin("listing", this.rows[line - 1]?.lines ?? [])),
    });
    this.code.load("", "mlir");
  }

  /** With `before`, the difference. While `key` stays the same, so does the place in the text. */
  show(key: string, listing: Listing, language: LanguageName, before?: Listing): void {
    if (listing === this.shown.listing && before === this.shown.before) return;
    const { scrollDOM } = this.code.view;
    const top = key === this.shown.key ? scrollDOM.scrollTop : 0;
    this.shown = { listing, before, key };
    const rows = before ? differenceOf(before, listing) : rowsOf(listing);
    this.rows = rows;
    const signs = { added: "+", removed: "−", gap: "", same: undefined };
    const numberOf = (line: number): string => {
      const row = rows[line - 1];
      return row ? (signs[row.kind] ?? String(row.number)) : String(listing.origins.length);
    };
    this.code.load(before ? rows.map(({ text }) => text).join("\n") : listing.text, language, numberOf);
    scrollDOM.scrollTop = top;
    this.light(top === 0);
  }

  light(shouldReveal: boolean): void {
    const { rows, pointer } = this;
    this.code.paint((line) => {
      const { kind = "same", lines = [] } = rows[line - 1] ?? {};
      return `${kind === "same" ? "" : kind} ${pointer.lights(lines) ? "lit" : ""}`;
    });
    if (shouldReveal) this.code.reveal(this.litLines());
  }

  /** Puts the cursor on the next run of lit lines, and after the last on the first. */
  goToNextLit(): void {
    const { doc, selection } = this.code.view.state;
    const here = doc.lineAt(selection.main.head).number;
    const starts = this.litLines().filter((line, i, all) => all[i - 1] !== line - 1);
    const lines = this.pointer.lines;
    this.code.goTo(starts.find((line) => line > here) ?? starts[0] ?? here);
    queueMicrotask(() => this.pointer.pin("listing", lines)); // not the lines of the op that we have landed on
  }

  private litLines(): number[] {
    const lit: number[] = [];
    for (const [i, { lines }] of this.rows.entries()) if (this.pointer.lights(lines)) lit.push(i + 1);
    return lit;
  }
}
