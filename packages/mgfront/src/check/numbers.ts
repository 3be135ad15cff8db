// Operands that stand for sizes, indices, axes and conditions.
import { type Builder, isStatic } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { asTensor, constantOf, shapeOf } from "../emit/datum.ts";
import { checkAtMost, type Length } from "../emit/lengths.ts";
import { reshape } from "../emit/structure.ts";
import { hint, quoted, reject } from "../errors.ts";
import { described, type Operand, originNotes } from "./operand.ts";

export function requireScalar(operand: Operand, what: string, advice?: string): void {
  if (shapeOf(operand.datum).length === 0) return;
  const message = `${what} must be a number, but got ${described(operand)}`;
  reject(operand.span, message, ...originNotes(operand), hint(advice));
}

/** A constant is checked now, and anything else when the program runs. */
export function wholeNumber(builder: Builder, operand: Operand, what: string, advice?: string): Length {
  requireScalar(operand, what, advice);
  const value = constantOf(operand.datum);
  if (value === undefined) return builder.value(mg.ToIndex, { input: asTensor(builder, operand.datum), what });
  if (!Number.isInteger(value)) {
    const rounding = Number.isFinite(value) && "round it with 'floor' or 'round'";
    reject(operand.span, `${what} must be a whole number, but got ${value}`, hint(rounding));
  }
  if (Math.abs(value) > 2 ** 53) reject(operand.span, `${what} must be within the limit of 2^53, but got ${value}`);
  // Adding 0 turns -0 into 0.
  return value + 0;
}

export function size(builder: Builder, operand: Operand): Length {
  const length = wholeNumber(builder, operand, "a size", "give each size as an argument of its own");
  if (typeof length === "number" && length < 0) reject(operand.span, `a size must be 0 or more, but got ${length}`);
  checkAtMost(builder, 0, length, "a size must be 0 or more");
  return length;
}

/** An axis of `owner`, counted from the start. */
export function axis(builder: Builder, operand: Operand, owner: Operand, advice?: string): number {
  const rank = shapeOf(owner.datum).length;
  const value = constantOf(operand.datum);
  if (advice && value !== undefined && !Number.isInteger(value)) {
    reject(operand.span, `an axis must be a whole number, but got ${value}`, hint(advice));
  }
  const given = wholeNumber(builder, operand, "an axis", advice);
  if (typeof given !== "number") {
    const message = `an axis must be a constant, but ${quoted(operand.span)} is known only at run time`;
    return reject(operand.span, message, ...originNotes(operand), hint(advice));
  }
  if (given >= -rank && given < rank) return given < 0 ? given + rank : given;
  const range = rank > 0 && `its axes are numbered from 0 to ${rank - 1}, or from ${-rank} to -1`;
  return reject(operand.span, `${described(owner)} has no axis ${given}`, ...originNotes(owner), hint(advice ?? range));
}

/** A value of exactly one element, as a scalar. */
export function soleElement(builder: Builder, operand: Operand, what: string, advice: string): mg.Tensor {
  if (shapeOf(operand.datum).some((each) => isStatic(each) && each !== 1)) {
    const message = `${what} must have exactly one element, but got ${described(operand)}`;
    reject(operand.span, message, ...originNotes(operand), hint(advice));
  }
  return reshape(builder, asTensor(builder, operand.datum), []);
}
