import type { Operation, Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { isProduct } from "../fusion/kernel-ops.ts";
import { tensorOperands } from "../tensors/tensor-code.ts";
import type { Layout } from "./layout.ts";

/** Products work on a whole block of rows at once. What follows them goes row by row. */
export interface Stage {
  readonly products: Operation[];
  readonly rowOps: Operation[];
}

export interface Stages {
  /** The inputs that are first copied, because something goes along their rows and those are not contiguous. */
  readonly gathered: readonly Value[];
  readonly list: readonly Stage[];
  /** The computed values whose block has to be in memory. */
  readonly held: ReadonlySet<Value>;
  /** Those of them that take the place of a product, and that product. */
  readonly heirs: ReadonlyMap<Value, Value>;
}

/** If all the row ops lead to the last one, and none but they need a product, its rows are spent when the last is written. */
function heirIn({ products, rowOps }: Stage, { outputs }: Layout): [Value, Value][] {
  const heir = rowOps.at(-1)?.results[0];
  const feedsOnlyRows = ({ users }: Value): boolean => users.every((user) => rowOps.includes(user));
  if (!heir || outputs.has(heir) || !rowOps.slice(0, -1).every((op) => feedsOnlyRows(op.results[0]))) return [];
  const spent = products.find(
    (op) => mg.Matmul.is(op) && op.results[0].type === heir.type && feedsOnlyRows(op.results[0]),
  );
  return spent ? [[heir, spent.results[0]]] : [];
}

export function planStages(layout: Layout): Stages {
  const { ops, inputs, outputs, widthOf } = layout;
  const list: Stage[] = [{ products: [], rowOps: [] }];
  const held = new Set<Value>();
  const stageOf = new Map<Value, number>();
  for (const op of ops) {
    const operands = tensorOperands(op).filter((operand) => stageOf.has(operand));
    const readyAt = (operand: Value): number =>
      (stageOf.get(operand) ?? 0) + Number(isProduct(op) && !mg.Matmul.is(operand.definingOp));
    const stage = Math.max(0, ...operands.map(readyAt));
    list[stage] ??= { products: [], rowOps: [] };
    list[stage][isProduct(op) ? "products" : "rowOps"].push(op);
    stageOf.set(op.results[0], stage);
    for (const operand of operands) if (stageOf.get(operand) !== stage) held.add(operand);
    if (mg.Matmul.is(op)) held.add(op.results[0]);
  }
  const summed = ops.flatMap((op) => mg.Gram.match(op)?.rhs ?? []);
  const alongRows = new Set([
    ...summed,
    ...list.flatMap(({ rowOps }) => rowOps.flatMap(tensorOperands)),
    ...outputs.keys(),
  ]);
  const gathered = [...inputs].filter(
    ([value, { columnStride }]) =>
      alongRows.has(value) && columnStride !== 1 && (columnStride !== 0 || summed.includes(value as mg.Tensor)),
  );
  const heirs = list
    .flatMap((stage) => heirIn(stage, layout))
    .filter(([heir, spent]) => held.has(heir) && widthOf(heir) === widthOf(spent));
  return { gathered: gathered.map(([value]) => value), list, held, heirs: new Map(heirs) };
}
