// Fitting values to written types.
import { type Builder, DYNAMIC, isStatic, type Shape, type Size, shapesCompatible } from "@mountain-goat/ir-core";
import { asTensor, cast, type Datum, shapeOf } from "../emit/datum.ts";
import { asScalar, checkEqual, type Length, lengthOf } from "../emit/lengths.ts";
import { quoted } from "../errors.ts";
import type { Token } from "../syntax/lexer.ts";
import type { TypeAnnotation } from "../syntax/tree.ts";
import { size } from "./numbers.ts";
import { type Operand, requireWithinLimits, shapeText } from "./operand.ts";

export const dimensionNames = (type: TypeAnnotation | undefined): Token[] =>
  type?.sizes.filter((each) => typeof each === "object") ?? [];

/** Every named dimension is a `?`. */
export function writtenShape(type: TypeAnnotation): Shape {
  const shape = type.sizes.map((each) => (typeof each === "object" ? DYNAMIC : each));
  requireWithinLimits(shape, type);
  return shape;
}

/** Each named dimension where it first stands, with the size that `datum` has there. */
export function sizesByName(
  builder: Builder,
  type: TypeAnnotation,
  datum: Datum,
  isKnown: (name: string) => boolean,
): [Token, Datum][] {
  const names = dimensionNames(type);
  return names
    .filter((name) => !isKnown(name.text) && names.find(({ text }) => text === name.text) === name)
    .map((name) => [name, asScalar(builder, lengthOf(builder, asTensor(builder, datum), type.sizes.indexOf(name)))]);
}

/** The named dimensions of one signature or statement. */
export class Dimensions {
  private readonly lengths = new Map<string, Length>();

  constructor(
    private readonly builder: Builder,
    /** The scalar that a name already stands for, if any. */
    private readonly scalarNamed: (name: string) => Datum | undefined,
  ) {}

  /** What the axis must be. Undefined if anything will do. */
  wanted(written: Size | Token): Length | undefined {
    if (typeof written !== "object") return isStatic(written) ? written : undefined;
    const datum = this.lengths.has(written.text) ? undefined : this.scalarNamed(written.text);
    if (datum !== undefined) this.lengths.set(written.text, size(this.builder, { datum, span: written }));
    return this.lengths.get(written.text);
  }

  /**
   * The operand, with the static sizes of both. `refuse` is given the type in words, and as a shape.
   * A parameter forgets the sizes that are typed `?`.
   */
  fit(
    operand: Operand,
    type: TypeAnnotation,
    refuse: (words: string, wanted: Shape) => never,
    isParameter = false,
  ): Datum {
    const { builder } = this;
    const [shape, written] = [shapeOf(operand.datum), writtenShape(type)];
    if (shape.length !== written.length) refuse(this.describe(type), written);
    if (shape.length === 0) return operand.datum;
    const input = asTensor(builder, operand.datum);
    const wanted = type.sizes.map((each, axis): Size => {
      const length = this.wanted(each);
      if (typeof length === "number") return length;
      if (typeof each !== "object") return DYNAMIC;
      const actual = lengthOf(builder, input, axis);
      if (length === undefined) this.lengths.set(each.text, actual);
      else checkEqual(builder, actual, length, `dimension ${axis} of ${quoted(operand.span)} is not ${quoted(each)}`);
      return shape[axis];
    });
    if (!shapesCompatible(shape, wanted)) refuse(this.describe(type), wanted);
    return cast(
      builder,
      input,
      isParameter ? wanted : wanted.map((each, axis) => (isStatic(each) ? each : shape[axis])),
    );
  }

  private describe(type: TypeAnnotation): string {
    const names = new Set(dimensionNames(type).map(({ text }) => text));
    if (names.size === 0) return shapeText(writtenShape(type));
    const known = [...names].flatMap((name) => {
      const length = this.lengths.get(name);
      return typeof length === "number" ? `${name} is ${length}` : [];
    });
    return `${quoted(type)}${known.length > 0 ? ` (${known.join(", ")})` : ""}`;
  }
}
