// What a kernel is made of. It works row by row: a row is the last axis, and all its values share the other axes.
import type { Operation, Value } from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";
import { isElementwise } from "../emit/arithmetic.ts";
import { isTensor, rankOf } from "../tensors/tensor-code.ts";

/** On a function: it is one kernel, with no side effect and no check. */
export const KERNEL = "mg.kernel";

export const isKernel = (op: Operation | undefined): boolean => op?.attributes[KERNEL] !== undefined;

/** An op that only says where its elements are. A kernel reads through it, with no copy. */
export const isView = (op: Operation | undefined): boolean =>
  mg.Broadcast.is(op) ||
  mg.Permute.is(op) ||
  mg.Transpose.is(op) ||
  (tensor.Cast.is(op) && op?.operands.every(isTensor) === true);

export function isColumnReduction(op: Operation | undefined): boolean {
  const reduce = mg.Reduce.match(op);
  return reduce !== undefined && reduce.axis !== reduce.input.type.rank - 1;
}

/** Scalars are computed outside kernels, as plain numbers. */
export const isComputation = (op: Operation): boolean =>
  (isElementwise(op) || mg.Reduce.is(op) || mg.Matmul.is(op)) && rankOf(op.results[0]) > 0;

/** Whether each row of the op's result needs only the same row of this operand. */
export function followsRows(op: Operation, operand: Value): boolean {
  if (!isTensor(operand) || rankOf(operand) !== rankOf(op.results[0])) return false;
  if (mg.Matmul.is(op)) return op.uses[1].value !== operand;
  if (!mg.Broadcast.is(op)) return !mg.Permute.is(op) && !mg.Transpose.is(op);
  const { shape } = (op.results[0] as mg.Tensor).type;
  return operand.type.shape.slice(0, -1).every((size, axis) => size !== 1 || shape[axis] === 1);
}
