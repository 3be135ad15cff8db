// The declaration of an op, and the types that follow from it.
import type { Attributes } from "../ir/attributes.ts";
import type { Block, Region } from "../ir/block.ts";
import type { Attribute, Type } from "../ir/interned.ts";
import type { Operation } from "../ir/operation.ts";
import type { SymbolTables } from "../ir/symbols.ts";
import type { Value } from "../ir/value.ts";
import type { OpState } from "../text/op-state.ts";
import type { Parser } from "../text/parser.ts";
import type { Printer } from "../text/printer.ts";
import type { AttributeSpec } from "./attribute-specs.ts";
import type { Effect } from "./effects.ts";
import type { Trait } from "./traits.ts";
import type { ValueSpec } from "./value-specs.ts";

export type ValueSpecs = Readonly<Record<string, ValueSpec>>;
export type AttributeSpecs = Readonly<Record<string, AttributeSpec>>;
/** Of regions or successors. Only the last may be variadic. */
export type Counts = Readonly<Record<string, "one" | "variadic">>;

/** Hand-written syntax, for a whole op or for a `custom<Name>(...)` in its format. */
export interface Syntax<View> {
  parse(parser: Parser, state: OpState): void;
  print(printer: Printer, view: View): void;
  /** Whether its text comes next. Needed by a directive that opens an optional group. */
  isNext?(parser: Parser): boolean;
}

/** For each result, an existing value or a constant. */
export type Folded = Value | Attribute | readonly (Value | Attribute)[] | undefined;

export interface Behaviour<View> {
  readonly summary: string;
  readonly traits?: readonly Trait[];
  /** MLIR's declarative assembly format. */
  readonly format?: string;
  readonly directives?: Readonly<Record<string, Syntax<View>>>;
  /** In place of a format. `print` starts right after the op's name. */
  readonly syntax?: Syntax<View>;
  /** The dialect whose ops need no prefix directly inside this one. */
  readonly defaultDialect?: string;
  /** Whether a later MLIR has dropped `implicitTerminator`, so that a generic form may lack it too. */
  readonly newerHasNoTerminator?: boolean;
  /** The terminator that the custom form leaves out when it has no operands. */
  readonly implicitTerminator?: string;
  /** Given the properties in a generic form, which a later MLIR may have written: those of the declaration. */
  fromNewer?(properties: Attributes): Attributes;
  /** What is wrong with an op that has passed all that its declaration says. */
  verify?(view: View, symbols: SymbolTables): string | undefined;
  /** Simplifies without making an op. */
  fold?(view: View): Folded;
  /** For an op of one result: by operand, its cotangent, given the result's and the arithmetic of the pass that asks. */
  readonly derivative?: Readonly<Record<string, (view: never, cotangent: never, arithmetic: never) => unknown>>;
  /** For the interpreter: the result, or a list of several, given the operands and attributes as plain values by name. */
  evaluate?(fields: never, run: { op: Operation; print(text: string): void; fail(message: string): never }): unknown;
  /** Without this or a trait that says so, the op may do anything. */
  effects?(view: View): readonly Effect[];
  /** Whether it may run where it would not have: it can neither trap nor hang. By default, so may a pure op. */
  isSpeculatable?(view: View): boolean;
  /** For each successor, the values that become its arguments. */
  successorOperands?(view: View): readonly (readonly Value[])[];
  /** Names to print in place of numbers. A result without one shares the name before it. */
  resultNames?(view: View): readonly (string | undefined)[];
  /** For an op with several variadic operands and no `operandSegmentSizes`: the size of each group. */
  operandSegments?(op: Operation): readonly number[];
}

export interface Structure<O = ValueSpecs, R = ValueSpecs, A = AttributeSpecs, G = Counts, S = Counts> {
  readonly operands?: O;
  readonly results?: R;
  readonly attributes?: A;
  readonly regions?: G;
  readonly successors?: S;
}

type ByArity<Arity, T> = Arity extends "variadic" ? readonly T[] : Arity extends "optional" ? T | undefined : T;
type Values<Specs> = {
  readonly [K in keyof Specs]: Specs[K] extends ValueSpec<infer T, infer A> ? ByArity<A, Value<T>> : never;
};
type Decoded<Specs> = { readonly [K in keyof Specs]: Specs[K] extends AttributeSpec<infer T> ? T : never };
type Counted<C, T> = { readonly [K in keyof C]: ByArity<C[K], T> };

/** An op's parts by name. It reads through to the op, so it never goes stale. */
export type ViewOf<O, R, A, G, S> = { readonly op: Operation } & Values<O> &
  Values<R> &
  Decoded<A> &
  Counted<G, Region> &
  Counted<S, Block>;

type Untyped<Specs, T> = { readonly [K in keyof Specs]: Specs[K] extends { arity: infer A } ? ByArity<A, T> : never };
type KeysWhere<Specs, Test> = { [K in keyof Specs]: Specs[K] extends Test ? K : never }[keyof Specs];
type RequiredOnly<T, Keys> = Partial<T> & Pick<T, Keys & keyof T>;

/** What a builder needs. A result's type may be left out where it follows from the rest; a variadic region takes a count. */
export type FieldsOf<O, R, A, G, S> = RequiredOnly<Untyped<O, Value>, KeysWhere<O, { arity: "one" }>> &
  Partial<Untyped<R, Type>> &
  RequiredOnly<Decoded<A>, KeysWhere<A, { required: true }>> &
  Counted<S, Block> & { readonly [K in KeysWhere<G, "variadic">]: number };
