import { definedBy, type OpDefinition } from "../../define/op.ts";
import { integerAttr } from "../../ir/attributes.ts";
import { IntegerType, i1 } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { constantOf } from "../../rewrite/fold.ts";
import { named, type Pattern, type Rewriter, rule } from "../../rewrite/pattern.ts";
import { ExtSI, ExtUI, IndexCast, TruncI } from "./casts.ts";
import { CmpI, type IntegerPredicate, Select } from "./compare.ts";
import { constant, splatAttr } from "./constant.ts";
import { DivF, MulF, NegF } from "./float.ts";
import { uniformIntegerOf } from "./folding.ts";
import { AddI, AddUIExtended, MulI, MulSIExtended, MulUIExtended, SubI, XOrI } from "./integer.ts";

/** A value as `term + offset`, or as `offset - term`. */
interface Shifted {
  readonly term: Value;
  readonly isNegated: boolean;
  readonly offset: bigint;
}

function asShifted({ definingOp }: Value): Shifted | undefined {
  const view = AddI.match(definingOp) ?? SubI.match(definingOp);
  if (!view) return undefined;
  const subtracts = SubI.is(definingOp);
  const [left, right] = [uniformIntegerOf(view.lhs)?.value, uniformIntegerOf(view.rhs)?.value];
  if (right !== undefined) return { term: view.lhs, isNegated: false, offset: subtracts ? -right : right };
  return left === undefined ? undefined : { term: view.rhs, isNegated: subtracts, offset: left };
}

/** A constant of the type of another. */
function constantOfSameType(rewriter: Rewriter, model: Value, value: bigint): Value | undefined {
  const element = uniformIntegerOf(model);
  const attribute = element && splatAttr(integerAttr(value, element.type), model.type);
  return attribute && constant(rewriter, attribute);
}

/** `(x + 1) + 2` is `x + 3`, and so on for every mix of the two ops. */
const mergeOffsets = [AddI, SubI].map((definition) =>
  rule(definition, ({ lhs, rhs, result }, rewriter) => {
    const outer = asShifted(result);
    const inner = outer && asShifted(outer.term);
    if (!outer || !inner) return undefined;
    const offset = outer.offset + (outer.isNegated ? -inner.offset : inner.offset);
    const isNegated = outer.isNegated !== inner.isNegated;
    const subtractsTwice = !isNegated && !outer.isNegated && definition === SubI && SubI.is(outer.term.definingOp);
    const merged = constantOfSameType(rewriter, outer.term === lhs ? rhs : lhs, subtractsTwice ? -offset : offset);
    if (!merged) return undefined;
    if (isNegated) return rewriter.value(SubI, { lhs: merged, rhs: inner.term });
    return rewriter.value(subtractsTwice ? SubI : AddI, { lhs: inner.term, rhs: merged });
  }),
);

/** `x` and `c`, where the value is `x OP c`. */
function withConstant({ definingOp }: Value, definition: OpDefinition): [Value, bigint] | undefined {
  if (definingOp?.definition !== definition) return undefined;
  const [lhs, rhs] = definingOp.operands;
  const known = uniformIntegerOf(rhs);
  return known && [lhs, known.value];
}

/** `x`, where the value is `x OP -1`. */
function withAllOnes(value: Value, definition: OpDefinition): Value | undefined {
  const [operand, known] = withConstant(value, definition) ?? [];
  return known === -1n ? operand : undefined;
}

/** The condition of which this one is the opposite. */
export const negatedCondition = (condition: Value): Value | undefined => withAllOnes(condition, XOrI);

const mergeFactors = rule(MulI, ({ lhs, rhs }, rewriter) => {
  const [inner, outer] = [withConstant(lhs, MulI), uniformIntegerOf(rhs)];
  const product = inner && outer && constantOfSameType(rewriter, rhs, inner[1] * outer.value);
  return product && rewriter.value(MulI, { lhs: inner[0], rhs: product });
});

const subtractInsteadOfNegating = rule(AddI, ({ lhs, rhs }, rewriter) => {
  const [left, right] = [withAllOnes(lhs, MulI), withAllOnes(rhs, MulI)];
  if (right) return rewriter.value(SubI, { lhs, rhs: right });
  return left && rewriter.value(SubI, { lhs: rhs, rhs: left });
});

