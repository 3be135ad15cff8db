import { denseAttribute, integerArrayAttribute, optional, stringAttribute } from "../../define/attribute-specs.ts";
import { writes } from "../../define/effects.ts";
import { defineOp, SEGMENT_SIZES } from "../../define/op.ts";
import { pure, terminator } from "../../define/traits.ts";
import { anyType, exactly, instanceOf, variadic } from "../../define/value-specs.ts";
import { integerAttr } from "../../ir/attributes.ts";
import type { Block } from "../../ir/block.ts";
import type { Builder } from "../../ir/builder.ts";
import { type DenseElementsAttr, denseAttr } from "../../ir/dense.ts";
import type { Type } from "../../ir/interned.ts";
import type { Operation } from "../../ir/operation.ts";
import { IntegerType, i1, i32, vectorType } from "../../ir/types.ts";
import { typesOf, type Value } from "../../ir/value.ts";
import type { OperandRef } from "../../text/name-scopes.ts";
import type { OpState } from "../../text/op-state.ts";
import type { Parser } from "../../text/parser.ts";
import type { Printer } from "../../text/printer.ts";
import { NEWER, skipping, without } from "../common/newer-text.ts";

export const Assert = defineOp("cf.assert", {
  summary: "Prints the message and aborts unless the condition holds.",
  operands: { arg: exactly(i1) },
  attributes: { msg: stringAttribute },
  format: "$arg `,` $msg attr-dict",
  effects: () => [writes()],
});

const passing = (name: string): string => `(\`(\` $${name}^ \`:\` type($${name}) \`)\`)?`;

export const Branch = defineOp("cf.br", {
  summary: "Goes to a block.",
  operands: { destOperands: variadic(anyType) },
  successors: { dest: "one" },
  traits: [pure, terminator],
  format: `$dest ${passing("destOperands")} attr-dict`,
  successorOperands: ({ destOperands }) => [destOperands],
});

export const CondBranch = defineOp("cf.cond_br", {
  summary: "Goes to one of two blocks.",
  operands: { condition: exactly(i1), trueDestOperands: variadic(anyType), falseDestOperands: variadic(anyType) },
  successors: { trueDest: "one", falseDest: "one" },
  traits: [pure, terminator],
  format: `$condition ${NEWER} \`,\`
    $trueDest ${passing("trueDestOperands")} \`,\` $falseDest ${passing("falseDestOperands")} attr-dict`,
  directives: skipping("weights", (parser) => parser.between("(", ")", () => parser.attribute())),
  fromNewer: without("branch_weights"),
  successorOperands: ({ trueDestOperands, falseDestOperands }) => [trueDestOperands, falseDestOperands],
});

/** A block, and the values for its arguments. */
export interface Edge {
  readonly block: Block;
  readonly operands: readonly Value[];
}

export interface Case extends Edge {
  readonly value: bigint;
}

/** The edges out of a branch of any dialect. */
export function edgesOf(op: Operation): Edge[] {
  const passed = op.definition.spec.successorOperands?.(op.definition.view(op));
  return op.successors.map((block, i) => ({ block, operands: passed?.[i] ?? [] }));
}

const caseValues = (type: IntegerType, values: readonly bigint[]): DenseElementsAttr | undefined =>
  values.length === 0
    ? undefined
    : denseAttr(
        vectorType([values.length], type),
        values.map((value) => integerAttr(value, type)),
      );

function parseEdge(parser: Parser): { block: Block; operands: OperandRef[]; types: Type[] } {
  const block = parser.successor();
  if (!parser.accept("(")) return { block, operands: [], types: [] };
  const operands = parser.operands();
  const types = parser.accept(":") ? parser.types() : [];
  if (types.length !== operands.length) parser.expected("a type for each operand");
  parser.expect(")");
  return { block, operands, types };
}

function parseCaseValue(parser: Parser): bigint {
  const start = parser.position;
  const literal = parser.numberLiteral();
  if (literal.includes(".")) parser.fail("expected an integer", start);
  parser.expect(":");
  return literal.startsWith("-") ? -BigInt(literal.slice(1)) : BigInt(literal);
}

