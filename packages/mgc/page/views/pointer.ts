export type Pane = "source" | "listing" | "graph";

/** The lines of the source that are pointed at: by the mouse while it is over something, else by the last cursor. */
export class Pointer {
  private pinned: readonly number[] = [];
  private hovered: readonly number[] | undefined;

  /** `from` is the pane that should not scroll; none should when the mouse has only left. */
  constructor(private readonly onChange: (from: Pane | undefined) => void) {}

  get lines(): readonly number[] {
    return this.hovered ?? this.pinned;
  }

  /** Whether an op from these lines is lit. */
  lights(lines: readonly number[]): boolean {
    return lines.includes(this.lines[0]);
  }

  hover(from: Pane, lines: readonly number[] | undefined): void {
    this.hovered = lines?.length ? lines : undefined;
    this.onChange(this.hovered || from === "source" ? from : undefined);
  }

  pin(from: Pane, lines: readonly number[]): void {
    [this.pinned, this.hovered] = [lines, undefined];
    this.onChange(from);
  }
}
