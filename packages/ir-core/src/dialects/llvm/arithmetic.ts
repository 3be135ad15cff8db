import { withDefault } from "../../define/attribute-specs.ts";
import { integerEnum } from "../../define/enums.ts";
import { defineOp } from "../../define/op.ts";
import { commutative, pure, type Trait } from "../../define/traits.ts";
import { anyOf, derivedFrom, sameAs, type ValueSpec } from "../../define/value-specs.ts";
import type { Type } from "../../ir/interned.ts";
import { FloatType, IntegerType, i1, i64 } from "../../ir/types.ts";
import { fastmathFlags, gap, overflow } from "./attributes.ts";
import { anyValue, booleanLike, floatLike, integerLike, lanesOf, pointerLike, vectorOf } from "./types.ts";

type Operand = ValueSpec<Type, "one">;

const binary = (name: string, type: Operand, traits: Trait[]) => ({
  summary: `LLVM's \`${name}\` instruction.`,
  operands: { lhs: type, rhs: sameAs("lhs") },
  results: { result: sameAs("lhs") },
  traits: [pure, ...traits],
  format: "$lhs `,` $rhs custom<Gap>() attr-dict `:` type($lhs)",
  directives: gap,
});

const integerOp = (name: string, ...traits: Trait[]) => defineOp(`llvm.${name}`, binary(name, integerLike, traits));

const overflowingOp = (name: string, ...traits: Trait[]) =>
  defineOp(`llvm.${name}`, {
    ...binary(name, integerLike, traits),
    attributes: { overflowFlags: withDefault(overflow, []) },
    format: "$lhs `,` $rhs (`overflow` `` $overflowFlags^)? attr-dict `:` type($lhs)",
  });

const floatOp = (name: string) =>
  defineOp(`llvm.${name}`, { ...binary(name, floatLike, []), attributes: { fastmathFlags } });

export const Add = overflowingOp("add", commutative);
export const Sub = overflowingOp("sub");
export const Mul = overflowingOp("mul", commutative);
export const Shl = overflowingOp("shl");
export const SDiv = integerOp("sdiv");
export const UDiv = integerOp("udiv");
export const SRem = integerOp("srem");
export const URem = integerOp("urem");
export const And = integerOp("and");
export const Or = integerOp("or");
export const XOr = integerOp("xor");
export const LShr = integerOp("lshr");
export const AShr = integerOp("ashr");
export const FAdd = floatOp("fadd");
export const FSub = floatOp("fsub");
export const FMul = floatOp("fmul");
export const FDiv = floatOp("fdiv");
export const FRem = floatOp("frem");

export const FNeg = defineOp("llvm.fneg", {
  summary: "Flips the sign of a float.",
  operands: { operand: floatLike },
  results: { result: sameAs("operand") },
  attributes: { fastmathFlags },
  traits: [pure],
  format: "$operand custom<Gap>() attr-dict `:` type($operand)",
  directives: gap,
});

function booleansFor(type: Type): Type {
  const lanes = lanesOf(type);
  return lanes ? vectorOf(lanes.length, i1) : i1;
}

const comparison = (type: Operand) => ({
  operands: { lhs: type, rhs: sameAs("lhs") },
  results: { result: derivedFrom("lhs", booleansFor) },
  traits: [pure],
  format: "$predicate $lhs `,` $rhs attr-dict `:` type($lhs)",
});

const predicates = (names: string) => integerEnum(i64, names.split(" "), { quoted: true });

export const ICmp = defineOp("llvm.icmp", {
  summary: "Compares integers or pointers.",
  ...comparison(anyOf(integerLike, pointerLike)),
  attributes: { predicate: predicates("eq ne slt sle sgt sge ult ule ugt uge") },
});

export const FCmp = defineOp("llvm.fcmp", {
  summary: "Compares floats.",
  ...comparison(floatLike),
  attributes: {
    predicate: predicates("_false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno _true"),
    fastmathFlags,
  },
});

export const Select = defineOp("llvm.select", {
  summary: "One of two values, or of each pair of their lanes.",
  operands: { condition: booleanLike, trueValue: anyValue, falseValue: sameAs("trueValue") },
  results: { result: sameAs("trueValue") },
  attributes: { fastmathFlags },
  traits: [pure],
  format: "operands attr-dict `:` type($condition) `,` type($trueValue)",
  verify: ({ condition, result }) =>
    [i1, booleansFor(result.type)].includes(condition.type) ? undefined : "expects a condition for each lane",
});

export const Freeze = defineOp("llvm.freeze", {
  summary: "Its operand, with any undefined bits fixed.",
  operands: { val: anyValue },
  results: { result: sameAs("val") },
  traits: [pure],
  format: "$val attr-dict `:` type($val)",
});

/** 0 for a pointer, whose width is the target's. */
function laneWidth(type: Type): number {
  const element = lanesOf(type)?.elementType ?? type;
  return element instanceof IntegerType || element instanceof FloatType ? element.width : 0;
}

type CastRule = (from: Type, to: Type) => string | undefined;

const keepsLanes: CastRule = (from, to) =>
  lanesOf(from)?.length === lanesOf(to)?.length ? undefined : "expects as many lanes in its result as in its operand";
const widens: CastRule = (from, to) =>
  laneWidth(from) < laneWidth(to) ? keepsLanes(from, to) : "expects a result that is wider than its operand";
const narrows: CastRule = (from, to) =>
  laneWidth(from) > laneWidth(to) ? keepsLanes(from, to) : "expects a result that is narrower than its operand";
const keepsBits: CastRule = (from, to) => {
  const [before, after] = [from, to].map((type) => laneWidth(type) * (lanesOf(type)?.length ?? 1));
  return before === after ? undefined : "expects two pointers, or two types of one size";
};

const cast = (name: string, from: Operand, to: Operand, check: CastRule = keepsLanes) =>
  defineOp(`llvm.${name}`, {
    summary: `LLVM's \`${name}\` conversion.`,
    operands: { arg: from },
    results: { result: to },
    traits: [pure],
    format: "$arg attr-dict `:` type($arg) `to` type($result)",
    verify: ({ arg, result }) => check(arg.type, result.type),
    fold: ({ arg, result }) => (arg.type === result.type ? arg : undefined),
  });

const notAggregate = anyOf(integerLike, floatLike, pointerLike);

export const Bitcast = cast("bitcast", notAggregate, notAggregate, keepsBits);
export const Trunc = cast("trunc", integerLike, integerLike, narrows);
export const ZExt = cast("zext", integerLike, integerLike, widens);
export const SExt = cast("sext", integerLike, integerLike, widens);
export const FPExt = cast("fpext", floatLike, floatLike, widens);
export const FPTrunc = cast("fptrunc", floatLike, floatLike, narrows);
export const SIToFP = cast("sitofp", integerLike, floatLike);
export const UIToFP = cast("uitofp", integerLike, floatLike);
export const FPToSI = cast("fptosi", floatLike, integerLike);
export const FPToUI = cast("fptoui", floatLike, integerLike);
export const PtrToInt = cast("ptrtoint", pointerLike, integerLike);
export const IntToPtr = cast("inttoptr", integerLike, pointerLike);
export const AddrSpaceCast = cast("addrspacecast", pointerLike, pointerLike);
