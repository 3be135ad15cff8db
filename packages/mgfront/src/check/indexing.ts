import { type Builder, isStatic, sizesCompatible } from "@mountain-goat/ir-core";
import { arith, mg } from "@mountain-goat/ir-core/dialects";
import { asTensor, constantOf, elementsOf, shapeOf, Tracked } from "../emit/datum.ts";
import { checkAtMost, checkEqual, type Length, lengthOf, minus, shapeFrom } from "../emit/lengths.ts";
import { keptLengths, type Pick, slice, update } from "../emit/parts.ts";
import { counted, excerpt, hint, quoted, reject } from "../errors.ts";
import { tokenAfter, tokenAt } from "../syntax/lexer.ts";
import { type Span, spanning, textOf } from "../syntax/source.ts";
import type { Expression, Range, Subscript } from "../syntax/tree.ts";
import { wholeNumber } from "./numbers.ts";
import { described, type Operand, originNotes, shapeText } from "./operand.ts";

interface Bounds {
  readonly range: Range;
  readonly lo?: Operand;
  readonly hi?: Operand;
}

/** A subscript whose expressions have been evaluated. */
export interface Selection {
  readonly subscript: Subscript;
  readonly items: readonly (Operand | Bounds)[];
}

interface Axis {
  readonly owner: Operand;
  readonly axis: number;
  readonly length: Length;
}

/** `[[1] [2]]` reads as an index. */
const rowsAdvice = ({ span }: Operand): string | false =>
  textOf(span).startsWith("[") && "if these are two rows, put a ',' between rows";

function severalAdvice(owner: Operand, index: Operand): string {
  const [values, indices] = [excerpt(owner.span), excerpt(index.span)];
  return index.isMask
    ? `there is no indexing by a mask; write 'where(${indices}, ${values}, 0)'`
    : `to pick several, write 'take(${values}, ${indices})'`;
}

/** Counted from the start, and checked to lie inside the axis. A `bound` may be its end. */
function position(builder: Builder, operand: Operand, { owner, axis, length }: Axis, bound: boolean): Length {
  const advice = bound ? undefined : severalAdvice(owner, operand);
  const given = wholeNumber(builder, operand, bound ? "a slice's bound" : "an index", advice);
  if (bound && given === 0) return 0;
  if (typeof given !== "number" || typeof length !== "number") {
    const [input, size] = [given, length].map((each) => arith.asIndex(builder, each));
    return builder.value(mg.Position, { input, size, bound });
  }
  if (given >= -length && given < length + Number(bound)) return given < 0 ? given + length : given;
  return reject(
    operand.span,
    `${bound ? "bound" : "index"} ${given} is outside axis ${axis} of ${described(owner)}, whose size is ${length}`,
    ...originNotes(owner),
    hint(rowsAdvice(owner)),
    hint(bound ? "a slice is never clamped" : given === length && "indices start at 0"),
  );
}

/** Checks indices into the first axis, if they are a constant, or a literal of constants that is written in place. */
export function staticPositions(builder: Builder, { datum, span }: Operand, owner: Operand): void {
  const [length] = shapeOf(owner.datum);
  if (shapeOf(datum).length > 0 && !textOf(span).startsWith("[")) return;
  for (const value of elementsOf(datum) ?? []) {
    const index = { datum: value, span };
    if (isStatic(length)) position(builder, index, { owner, axis: 0, length }, false);
    else wholeNumber(builder, index, "an index");
  }
}

/** The same offset. One from a constant that a `grad` may follow is computed in the IR, which passes on 0 to it. */
function followed(builder: Builder, offset: Length, given: Operand | undefined, axis: Axis, bound: boolean): Length {
  const isTracked = given?.datum instanceof Tracked;
  return isTracked ? position(builder, { ...given, datum: asTensor(builder, given.datum) }, axis, bound) : offset;
}

function words(span: Span): string {
  const texts: string[] = [];
  for (let token = tokenAt(span.source, span.start); token.start < span.end; token = tokenAfter(token)) {
    if (token.kind !== "newline" && token.kind !== "comment") texts.push(token.text);
  }
  return texts.join(" ");
}

