// What a kernel is made of. It works row by row: a row is the last axis, and all its values share the other axes.
import { DYNAMIC, type Operation, type Shape, sameElements, type Value } from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";
import { isElementwise } from "../emit/arithmetic.ts";
import { isAlias } from "../memory/lifetimes.ts";
import { isTensor, rankOf } from "../tensors/tensor-code.ts";

/** On a function: it is one kernel, with no side effect and no check. */
export const KERNEL = "mg.kernel";

export const isKernel = (op: Operation | undefined): boolean => op?.attributes[KERNEL] !== undefined;

const withoutOnes = ({ type }: mg.Tensor): Shape => type.shape.filter((size) => size !== 1);

/** A view that is its input's whole buffer, in order: a cast, or a reshape that only adds and drops axes of size 1. */
export function isRelabelling(op: Operation | undefined): boolean {
  if (!op || !isAlias(op)) return false;
  const [from, to] = [op.uses[0].value, op.results[0]].map((value) => withoutOnes(value as mg.Tensor));
  return tensor.Cast.is(op) || (sameElements(from, to) && from.filter((size) => size === DYNAMIC).length <= 1);
}

/** An op that only says where its elements are. A kernel reads through it, with no copy. */
export const isView = (op: Operation | undefined): boolean =>
  mg.Broadcast.is(op) || mg.Permute.is(op) || mg.Transpose.is(op) || mg.Slice.is(op) || isRelabelling(op);

export function isColumnReduction(op: Operation | undefined): boolean {
  const reduce = mg.Reduce.match(op);
  return reduce !== undefined && reduce.axis !== reduce.input.type.rank - 1;
}

/** An op whose result is known only once all the rows are done. */
export const spansRows = (op: Operation | undefined): boolean => isColumnReduction(op) || mg.Gram.is(op);

/** An op that reads whole blocks of rows from memory. */
export const isProduct = (op: Operation | undefined): boolean => mg.Matmul.is(op) || mg.Gram.is(op);

/** Scalars are computed, and put in place, outside kernels, as plain numbers. */
export function isComputation(op: Operation): boolean {
  if (mg.Update.is(op)) return rankOf(op.uses[1].value) > 0;
  return (isElementwise(op) || mg.Reduce.is(op) || isProduct(op)) && rankOf(op.results[0]) > 0;
}

/** Whether each row of the op's result needs only the same row of this operand. */
export function followsRows(op: Operation, operand: Value): boolean {
  if (!isTensor(operand) || rankOf(operand) !== rankOf(op.results[0])) return false;
  if (mg.Matmul.is(op)) return op.uses[1].value !== operand;
  if (mg.Update.is(op)) return op.uses[0].value !== operand;
  if (!mg.Broadcast.is(op)) return !isView(op) || tensor.Cast.is(op);
  const { shape } = (op.results[0] as mg.Tensor).type;
  return operand.type.shape.slice(0, -1).every((size, axis) => size !== 1 || shape[axis] === 1);
}
