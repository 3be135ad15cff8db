// Ops that bring their semantics in their declarations, as a plugin's do. They see plain JavaScript values.
import {
  describeLocation,
  elementTypeOf,
  FloatType,
  IndexType,
  IntegerType,
  i1,
  MemRefType,
  type Operation,
  sizesCompatible,
  TensorType,
  type Type,
  VectorType,
} from "@mountain-goat/ir-core";
import { byteOffset, type Descriptor } from "../descriptor.ts";
import { rounding } from "../floats.ts";
import { truth, wrapping } from "../integers.ts";
import type { Machine } from "../machine.ts";
import { newElements, Tensor } from "../tensor.ts";
import type { Translator } from "../translator.ts";
import { type Datum, Fault, mustBeSet, product } from "../values.ts";

function exported(datum: Datum, type: Type, machine: Machine, op: Operation): unknown {
  if (type === i1) return datum !== 0;
  if (type instanceof VectorType)
    return datum.map((lane: Datum) => exported(mustBeSet(lane), type.elementType, machine, op));
  if (type instanceof TensorType) return { shape: [...datum.shape], data: datum.data.slice() };
  if (!(type instanceof MemRefType)) return datum;
  const [{ layouts }, [, { block }, , shape]] = [machine, datum as Descriptor];
  const layout = layouts.of(type.elementType);
  const offsetOf = (indices: number[]): number => byteOffset(datum, layout, indices, [...shape.keys()]);
  return {
    shape: [...shape],
    load: (indices: number[]) =>
      exported(layouts.load(layout, block, offsetOf(indices), op), type.elementType, machine, op),
    store: (indices: number[], value: unknown) =>
      layouts.store(layout, block, offsetOf(indices), imported(value, type.elementType, op), op),
  };
}

function imported(value: Datum, type: Type, op: Operation): Datum {
  const expect = (isValid: boolean, what: string): void => {
    if (!isValid) throw new Fault(`'evaluate' of '${op.name}' must give ${what} for '${type}'`);
  };
  const element = (each: Datum): Datum => imported(each, elementTypeOf(type), op);
  if (type instanceof FloatType) {
    expect(typeof value === "number", "a number");
    return rounding(type)(value);
  }
  if (type instanceof IntegerType || type instanceof IndexType) {
    if (type === i1 && typeof value === "boolean") return truth(value);
    expect(typeof value === "bigint" || Number.isInteger(value), "a whole number");
    return wrapping(type.width)(value);
  }
  if (type instanceof VectorType) {
    expect(value?.length === product(type.shape), `an array of ${product(type.shape)} lanes`);
    return Array.from(value, element);
  }
  if (type instanceof TensorType) {
    const { shape, data } = value ?? {};
    const fits = shape?.length === type.rank && type.shape.every((size, axis) => sizesCompatible(size, shape[axis]));
    expect(fits && data?.length === product(shape), "{ shape, data }, of sizes that fit,");
    return Tensor.of(
      [...shape],
      newElements(shape, type.elementType).map((_, i) => element(data[i])),
    );
  }
  if (type instanceof MemRefType) throw new Fault(`'evaluate' of '${op.name}' cannot give a memref`);
  expect(value !== undefined, "a value");
  return value;
}

export function declaredSemantics(op: Operation, t: Translator): void {
  const { definition, results } = op;
  const { machine } = t;
  const view = definition.view(op) as Record<string, unknown>;
  const attributes = Object.fromEntries([...definition.attributes.keys()].map((name) => [name, view[name]]));
  const groups = definition.operands.map((group) => {
    const values = definition.valuesOf(op, group);
    return { ...group, values, places: t.slots(values) };
  });
  const context = {
    op,
    print: (text: string) => machine.host.stdout(String(text)),
    fail: (message: string) => machine.runtime.mg_fail(describeLocation(op.location), String(message)),
  };
  const places = t.slots(results);
  t.step((slots) => {
    const fields = { ...attributes };
    for (const { name, arity, values, places: from } of groups) {
      const given = values.map(({ type }, i) => exported(slots[from[i]], type, machine, op));
      fields[name] = arity === "variadic" ? given : given[0];
    }
    const answer: Datum = definition.spec.evaluate?.(fields as never, context);
    const isList = definition.results.length > 1 || definition.results[0]?.arity === "variadic";
    for (const [i, { type }] of results.entries()) slots[places[i]] = imported(isList ? answer?.[i] : answer, type, op);
  });
}
