// A dialect's own types and attributes, from a list of their parameters.
import { Attribute, Interned, intern, type Show, Type } from "../ir/interned.ts";
import { quote } from "../ir/spelling.ts";
import type { Parser } from "../text/parser.ts";
import { type AttributeSpec, attributeOf } from "./attribute-specs.ts";
import type { NamedSyntax } from "./dialect.ts";
import { instanceOf, type ValueSpec } from "./value-specs.ts";

const READERS = {
  integer: (parser: Parser) => parser.integer(),
  string: (parser: Parser) => parser.string(),
  type: (parser: Parser) => parser.type(),
  attribute: (parser: Parser) => parser.attribute(),
};

type Kinds = Readonly<Record<string, keyof typeof READERS>>;
type Parameters<K extends Kinds> = { readonly [Name in keyof K]: ReturnType<(typeof READERS)[K[Name]]> };

interface Declaration<K extends Kinds> {
  readonly summary: string;
  /** In the order of their text, between angle brackets. */
  readonly parameters?: K;
  /** What is wrong with parameters that were read, if anything. */
  verify?(parameters: Parameters<K>): string | undefined;
}

/** What a dialect lists. */
export interface Declared<T, K extends Kinds> extends NamedSyntax<T> {
  get(parameters?: Parameters<K>): T & { readonly parameters: Parameters<K> };
}

function spell(name: string, parameters: object, show: Show): string {
  const parts = Object.values(parameters).map((part) =>
    part instanceof Interned ? show(part) : typeof part === "string" ? quote(part) : part,
  );
  return parts.length > 0 ? `${name}<${parts.join(", ")}>` : name;
}

function declared<T extends Interned, K extends Kinds>(
  name: string,
  { summary, parameters: kinds = {} as K, verify }: Declaration<K>,
  make: (parameters: Parameters<K>) => T & { readonly parameters: Parameters<K> },
): Declared<T, K> {
  const collect = (value: (parameter: string, place: number) => unknown): Parameters<K> =>
    Object.fromEntries(
      Object.keys(kinds).map((parameter, place) => [parameter, value(parameter, place)]),
    ) as Parameters<K>;
  const get = (given?: Parameters<K>) => intern(make(collect((parameter) => given?.[parameter])));
  const parse = (parser: Parser): T => {
    const start = parser.position;
    const read = (parameter: string, place: number): unknown => {
      if (place > 0) parser.expect(",");
      return READERS[kinds[parameter]](parser);
    };
    const parameters = Object.keys(kinds).length > 0 ? parser.between("<", ">", () => collect(read)) : collect(read);
    const problem = verify?.(parameters);
    return problem ? parser.fail(problem, start) : get(parameters);
  };
  return { name, description: summary, get, parse };
}

/** `!name<parameters>`. The result is also the constraint "any such type", for an op's operands and results. */
export function defineType<K extends Kinds = Record<never, never>>(name: string, declaration: Declaration<K>) {
  class DeclaredType extends Type {
    constructor(readonly parameters: Parameters<K>) {
      super();
    }

    format(show: Show): string {
      return spell(`!${name}`, this.parameters, show);
    }
  }
  const syntax = declared<Type, K>(name, declaration, (parameters) => new DeclaredType(parameters));
  const spec: ValueSpec<Type & { readonly parameters: Parameters<K> }, "one"> = instanceOf(DeclaredType, `!${name}`);
  return { ...spec, ...syntax, fixed: Object.keys(declaration.parameters ?? {}).length > 0 ? undefined : syntax.get() };
}

/** `#name<parameters>`. The result is also the constraint "any such attribute". */
export function defineAttribute<K extends Kinds = Record<never, never>>(name: string, declaration: Declaration<K>) {
  class DeclaredAttribute extends Attribute {
    constructor(readonly parameters: Parameters<K>) {
      super();
    }

    format(show: Show): string {
      return spell(`#${name}`, this.parameters, show);
    }
  }
  const spec: AttributeSpec<Attribute & { readonly parameters: Parameters<K> }, true> = attributeOf(
    DeclaredAttribute,
    `#${name}`,
  );
  return { ...spec, ...declared<Attribute, K>(name, declaration, (parameters) => new DeclaredAttribute(parameters)) };
}
