// The steps, and whichever view of the selected one is chosen.
import type { Bundle } from "../../src/explore-bundle.ts";
import { byId, counted, tabs } from "../dom.ts";
import type { Graph, Listing, Snapshot } from "../messages.ts";
import { GraphView } from "./graph-view.ts";
import { ListingView } from "./listing-view.ts";
import type { Pane, Pointer } from "./pointer.ts";
import { StepsView } from "./steps-view.ts";

export interface Result {
  readonly steps: readonly Snapshot[];
  readonly graphs: readonly Graph[];
  /** The program or its passes are no longer those that clang was given. */
  readonly isEdited: boolean;
  /** The text in the editors has an error, so these steps are of an earlier one. */
  readonly isStale: boolean;
}

const NO_TEXT: Listing = { text: "", origins: [], places: [], ops: 0 };

export class ResultPane {
  readonly stepsView: StepsView;
  private readonly listingView: ListingView;
  readonly chooseView: (name: string) => void;
  private readonly graphView: GraphView;
  private readonly assembly: Snapshot;
  /** After an edit, its lines are no longer those of the source. */
  private readonly outdatedAssembly: Snapshot;
  private result: Result = { steps: [], graphs: [], isEdited: false, isStale: false };
  private wanted: Snapshot | undefined;
  private view = "ir";

  constructor(
    private readonly bundle: Bundle,
    pointer: Pointer,
  ) {
    const listing = "text" in bundle.assembly ? bundle.assembly : undefined;
    this.assembly = { key: "clang", stage: 5, name: "clang", summary: `For ${bundle.cpu}`, passes: Infinity, listing };
    this.outdatedAssembly = { ...this.assembly, listing: listing && { ...listing, places: [] } };
    this.listingView = new ListingView(byId("listing"), pointer);
    this.graphView = new GraphView(pointer);
    this.stepsView = new StepsView(byId("steps"), pointer, (key) => {
      this.wanted = this.steps.find((step) => step.key === key);
      this.chooseView(this.view === "graph" ? "ir" : this.view);
    });
    this.chooseView = tabs(byId("views"), (name) => {
      this.view = name;
      this.render();
    });
  }

  private get steps(): Snapshot[] {
    return [...this.result.steps, this.result.isEdited ? this.outdatedAssembly : this.assembly];
  }

  /** If the step that the user chose is gone, the nearest before it. */
  get selected(): Snapshot {
    const { steps, wanted } = this;
    if (!wanted) return steps[0];
    const nearest = steps.findLast(({ passes, stage }) => passes <= wanted.passes && stage <= wanted.stage);
    return steps.find(({ key }) => key === wanted.key) ?? nearest ?? steps[0];
  }

  /** Whether `steps` get as far as the selection, so that showing them would not take it away. */
  isReachedBy(steps: readonly Snapshot[]): boolean {
    return !this.wanted || this.wanted.stage === 5 || steps.some(({ key }) => key === this.wanted?.key);
  }

  show(result: Result): void {
    this.result = result;
    this.render();
  }

  light(from: Pane | undefined): void {
    this.stepsView.light();
    if (this.view === "graph") this.graphView.light(from === "source");
    else this.listingView.light(from === "source");
  }

  goToNextLit(): void {
    if (this.view === "graph") this.chooseView("ir");
    this.listingView.goToNextLit();
  }

  private render(): void {
    const { steps, selected, view, result } = this;
    this.stepsView.show(steps, selected.key);
    const isGraph = view === "graph";
    byId("graph").hidden = !isGraph;
    byId("listing").hidden = isGraph;
    byId("result").classList.toggle("stale", result.isStale || (selected.stage === 5 && !isGraph && result.isEdited));
    byId("notice").textContent = this.notice(selected);
    if (isGraph) {
      const kernels = result.graphs.flatMap(({ groups }) => groups).filter(({ isKernel }) => isKernel);
      this.caption(
        "dataflow",
        kernels.length > 0 ? `${counted(kernels.length, "kernel")}, outlined in blue` : "Nothing is fused",
      );
      this.graphView.show(result.graphs);
      this.graphView.light(false);
      return;
    }
    this.caption(selected.name, selected.summary);
    const before = steps.slice(0, steps.indexOf(selected)).findLast((step) => step.listing)?.listing;
    const listing = selected.listing ?? (selected.stage < 5 && before ? before : NO_TEXT);
    const language = selected.stage === 5 ? "assembly" : selected.stage === 4 && selected.listing ? "llvm" : "mlir";
    const isDiff = view === "diff" && selected.stage < 4 && !selected.hasFailed;
    this.listingView.show(`${selected.key} ${isDiff}`, listing, language, isDiff ? before : undefined);
    this.listingView.light(false);
  }

  private caption(name: string, summary: string): void {
    byId("step-name").textContent = name;
    byId("step-summary").textContent = summary;
    byId("step-summary").title = summary;
  }

  private notice({ stage, listing, hasFailed }: Snapshot): string {
    const { assembly } = this.bundle;
    if (stage === 5 && this.view !== "graph") {
      if ("missing" in assembly) return `There is no assembly: ${assembly.missing}.`;
      return this.result.isEdited ? "Outdated: this is from before your edits. Run mgc explore again to renew it." : "";
    }
    if (this.result.isStale) return "This is the last version that compiled.";
    if (this.view === "graph") return "";
    if (hasFailed) return "This step failed. Here is the IR that it was given.";
    if (!listing) return "This pass changed nothing.";
    return this.view === "diff" && (stage === 1 || stage >= 4)
      ? "This step is a new language, so it is shown whole."
      : "";
  }
}