function parseCases(parser: Parser, state: OpState): void {
  const [type] = state.types.flag ?? [];
  if (!(type instanceof IntegerType)) state.fail(parser, "expects an integer flag");
  parser.expect("default");
  parser.expect(":");
  const fallback = parseEdge(parser);
  const cases = parser.accept(",")
    ? parser.separated(() => ({ value: parseCaseValue(parser), ...parseEdge(parser) }))
    : [];
  state.successors.defaultDestination = [fallback.block];
  state.operands.defaultOperands = fallback.operands;
  state.types.defaultOperands = fallback.types;
  state.successors.caseDestinations = cases.map(({ block }) => block);
  state.operands.caseOperands = cases.flatMap(({ operands }) => operands);
  state.types.caseOperands = cases.flatMap(({ types }) => types);
  state.set(
    "case_values",
    caseValues(
      type,
      cases.map(({ value }) => value),
    ),
  );
  state.set(
    "case_operand_segments",
    cases.map(({ operands }) => operands.length),
  );
}

function printCases(printer: Printer, op: Operation, values: DenseElementsAttr | undefined): void {
  for (const [i, { block, operands }] of edgesOf(op).entries()) {
    if (i > 0) printer.write(",");
    printer.newline();
    printer.print`  ${i === 0 ? "default" : String(values?.element(i - 1).bits)}: ${block}`;
    if (operands.length > 0) printer.print`(${operands} : ${typesOf(operands)})`;
  }
  if (values) printer.newline();
}

export const Switch = defineOp("cf.switch", {
  summary: "Goes to the block whose case equals the flag, or else to the default.",
  operands: {
    flag: instanceOf(IntegerType, "integer"),
    defaultOperands: variadic(anyType),
    caseOperands: variadic(anyType),
  },
  attributes: { case_values: optional(denseAttribute), case_operand_segments: integerArrayAttribute(i32) },
  successors: { defaultDestination: "one", caseDestinations: "variadic" },
  traits: [pure, terminator],
  format: "$flag `:` type($flag) `,` `[` custom<Cases>($case_values, $case_operand_segments) `]` attr-dict",
  directives: {
    Cases: { parse: parseCases, print: (printer, { op, case_values }) => printCases(printer, op, case_values) },
  },
  successorOperands({ defaultOperands, caseOperands, case_operand_segments }) {
    let end = 0;
    const take = (count: number): readonly Value[] => {
      end += count;
      return caseOperands.slice(end - count, end);
    };
    return [defaultOperands, ...case_operand_segments.map(take)];
  },
  verify({ flag, case_values, caseDestinations, caseOperands, case_operand_segments: sizes }) {
    if (case_values && case_values.elementType !== flag.type) {
      return `'flag' type (${flag.type}) should match case value type (${case_values.elementType})`;
    }
    const count = caseDestinations.length;
    if ((case_values?.length ?? 0) !== count) return `expects a case value for each of its ${count} case destinations`;
    const addsUp = sizes.every((size) => size >= 0) && sizes.reduce((a, b) => a + b, 0) === caseOperands.length;
    return sizes.length === count && addsUp ? undefined : "expects 'case_operand_segments' to divide its case operands";
  },
});

export const branch = (builder: Builder, dest: Block, destOperands: readonly Value[] = []): Operation =>
  builder.create(Branch, { dest, destOperands }).op;

export const branchIf = (builder: Builder, condition: Value, yes: Edge, no: Edge): Operation =>
  builder.create(CondBranch, {
    condition,
    trueDest: yes.block,
    trueDestOperands: yes.operands,
    falseDest: no.block,
    falseDestOperands: no.operands,
  }).op;

export const buildSwitch = (builder: Builder, flag: Value, fallback: Edge, cases: readonly Case[]): Operation =>
  builder.create(Switch, {
    flag,
    defaultDestination: fallback.block,
    defaultOperands: fallback.operands,
    caseDestinations: cases.map(({ block }) => block),
    caseOperands: cases.flatMap(({ operands }) => operands),
    case_values: caseValues(
      flag.type as IntegerType,
      cases.map(({ value }) => value),
    ),
    case_operand_segments: cases.map(({ operands }) => operands.length),
  }).op;

/** The values that a branch of this dialect decides by. Undefined for any other op. */
export const testedBy = (op: Operation): Value[] | undefined =>
  Branch.is(op) ? [] : CondBranch.is(op) || Switch.is(op) ? [op.uses[0].value] : undefined;

/** Has a branch of this dialect pass other values along its edges. */
export function setEdgeOperands(op: Operation, passed: readonly (readonly Value[])[]): void {
  const [tested, [first, ...others]] = [testedBy(op) ?? [], passed];
  const groups = [tested, first, others.flat()];
  op.setOperands(groups.flat());
  if (op.definition.storesSegmentSizes) op.setAttribute(SEGMENT_SIZES, op.definition.segmentSizesAttribute(groups));
  if (Switch.is(op)) op.setAttribute("case_operand_segments", op.definition.segmentSizesAttribute(others));
}
