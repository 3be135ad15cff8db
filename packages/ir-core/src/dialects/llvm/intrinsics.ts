import { boolAttribute, flagAttribute, integerAttribute } from "../../define/attribute-specs.ts";
import { reads, writes } from "../../define/effects.ts";
import { defineOp } from "../../define/op.ts";
import type { ValueSpecs } from "../../define/op-spec.ts";
import { pure } from "../../define/traits.ts";
import { derivedFrom, exactly, sameAs, signlessInteger, variadic } from "../../define/value-specs.ts";
import { i1, i8, i32, withElementType } from "../../ir/types.ts";
import { fastmathFlags, gap } from "./attributes.ts";
import { aliasHints } from "./metadata.ts";
import { anyLanes, anyPointer, booleanLike, floatLike, integerLike, lanesOf, structType } from "./types.ts";

const summaryOf = (name: string): string => `The intrinsic \`llvm.${name}\`.`;

const LIKE_A_CALL = {
  format: "`(` operands `)` custom<Gap>() attr-dict `:` functional-type(operands, results)",
  directives: gap,
};

/** The parts of an intrinsic whose result has the type of its first operand. */
const elementwise = <O extends ValueSpecs>(name: string, operands: O) => ({
  summary: summaryOf(name),
  operands,
  results: { result: sameAs(Object.keys(operands)[0]) },
  traits: [pure],
});

const onFloats = <O extends ValueSpecs>(name: string, operands: O) =>
  defineOp(`llvm.intr.${name}`, { ...elementwise(name, operands), ...LIKE_A_CALL, attributes: { fastmathFlags } });

const onIntegers = <O extends ValueSpecs>(name: string, operands: O) =>
  defineOp(`llvm.intr.${name}`, { ...elementwise(name, operands), ...LIKE_A_CALL });

const ONE_FLOAT = { in: floatLike };
const TWO_FLOATS = { a: floatLike, b: sameAs("a") };
const THREE_FLOATS = { ...TWO_FLOATS, c: sameAs("a") };
const ONE_INTEGER = { in: integerLike };
const TWO_INTEGERS = { a: integerLike, b: sameAs("a") };

export const FAbs = onFloats("fabs", ONE_FLOAT);
export const FCeil = onFloats("ceil", ONE_FLOAT);
export const FFloor = onFloats("floor", ONE_FLOAT);
export const FTrunc = onFloats("trunc", ONE_FLOAT);
export const Round = onFloats("round", ONE_FLOAT);
export const RoundEven = onFloats("roundeven", ONE_FLOAT);
export const Sqrt = onFloats("sqrt", ONE_FLOAT);
export const Exp = onFloats("exp", ONE_FLOAT);
export const Exp2 = onFloats("exp2", ONE_FLOAT);
export const Log = onFloats("log", ONE_FLOAT);
export const Log2 = onFloats("log2", ONE_FLOAT);
export const Log10 = onFloats("log10", ONE_FLOAT);
export const Sin = onFloats("sin", ONE_FLOAT);
export const Cos = onFloats("cos", ONE_FLOAT);

// These three are newer than MLIR 19.
export const Tan = onFloats("tan", ONE_FLOAT);
export const Tanh = onFloats("tanh", ONE_FLOAT);
export const Atan2 = onFloats("atan2", TWO_FLOATS);

export const CopySign = onFloats("copysign", TWO_FLOATS);
export const Pow = onFloats("pow", TWO_FLOATS);
export const Maximum = onFloats("maximum", TWO_FLOATS);
export const Minimum = onFloats("minimum", TWO_FLOATS);
export const MaxNum = onFloats("maxnum", TWO_FLOATS);
export const MinNum = onFloats("minnum", TWO_FLOATS);
export const FMA = onFloats("fma", THREE_FLOATS);
export const FMulAdd = onFloats("fmuladd", THREE_FLOATS);
export const PowI = onFloats("powi", { val: floatLike, power: signlessInteger });
export const CtPop = onIntegers("ctpop", ONE_INTEGER);
export const SMax = onIntegers("smax", TWO_INTEGERS);
export const SMin = onIntegers("smin", TWO_INTEGERS);
export const UMax = onIntegers("umax", TWO_INTEGERS);
export const UMin = onIntegers("umin", TWO_INTEGERS);

export const Abs = defineOp("llvm.intr.abs", {
  ...elementwise("abs", ONE_INTEGER),
  attributes: { is_int_min_poison: boolAttribute },
});

const countZeros = (name: string) =>
  defineOp(`llvm.intr.${name}`, { ...elementwise(name, ONE_INTEGER), attributes: { is_zero_poison: boolAttribute } });

export const CountLeadingZeros = countZeros("ctlz");
export const CountTrailingZeros = countZeros("cttz");

