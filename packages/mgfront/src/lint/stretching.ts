import type { Diagnostic } from "@mountain-goat/ir-core";
import { described, type Operand, originNotes, shapeText } from "../check/operand.ts";
import { isInPrelude } from "../check/prelude-text.ts";
import { type Datum, shapeOf } from "../emit/datum.ts";
import { excerpt, hint, type Mark, warningAt } from "../errors.ts";

const rankOf = ({ datum }: Operand): number => shapeOf(datum).length;

/** An axis of size 1, or one that is missing, has grown. */
function isStretched({ datum }: Operand, result: Datum): boolean {
  const [shape, whole] = [shapeOf(datum), shapeOf(result)];
  return whole.some((size, axis) => size !== 1 && (shape[axis + shape.length - whole.length] ?? 1) === 1);
}

/** For an elementwise operation: a column minus a vector is a whole table, and nothing else would say so. */
export function stretchWarning(operands: readonly Operand[], result: Datum, mark: Mark): Diagnostic | undefined {
  if (isInPrelude(mark)) return undefined;
  const tensors = operands.filter((operand) => rankOf(operand) > 0);
  if (new Set(tensors.map(rankOf)).size < 2 || !tensors.every((each) => isStretched(each, result))) return undefined;
  const lower = tensors.reduce((a, b) => (rankOf(b) < rankOf(a) ? b : a));
  const advice =
    rankOf(lower) === 1 && shapeOf(result).length === 2
      ? `to pair them up, write 'reshape(${excerpt(lower.span)}, -1, 1)'; for every pair, 'reshape(${excerpt(lower.span)}, 1, -1)'`
      : "if that is meant, reshape them to one rank";
  const message = `${tensors.map(described).join(" and ")} stretch each other, to ${shapeText(shapeOf(result))}`;
  return warningAt(mark, message, ...originNotes(...tensors), hint(advice));
}