const RELATIVES: Record<IntegerPredicate, { opposite: IntegerPredicate; mirrored: IntegerPredicate }> = {
  eq: { opposite: "ne", mirrored: "eq" },
  ne: { opposite: "eq", mirrored: "ne" },
  slt: { opposite: "sge", mirrored: "sgt" },
  sle: { opposite: "sgt", mirrored: "sge" },
  sgt: { opposite: "sle", mirrored: "slt" },
  sge: { opposite: "slt", mirrored: "sle" },
  ult: { opposite: "uge", mirrored: "ugt" },
  ule: { opposite: "ugt", mirrored: "uge" },
  ugt: { opposite: "ule", mirrored: "ult" },
  uge: { opposite: "ult", mirrored: "ule" },
};

const constantOnTheRight = rule(CmpI, ({ predicate, lhs, rhs }, rewriter) =>
  constantOf(lhs) && !constantOf(rhs)
    ? rewriter.value(CmpI, { predicate: RELATIVES[predicate].mirrored, lhs: rhs, rhs: lhs })
    : undefined,
);

const invertComparison = rule(XOrI, ({ result }, rewriter) => {
  const test = CmpI.match(negatedCondition(result)?.definingOp);
  return test && rewriter.value(CmpI, { predicate: RELATIVES[test.predicate].opposite, lhs: test.lhs, rhs: test.rhs });
});

const simplifySelect = rule(Select, ({ condition, true_value, false_value }, rewriter) => {
  const positive = negatedCondition(condition);
  if (positive)
    return rewriter.value(Select, { condition: positive, true_value: false_value, false_value: true_value });
  const isFlag = uniformIntegerOf(true_value)?.bits === 1n && uniformIntegerOf(false_value)?.bits === 0n;
  if (isFlag && true_value.type instanceof IntegerType && true_value.type !== i1) {
    return rewriter.value(ExtUI, { in: condition, result: true_value.type });
  }
  const [yes, no] = (["true_value", "false_value"] as const).map((side, i) => {
    const inner = definedBy(i === 0 ? true_value : false_value, Select);
    return inner?.condition === condition ? inner[side] : undefined;
  });
  if (!yes && !no) return undefined;
  return rewriter.value(Select, { condition, true_value: yes ?? true_value, false_value: no ?? false_value });
});

const cancelSigns = [MulF, DivF].map((definition) =>
  rule(definition, ({ lhs, rhs, fastmath }, rewriter) => {
    const [left, right] = [definedBy(lhs, NegF), definedBy(rhs, NegF)];
    return left && right && rewriter.value(definition, { lhs: left.operand, rhs: right.operand, fastmath });
  }),
);

/** The outer cast, and the inner one that it can skip. */
const CAST_PAIRS = [
  [ExtSI, ExtSI],
  [ExtUI, ExtUI],
  [TruncI, TruncI],
  [IndexCast, ExtSI],
];

const mergeCasts = CAST_PAIRS.map(([outer, inner]) =>
  rule(outer, (view, rewriter) => {
    const source = definedBy(view.in, inner)?.in;
    return source && rewriter.value(outer, { in: source, result: view.result.type });
  }),
);

const WIDE_TO_PLAIN: [OpDefinition, typeof AddI][] = [
  [AddUIExtended, AddI],
  [MulSIExtended, MulI],
  [MulUIExtended, MulI],
];

const dropUnusedHalf = WIDE_TO_PLAIN.map(
  ([wide, plain]): Pattern => ({
    root: wide,
    apply(op, rewriter) {
      if (op.results[1].isUsed) return false;
      const [lhs, rhs] = op.operands;
      rewriter.replace(op, [rewriter.value(plain, { lhs, rhs })]);
      return true;
    },
  }),
);

export const canonicalizations = named({
  mergeOffsets,
  mergeFactors,
  subtractInsteadOfNegating,
  constantOnTheRight,
  invertComparison,
  simplifySelect,
  cancelSigns,
  mergeCasts,
  dropUnusedHalf,
});
