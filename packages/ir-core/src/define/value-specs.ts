// What an op's operands and results may be, and how their types follow from one another.
import type { Attributes } from "../ir/attributes.ts";
import type { Type } from "../ir/interned.ts";
import {
  elementTypeOf,
  FloatType,
  IndexType,
  IntegerType,
  MemRefType,
  TensorType,
  UnrankedMemRefType,
  UnrankedTensorType,
  VectorType,
} from "../ir/types.ts";

export type Arity = "one" | "optional" | "variadic";

export interface ValueSpec<T extends Type = Type, A extends Arity = Arity> {
  readonly summary: string;
  readonly arity: A;
  readonly accepts: (type: Type) => type is T;
  /** The only type that it can have. */
  readonly fixed?: Type;
  /** The operand or result whose types it shares. Either may be worked out from the other. */
  readonly sameAs?: string;
  /** The operand, result or typed attribute from whose type its own is worked out. */
  readonly derived?: {
    readonly from: string;
    derive(source: Type, attributes: Attributes): Type | readonly Type[] | undefined;
    /** Another type may be given, which the op's own `verify` judges. */
    readonly isDefault?: boolean;
  };
}

export function typeWhere<T extends Type = Type>(
  summary: string,
  accepts: (type: Type) => boolean,
): ValueSpec<T, "one"> {
  return { summary, arity: "one", accepts: accepts as (type: Type) => type is T };
}

export const instanceOf = <T extends Type>(
  kind: abstract new (...args: never[]) => T,
  summary: string,
): ValueSpec<T, "one"> => typeWhere(summary, (type) => type instanceof kind);

export const exactly = <T extends Type>(fixed: T): ValueSpec<T, "one"> => ({
  ...typeWhere(String(fixed), (type) => type === fixed),
  fixed,
});

export function anyOf<Specs extends ValueSpec[]>(
  ...specs: Specs
): ValueSpec<Specs[number] extends ValueSpec<infer T> ? T : never, "one"> {
  const summary = specs.map((spec) => spec.summary).join(" or ");
  return typeWhere(summary, (type) => specs.some((spec) => spec.accepts(type)));
}

/** A scalar that `element` accepts, or a vector or tensor of them. */
export const scalarOrContainerOf = (element: ValueSpec, summary: string): ValueSpec<Type, "one"> =>
  typeWhere(
    summary,
    (type) =>
      !(type instanceof MemRefType || type instanceof UnrankedMemRefType) && element.accepts(elementTypeOf(type)),
  );

export const anyType = typeWhere("any type", () => true);
export const anyFloat = instanceOf(FloatType, "floating-point");
export const signlessInteger = typeWhere<IntegerType>(
  "signless integer",
  (type) => type instanceof IntegerType && type.signedness === "i",
);
export const signlessIntegerOrIndex = anyOf(signlessInteger, instanceOf(IndexType, "index"));
export const anyVector = instanceOf(VectorType, "vector of any type values");
export const rankedTensor = instanceOf(TensorType, "ranked tensor of any type values");
export const anyTensor = anyOf(rankedTensor, instanceOf(UnrankedTensorType, "unranked tensor of any type values"));
export const rankedMemRef = instanceOf(MemRefType, "memref of any type values");
export const anyMemRef = anyOf(rankedMemRef, instanceOf(UnrankedMemRefType, "unranked memref of any type values"));

/** Between two variadics the types match one by one; a variadic that follows a single value repeats its type. */
export function sameAs<T extends Type = Type>(name: string, spec?: ValueSpec<T, "one">): ValueSpec<T, "one"> {
  return { ...(spec ?? typeWhere<T>(`of the type of ${name}`, () => true)), sameAs: name };
}

/** `derive` gives undefined for a source of the wrong kind, and may give a variadic all its types. */
export function derivedFrom<T extends Type = Type>(
  from: string,
  derive: (source: Type, attributes: Attributes) => T | readonly T[] | undefined = (source) => source as T,
  spec: ValueSpec<T, "one"> = typeWhere(`of a type that follows from that of ${from}`, () => true),
): ValueSpec<T, "one"> {
  return { ...spec, derived: { from, derive } };
}

/** `derivedFrom`, for a type that is only the usual one. */
export const defaultingFrom = <T extends Type>(
  from: string,
  derive: (source: Type, attributes: Attributes) => T | undefined,
  spec: ValueSpec<T, "one">,
): ValueSpec<T, "one"> => ({ ...spec, derived: { from, derive, isDefault: true } });

export const variadic = <T extends Type>(spec: ValueSpec<T, "one">): ValueSpec<T, "variadic"> => ({
  ...spec,
  arity: "variadic",
});

export const optionalValue = <T extends Type>(spec: ValueSpec<T, "one">): ValueSpec<T, "optional"> => ({
  ...spec,
  arity: "optional",
});
