import { concatenate } from "@mountain-goat/ir-core";
import { counted, hint, noteAt, reject } from "../errors.ts";
import type { Expression, TensorLiteral } from "../syntax/tree.ts";
import { requireWithinLimits } from "./operand.ts";

const contents = (row: Expression): string =>
  row.kind === "tensor" ? `a row of ${counted(row.items.length, "entry", "entries")}` : "a single number";

/** The shape of a literal whose rows agree, and its entries in row-major order. */
export function flatten(literal: TensorLiteral): { shape: number[]; entries: readonly Expression[] } {
  const shape: number[] = [];
  const length = (row: Expression): number | undefined => (row.kind === "tensor" ? row.items.length : undefined);
  for (let level: readonly Expression[] = [literal]; ; ) {
    const [first] = level;
    const size = length(first);
    const odd = level.find((row) => length(row) !== size);
    if (odd) {
      const message = `this is ${contents(odd)}, but the first beside it is ${contents(first)}`;
      reject(odd, message, noteAt(first, "the first is here"), hint("all rows of a literal have the same length"));
    }
    if (size === undefined) return { shape, entries: level };
    if (size === 0) reject(first, "a literal needs at least one number in each row");
    shape.push(size);
    requireWithinLimits(shape, literal);
    level = concatenate(level.map((row) => (row.kind === "tensor" ? row.items : [])));
  }
}
