import { type Attributes, DenseArrayAttr, denseArrayAttr } from "../ir/attributes.ts";
import { type Block, Region } from "../ir/block.ts";
import type { Attribute, Type } from "../ir/interned.ts";
import type { Location } from "../ir/location.ts";
import { Operation } from "../ir/operation.ts";
import { i32 } from "../ir/types.ts";
import { typesOf, type Value } from "../ir/value.ts";
import type { AttributeSpec } from "./attribute-specs.ts";
import { inferTypes } from "./infer-types.ts";
import type { AttributeSpecs, Behaviour, Counts, FieldsOf, Structure, ValueSpecs, ViewOf } from "./op-spec.ts";
import type { Trait } from "./traits.ts";
import type { Arity, ValueSpec } from "./value-specs.ts";

export const SEGMENT_SIZES = "operandSegmentSizes";

/** The key under which an op keeps the properties that nothing declares. No attribute can have this name. */
export const UNDECLARED_PROPERTIES = "";

export type GroupKind = "operands" | "results" | "regions" | "successors";

/** A named run of an op's operands, results, regions or successors. */
export interface Group {
  readonly name: string;
  readonly kind: GroupKind;
  readonly position: number;
  readonly arity: Arity;
  /** It and the groups before it have one member each, so `position` is also its member's. */
  readonly isPinned: boolean;
}

export interface ValueGroup extends Group {
  readonly spec: ValueSpec;
}

export interface AnyView {
  readonly op: Operation;
}

type Fields = Readonly<Record<string, unknown>>;

const asList = <T>(field: unknown): readonly T[] =>
  field === undefined ? [] : Array.isArray(field) ? field : [field as T];

function countedGroups(kind: GroupKind, counts: Counts = {}): Group[] {
  let isPinned = true;
  return Object.entries(counts).map(([name, arity], position) => {
    isPinned &&= arity === "one";
    return { name, kind, position, arity, isPinned };
  });
}

function valueGroups(kind: GroupKind, specs: ValueSpecs = {}): ValueGroup[] {
  let isPinned = true;
  return Object.entries(specs).map(([name, spec], position) => {
    isPinned &&= spec.arity === "one";
    return { name, kind, position, arity: spec.arity, isPinned, spec };
  });
}

/** All that is known about one kind of op. `Named` is what a builder takes. */
export class OpDefinition<View = unknown, Named = unknown> {
  readonly dialect: string;
  readonly traits: readonly Trait[];
  readonly operands: readonly ValueGroup[];
  readonly results: readonly ValueGroup[];
  readonly regions: readonly Group[];
  readonly successors: readonly Group[];
  readonly attributes: ReadonlyMap<string, AttributeSpec>;
  readonly storesSegmentSizes: boolean;
  private readonly defaults: Record<string, Attribute> = {};
  private viewClass: (new (op: Operation) => View) | undefined;

  constructor(
    readonly name: string,
    readonly spec: Structure & Behaviour<unknown>,
    /** An op that no dialect declares may have any parts. */
    readonly isRegistered: boolean = true,
  ) {
    this.dialect = name.split(".")[0];
    this.traits = spec.traits ?? [];
    this.operands = valueGroups("operands", spec.operands);
    this.results = valueGroups("results", spec.results);
    this.regions = countedGroups("regions", spec.regions);
    this.successors = countedGroups("successors", spec.successors);
    this.attributes = new Map(Object.entries(spec.attributes ?? {}));
    this.storesSegmentSizes = !spec.operandSegments && this.operands.filter(({ arity }) => arity !== "one").length > 1;
    for (const [attribute, { usual, storesUsual }] of this.attributes) {
      if (usual && storesUsual) this.defaults[attribute] = usual;
    }
  }

  is(op: Operation | undefined): boolean {
    return op?.definition === this;
  }

  /** The op must be of this kind. */
  view(op: Operation): View {
    this.viewClass ??= this.makeViewClass();
    return new this.viewClass(op);
  }

  match(op: Operation | undefined): View | undefined {
    return op?.definition === this ? this.view(op) : undefined;
  }

  /** Whether the generic form has this attribute between `<{` and `}>`. */
  isProperty(name: string): boolean {
    const spec = this.attributes.get(name);
    return spec ? !spec.isDiscardable : name === SEGMENT_SIZES && this.storesSegmentSizes;
  }

  withDefaults(attributes: Attributes | undefined): Attributes {
    if (!attributes) return this.defaults;
    for (const name in this.defaults) if (!attributes[name]) return { ...this.defaults, ...attributes };
    return attributes;
  }

  /** How many of the op's parts each group of a kind has. Only of a verified op is that sure to add up. */
  groupSizes(op: Operation, kind: GroupKind): readonly number[] {
    if (kind === "operands" && this.spec.operandSegments) return this.spec.operandSegments(op);
    if (kind === "operands" && this.storesSegmentSizes) {
      const sizes = op.attributes[SEGMENT_SIZES];
      return sizes instanceof DenseArrayAttr ? sizes.numbers : [];
    }
    const spare = (kind === "operands" ? op.uses : op[kind]).length - this[kind].length;
    // Several variadic groups with no stored sizes are equally long.
    const share = spare && Math.floor(spare / this[kind].filter(({ arity }) => arity !== "one").length);
    return this[kind].map(({ arity }) => (arity === "one" ? 1 : 1 + share));
  }

