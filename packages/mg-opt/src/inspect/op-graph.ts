import { booleanOption, definePass, integerOption, type Operation, typesOf, type Value } from "@mountain-goat/ir-core";

const quoted = (lines: readonly string[]): string =>
  `"${lines.map((line) => line.replace(/["\\]/g, "\\$&")).join("\\n")}"`;

export const viewOpGraph = definePass({
  name: "view-op-graph",
  summary: "Draw the flow of data for Graphviz, on standard error",
  options: {
    maxLabelLen: integerOption("Cut the text of a type or an attribute after this many characters", 20),
    printAttrs: booleanOption("Show attributes", true),
    printResultTypes: booleanOption("Show the types of results", true),
    printDataFlowEdges: booleanOption("Draw an arrow from each value to its users", true),
    printControlFlowEdges: booleanOption("Draw a dashed arrow from each op to the next"),
  },
  run(root, options, { log }) {
    const [lines, edges]: string[][] = [[], []];
    const nodes = new Map<Operation | Value, string>();
    const nodeOf = (thing: Operation | Value): string =>
      nodes.get(thing) ?? (nodes.set(thing, `v${nodes.size}`).get(thing) as string);
    const cut = (text: string): string =>
      text.length > options.maxLabelLen ? `${text.slice(0, options.maxLabelLen)}...` : text;
    const draw = (op: Operation, indent: string): void => {
      const heading = options.printResultTypes ? `${op.name} : (${cut(typesOf(op.results).join(", "))})` : op.name;
      const attributes = Object.entries(options.printAttrs ? op.attributes : {}).map(
        ([name, value]) => `${name}: ${cut(String(value))}`,
      );
      const hasRegions = op.regions.length > 0;
      if (hasRegions) lines.push(`${indent}subgraph cluster_${nodeOf(op)} {`);
      const inner = hasRegions ? `${indent}  ` : indent;
      lines.push(
        `${inner}${nodeOf(op)} [label = ${quoted([heading, ...attributes])}, shape = ${hasRegions ? "plain" : "ellipse"}];`,
      );
      for (const value of options.printDataFlowEdges ? op.operands : [])
        edges.push(`  ${nodeOf(value.definingOp ?? value)} -> ${nodeOf(op)} [style = solid];`);
      if (options.printControlFlowEdges && op.previous)
        edges.push(`  ${nodeOf(op.previous)} -> ${nodeOf(op)} [style = dashed];`);
      for (const block of op.regions.flatMap((region) => region.blocks)) {
        for (const argument of block.arguments)
          lines.push(`${inner}${nodeOf(argument)} [label = "arg${argument.position}", shape = ellipse];`);
        for (const child of block.ops) draw(child, inner);
      }
      if (hasRegions) lines.push(`${indent}}`);
    };
    draw(root, "  ");
    log(`digraph G {\n${lines.concat(edges).join("\n")}\n}\n`);
    return false;
  },
});
