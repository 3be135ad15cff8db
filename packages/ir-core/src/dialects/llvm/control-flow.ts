import {
  denseAttribute,
  integerArrayAttribute,
  optional,
  symbolRefAttribute,
  typeAttribute,
  withDefault,
} from "../../define/attribute-specs.ts";
import { defineOp } from "../../define/op.ts";
import { pure, terminator } from "../../define/traits.ts";
import { exactly, instanceOf, optionalValue, signlessInteger, variadic } from "../../define/value-specs.ts";
import { expectTypes } from "../../define/verifier.ts";
import { integerAttr } from "../../ir/attributes.ts";
import { denseAttr } from "../../ir/dense.ts";
import type { Type } from "../../ir/interned.ts";
import { symbolName } from "../../ir/spelling.ts";
import { formatSignature, IntegerType, i1, i32, vectorType } from "../../ir/types.ts";
import { typesOf, type Value } from "../../ir/value.ts";
import type { OpState } from "../../text/op-state.ts";
import type { Parser } from "../../text/parser.ts";
import { without } from "../common/newer-text.ts";
import { CONVENTIONS, callingConvention, fastmathFlags, TAIL_CALL_KINDS, tailCallKind } from "./attributes.ts";
import { aliasHints, hint } from "./metadata.ts";
import { Func, Global, parseKeywordInto, spellKeywords } from "./symbols.ts";
import { anyValue, FuncType, PointerType, voidType } from "./types.ts";

const weights = optional(integerArrayAttribute(i32));
const anyFunction = instanceOf(FuncType, "LLVM function type");

/** MLIR 21 repeats the callee's attributes after each type. */
const annotatedTypes = (parser: Parser): Type[] =>
  parser.list("(", ")", () => {
    const type = parser.type();
    parser.dictionary();
    return type;
  });

function parseCall(parser: Parser, state: OpState): void {
  parser.accept("ccc");
  parseKeywordInto(parser, state, "CConv", CONVENTIONS);
  parser.accept("none");
  parseKeywordInto(parser, state, "TailCallKind", TAIL_CALL_KINDS);
  const pointer = parser.at("%") ? [parser.operand()] : [];
  if (pointer.length === 0) state.set("callee", parser.symbolName());
  state.operands.callee_operands = [...pointer, ...parser.between("(", ")", () => parser.operands())];
  if (parser.accept("vararg"))
    state.set(
      "var_callee_type",
      parser.between("(", ")", () => parser.typeOf(anyFunction)),
    );
  parser.attributeDictionary(state);
  parser.expect(":");
  const pointerType = pointer.map(() => parser.type());
  if (pointer.length > 0) parser.expect(",");
  state.types.callee_operands = [...pointerType, ...annotatedTypes(parser)];
  parser.expect("->");
  state.types.result = (parser.at("(") ? annotatedTypes(parser) : [parser.type()]).filter((type) => type !== voidType);
}

const SPELLED_BY_CALL = ["callee", "var_callee_type", "CConv", "TailCallKind"];

export const Call = defineOp("llvm.call", {
  summary: "Calls a function by its name, or else through the pointer that is its first operand.",
  operands: { callee_operands: variadic(anyValue) },
  results: { result: optionalValue(anyValue) },
  attributes: {
    callee: optional(symbolRefAttribute),
    var_callee_type: optional(typeAttribute(anyFunction)),
    fastmathFlags,
    branch_weights: weights,
    CConv: withDefault(callingConvention, "ccc"),
    TailCallKind: withDefault(tailCallKind, "none"),
    ...aliasHints,
  },
  fromNewer: without("operandSegmentSizes", "op_bundle_sizes", "arg_attrs", "res_attrs"),
  syntax: {
    parse: parseCall,
    print(printer, { op, callee, callee_operands: operands, var_callee_type, CConv, TailCallKind }) {
      const target = callee === undefined ? operands[0] : symbolName(callee);
      const args = callee === undefined ? operands.slice(1) : operands;
      printer.print`${spellKeywords(CConv, TailCallKind)} ${target}(${args})`;
      if (var_callee_type) printer.print` vararg(${var_callee_type})`;
      printer.print`${printer.attributeDictionary(op, SPELLED_BY_CALL)} : `;
      if (callee === undefined) printer.print`${operands[0].type}, `;
      printer.write(formatSignature(typesOf(args), typesOf(op.results), printer.show));
    },
  },
  verify({ op, callee, callee_operands: operands, var_callee_type }, symbols) {
    if (callee === undefined) {
      return operands[0]?.type instanceof PointerType ? undefined : "indirect call expects a pointer as callee";
    }
    const type = Func.match(symbols.lookup(op, callee))?.function_type;
    if (!type) return `'${callee}' does not reference a valid LLVM function`;
    if (type.isVariadic && !var_callee_type) return `needs 'vararg(${type})' to call a variadic function`;
    const fixed = type.isVariadic ? operands.slice(0, type.inputs.length) : operands;
    return expectTypes("its operands", fixed, type.inputs) ?? expectTypes("its result", op.results, type.results);
  },
});

