// A pane of code whose lines can be pointed at and lit. CodeMirror draws only the lines in sight, and so do we.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, drawSelection, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Problem } from "../messages.ts";
import { LANGUAGES, type LanguageName } from "./languages.ts";

/** The classes of a line, by its number. */
type Painter = (line: number) => string;

const repaint = StateEffect.define<Painter>();
const painter = StateField.define<Painter>({
  create: () => () => "",
  update: (old, { effects }) => effects.findLast((effect) => effect.is(repaint))?.value ?? old,
});

function paintedLines({ state, viewportLineBlocks }: EditorView): DecorationSet {
  const marks: Range<Decoration>[] = [];
  for (const { from } of viewportLineBlocks) {
    const classes = state.field(painter)(state.doc.lineAt(from).number);
    if (classes.trim()) marks.push(Decoration.line({ class: classes }).range(from));
  }
  return Decoration.set(marks);
}

interface Options {
  readonly label: string;
  /** Without it, the text cannot be edited. */
  onEdit?(): void;
  /** The mouse is over a line, or has left. */
  onHover?(line: number | undefined): void;
  onCursor?(line: number): void;
}

export class CodeView {
  readonly view: EditorView;
  private hovered: number | undefined;

  constructor(
    parent: HTMLElement,
    private readonly options: Options,
  ) {
    this.view = new EditorView({ parent });
    this.view.scrollDOM.onmousemove = ({ clientY }) => {
      const height = clientY - this.view.documentTop;
      const { from, bottom } = this.view.lineBlockAtHeight(height);
      this.hover(height > bottom ? undefined : this.view.state.doc.lineAt(from).number);
    };
    this.view.scrollDOM.onmouseleave = () => this.hover(undefined);
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** An edit, which can be undone. */
  set text(insert: string) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  load(doc: string, language: LanguageName, numberOf: (line: number) => string = String): void {
    const { label, onEdit, onCursor } = this.options;
    const extensions: Extension = [
      LANGUAGES[language],
      syntaxHighlighting(classHighlighter),
      language === "passes" ? [] : lineNumbers({ formatNumber: numberOf }),
      onEdit
        ? [history(), bracketMatching(), EditorView.lineWrapping]
        : [EditorState.readOnly.of(true), highlightSelectionMatches()],
      drawSelection(),
      keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap, ...searchKeymap]),
      painter,
      EditorView.decorations.of(paintedLines),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
        if (docChanged) onEdit?.();
        if (selectionSet) onCursor?.(state.doc.lineAt(state.selection.main.head).number);
      }),
    ];
    this.view.setState(EditorState.create({ doc, extensions }));
  }

  paint(classesOf: Painter): void {
    this.view.dispatch({ effects: repaint.of(classesOf) });
  }

  /** Scrolls to the first of these lines, unless one of them is in sight. */
  reveal(lines: readonly number[]): void {
    const { view } = this;
    const { doc } = view.state;
    const { scrollTop, clientHeight } = view.scrollDOM;
    const lineAt = (height: number): number => doc.lineAt(view.lineBlockAtHeight(height).from).number;
    const [top, bottom] = [lineAt(scrollTop), lineAt(scrollTop + clientHeight - 2 * view.defaultLineHeight)];
    if (lines.length > 0 && !lines.some((line) => top <= line && line <= bottom)) this.scrollTo(lines[0]);
  }

  scrollTo(line: number): void {
    this.view.dispatch({ effects: EditorView.scrollIntoView(this.offsetOf(line), { y: "start", yMargin: 60 }) });
  }

  goTo(line: number, column = 1): void {
    this.view.focus();
    this.view.dispatch({ selection: { anchor: this.offsetOf(line, column) }, scrollIntoView: true });
  }

  mark(problems: readonly Problem[]): void {
    const diagnostics = problems.flatMap(({ severity, message, place }) => {
      if (!place) return [];
      const { line, column, length } = place;
      return { severity, message, from: this.offsetOf(line, column), to: this.offsetOf(line, column + length) };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  private offsetOf(line: number, column = 1): number {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    return Math.min(from + Math.max(column - 1, 0), to);
  }

  private hover(line: number | undefined): void {
    if (line === this.hovered) return;
    this.hovered = line;
    this.options.onHover?.(line);
  }
}
