// The staircase: stages and their passes, with those that changed nothing folded away.
import { counted, html } from "../dom.ts";
import type { Listing, Snapshot } from "../messages.ts";
import type { Pointer } from "./pointer.ts";

const STAGE_TITLES = ["Tensors", "To loops", "To the llvm dialect", "LLVM IR", "Assembly"];

const isQuiet = ({ listing, hasFailed, stage }: Snapshot): boolean => !listing && !hasFailed && stage < 5;

export class StepsView {
  private steps: readonly Snapshot[] = [];
  private selected = "";
  private readonly opened = new Set<string>();
  private badges: [HTMLElement, Listing][] = [];

  constructor(
    private readonly root: HTMLElement,
    private readonly pointer: Pointer,
    private readonly onSelect: (key: string) => void,
  ) {
    root.onkeydown = (event) => {
      const distance = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity }[event.key];
      if (distance === undefined || event.altKey) return;
      event.preventDefault();
      this.move(distance);
    };
  }

  show(steps: readonly Snapshot[], selected: string): void {
    const hadFocus = this.root.contains(document.activeElement);
    const hasMoved = selected !== this.selected;
    [this.steps, this.selected, this.badges] = [steps, selected, []];
    const largest = Math.max(1, ...steps.map(({ listing }) => listing?.ops ?? 0));
    const stages = STAGE_TITLES.flatMap((title, i) => {
      const own = steps.filter(({ stage }) => stage === i + 1);
      if (own.length === 0) return [];
      const quiet = own.filter(isQuiet);
      const isOpen = this.opened.has(title);
      const shown = own.filter((step) => isOpen || !isQuiet(step) || step.key === selected);
      const heading = html("h3", {}, html("b", {}, String(i + 1)), title);
      const fold = quiet.length > 0 ? [this.fold(title, quiet.length, isOpen)] : [];
      return html("section", {}, heading, ...shown.map((step) => this.row(step, largest)), ...fold);
    });
    this.root.replaceChildren(...stages);
    const current = this.root.querySelector<HTMLElement>("[aria-current=true]");
    if (hadFocus) current?.focus({ preventScroll: true });
    if (hasMoved) current?.scrollIntoView({ block: "nearest" });
    this.light();
  }

  /** Among the steps in sight. */
  move(distance: number): void {
    const keys = [...this.root.querySelectorAll<HTMLButtonElement>(".step")].map(({ value }) => value);
    const key = keys[Math.max(0, Math.min(keys.indexOf(this.selected) + distance, keys.length - 1))];
    if (key) this.onSelect(key);
  }

  /** Says how many ops of each step came from the line that is pointed at. */
  light(): void {
    for (const [badge, { origins, places }] of this.badges) {
      const isLit = places.map((lines) => this.pointer.lights(lines));
      let count = 0;
      for (const origin of origins) if (origin >= 0 && isLit[origin]) count++;
      badge.textContent = count > 0 ? count.toLocaleString("en") : "";
    }
  }

  private row(step: Snapshot, largest: number): HTMLElement {
    const { key, name, summary, listing, hasFailed } = step;
    const isSelected = key === this.selected;
    const badge = html("mark", { title: "ops from the line pointed at" });
    if (listing) this.badges.push([badge, listing]);
    const size = hasFailed ? "failed" : listing?.ops ? listing.ops.toLocaleString("en") : "";
    const row = html(
      "button",
      {
        class: `step ${hasFailed ? "failed" : isQuiet(step) ? "quiet" : ""}`,
        value: key,
        title: summary,
        "aria-current": isSelected,
        tabindex: isSelected ? 0 : -1,
        style: `--size: ${(listing?.ops ?? 0) / largest}`,
      },
      html("span", { class: "name" }, name),
      badge,
      html("small", { title: "ops" }, size),
    );
    row.onclick = () => this.onSelect(key);
    return row;
  }

  private fold(title: string, count: number, isOpen: boolean): HTMLElement {
    const text = `${counted(count, "pass", "passes")} changed nothing`;
    const button = html("button", { class: "fold", "aria-expanded": isOpen }, text);
    button.onclick = () => {
      if (!this.opened.delete(title)) this.opened.add(title);
      this.show(this.steps, this.selected);
    };
    return button;
  }
}
