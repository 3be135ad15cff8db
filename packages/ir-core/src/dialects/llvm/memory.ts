import {
  flagAttribute,
  integerArrayAttribute,
  integerAttribute,
  optional,
  stringAttribute,
  typeAttribute,
  withDefault,
} from "../../define/attribute-specs.ts";
import { allocates, reads, writes } from "../../define/effects.ts";
import { defineOp } from "../../define/op.ts";
import { pure } from "../../define/traits.ts";
import { signlessInteger, variadic } from "../../define/value-specs.ts";
import { IntegerAttr, unitAttr } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/interned.ts";
import { i32, i64 } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import type { OperandRef } from "../../text/name-scopes.ts";
import type { OpState } from "../../text/op-state.ts";
import type { Parser } from "../../text/parser.ts";
import { NEWER, without } from "../common/newer-text.ts";
import { alignment, ordering } from "./attributes.ts";
import { aliasHints } from "./metadata.ts";
import { ArrayType, anyPointer, anyValue, integerLike, lanesOf, pointerLike, StructType } from "./types.ts";

export const Alloca = defineOp("llvm.alloca", {
  summary: "Room on the stack for a number of values, until the function returns.",
  operands: { arraySize: signlessInteger },
  results: { result: anyPointer },
  attributes: {
    alignment: withDefault(integerAttribute(i64), 0, { stored: false }),
    elem_type: typeAttribute(anyValue),
    inalloca: flagAttribute,
  },
  format: "(`inalloca` $inalloca^)? $arraySize `x` $elem_type attr-dict `:` functional-type(operands, results)",
  effects: ({ result }) => [allocates(result)],
});

const access = {
  alignment,
  volatile_: flagAttribute,
  nontemporal: flagAttribute,
  ordering,
  syncscope: optional(stringAttribute),
  ...aliasHints,
};

const ATOMIC = "(`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)?";

interface Access {
  readonly alignment: number | undefined;
  readonly ordering: string;
}

const verifyAccess = ({ alignment, ordering }: Access, unsupported: string): string | undefined => {
  if (["_", "acq_rel", unsupported].includes(ordering)) return `unsupported ordering '${ordering}'`;
  return ordering !== "not_atomic" && alignment === undefined ? "expected alignment for atomic access" : undefined;
};

export const Load = defineOp("llvm.load", {
  summary: "Reads a value from memory.",
  operands: { addr: anyPointer },
  results: { result: anyValue },
  attributes: { ...access, invariant: flagAttribute },
  format: `(\`volatile\` $volatile_^)? $addr ${ATOMIC} (\`invariant\` $invariant^)?
    attr-dict \`:\` type($addr) \`->\` type($result)`,
  verify: (view) => verifyAccess(view, "release"),
  // A volatile or atomic load must stay, and stay in order.
  effects: (view) => (view.volatile_ || view.ordering !== "not_atomic" ? [reads(), writes()] : [reads(view.addr)]),
});

export const Store = defineOp("llvm.store", {
  summary: "Writes a value to memory.",
  operands: { value: anyValue, addr: anyPointer },
  attributes: access,
  format: `(\`volatile\` $volatile_^)? $value \`,\` $addr ${ATOMIC} attr-dict \`:\` type($value) \`,\` type($addr)`,
  verify: (view) => verifyAccess(view, "acquire"),
  effects: (view) => (view.volatile_ || view.ordering !== "not_atomic" ? [reads(), writes()] : [writes(view.addr)]),
});

/** Among a `getelementptr`'s constant indices, the place of one that is an operand. */
const OPERAND_INDEX = -(2 ** 31);

interface Indices<T> {
  readonly dynamicIndices: readonly T[];
  readonly rawConstantIndices: readonly number[];
}

const splitIndices = <T extends object>(indices: readonly (T | number)[]): Indices<T> => ({
  dynamicIndices: indices.filter((index) => typeof index !== "number"),
  rawConstantIndices: indices.map((index) => (typeof index === "number" ? index : OPERAND_INDEX)),
});

/** The constants and operands of a `getelementptr`, in order. */
export function indicesOf({ dynamicIndices, rawConstantIndices }: Indices<Value>): (Value | number)[] {
  let next = 0;
  return rawConstantIndices.map((index) => (index === OPERAND_INDEX ? dynamicIndices[next++] : index));
}

function verifyPath(element: Type, indices: readonly (Value | number)[]): string | undefined {
  let type: Type | undefined = element;
  for (let i = 1; i < indices.length; i++) {
    const index = indices[i];
    if (!(type instanceof StructType)) type = (type instanceof ArrayType ? type : lanesOf(type))?.elementType;
    else if (typeof index === "number") type = type.fields[index];
    else return `expected index ${i} indexing a struct to be constant`;
    if (!type) return `index ${i} is out of bounds, or indexes a type that has no members`;
  }
  return undefined;
}

/** MLIR 21's `inbounds|nuw`, of which a leading `inbounds` has been read. LLVM 18 has no other. */
function parseWrapFlags(parser: Parser, state: OpState): void {
  while (!parser.at("%")) {
    parser.accept("|");
    if (parser.choice(["inbounds", "nusw", "nuw", "none"]) === "inbounds") state.set("inbounds", true);
  }
}

export const GEP = defineOp("llvm.getelementptr", {
  summary: "The address of a member of an array of `elem_type`.",
  operands: { base: pointerLike, dynamicIndices: variadic(integerLike) },
  results: { result: pointerLike },
  attributes: {
    rawConstantIndices: integerArrayAttribute(i32),
    elem_type: typeAttribute(anyValue),
    inbounds: flagAttribute,
  },
  traits: [pure],
  format: `(\`inbounds\` $inbounds^)? ${NEWER} $base \`[\` custom<Indices>($dynamicIndices, $rawConstantIndices) \`]\`
    attr-dict \`:\` functional-type(operands, results) \`,\` $elem_type`,
  fromNewer(properties) {
    const { noWrapFlags: bits } = properties;
    const isInBounds = bits instanceof IntegerAttr && bits.value % 2n === 1n;
    return { ...without("noWrapFlags")(properties), ...(isInBounds && { inbounds: unitAttr }) };
  },
  directives: {
    Newer: { parse: parseWrapFlags, print() {} },
    Indices: {
      parse(parser, state) {
        const item = (): OperandRef | number => (parser.at("%") ? parser.operand() : parser.integer());
        const { dynamicIndices, rawConstantIndices } = splitIndices(parser.at("]") ? [] : parser.separated(item));
        state.operands.dynamicIndices = dynamicIndices;
        state.set("rawConstantIndices", rawConstantIndices);
      },
      print: (printer, view) => printer.print`${indicesOf(view)}`,
    },
  },
  verify(view) {
    const places = view.rawConstantIndices.filter((index) => index === OPERAND_INDEX).length;
    if (places !== view.dynamicIndices.length) return "expected as many dynamic indices as 'rawConstantIndices' marks";
    return verifyPath(view.elem_type, indicesOf(view));
  },
});

/** The address of `base[first].rest...`, where `base` points to values of type `element`. */
export const elementPointer = (builder: Builder, base: Value, element: Type, ...indices: (Value | number)[]): Value =>
  builder.value(GEP, { base, elem_type: element, result: base.type, ...splitIndices(indices) });
