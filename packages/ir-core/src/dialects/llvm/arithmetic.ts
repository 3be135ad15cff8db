import { withDefault } from "../../define/attribute-specs.ts";
import { integerEnum } from "../../define/enums.ts";
import { defineOp } from "../../define/op.ts";
import { commutative, pure, type Trait } from "../../define/traits.ts";
import { anyOf, derivedFrom, sameAs, typeWhere, type ValueSpec } from "../../define/value-specs.ts";
import { type Attributes, IntegerAttr } from "../../ir/attributes.ts";
import type { Attribute, Type } from "../../ir/interned.ts";
import { FloatType, IntegerType, i1, i64 } from "../../ir/types.ts";
import { droppingOverflow, NEWER, skipping, without } from "../common/newer-text.ts";
import { fastmathFlags, gap, overflow } from "./attributes.ts";
import {
  anyAggregate,
  anyValue,
  booleanLike,
  floatLike,
  integerLike,
  lanesOf,
  pointerLike,
  vectorOf,
} from "./types.ts";

type Operand = ValueSpec<Type, "one">;

/** What an op's parts become once they read and drop a keyword in front of the operands. */
const promising = (keyword: string, { format, directives }: { format: string; directives?: object }) => ({
  format: `${NEWER} ${format}`,
  directives: { ...directives, ...skipping(keyword) },
  fromNewer: without("isExact", "isDisjoint", "nonNeg"),
});

const binary = (name: string, type: Operand, traits: Trait[]) => ({
  summary: `LLVM's \`${name}\` instruction.`,
  operands: { lhs: type, rhs: sameAs("lhs") },
  results: { result: sameAs("lhs") },
  traits: [pure, ...traits],
  format: "$lhs `,` $rhs custom<Gap>() attr-dict `:` type($lhs)",
  directives: gap,
});

/** `promise` is the keyword that a newer MLIR may put before the operands. */
const integerOp = (name: string, promise?: string) => {
  const spec = binary(name, integerLike, []);
  return defineOp(`llvm.${name}`, { ...spec, ...(promise && promising(promise, spec)) });
};

/** MLIR 21 stores the flags as the bits of a number. */
function withOverflowKeywords(properties: Attributes): Attributes {
  const { overflowFlags: bits } = properties;
  if (!(bits instanceof IntegerAttr)) return properties;
  const flags = (["nsw", "nuw"] as const).filter((_, bit) => (bits.value >> BigInt(bit)) & 1n);
  return { ...properties, overflowFlags: overflow.encode(flags) as Attribute };
}

const overflowingOp = (name: string, ...traits: Trait[]) =>
  defineOp(`llvm.${name}`, {
    ...binary(name, integerLike, traits),
    attributes: { overflowFlags: withDefault(overflow, []) },
    format: "$lhs `,` $rhs (`overflow` `` $overflowFlags^)? attr-dict `:` type($lhs)",
    fromNewer: withOverflowKeywords,
  });

const floatOp = (name: string) =>
  defineOp(`llvm.${name}`, { ...binary(name, floatLike, []), attributes: { fastmathFlags } });

export const Add = overflowingOp("add", commutative);
export const Sub = overflowingOp("sub");
export const Mul = overflowingOp("mul", commutative);
export const Shl = overflowingOp("shl");
export const SDiv = integerOp("sdiv", "exact");
export const UDiv = integerOp("udiv", "exact");
export const SRem = integerOp("srem");
export const URem = integerOp("urem");
export const And = integerOp("and");
export const Or = integerOp("or", "disjoint");
export const XOr = integerOp("xor");
export const LShr = integerOp("lshr", "exact");
export const AShr = integerOp("ashr", "exact");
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
  return lanes ? vectorOf(lanes.length, i1, lanes.isScalable) : i1;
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
const keepsPointers: CastRule = (from, to) =>
  pointerLike.accepts(from) === pointerLike.accepts(to) ? undefined : "can only cast pointers from and to pointers";

const CAST_TYPES = "attr-dict `:` type($arg) `to` type($result)";
const PLAIN_CAST = { format: `$arg ${CAST_TYPES}` };
const NOT_NEGATIVE = promising("nneg", PLAIN_CAST);

/** As in MLIR, the widths of most casts are left for LLVM to check. */
const cast = (name: string, from: Operand, to: Operand, text = PLAIN_CAST, check?: CastRule) =>
  defineOp(`llvm.${name}`, {
    summary: `LLVM's \`${name}\` conversion.`,
    operands: { arg: from },
    results: { result: to },
    traits: [pure],
    ...text,
    verify: ({ arg, result }) => check?.(arg.type, result.type),
    fold: ({ arg, result }) => (arg.type === result.type ? arg : undefined),
  });

const notAggregate = typeWhere(
  "LLVM non-aggregate type",
  (type) => anyValue.accepts(type) && !anyAggregate.accepts(type),
);

export const Bitcast = cast("bitcast", notAggregate, notAggregate, PLAIN_CAST, keepsPointers);
export const Trunc = cast("trunc", integerLike, integerLike, {
  format: `$arg ${NEWER} ${CAST_TYPES}`,
  ...droppingOverflow,
});
export const ZExt = cast("zext", integerLike, integerLike, NOT_NEGATIVE, widens);
export const SExt = cast("sext", integerLike, integerLike, PLAIN_CAST, widens);
export const FPExt = cast("fpext", floatLike, floatLike);
export const FPTrunc = cast("fptrunc", floatLike, floatLike);
export const SIToFP = cast("sitofp", integerLike, floatLike);
export const UIToFP = cast("uitofp", integerLike, floatLike, NOT_NEGATIVE);
export const FPToSI = cast("fptosi", floatLike, integerLike);
export const FPToUI = cast("fptoui", floatLike, integerLike);
export const PtrToInt = cast("ptrtoint", pointerLike, integerLike);
export const IntToPtr = cast("inttoptr", integerLike, pointerLike);
export const AddrSpaceCast = cast("addrspacecast", pointerLike, pointerLike);
