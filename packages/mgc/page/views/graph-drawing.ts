// Draws a stretch of a function's dataflow.
import dagre from "@dagrejs/dagre";
import { svg } from "../dom.ts";
import type { Graph, GraphNode } from "../messages.ts";

/** The nodes of a graph from `start` up to `end`. */
export interface Part {
  readonly graph: Graph;
  readonly start: number;
  readonly end: number;
}

interface Point {
  readonly x: number;
  readonly y: number;
}

const [CHARACTER_WIDTH, NODE_HEIGHT] = [7.3, 24];

function layOut({ graph: { nodes, groups }, start, end }: Part) {
  const layout = new dagre.graphlib.Graph({ compound: true });
  layout.setGraph({ nodesep: 18, edgesep: 12, ranksep: 14, marginx: 44, marginy: 24 });
  const [shown, outlined] = [new Map<number, GraphNode>(), new Set<number>()];
  const addNode = (id: number, node: GraphNode): void => {
    shown.set(id, node);
    layout.setNode(`n${id}`, {
      width: `${node.label} ${node.type}`.length * CHARACTER_WIDTH + 16,
      height: NODE_HEIGHT,
    });
  };
  const enclose = (name: string, group: number | undefined): void => {
    if (group === undefined) return;
    if (!outlined.has(group)) {
      outlined.add(group);
      layout.setNode(`g${group}`, {});
      enclose(`g${group}`, groups[group].parent);
    }
    layout.setParent(name, `g${group}`);
  };
  for (let id = start; id < end; id++) {
    addNode(id, nodes[id]);
    enclose(`n${id}`, nodes[id].group);
    for (const input of nodes[id].inputs) {
      if (!shown.has(input)) addNode(input, { ...nodes[input], label: `↑ ${nodes[input].label}`, kind: "source" });
      layout.setEdge(`n${input}`, `n${id}`, {});
    }
  }
  dagre.layout(layout);
  return { layout, shown, outlined };
}

/** A smooth line that is drawn towards each inner point. */
function pathThrough(points: readonly Point[]): string {
  const at = ({ x, y }: Point): string => `${x.toFixed(1)},${y.toFixed(1)}`;
  const curves = points.slice(1, -1).map((point, i) => {
    const next = points[i + 2];
    return `Q${at(point)} ${at(i + 3 === points.length ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  });
  return `M${at(points[0])}${curves.join("")}`;
}

export function draw(part: Part): { picture: SVGElement; boxes: Map<SVGElement, GraphNode> } {
  const { layout, shown, outlined } = layOut(part);
  const frameOf = (name: string) => {
    const { x = 0, y = 0, width, height } = layout.node(name);
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  const outlines = [...outlined]
    .sort((a, b) => a - b)
    .map((id) => {
      const [{ label, isKernel }, frame] = [part.graph.groups[id], frameOf(`g${id}`)];
      const caption = svg("text", { x: frame.x + frame.width - 4, y: frame.y - 3 }, isKernel ? "" : label);
      const outline = svg("rect", { ...frame, rx: 9 }, svg("title", {}, label));
      return svg("g", { class: isKernel ? "kernel" : "control" }, outline, caption);
    });
  const edges = layout
    .edges()
    .map((edge: { v: string; w: string }) => svg("path", { class: "edge", d: pathThrough(layout.edge(edge).points) }));
  const boxes = new Map<SVGElement, GraphNode>();
  for (const [id, node] of shown) {
    const frame = frameOf(`n${id}`);
    const middle = { x: frame.x + frame.width / 2, y: frame.y + frame.height / 2 };
    const text = svg("text", middle, node.label, svg("tspan", {}, node.type && ` ${node.type}`));
    const box = svg("rect", { ...frame, rx: node.kind === "op" ? 5 : NODE_HEIGHT / 2 });
    boxes.set(svg("g", { class: `node ${node.kind}`, tabindex: 0 }, box, text), node);
  }
  const head = { id: "head", viewBox: "0 0 6 6", refX: 6, refY: 3, markerWidth: 5, markerHeight: 5, orient: "auto" };
  const { width = 0, height = 0 } = layout.graph();
  const picture = svg(
    "svg",
    { width, viewBox: `0 0 ${width} ${height}`, style: `min-width: ${width * 0.7}px` },
    svg("marker", head, svg("path", { d: "M0,0L6,3L0,6z" })),
    ...outlines,
    ...edges,
    ...boxes.keys(),
  );
  return { picture, boxes };
}
