// Affine expressions as `arith` ops, which divide toward zero where affine ones round down.
import {
  type AffineExpr,
  type AffineOperator,
  type Builder,
  fail,
  isAffineVariable,
  type Value,
} from "@mountain-goat/ir-core";
import { affine, arith } from "@mountain-goat/ir-core/dialects";

type Expansion = (builder: Builder, lhs: Value, rhs: Value) => Value;

const add: Expansion = (builder, lhs, rhs) => builder.value(arith.AddI, { lhs, rhs });
const subtract: Expansion = (builder, lhs, rhs) => builder.value(arith.SubI, { lhs, rhs });

const select = (builder: Builder, condition: Value, yes: Value, no: Value): Value =>
  builder.value(arith.Select, { condition, true_value: yes, false_value: no });

/** A divisor is positive. */
const EXPANSIONS: Record<AffineOperator, Expansion> = {
  "+": add,
  "*": (builder, lhs, rhs) => builder.value(arith.MulI, { lhs, rhs }),
  mod(builder, lhs, rhs) {
    const remainder = builder.value(arith.RemSI, { lhs, rhs });
    const isNegative = builder.value(arith.CmpI, {
      predicate: "slt",
      lhs: remainder,
      rhs: arith.indexConstant(builder, 0),
    });
    return select(builder, isNegative, add(builder, remainder, rhs), remainder);
  },
  // For a negative `a`, it is `-1 - (-1 - a) / b`.
  floordiv(builder, lhs, rhs) {
    const [zero, minusOne] = [0, -1].map((number) => arith.indexConstant(builder, number));
    const isNegative = builder.value(arith.CmpI, { predicate: "slt", lhs, rhs: zero });
    const mirror = (value: Value): Value => select(builder, isNegative, subtract(builder, minusOne, value), value);
    return mirror(builder.value(arith.DivSI, { lhs: mirror(lhs), rhs }));
  },
  // For a positive `a`, it is `(a - 1) / b + 1`, and otherwise `-(-a / b)`.
  ceildiv(builder, lhs, rhs) {
    const [zero, one] = [0, 1].map((number) => arith.indexConstant(builder, number));
    const isNotPositive = builder.value(arith.CmpI, { predicate: "sle", lhs, rhs: zero });
    const adjust = (value: Value, byOne: Expansion): Value =>
      select(builder, isNotPositive, subtract(builder, zero, value), byOne(builder, value, one));
    return adjust(builder.value(arith.DivSI, { lhs: adjust(lhs, subtract), rhs }), add);
  },
};

/** One expression over the application's operands. */
export function expandExpr(builder: Builder, application: affine.Application, expr: AffineExpr): Value {
  if (typeof expr === "number") return arith.indexConstant(builder, expr);
  if (isAffineVariable(expr)) return affine.operandFor(application.map, application.operands, expr);
  if (expr.kind !== "+" && expr.kind !== "*" && typeof expr.rhs === "number" && expr.rhs <= 0) {
    fail(builder.location, `'${expr.kind}' by ${expr.rhs} cannot be lowered: a divisor must be positive`);
  }
  return EXPANSIONS[expr.kind](
    builder,
    expandExpr(builder, application, expr.lhs),
    expandExpr(builder, application, expr.rhs),
  );
}

export const expandMap = (builder: Builder, application: affine.Application): Value[] =>
  application.map.results.map((result) => expandExpr(builder, application, result));
