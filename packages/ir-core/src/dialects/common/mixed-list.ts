// Lists such as `[%i, 4]`, which an op holds as an attribute with a `?` for each operand.
import { decodedAttribute, tryDecode } from "../../define/attribute-specs.ts";
import type { AnyView, ValueGroup } from "../../define/op.ts";
import type { Syntax } from "../../define/op-spec.ts";
import { DenseArrayAttr, denseArrayAttr } from "../../ir/attributes.ts";
import { DYNAMIC, i64, type Shape, type Size } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { constantIntegerOf } from "../../rewrite/fold.ts";
import type { OperandRef } from "../../text/name-scopes.ts";

/** A size, offset or position that is known now or at run time. */
export type Mixed = number | Value;

const STORED_DYNAMIC = -(2 ** 63);

export const sizesAttribute = decodedAttribute<DenseArrayAttr, Shape>(DenseArrayAttr, "i64 dense array attribute", {
  accepts: ({ elementType }) => elementType === i64,
  decode: ({ numbers }) => numbers.map((number) => (number === STORED_DYNAMIC ? DYNAMIC : number)),
  encode: (sizes) =>
    denseArrayAttr(
      i64,
      sizes.map((size) => (size === DYNAMIC ? STORED_DYNAMIC : size)),
    ),
});

export function mixedList(sizes: Shape, values: readonly Value[]): Mixed[] {
  let next = 0;
  return sizes.map((size) => (size === DYNAMIC ? values[next++] : size));
}

export const staticPart = (list: readonly Mixed[]): Size[] =>
  list.map((entry) => (typeof entry === "number" ? entry : DYNAMIC));

export const dynamicPart = (list: readonly Mixed[]): Value[] => list.filter((entry) => typeof entry !== "number");

/** A number in place of each constant. A negative one would make a valid op invalid, so it stays a value. */
export const withConstants = (list: readonly Mixed[]): Mixed[] =>
  list.map((entry) => {
    const known = typeof entry === "number" ? entry : constantIntegerOf(entry);
    return known !== undefined && known >= 0 && Number.isSafeInteger(known) ? known : entry;
  });

export function expectMixedList(
  what: string,
  sizes: Shape,
  values: readonly Value[],
  length?: number,
): string | undefined {
  if (length !== undefined && sizes.length !== length) return `expected ${length} ${what} values, got ${sizes.length}`;
  const open = sizes.filter((size) => size === DYNAMIC).length;
  return open === values.length ? undefined : `expected ${open} dynamic ${what} values, got ${values.length}`;
}

/** The directive for the operands `name` and the attribute `static_name`, or for another that is given. */
export const mixedListSyntax = (name: string, attribute = `static_${name}`): Syntax<AnyView> => ({
  parse(parser, state) {
    const references: OperandRef[] = [];
    const sizes = parser.list("[", "]", (): Size => {
      if (!parser.at("%")) return parser.integer();
      references.push(parser.operand());
      return DYNAMIC;
    });
    state.operands[name] = references;
    state.set(attribute, sizes);
  },
  print(printer, { op }) {
    const { definition, attributes } = op;
    const values = definition.valuesOf(op, definition.operands.find((group) => group.name === name) as ValueGroup);
    printer.print`[${mixedList(tryDecode(sizesAttribute, attributes[attribute]) ?? [], values)}]`;
  },
});
