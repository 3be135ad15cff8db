import {
  optional,
  stringAttribute,
  stringChoiceAttribute,
  symbolRefAttribute,
  typeAttribute,
} from "../../define/attribute-specs.ts";
import { definedBy, defineOp } from "../../define/op.ts";
import { allocationScope, constantLike, hasParent, isolatedFromAbove, pure, terminator } from "../../define/traits.ts";
import { anyType, derivedFrom, instanceOf, variadic } from "../../define/value-specs.ts";
import { expectTypes } from "../../define/verifier.ts";
import { typeAttr } from "../../ir/attributes.ts";
import type { Type } from "../../ir/interned.ts";
import type { Operation } from "../../ir/operation.ts";
import { symbolName } from "../../ir/spelling.ts";
import { FunctionType, functionType } from "../../ir/types.ts";
import { rule } from "../../rewrite/pattern.ts";
import { parseSignatureAndBody, printSignatureAndBody, signatureAttributes, verifySignature } from "./signature.ts";

const anyFunction = instanceOf(FunctionType, "function type");
const VISIBILITIES = ["public", "private", "nested"] as const;
const SPELLED = ["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"];

export const Func = defineOp("func.func", {
  summary: "A function. One with no body is defined elsewhere.",
  attributes: {
    sym_name: stringAttribute,
    function_type: typeAttribute(anyFunction),
    sym_visibility: optional(stringChoiceAttribute(...VISIBILITIES)),
    ...signatureAttributes,
  },
  regions: { body: "one" },
  traits: [isolatedFromAbove, allocationScope],
  defaultDialect: "func",
  syntax: {
    parse(parser, state) {
      state.set(
        "sym_visibility",
        VISIBILITIES.find((word) => parser.accept(word)),
      );
      state.set("sym_name", parser.symbolName());
      const { inputs, results, isVariadic } = parseSignatureAndBody(parser, state);
      if (isVariadic) state.fail(parser, "cannot be variadic; llvm.func can");
      state.set("function_type", functionType(inputs, results));
    },
    print(printer, view) {
      const { op, sym_name, sym_visibility, function_type } = view;
      printer.print` ${sym_visibility ? `${sym_visibility} ` : ""}${symbolName(sym_name)}`;
      printSignatureAndBody(printer, view, function_type, () =>
        printer.attributeDictionary(op, SPELLED, { keyword: true }),
      );
    },
  },
  verify(view) {
    const isPublic = (view.sym_visibility ?? "public") === "public";
    if (view.body.isEmpty && isPublic) return "symbol declaration cannot have public visibility";
    return verifySignature(view, view.function_type);
  },
});

/** Its body and its callers are left to be brought into line. */
export const setFunctionType = (op: Operation, type: FunctionType): void =>
  op.setAttribute("function_type", typeAttr(type));

export const Return = defineOp("func.return", {
  summary: "Leaves a function.",
  operands: { values: variadic(anyType) },
  traits: [pure, terminator, hasParent("func.func")],
  format: "attr-dict ($values^ `:` type($values))?",
  verify: ({ op, values }) => expectTypes("its operands", values, Func.match(op.parentOp)?.function_type.results ?? []),
});

export const Call = defineOp("func.call", {
  summary: "Calls a function by its name.",
  operands: { args: variadic(anyType) },
  results: { results: variadic(anyType) },
  attributes: { callee: symbolRefAttribute },
  format: "$callee `(` $args `)` attr-dict `:` functional-type($args, $results)",
  verify({ op, callee, args, results }, symbols) {
    const type = Func.match(symbols.lookup(op, callee))?.function_type;
    if (!type) return `'${callee}' does not reference a valid function`;
    return expectTypes("its operands", args, type.inputs) ?? expectTypes("its results", results, type.results);
  },
});

const ofCallee = (part: "inputs" | "results") =>
  variadic(derivedFrom<Type>("callee", (type) => (type instanceof FunctionType ? type[part] : undefined)));

export const CallIndirect = defineOp("func.call_indirect", {
  summary: "Calls a function that is a value.",
  operands: { callee: anyFunction, args: ofCallee("inputs") },
  results: { results: ofCallee("results") },
  format: "$callee `(` $args `)` attr-dict `:` type($callee)",
});

export const Constant = defineOp("func.constant", {
  summary: "A function as a value.",
  results: { result: anyType },
  attributes: { value: symbolRefAttribute },
  traits: [pure, constantLike],
  format: "attr-dict $value `:` type($result)",
  resultNames: () => ["f"],
  verify({ op, value, result }, symbols) {
    const type = Func.match(symbols.lookup(op, value))?.function_type;
    if (!type) return `reference to undefined function '${value}'`;
    return type === result.type ? undefined : "reference to function with mismatched type";
  },
});

export const callKnownFunctionDirectly = rule(CallIndirect, ({ callee, args }, rewriter) => {
  const known = definedBy(callee, Constant);
  return known && rewriter.create(Call, { callee: known.value, args, results: callee.type.results }).results;
});
