// Making and freeing memory.
import {
  anyAttribute,
  flagAttribute,
  integerAttribute,
  optional,
  stringAttribute,
  stringChoiceAttribute,
  symbolNameAttribute,
  symbolRefAttribute,
  typeAttribute,
} from "../../define/attribute-specs.ts";
import { allocates, frees } from "../../define/effects.ts";
import { defineOp } from "../../define/op.ts";
import { allocationScope, pure, type Trait } from "../../define/traits.ts";
import { anyMemRef, rankedMemRef } from "../../define/value-specs.ts";
import { AffineMap } from "../../ir/affine-map.ts";
import { StridedLayoutAttr, unitAttr } from "../../ir/attributes.ts";
import { ElementsAttr } from "../../ir/dense.ts";
import { DYNAMIC, i64, isStaticShape, type MemRefType, tensorType } from "../../ir/types.ts";
import { expectDynamicSizes, indexList } from "../common/shaped.ts";

const alignment = optional(integerAttribute(i64));

function layoutSymbols({ layout }: MemRefType): number {
  if (layout instanceof AffineMap) return layout.symbols;
  return layout instanceof StridedLayoutAttr
    ? [layout.offset, ...layout.strides].filter((size) => size === DYNAMIC).length
    : 0;
}

const allocation = (name: string, summary: string, traits: Trait[] = []) =>
  defineOp(`memref.${name}`, {
    summary,
    operands: { dynamicSizes: indexList, symbolOperands: indexList },
    results: { result: rankedMemRef },
    attributes: { alignment },
    traits,
    format: "`(` $dynamicSizes `)` (`` `[` $symbolOperands^ `]`)? attr-dict `:` type($result)",
    resultNames: () => [name],
    effects: ({ result }) => [allocates(result)],
    verify({ dynamicSizes, symbolOperands, result, alignment = 0 }) {
      if (alignment < 0) return "expects an alignment that is not negative";
      const symbols = layoutSymbols(result.type);
      if (symbolOperands.length !== symbols)
        return `expects ${symbols} symbol operands, but got ${symbolOperands.length}`;
      return expectDynamicSizes(result, dynamicSizes);
    },
  });

const inAllocationScope: Trait = {
  name: "inside an automatic allocation scope",
  verify: (op) =>
    op.enclosing(allocationScope) ? undefined : "requires an ancestor op with AutomaticAllocationScope trait",
};

export const Alloc = allocation("alloc", "Takes memory from the heap.");
export const Alloca = allocation("alloca", "Takes memory from the stack.", [inAllocationScope]);

export const Dealloc = defineOp("memref.dealloc", {
  summary: "Gives back memory that `memref.alloc` took.",
  operands: { memref: anyMemRef },
  format: "$memref attr-dict `:` type($memref)",
  effects: ({ memref }) => [frees(memref)],
});

const contentsType = ({ shape, elementType }: MemRefType) => tensorType(shape, elementType);

export const Global = defineOp("memref.global", {
  summary: "Memory with a name. With no initial value, not even `uninitialized`, it is defined elsewhere.",
  attributes: {
    sym_name: symbolNameAttribute,
    sym_visibility: optional({
      ...stringChoiceAttribute("public", "private", "nested"),
      syntax: stringAttribute.syntax,
    }),
    type: typeAttribute(rankedMemRef),
    initial_value: optional(anyAttribute),
    constant: flagAttribute,
    alignment,
  },
  format:
    "($sym_visibility^)? (`constant` $constant^)? $sym_name `:` custom<Contents>($type, $initial_value) attr-dict",
  directives: {
    Contents: {
      parse(parser, state) {
        const type = parser.typeOf(rankedMemRef);
        state.set("type", type);
        if (!parser.accept("=")) return;
        state.set("initial_value", parser.accept("uninitialized") ? unitAttr : parser.attribute(contentsType(type)));
      },
      print(printer, { type, initial_value: value }) {
        printer.print`${type}`;
        if (value) printer.print` = ${value instanceof ElementsAttr ? printer.withoutType(value) : "uninitialized"}`;
      },
    },
  },
  verify({ type, initial_value: value, alignment = 1 }) {
    if (!isStaticShape(type.shape)) return `type should be static shaped memref, but got '${type}'`;
    if (!Number.isInteger(Math.log2(alignment))) return `alignment attribute value ${alignment} is not a power of 2`;
    const fits = !value || value === unitAttr || (value instanceof ElementsAttr && value.type === contentsType(type));
    return fits ? undefined : `initial value should be a unit or elements of type '${contentsType(type)}'`;
  },
});

export const GetGlobal = defineOp("memref.get_global", {
  summary: "The memory of a `memref.global`.",
  results: { result: rankedMemRef },
  attributes: { name: symbolRefAttribute },
  traits: [pure],
  format: "$name `:` type($result) attr-dict",
  verify({ op, name, result }, symbols) {
    const type = Global.match(symbols.lookup(op, name))?.type;
    if (!type) return `'${name}' does not reference a valid global memref`;
    return type === result.type
      ? undefined
      : `result type '${result.type}' does not match type '${type}' of the global memref @${name}`;
  },
});
