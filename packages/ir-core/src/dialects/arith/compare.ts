import { integerEnum } from "../../define/enums.ts";
import { definedBy, defineOp } from "../../define/op.ts";
import type { Folded } from "../../define/op-spec.ts";
import { pure } from "../../define/traits.ts";
import { anyType, derivedFrom, sameAs } from "../../define/value-specs.ts";
import { boolAttr, type FloatAttr, type IntegerAttr } from "../../ir/attributes.ts";
import { i1, i64, withElementType } from "../../ir/types.ts";
import { filledAttr } from "./constant.ts";
import { boolLike, FASTMATH, fastMath, floatLike, integerLike } from "./flags.ts";
import { foldElements, uniformIntegerOf, uniformOf } from "./folding.ts";

// Each predicate, in the order of MLIR's numbers, with the outcomes for which it holds. `?` is unordered.
const INTEGER_PREDICATES = {
  ...{ eq: "=", ne: "<>" },
  ...{ slt: "<", sle: "<=", sgt: ">", sge: "=>" },
  ...{ ult: "<", ule: "<=", ugt: ">", uge: "=>" },
};

const FLOAT_PREDICATES = {
  ...{ false: "", oeq: "=", ogt: ">", oge: "=>", olt: "<", ole: "<=", one: "<>", ord: "<=>" },
  ...{ ueq: "=?", ugt: ">?", uge: "=>?", ult: "<?", ule: "<=?", une: "<>?", uno: "?", true: "<=>?" },
};

export type IntegerPredicate = keyof typeof INTEGER_PREDICATES;
export type FloatPredicate = keyof typeof FLOAT_PREDICATES;

const predicateOf = <Name extends string>(table: Record<Name, string>) =>
  integerEnum(i64, Object.keys(table) as Name[]);

const outcome = <T extends number | bigint>(a: T, b: T): string => (a < b ? "<" : a > b ? ">" : a === b ? "=" : "?");

const results = { result: derivedFrom("lhs", (type) => withElementType(type, i1), boolLike) };

export const CmpI = defineOp("arith.cmpi", {
  summary: "Compares integers.",
  operands: { lhs: integerLike, rhs: sameAs("lhs") },
  results,
  attributes: { predicate: predicateOf(INTEGER_PREDICATES) },
  traits: [pure],
  format: "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
  fold({ predicate, lhs, rhs, result }) {
    const holds = INTEGER_PREDICATES[predicate];
    if (lhs === rhs) return filledAttr(Number(holds.includes("=")), result.type);
    const reading = predicate.startsWith("u") ? "bits" : "value";
    return foldElements<IntegerAttr>([lhs, rhs], result.type, (a, b) =>
      boolAttr(holds.includes(outcome(a[reading], b[reading]))),
    );
  },
});

export const CmpF = defineOp("arith.cmpf", {
  summary: "Compares floats. With a NaN, the `o` predicates are false and the `u` ones true.",
  operands: { lhs: floatLike, rhs: sameAs("lhs") },
  results,
  attributes: { predicate: predicateOf(FLOAT_PREDICATES), ...fastMath },
  traits: [pure],
  format: `$predicate \`,\` $lhs \`,\` $rhs ${FASTMATH} attr-dict \`:\` type($lhs)`,
  fold({ predicate, lhs, rhs, result }) {
    const holds = FLOAT_PREDICATES[predicate];
    const hasNaN = [lhs, rhs].some((operand) => Number.isNaN(uniformOf(operand)?.value));
    if (hasNaN) return filledAttr(Number(holds.includes("?")), result.type);
    return foldElements<FloatAttr>([lhs, rhs], result.type, (a, b) =>
      boolAttr(holds.includes(outcome(a.value, b.value))),
    );
  },
});

export const Select = defineOp("arith.select", {
  summary: "One of two values, whole or element by element.",
  operands: { condition: boolLike, true_value: anyType, false_value: sameAs("true_value") },
  results: { result: sameAs("true_value") },
  traits: [pure],
  format: "operands attr-dict `:` custom<Types>()",
  directives: {
    Types: {
      parse(parser, { types }) {
        const first = parser.type();
        const second = parser.accept(",") ? parser.type() : undefined;
        types.condition = [second ? first : i1];
        types.result = [second ?? first];
      },
      print: (printer, { condition, result }) =>
        printer.print`${condition.type === i1 ? result.type : [condition.type, result.type]}`,
    },
  },
  verify: ({ condition, result }) =>
    condition.type === i1 || condition.type === withElementType(result.type, i1)
      ? undefined
      : `expected condition type to be i1 or have the shape of the result, but got '${condition.type}'`,
  fold({ condition, true_value: yes, false_value: no }): Folded {
    if (yes === no) return yes;
    const known = uniformIntegerOf(condition);
    if (known) return known.value === 0n ? no : yes;
    if (yes.type === i1 && uniformOf(yes) === boolAttr(true) && uniformOf(no) === boolAttr(false)) return condition;
    const test = definedBy(condition, CmpI);
    const comparesThem = test && [test.lhs, test.rhs].includes(yes) && [test.lhs, test.rhs].includes(no);
    if (comparesThem && (test.predicate === "eq" || test.predicate === "ne")) return test.predicate === "eq" ? no : yes;
    return foldElements([condition, yes, no], yes.type, (chosen, a, b) => (chosen.value === 0n ? b : a));
  },
});
