import {
  denseAttr,
  f64,
  floatAttr,
  i64,
  integerAttr,
  type NumberAttr,
  type OpView,
  type Type,
  type Value,
  VectorType,
  withElementType,
} from "@mountain-goat/ir-core";
import { arith, math, vector } from "@mountain-goat/ir-core/dialects";
import type { Emitter } from "./emitter.ts";

/** A number takes the type of the value beside it. */
export type Float = Value | number;

export type Predicate = OpView<typeof arith.CmpF>["predicate"];

/** Arithmetic on `f64` and on vectors of it alike, each operation rounded on its own. */
export class FloatMath {
  constructor(private readonly e: Emitter) {}

  constant(value: number, type: Type = f64): Value {
    return this.repeated(floatAttr(value), type);
  }

  /** A scalar in every lane of `type`. */
  splat(scalar: Value, type: Type): Value {
    return scalar.type === type ? scalar : this.e.value(vector.Broadcast, { source: scalar, result: type });
  }

  add(a: Float, b: Float): Value {
    return this.binary(arith.AddF, a, b);
  }

  sub(a: Float, b: Float): Value {
    return this.binary(arith.SubF, a, b);
  }

  mul(a: Float, b: Float): Value {
    return this.binary(arith.MulF, a, b);
  }

  div(a: Float, b: Float): Value {
    return this.binary(arith.DivF, a, b);
  }

  /** NaN if either is, and 0 rather than -0. */
  maximum(a: Float, b: Float): Value {
    return this.binary(arith.MaximumF, a, b);
  }

  minimum(a: Float, b: Float): Value {
    return this.binary(arith.MinimumF, a, b);
  }

  neg(operand: Value): Value {
    return this.e.value(arith.NegF, { operand });
  }

  /** One of the `math` dialect's functions of one value. */
  apply(definition: typeof math.Exp, operand: Value): Value {
    return this.e.value(definition, { operand });
  }

  /** `a * b + c`, rounded once. */
  fma(...operands: [Float, Float, Float]): Value {
    const [a, b, c] = this.alike(operands);
    return a.type instanceof VectorType
      ? this.e.value(vector.FMA, { lhs: a, rhs: b, acc: c })
      : this.e.value(math.Fma, { a, b, c });
  }

  compare(a: Float, predicate: Predicate, b: Float): Value {
    const [lhs, rhs] = this.alike([a, b]);
    return this.e.value(arith.CmpF, { predicate, lhs, rhs });
  }

  select(condition: Value, ifTrue: Float, ifFalse: Float): Value {
    const [true_value, false_value] = this.alike([ifTrue, ifFalse], withElementType(condition.type, f64));
    return this.e.value(arith.Select, { condition, true_value, false_value });
  }

  /** The same bits, as `i64`. */
  bits(value: Value): Value {
    return this.e.value(arith.Bitcast, { in: value, result: withElementType(value.type, i64) });
  }

  fromBits(bits: Value): Value {
    return this.e.value(arith.Bitcast, { in: bits, result: withElementType(bits.type, f64) });
  }

  /** For a whole number. */
  toInteger(value: Value): Value {
    return this.e.value(arith.FPToSI, { in: value, result: withElementType(value.type, i64) });
  }

  fromInteger(value: Value): Value {
    return this.e.value(arith.SIToFP, { in: value, result: withElementType(value.type, f64) });
  }

  /** An integer operation on bits, whole numbers or conditions. */
  onBits(definition: typeof arith.AndI, lhs: Value, rhs: Value | bigint): Value {
    return this.e.value(definition, {
      lhs,
      rhs: typeof rhs === "bigint" ? this.repeated(integerAttr(rhs), lhs.type) : rhs,
    });
  }

  private repeated(element: NumberAttr, type: Type): Value {
    return this.e.value(arith.Constant, { value: type instanceof VectorType ? denseAttr(type, [element]) : element });
  }

  binary(definition: typeof arith.AddF, a: Float, b: Float): Value {
    const [lhs, rhs] = this.alike([a, b]);
    return this.e.value(definition, { lhs, rhs });
  }

  private alike(operands: readonly Float[], usual: Type = f64): Value[] {
    const type = operands.find((operand) => typeof operand !== "number")?.type ?? usual;
    return operands.map((operand) => (typeof operand === "number" ? this.constant(operand, type) : operand));
  }
}
