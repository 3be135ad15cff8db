// The dataflow graph. A large one is shown a part at a time, since nobody can read it whole, nor lay it out quickly.
import { byId, html } from "../dom.ts";
import type { Graph, GraphNode } from "../messages.ts";
import { draw, type Part } from "./graph-drawing.ts";
import type { Pointer } from "./pointer.ts";

const NODES_IN_A_PART = 50;

function partsOf(graph: Graph): Part[] {
  const { nodes, groups } = graph;
  const splitsKernel = (end: number): boolean => {
    const { group } = nodes[end];
    return group !== undefined && group === nodes[end - 1].group && groups[group].isKernel;
  };
  const parts: Part[] = [];
  for (let start = 0, end = 0; start < nodes.length; start = end) {
    end = Math.min(start + NODES_IN_A_PART, nodes.length);
    while (end < nodes.length && end < start + 2 * NODES_IN_A_PART && splitsKernel(end)) end++;
    parts.push({ graph, start, end });
  }
  return parts;
}

const titleOf = ({ graph: { name, nodes }, start, end }: Part): string =>
  end - start === nodes.length ? name : `${name}: ops ${start + 1} to ${end} of ${nodes.length}`;

export class GraphView {
  private readonly canvas = byId("canvas");
  private readonly chooser = byId<HTMLSelectElement>("part");
  private graphs: readonly Graph[] | undefined;
  private parts: readonly Part[] = [];
  private boxes = new Map<SVGElement, GraphNode>();

  constructor(private readonly pointer: Pointer) {
    this.chooser.onchange = () => this.drawPart();
  }

  show(graphs: readonly Graph[]): void {
    if (graphs === this.graphs) return;
    this.graphs = graphs;
    this.parts = graphs.flatMap(partsOf);
    const chosen = Math.max(0, Math.min(this.chooser.selectedIndex, this.parts.length - 1));
    this.chooser.replaceChildren(...this.parts.map((part) => html("option", {}, titleOf(part))));
    this.chooser.selectedIndex = chosen;
    this.chooser.hidden = this.parts.length < 2;
    this.drawPart();
  }

  light(shouldReveal: boolean): void {
    const { pointer } = this;
    for (const [box, { lines }] of this.boxes) box.classList.toggle("lit", pointer.lights(lines));
    if (!shouldReveal) return;
    const holdsLit = ({ graph, start, end }: Part): boolean =>
      graph.nodes.slice(start, end).some(({ lines }) => pointer.lights(lines));
    const index = this.canvas.querySelector(".lit") ? -1 : this.parts.findIndex(holdsLit);
    if (index >= 0) {
      this.chooser.selectedIndex = index;
      this.drawPart();
    }
    const lit = this.canvas.querySelectorAll(".lit");
    lit[lit.length - 1]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  private drawPart(): void {
    const part = this.parts[this.chooser.selectedIndex];
    const { picture, boxes } = part
      ? draw(part)
      : { picture: html("p", {}, "This program has no ops on tensors."), boxes: new Map<SVGElement, GraphNode>() };
    this.boxes = boxes;
    for (const [box, { lines }] of boxes) {
      box.onmouseenter = () => this.pointer.hover("graph", lines);
      box.onmouseleave = () => this.pointer.hover("graph", undefined);
      box.onfocus = () => this.pointer.pin("graph", lines);
    }
    this.canvas.replaceChildren(picture);
    this.canvas.scrollLeft = (this.canvas.scrollWidth - this.canvas.clientWidth) / 2;
    this.light(false);
  }
}
