// How tensors flow through each function. A call of a fused kernel is drawn as the ops inside it.
import { type Block, type Operation, StringAttr, SymbolRefAttr, TensorType, type Value } from "@mountain-goat/ir-core";
import type { Graph, GraphGroup, GraphNode } from "../messages.ts";
import type { LineFinder } from "./listing.ts";

const isTensor = ({ type }: Value): boolean => type instanceof TensorType;

function shapeOf(value: Value | undefined): string {
  if (!value) return "";
  return /^tensor<(.*)x\w+>$/.exec(String(value.type))?.[1].replaceAll("x", "×") ?? "scalar";
}

function textOf({ attributes }: Operation, name: string): string | undefined {
  const attribute = attributes[name];
  if (attribute instanceof SymbolRefAttr) return attribute.path[0];
  return attribute instanceof StringAttr ? attribute.value : undefined;
}

/** The op's value to four digits, if it is finite. */
function numberIn({ attributes }: Operation): string | undefined {
  const number = Number(/^(?:dense<)?(-?\d+\.[\de+-]*)/i.exec(String(attributes.value))?.[1]);
  return Number.isFinite(number) ? String(Number(number.toPrecision(4))) : undefined;
}

function labelOf(op: Operation): string {
  const name = op.name.replace(/^\w+\./, "");
  if (name === "scalar") return `${textOf(op, "op")} ${numberIn(op) ?? "number"}`;
  if (name === "constant" && shapeOf(op.results[0]) === "scalar") return numberIn(op) ?? name;
  const detail = ["callee", "name", "kind", "op"].map((key) => textOf(op, key)).find(Boolean);
  return detail ? `${name} ${detail}` : name;
}

function graphOf(func: Operation, kernels: ReadonlyMap<string | undefined, Operation>, linesOf: LineFinder): Graph {
  const nodes: GraphNode[] = [];
  const groups: GraphGroup[] = [];
  const makers = new Map<Value, readonly number[]>();
  const makersOf = (values: readonly Value[]): number[] => [
    ...new Set(values.flatMap((each) => makers.get(each) ?? [])),
  ];

  /** A kernel that several calls share has the lines of the first, so the others lend it theirs. */
  let borrowed: readonly number[] | undefined;
  const drawn = new Set<Operation>();

  function add(op: Operation, label: string, reads: readonly Value[], makes: readonly Value[], group?: number): void {
    const inputs = makersOf(reads);
    const kind = makes.length === 0 ? "sink" : inputs.length === 0 ? "source" : "op";
    nodes.push({ label, type: shapeOf(makes[0]), kind, lines: borrowed ?? linesOf(op.location), inputs, group });
    for (const value of makes) makers.set(value, [nodes.length - 1]);
  }

  function addKernel(call: Operation, kernel: Operation, parent?: number): void {
    const [body] = kernel.regions[0].blocks;
    const group = groups.push({ label: textOf(kernel, "sym_name") ?? "", isKernel: true, parent }) - 1;
    for (const [i, argument] of body.arguments.entries()) makers.set(argument, makersOf([call.operands[i]]));
    borrowed = drawn.has(kernel) ? linesOf(call.location) : undefined;
    drawn.add(kernel);
    for (const op of body.ops.slice(0, -1)) addOp(op, group);
    borrowed = undefined;
    for (const [i, value] of (body.last?.operands ?? []).entries()) makers.set(call.results[i], makersOf([value]));
  }

  /** A loop or a branch: its tensors enter by its blocks' arguments, and leave by their terminators. */
  function addControl(op: Operation, parent?: number): void {
    const group = groups.push({ label: labelOf(op), isKernel: false, parent }) - 1;
    const blocks = op.regions.flatMap((region) => region.blocks);
    let incoming = op.operands.filter(isTensor);
    for (const block of blocks) {
      for (const [i, argument] of block.arguments.filter(isTensor).entries()) {
        add(op, "carried", incoming.slice(i, i + 1), [argument], group);
      }
      for (const inner of block.ops.slice(0, -1)) addOp(inner, group);
      incoming = yielded(block);
    }
    const exits = op.name === "scf.while" ? blocks.slice(0, 1) : blocks;
    for (const [i, result] of op.results.filter(isTensor).entries()) {
      const reads = exits.flatMap((block) => yielded(block).slice(i, i + 1));
      add(op, "yield", reads, [result], group);
    }
  }

  function addOp(op: Operation, group?: number): void {
    const kernel = kernels.get(textOf(op, "callee"));
    const [reads, makes] = [op.operands.filter(isTensor), op.results.filter(isTensor)];
    if (kernel) addKernel(op, kernel, group);
    else if (op.regions.length > 0) addControl(op, group);
    else if (reads.length + makes.length > 0 && op.name !== "tensor.dim") add(op, labelOf(op), reads, makes, group);
  }

  for (const block of func.regions[0].blocks) {
    for (const argument of block.arguments.filter(isTensor)) add(func, `argument ${argument.position}`, [], [argument]);
    for (const op of block.ops) addOp(op);
  }
  return { name: textOf(func, "sym_name") ?? "", nodes, groups };
}

const yielded = (block: Block): Value[] => block.last?.operands.filter(isTensor) ?? [];

/** `main` comes first. */
export function graphsOf(module: Operation, linesOf: LineFinder): Graph[] {
  const functions = module.regions[0].blocks.flatMap((block) => block.ops).filter((op) => op.name === "func.func");
  const isKernel = (func: Operation): boolean => "mg.kernel" in func.attributes && func.regions[0].blocks.length === 1;
  const kernels = new Map(functions.filter(isKernel).map((func) => [textOf(func, "sym_name"), func]));
  return functions
    .filter((func) => !isKernel(func))
    .map((func) => graphOf(func, kernels, linesOf))
    .filter(({ nodes }) => nodes.length > 0)
    .sort((a, b) => Number(b.name === "main") - Number(a.name === "main"));
}
