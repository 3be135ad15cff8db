// Arithmetic that several dialects share: a rule for scalars, applied to each lane of a vector or a tensor.
import {
  elementTypeOf,
  FloatType,
  f64,
  type NumberType,
  type Operation,
  TensorType,
  type Type,
  type Value,
  VectorType,
} from "@mountain-goat/ir-core";
import { assemble, datumOf } from "../constants.ts";
import {
  FLOAT_RULES,
  type FloatFunction,
  fromBits,
  fusedMultiplyAdd,
  integerToFloat,
  rounding,
  toBits,
} from "../floats.ts";
import { INTEGER_RULES, type IntegerRule, unsigned, wrapping } from "../integers.ts";
import { newElements, Tensor } from "../tensor.ts";
import type { Semantics, Translator } from "../translator.ts";
import { blanks, type Datum, Fault, mustBeSet, product, Unset } from "../values.ts";

type Scalar = (...operands: Datum[]) => Datum;

export const scalarTypeOf = ({ type }: Value): NumberType => elementTypeOf(type) as NumberType;

/** A lane that depends on an unset one is unset. */
function overLanes(compute: Scalar, count: number, arity: number): Scalar {
  const blank = blanks(count);
  if (arity === 1) {
    return (a) => {
      const lanes = blank.slice();
      for (let i = 0; i < count; i++) lanes[i] = a[i] instanceof Unset ? a[i] : compute(a[i]);
      return lanes;
    };
  }
  return (a, b, c = b) => {
    const lanes = blank.slice();
    for (let i = 0; i < count; i++) {
      const x = a[i];
      const y = b[i];
      const z = c[i];
      lanes[i] =
        x instanceof Unset
          ? x
          : y instanceof Unset
            ? y
            : z instanceof Unset
              ? z
              : arity === 2
                ? compute(x, y)
                : compute(x, y, z);
    }
    return lanes;
  };
}

/** `compute` for operands of the shape of `type`. */
export function lifted(compute: Scalar, type: Type, arity: number): Scalar {
  if (type instanceof VectorType) return overLanes(compute, product(type.shape), arity);
  if (!(type instanceof TensorType)) return compute;
  return (...tensors: Tensor[]) => {
    const [{ shape }] = tensors;
    if (tensors.some((each) => String(each.shape) !== String(shape))) throw new Fault("the operands' shapes differ");
    const inputs = tensors.map(({ data }) => data);
    return Tensor.of(
      shape,
      newElements(shape, type.elementType).map((_, i) => compute(...inputs.map((data) => data[i]))),
    );
  };
}

/** The rule is given the scalar types of the first operand and of the result. */
export const lanewise =
  (rule: (from: NumberType, to: NumberType, op: Operation) => Scalar): Semantics =>
  (op, t) => {
    const { operands, results } = op;
    const compute = rule(scalarTypeOf(operands[0]), scalarTypeOf(results[0]), op);
    t.apply(operands, lifted(compute, results[0].type, operands.length));
  };

export function rounded(compute: FloatFunction, type: Type): FloatFunction {
  const round = rounding(type as FloatType);
  return type === f64 ? compute : (...operands) => round(compute(...operands));
}

export const onFloats = (compute: FloatFunction): Semantics => lanewise((type) => rounded(compute, type));
export const onIntegers = (rule: IntegerRule): Semantics => lanewise(({ width }) => rule(width));

export const fma = lanewise((type) => rounded(fusedMultiplyAdd(type as FloatType), type));

export const absolute = lanewise(({ width }) => {
  const wrap = wrapping(width);
  return (value) => wrap(value < 0 ? -value : value);
});

/** By repeated squaring, as compiled code does. */
export const integerPower = (type: Type): Scalar => {
  const round = rounding(type as FloatType);
  return (base, exponent) => {
    let result = 1;
    for (let rest = Math.abs(Number(exponent)), square = base; rest > 0; rest = Math.floor(rest / 2)) {
      if (rest % 2 === 1) result = round(result * square);
      square = round(square * square);
    }
    return exponent < 0 ? round(1 / result) : result;
  };
};