  members<Kind extends GroupKind>(op: Operation, group: Group & { kind: Kind }): Operation[Kind] {
    const { kind, position } = group;
    if (this[kind].length === 1) return op[kind].slice() as Operation[Kind];
    const sizes = this.groupSizes(op, kind);
    let start = 0;
    for (let i = 0; i < position; i++) start += sizes[i];
    return op[kind].slice(start, start + sizes[position]) as Operation[Kind];
  }

  valuesOf(op: Operation, group: ValueGroup): readonly Value[] {
    if (group.isPinned) return [group.kind === "operands" ? op.uses[group.position].value : op.results[group.position]];
    return this.members(op, group as Group & { kind: "operands" | "results" });
  }

  segmentSizesAttribute(groups: readonly (readonly unknown[])[]): Attribute {
    return denseArrayAttr(
      i32,
      groups.map((group) => group.length),
    );
  }

  /** A detached op. */
  make(location: Location, named: Named, discardable?: Attributes): Operation {
    const fields = named as Fields;
    const operands = this.operands.map(({ name }) => asList<Value>(fields[name]));
    let attributes: Record<string, Attribute> | undefined = discardable && { ...discardable };
    for (const [name, spec] of this.attributes) {
      const attribute = fields[name] === undefined ? undefined : spec.encode(fields[name]);
      if (!attribute) continue;
      attributes ??= {};
      attributes[name] = attribute;
    }
    if (this.storesSegmentSizes) attributes = { ...attributes, [SEGMENT_SIZES]: this.segmentSizesAttribute(operands) };
    const regionCount = this.regions.reduce((sum, { name }) => sum + ((fields[name] as number | undefined) ?? 1), 0);
    return new Operation(this, location, {
      operands: operands.length === 1 ? operands[0] : concatenate(operands),
      resultTypes: this.resultTypes(fields, operands, attributes),
      attributes,
      successors: gather(this.successors, ({ name }) => asList<Block>(fields[name])),
      regions: regionCount === 0 ? undefined : Array.from({ length: regionCount }, () => new Region()),
    });
  }

  private resultTypes(fields: Fields, operands: (readonly Value[])[], attributes: Attributes = {}): readonly Type[] {
    const types: Record<string, readonly Type[] | undefined> = {};
    let isComplete = true;
    for (const { name } of this.results) {
      if (fields[name] === undefined) isComplete = false;
      else types[name] = asList(fields[name]);
    }
    if (!isComplete) {
      for (const { name, position } of this.operands) types[name] = typesOf(operands[position]);
      inferTypes(this, types, attributes);
    }
    return gather(this.results, ({ name, arity }) => {
      if (!types[name] && arity === "one") throw new Error(`'${this.name}' needs the type of '${name}'`);
      return types[name] ?? [];
    });
  }

  private makeViewClass(): new (op: Operation) => View {
    class NamedParts {
      // A class field would be defined by a slow call, since this code serves every kind of op.
      declare readonly op: Operation;
      constructor(op: Operation) {
        this.op = op;
      }
    }
    const expose = (name: string, read: (op: Operation) => unknown): void => {
      // `mg.scalar` has an attribute called `op`, which leaves the view's own field alone.
      if (name === "op") return;
      Object.defineProperty(NamedParts.prototype, name, {
        get(this: NamedParts) {
          return read(this.op);
        },
      });
    };
    for (const groups of [this.operands, this.results, this.regions, this.successors]) {
      for (const group of groups) expose(group.name, this.reader(group));
    }
    for (const [name, spec] of this.attributes) {
      expose(name, ({ attributes }) => (attributes[name] ? spec.decode(attributes[name]) : spec.absent));
    }
    return NamedParts as new (
      op: Operation,
    ) => View;
  }

  private reader(group: Group): (op: Operation) => unknown {
    const { kind, position, arity } = group;
    if (group.isPinned) {
      return kind === "operands" ? (op) => op.uses[position].value : (op) => op[kind][position];
    }
    return arity === "variadic" ? (op) => this.members(op, group) : (op) => this.members(op, group)[0];
  }
}

/** `lists.flat()`, which is ten times slower. */
export function concatenate<T>(lists: readonly (readonly T[])[]): T[] {
  const all: T[] = [];
  for (const list of lists) for (const element of list) all.push(element);
  return all;
}

const NO_MEMBERS: readonly never[] = [];

/** The members of all the groups. Most ops have one group of a kind or none, and that takes no new list. */
export function gather<G, T>(groups: readonly G[], membersOf: (group: G) => readonly T[]): readonly T[] {
  if (groups.length === 0) return NO_MEMBERS;
  return groups.length === 1 ? membersOf(groups[0]) : concatenate(groups.map(membersOf));
}

type None = Record<never, never>;

/** One declaration gives an op its builder, accessors, parser, printer and verifier. */
export function defineOp<
  O extends ValueSpecs = None,
  R extends ValueSpecs = None,
  A extends AttributeSpecs = None,
  G extends Counts = None,
  S extends Counts = None,
>(
  name: string,
  spec: Structure<O, R, A, G, S> & Behaviour<NoInfer<ViewOf<O, R, Omit<A, "op">, G, S>>>,
): OpDefinition<ViewOf<O, R, Omit<A, "op">, G, S>, FieldsOf<O, R, A, G, S>> {
  return new OpDefinition(name, spec as Structure & Behaviour<unknown>);
}

/** The view of a definition's ops: `OpView<typeof Transpose>`. */
export type OpView<Definition> = Definition extends { view(op: Operation): infer View } ? View : never;

/** The op that gives the value, if it is of this kind. */
export const definedBy = <View, Named>(value: Value, definition: OpDefinition<View, Named>): View | undefined =>
  definition.match(value.definingOp);
