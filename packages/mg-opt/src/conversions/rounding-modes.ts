// LLVM narrows a float only to the nearest, ties to even. Any other mode gives that float or one next to it.
import {
  type Builder,
  elementTypeOf,
  type FloatType,
  integerType,
  type OpView,
  type Value,
  withElementType,
} from "@mountain-goat/ir-core";
import { arith } from "@mountain-goat/ir-core/dialects";

export function truncateWithMode(
  b: Builder,
  { in: exact, result: { type }, roundingmode }: OpView<typeof arith.TruncF>,
): Value {
  const compare = (predicate: arith.FloatPredicate, lhs: Value, rhs: Value): Value =>
    b.value(arith.CmpF, { predicate, lhs, rhs });
  const select = (condition: Value, true_value: Value, false_value: Value): Value =>
    b.value(arith.Select, { condition, true_value, false_value });
  const widened = (value: Value): Value => b.value(arith.ExtF, { in: value, result: exact.type });

  const nearest = b.value(arith.TruncF, { in: exact, result: type });
  const bitsType = withElementType(type, integerType((elementTypeOf(type) as FloatType).width));
  const bits = b.value(arith.Bitcast, { in: nearest, result: bitsType });
  const rounded = widened(nearest);
  const [isAbove, isBelow] = [compare("ogt", rounded, exact), compare("olt", rounded, exact)];
  const isTooLarge = select(compare("olt", exact, arith.numberConstant(b, 0, exact.type)), isBelow, isAbove);
  // The floats of one sign are in the order of their bits. This is the one on the other side of the exact value.
  const step = select(isTooLarge, arith.numberConstant(b, -1, bitsType), arith.numberConstant(b, 1, bitsType));
  const other = b.value(arith.Bitcast, { in: b.value(arith.AddI, { lhs: bits, rhs: step }), result: type });

  if (roundingmode === "downward") return select(isAbove, other, nearest);
  if (roundingmode === "upward") return select(isBelow, other, nearest);
  if (roundingmode === "toward_zero") return select(isTooLarge, other, nearest);
  const isTie = compare(
    "oeq",
    b.value(arith.SubF, { lhs: exact, rhs: rounded }),
    b.value(arith.SubF, { lhs: widened(other), rhs: exact }),
  );
  return select(isTooLarge, nearest, select(isTie, other, nearest));
}