const ungrouped = (expression: Expression): Expression =>
  expression.kind === "group" && expression.items.length === 1 ? ungrouped(expression.items[0]) : expression;

/** The constant, if `hi` is the expression of `lo` plus one. */
function writtenLength({ range, hi }: Bounds): number | undefined {
  const [sum, addend = Number.NaN] = [range.hi && ungrouped(range.hi), hi?.addend];
  if (!range.lo || sum?.kind !== "chain" || !Number.isSafeInteger(addend) || addend < 0) return undefined;
  const before = sum.links.at(-2);
  const start = before ? spanning(sum, before.operand) : ungrouped(sum.first);
  return words(start) === words(ungrouped(range.lo)) ? addend + 0 : undefined;
}

/** What two constant bounds of one sign enclose, on an axis of any size. */
function distance({ lo, hi }: Bounds): number | undefined {
  const [from, to] = [lo ? constantOf(lo.datum) : 0, hi && constantOf(hi.datum)];
  return from !== undefined && to !== undefined && from < 0 === to < 0 ? to - from + 0 : undefined;
}

function pickRange(builder: Builder, bounds: Bounds, axis: Axis): Pick {
  const { range, lo, hi } = bounds;
  const offset = lo ? position(builder, lo, axis, true) : 0;
  const end = hi ? position(builder, hi, axis, true) : axis.length;
  const length = distance(bounds) ?? minus(builder, end, offset);
  if (typeof length === "number") {
    return length >= 0 ? { offset, length } : reject(range, `the slice ${quoted(range)} ends before it starts`);
  }
  if (lo && hi) checkAtMost(builder, offset, end, "a slice ends before it starts");
  const written = writtenLength(bounds);
  if (written === undefined) return { offset, length };
  // A negative start counts from the end, and its end may not.
  checkEqual(builder, length, written, "a slice's bounds have different signs, which changes its size");
  return { offset, length: written };
}

function picksOf(builder: Builder, owner: Operand, input: mg.Tensor, { subscript, items }: Selection): Pick[] {
  const { rank } = input.type;
  if (items.length > rank) {
    const has = `${counted(rank, "axis", "axes")}, but got ${counted(items.length, "index", "indices")}`;
    reject(subscript, `${described(owner)} has ${has}`, ...originNotes(owner), hint(rowsAdvice(owner)));
  }
  return input.type.shape.map((_, axis) => {
    const [item, length] = [items.at(axis), lengthOf(builder, input, axis)];
    if (!item) return { offset: 0, length };
    const [along, isRange] = [{ owner, axis, length }, "range" in item];
    const pick = "range" in item ? pickRange(builder, item, along) : { offset: position(builder, item, along, false) };
    return { ...pick, offset: followed(builder, pick.offset, "range" in item ? item.lo : item, along, isRange) };
  });
}

export function checkIndex(builder: Builder, owner: Operand, selection: Selection): mg.Tensor {
  const input = asTensor(builder, owner.datum);
  return slice(builder, input, picksOf(builder, owner, input, selection));
}

export function checkUpdate(builder: Builder, owner: Operand, selection: Selection, value: Operand): mg.Tensor {
  const input = asTensor(builder, owner.datum);
  const picks = picksOf(builder, owner, input, selection);
  const [part, given] = [shapeFrom(keptLengths(picks)), shapeOf(value.datum)];
  const fits = given.every((size, axis) => {
    const wanted = part.at(axis - given.length);
    return size === 1 || (wanted !== undefined && sizesCompatible(size, wanted));
  });
  if (fits) return update(builder, input, picks, asTensor(builder, value.datum));
  return reject(
    value.span,
    `cannot put ${described(value)} in the place of ${quoted(spanning(owner.span, selection.subscript))} (${shapeText(part)})`,
    ...originNotes(owner, value),
    hint("only a size of 1 stretches to fit"),
  );
}