const withOverflow = (name: string) =>
  defineOp(`llvm.intr.${name}.with.overflow`, {
    ...elementwise(`${name}.with.overflow`, TWO_INTEGERS),
    results: { result: derivedFrom("a", (type) => structType([type, withElementType(type, i1)])) },
  });

export const SAddWithOverflow = withOverflow("sadd");
export const UAddWithOverflow = withOverflow("uadd");
export const SSubWithOverflow = withOverflow("ssub");
export const USubWithOverflow = withOverflow("usub");
export const SMulWithOverflow = withOverflow("smul");
export const UMulWithOverflow = withOverflow("umul");

const laneOf = (vector: string) => derivedFrom(vector, (type) => lanesOf(type)?.elementType);

const reduction = <O extends ValueSpecs>(kind: string, operands: O, vector: string & keyof O) => ({
  ...elementwise(`vector.reduce.${kind}`, operands),
  results: { result: laneOf(vector) },
});

const integerReduction = (kind: string) =>
  defineOp(`llvm.intr.vector.reduce.${kind}`, reduction(kind, ONE_INTEGER, "in"));

const floatReduction = (kind: string) =>
  defineOp(`llvm.intr.vector.reduce.${kind}`, {
    ...reduction(kind, ONE_FLOAT, "in"),
    ...LIKE_A_CALL,
    attributes: { fastmathFlags },
  });

const orderedReduction = (kind: string) =>
  defineOp(`llvm.intr.vector.reduce.${kind}`, {
    ...reduction(kind, { start_value: laneOf("input"), input: floatLike }, "input"),
    attributes: { fastmathFlags },
  });

export const VectorReduceAdd = integerReduction("add");
export const VectorReduceMul = integerReduction("mul");
export const VectorReduceAnd = integerReduction("and");
export const VectorReduceOr = integerReduction("or");
export const VectorReduceXor = integerReduction("xor");
export const VectorReduceSMax = integerReduction("smax");
export const VectorReduceSMin = integerReduction("smin");
export const VectorReduceUMax = integerReduction("umax");
export const VectorReduceUMin = integerReduction("umin");
export const VectorReduceFMax = floatReduction("fmax");
export const VectorReduceFMin = floatReduction("fmin");
export const VectorReduceFMaximum = floatReduction("fmaximum");
export const VectorReduceFMinimum = floatReduction("fminimum");
export const VectorReduceFAdd = orderedReduction("fadd");
export const VectorReduceFMul = orderedReduction("fmul");

const word = integerAttribute(i32);
const maskFor = (vector: string) => derivedFrom(vector, (type) => withElementType(type, i1), booleanLike);

export const MaskedLoad = defineOp("llvm.intr.masked.load", {
  summary: "Reads the lanes whose mask is set, and takes the others from `pass_thru`.",
  operands: { data: anyPointer, mask: maskFor("result"), pass_thru: variadic(sameAs("result")) },
  results: { result: anyLanes },
  attributes: { alignment: word, nontemporal: flagAttribute },
  format: "operands attr-dict `:` functional-type(operands, results)",
  verify: ({ pass_thru }) => (pass_thru.length > 1 ? "expects at most one 'pass_thru'" : undefined),
  effects: ({ data }) => [reads(data)],
});

export const MaskedStore = defineOp("llvm.intr.masked.store", {
  summary: "Writes the lanes whose mask is set.",
  operands: { value: anyLanes, data: anyPointer, mask: maskFor("value") },
  attributes: { alignment: word },
  format: "$value `,` $data `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($data)",
  effects: ({ data }) => [writes(data)],
});

const transfer = (name: string) =>
  defineOp(`llvm.intr.${name}`, {
    summary: summaryOf(name),
    operands: { dst: anyPointer, src: anyPointer, len: signlessInteger },
    attributes: { isVolatile: boolAttribute, ...aliasHints },
  });

export const Memcpy = transfer("memcpy");
export const Memmove = transfer("memmove");

export const Memset = defineOp("llvm.intr.memset", {
  summary: summaryOf("memset"),
  operands: { dst: anyPointer, val: exactly(i8), len: signlessInteger },
  attributes: { isVolatile: boolAttribute, ...aliasHints },
});

export const Prefetch = defineOp("llvm.intr.prefetch", {
  summary: "Hints that an address will be read (`rw` 0) or written, with locality `hint`, as data (`cache` 1) or code.",
  operands: { addr: anyPointer },
  attributes: { rw: word, hint: word, cache: word },
});

export const StackSave = defineOp("llvm.intr.stacksave", {
  summary: "The top of the stack.",
  results: { result: anyPointer },
  format: "attr-dict `:` type($result)",
});

export const StackRestore = defineOp("llvm.intr.stackrestore", {
  summary: "Frees all that was put on the stack since a `stacksave`.",
  operands: { ptr: anyPointer },
  format: "$ptr attr-dict `:` type($ptr)",
});
