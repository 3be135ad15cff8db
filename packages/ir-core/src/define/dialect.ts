import type { Builder } from "../ir/builder.ts";
import type { Attribute, Type } from "../ir/interned.ts";
import type { Value } from "../ir/value.ts";
import type { Pattern } from "../rewrite/pattern.ts";
import type { Parser } from "../text/parser.ts";
import { OpDefinition } from "./op.ts";
import { graphRegions } from "./traits.ts";

/** A dialect's type or attribute. `parse` reads what follows `!name` or `#name`. */
export interface NamedSyntax<T> {
  readonly name: string;
  /** For the reference page. */
  readonly description?: string;
  parse(parser: Parser): T;
}

export interface Dialect {
  readonly name: string;
  readonly summary: string;
  readonly ops: readonly OpDefinition[];
  readonly types?: readonly NamedSyntax<Type>[];
  readonly attributes?: readonly NamedSyntax<Attribute>[];
  readonly canonicalizations?: readonly Pattern[];
  /** Makes the op for a constant that one of the dialect's folds gave. */
  materializeConstant?(builder: Builder, value: Attribute, type: Type): Value | undefined;
}

/** The ops among the exports of modules, so that a dialect need not list them a second time. */
export const opsIn = (...modules: object[]): OpDefinition[] =>
  modules.flatMap((module) => Object.values(module)).filter((exported) => exported instanceof OpDefinition);

/** The dialects that a tool knows. */
export class Registry {
  readonly dialects = new Map<string, Dialect>();
  readonly ops = new Map<string, OpDefinition>();
  readonly types = new Map<string, NamedSyntax<Type>>();
  readonly attributes = new Map<string, NamedSyntax<Attribute>>();
  private readonly unregisteredOps = new Map<string, OpDefinition>();

  constructor(dialects: readonly Dialect[]) {
    for (const dialect of dialects) this.add(dialect);
  }

  add(dialect: Dialect): void {
    this.dialects.set(dialect.name, dialect);
    for (const op of dialect.ops) this.ops.set(op.name, op);
    for (const type of dialect.types ?? []) this.types.set(type.name, type);
    for (const attribute of dialect.attributes ?? []) this.attributes.set(attribute.name, attribute);
  }

  /** The definition shared by the ops of this name, about which nothing is known. */
  unregistered(name: string): OpDefinition {
    const known = this.unregisteredOps.get(name);
    const definition = known ?? new OpDefinition(name, { summary: "", traits: [graphRegions] }, false);
    this.unregisteredOps.set(name, definition);
    return definition;
  }
}