export const Return = defineOp("llvm.return", {
  summary: "Leaves a function, or gives a global its value.",
  operands: { arg: optionalValue(anyValue) },
  traits: [pure, terminator],
  format: "attr-dict ($arg^ `:` type($arg))?",
  verify({ op }) {
    const global = Global.match(op.parentOp);
    const expected = global ? [global.global_type] : Func.match(op.parentOp)?.function_type.results;
    return expected && expectTypes("its operand", op.operands, expected);
  },
});

export const Unreachable = defineOp("llvm.unreachable", {
  summary: "Ends a block that control never leaves.",
  traits: [terminator],
  format: "attr-dict",
});

const passing = (operands: string): string => `(\`(\` $${operands}^ \`:\` type($${operands}) \`)\`)?`;

export const Br = defineOp("llvm.br", {
  summary: "Goes to a block.",
  operands: { destOperands: variadic(anyValue) },
  attributes: { loop_annotation: hint },
  successors: { dest: "one" },
  traits: [pure, terminator],
  format: `$dest ${passing("destOperands")} attr-dict`,
  successorOperands: ({ destOperands }) => [destOperands],
});

export const CondBr = defineOp("llvm.cond_br", {
  summary: "Goes to one of two blocks.",
  operands: { condition: exactly(i1), trueDestOperands: variadic(anyValue), falseDestOperands: variadic(anyValue) },
  attributes: { branch_weights: weights, loop_annotation: hint },
  successors: { trueDest: "one", falseDest: "one" },
  traits: [pure, terminator],
  format: `$condition (\`weights\` \`(\` $branch_weights^ \`)\`)? \`,\`
    $trueDest ${passing("trueDestOperands")} \`,\` $falseDest ${passing("falseDestOperands")} attr-dict`,
  successorOperands: ({ trueDestOperands, falseDestOperands }) => [trueDestOperands, falseDestOperands],
});

function parseCases(parser: Parser, state: OpState): void {
  const [type] = state.types.value ?? [];
  if (!(type instanceof IntegerType)) state.fail(parser, "expects an integer to switch on");
  const cases = parser.list("[", "]", () => {
    const start = parser.position;
    const [, sign, digits] = /^(-?)(\w+)$/.exec(parser.numberLiteral()) ?? parser.fail("expected an integer", start);
    const value = integerAttr(sign ? -BigInt(digits) : BigInt(digits), type);
    parser.expect(":");
    const block = parser.successor();
    if (!parser.accept("(")) return { value, block, operands: [], types: [] };
    const operands = parser.operands();
    const types = parser.accept(":") ? parser.types() : [];
    parser.expect(")");
    return { value, block, operands, types };
  });
  const values = cases.map(({ value }) => value);
  if (cases.length > 0) state.set("case_values", denseAttr(vectorType([cases.length], type), values));
  state.set(
    "case_operand_segments",
    cases.map(({ operands }) => operands.length),
  );
  state.successors.caseDestinations = cases.map(({ block }) => block);
  state.operands.caseOperands = cases.flatMap(({ operands }) => operands);
  state.types.caseOperands = cases.flatMap(({ types }) => types);
}

function operandsByCase(operands: readonly Value[], segments: readonly number[]): Value[][] {
  let end = 0;
  return segments.map((count) => {
    end += count;
    return operands.slice(end - count, end);
  });
}

export const Switch = defineOp("llvm.switch", {
  summary: "Goes to the block whose case equals an integer, or else to the default.",
  operands: { value: signlessInteger, defaultOperands: variadic(anyValue), caseOperands: variadic(anyValue) },
  attributes: {
    case_values: optional(denseAttribute),
    case_operand_segments: integerArrayAttribute(i32),
    branch_weights: weights,
  },
  successors: { defaultDestination: "one", caseDestinations: "variadic" },
  traits: [pure, terminator],
  format: `$value \`:\` type($value) \`,\` $defaultDestination ${passing("defaultOperands")}
    custom<Cases>($case_values, $case_operand_segments) attr-dict`,
  directives: {
    Cases: {
      parse: parseCases,
      print(printer, { case_values, caseDestinations, caseOperands, case_operand_segments }) {
        printer.write("[");
        for (const [i, operands] of operandsByCase(caseOperands, case_operand_segments).entries()) {
          if (i > 0) printer.write(",");
          printer.newline();
          printer.print`  ${String(case_values?.element(i).bits)}: ${caseDestinations[i]}`;
          if (operands.length > 0) printer.print`(${operands} : ${typesOf(operands)})`;
        }
        printer.newline();
        printer.write("]");
      },
    },
  },
  successorOperands: ({ defaultOperands, caseOperands, case_operand_segments }) => [
    defaultOperands,
    ...operandsByCase(caseOperands, case_operand_segments),
  ],
  verify({ value, case_values, caseDestinations: { length }, case_operand_segments }) {
    if ((case_values?.length ?? 0) !== length || case_operand_segments.length !== length) {
      return "expects a case value and an operand count for each case destination";
    }
    return case_values && case_values.elementType !== value.type ? "expects cases of its operand's type" : undefined;
  },
});
