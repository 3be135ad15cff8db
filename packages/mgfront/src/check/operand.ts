// A checked expression, and the words that messages use for it.
import { type Diagnostic, isStatic, type Shape } from "@mountain-goat/ir-core";
import { type Datum, shapeOf } from "../emit/datum.ts";
import { excerpt, type Mark, noteAt, quoted, reject } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { type Span, textOf } from "../syntax/source.ts";

export interface Operand {
  readonly datum: Datum;
  readonly span: Span;
  /** For a name: the `let` or the parameter that bound it. */
  readonly origin?: Span;
  /** For a sum whose last term is a constant: that term. It gives `a[i:i + 2]` a static size. */
  readonly addend?: number;
  /** Whether it is written as a comparison. */
  readonly isMask?: boolean;
}

/** Undefined stands for a part with an error that has been reported, and whatever uses it stays silent. */
export type Checked = Operand | undefined;

export const allSound = <T>(parts: readonly (T | undefined)[]): readonly T[] | undefined =>
  parts.every((part) => part !== undefined) ? parts : undefined;

export function shapeText(shape: Shape): string {
  if (shape.length === 0) return "a scalar";
  return shape.length === 1 ? `a vector of ${shape[0]}` : shape.join("x");
}

/** `'w' (2x3)`. */
export const described = ({ span, datum }: Operand): string => `${quoted(span)} (${shapeText(shapeOf(datum))})`;

/** For an operand that would fit the other way round. */
export function transposeAdvice({ span }: Operand): string {
  const inner = /^transpose\((\w+)\)$/.exec(textOf(span))?.[1];
  return `'${inner ?? `transpose(${excerpt(span)})`}' would fit`;
}

/** Where the names among the operands got their shapes. */
export function originNotes(...operands: readonly Operand[]): Diagnostic[] {
  return operands.flatMap(({ span, datum, origin }, position) => {
    const isFirst = operands.findIndex((other) => other.origin === origin) === position;
    return origin && isFirst ? [noteAt(origin, `${quoted(span)} is ${shapeText(shapeOf(datum))} from here`)] : [];
  });
}

/** Refuses a shape that no tensor may have. */
export function requireWithinLimits(shape: Shape, mark: Mark): void {
  if (shape.length > LIMITS.rank) reject(mark, `this has rank ${shape.length}, and the limit is ${LIMITS.rank}`);
  if (shape.filter(isStatic).reduce((count, size) => count * size, 1) > LIMITS.elements) {
    reject(mark, `${shapeText(shape)} has more than the limit of 2^${Math.log2(LIMITS.elements)} elements`);
  }
}
