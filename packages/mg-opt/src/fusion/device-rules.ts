// What one kernel for a GPU may hold. Its threads meet only within a block, so it is less than on the CPU.
import type { Operation, Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { rankOf } from "../tensors/tensor-code.ts";
import type { FusionRules } from "./group-ops.ts";
import { isColumnReduction, isComputation, isView } from "./kernel-ops.ts";

const standsAlone = (op: Operation): boolean => [mg.Gram, mg.Take, mg.AddAt, mg.Cumsum].some((each) => each.is(op));

const fills = (op: Operation): boolean => mg.Iota.is(op) || (mg.Reshape.is(op) && rankOf(op.uses[0].value) === 0);

/** A launch may pass 4,096 bytes, and some are for sizes and scratch. */
const MOST_PARAMETER_BYTES = 3584;

/** At worst a tensor in memory takes a descriptor of five words, an offset, and a stride for each axis. */
function parameterBytes(ops: readonly Operation[]): number {
  const values = new Set(ops.flatMap((op) => [...op.operands, ...op.results]));
  return [...values].reduce((bytes, value) => bytes + 8 * (rankOf(value) > 0 ? 6 + rankOf(value) : 1), 0);
}

function allows(ops: readonly Operation[]): boolean {
  if (ops.some(standsAlone) || parameterBytes(ops) > MOST_PARAMETER_BYTES) return false;
  const head = ops.find((op) => mg.Matmul.is(op) || isColumnReduction(op));
  if (!head) return true;
  const members = new Set(ops);
  const isComputed = ({ definingOp: op }: Value): boolean =>
    op !== undefined && (members.has(op) || (isView(op) && isComputed(op.uses[0].value)));
  const stretches = (op: Operation): boolean =>
    mg.Broadcast.is(op)
      ? isComputed(op.uses[0].value)
      : op.operands.some(({ definingOp: source }) => source && isView(source) && stretches(source));
  const axis = mg.Reduce.match(head)?.axis;
  const goesWithHead = (op: Operation): boolean =>
    mg.Matmul.is(op)
      ? op === head && !op.operands.some(isComputed)
      : !mg.Reduce.is(op) || mg.Reduce.view(op).axis === axis;
  return ops.every((op) => goesWithHead(op) && !stretches(op));
}

/** A product, or reductions down the columns, share a kernel only with elementwise ops that all have one shape. */
export const DEVICE_RULES: FusionRules = {
  computes: (op) => isComputation(op) || ((standsAlone(op) || fills(op)) && rankOf(op.results[0]) > 0),
  allows,
};