const asUnsigned =
  (convert: Scalar, { width }: NumberType): Scalar =>
  (value) =>
    convert(unsigned(value, width));

export const CASTS = {
  signed: lanewise((_, to) => wrapping(to.width)),
  unsigned: lanewise((from, to) => asUnsigned(wrapping(to.width), from)),
  float: lanewise((_, to) => rounding(to as FloatType)),
  signedToFloat: lanewise((_, to) => integerToFloat(to as FloatType)),
  unsignedToFloat: lanewise((from, to) => asUnsigned(integerToFloat(to as FloatType), from)),
  // What does not fit is poison, which may be anything.
  floatToInteger: lanewise((_, to) => {
    const wrap = wrapping(to.width);
    return (value) => (Number.isFinite(value) ? wrap(Math.trunc(value)) : 0);
  }),
};

const bitsOf = (type: NumberType): Scalar => (type instanceof FloatType ? toBits(type) : (bits) => bits);
const withBits = (type: NumberType): Scalar => (type instanceof FloatType ? fromBits(type) : (bits) => bits);

/** The lanes may be cut anew, the first in the lowest bits. */
export function bitcast(op: Operation, t: Translator): void {
  const [[input], [result]] = [op.operands, op.results];
  const [from, to] = [scalarTypeOf(input), scalarTypeOf(result)];
  const [encode, decode] = [bitsOf(from), withBits(to)];
  if (from.width === to.width && input.type instanceof VectorType === result.type instanceof VectorType) {
    t.apply(
      [input],
      lifted((value) => decode(encode(value)), result.type, 1),
    );
    return;
  }
  const wrap = wrapping(to.width);
  t.apply([input], (value) => {
    const append = (high: bigint, lane: Datum): bigint =>
      (high << BigInt(from.width)) | BigInt(unsigned(encode(mustBeSet(lane)), from.width));
    const bits = [value].flat().reduceRight(append, 0n);
    let lane = 0;
    return assemble(result.type, () => decode(wrap(bits >> BigInt(to.width * lane++))));
  });
}

/** The side that is not chosen may be unset. */
export function select({ operands, results: [{ type }] }: Operation, t: Translator): void {
  const choose: Scalar = (condition, yes, no) => (condition instanceof Unset ? condition : condition ? yes : no);
  const byLane: Scalar = (mask: Datum[], yes, no) => {
    const lanes = yes.slice();
    for (let i = 0; i < lanes.length; i++) lanes[i] = choose(mask[i], yes[i], no[i]);
    return lanes;
  };
  const [{ type: condition }] = operands;
  t.apply(
    operands,
    condition instanceof VectorType ? byLane : condition instanceof TensorType ? lifted(choose, type, 3) : choose,
  );
}

export const identity: Semantics = (op, t) => t.assign(op.operands, op.results);

export const constant: Semantics = ({ attributes, results: [result] }, t) =>
  t.constant(result, datumOf(attributes.value, result.type));

/** The binary op that has this name in `arith`. */
export const combiner = (name: string, type: NumberType): Scalar =>
  type instanceof FloatType
    ? rounded(FLOAT_RULES[name as keyof typeof FLOAT_RULES], type)
    : INTEGER_RULES[name as keyof typeof INTEGER_RULES](type.width);

/** Combines the lanes in order, after `start` if there is one. */
export function reduceLanes(t: Translator, name: string, vector: Value, start?: Value): void {
  const combine = combiner(name, scalarTypeOf(vector));
  t.apply(start ? [vector, start] : [vector], (lanes: Datum[], first) =>
    (start ? [first, ...lanes] : lanes).map(mustBeSet).reduce((total, lane) => combine(total, lane)),
  );
}
