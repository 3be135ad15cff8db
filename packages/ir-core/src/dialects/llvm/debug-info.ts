// The scopes that line tables need. They travel as the metadata of fused locations.
import type { NamedSyntax } from "../../define/dialect.ts";
import { StringAttr, stringAttr } from "../../ir/attributes.ts";
import { Attribute, intern, type Show } from "../../ir/interned.ts";
import { childLocations, type Location } from "../../ir/location.ts";
import { quote } from "../../ir/spelling.ts";
import type { Parser } from "../../text/parser.ts";

const KINDS = ["compile_unit", "subprogram", "subroutine_type", "lexical_block", "lexical_block_file"] as const;
type Kind = (typeof KINDS)[number];

/** A plain string is a keyword. */
type Field = string | number | Attribute | readonly Attribute[];
type Fields = Readonly<Record<string, Field | undefined>>;

/** Both parts are bytes, as in a `StringAttr`. */
export class DebugFile extends Attribute {
  constructor(
    readonly name: string,
    readonly directory: string,
  ) {
    super();
  }

  override get aliasPrefix(): string {
    return "di_file";
  }

  format(): string {
    return `#llvm.di_file<${quote(this.name)} in ${quote(this.directory)}>`;
  }
}

/** Its fields are printed in the order given, since they differ between versions of MLIR. */
export class DebugNode extends Attribute {
  constructor(
    readonly kind: Kind,
    readonly fields: Fields,
  ) {
    super();
  }

  override get aliasPrefix(): string {
    return `di_${this.kind}`;
  }

  /** Whether code can be in it. */
  get isLocalScope(): boolean {
    return this.kind === "subprogram" || this.kind.startsWith("lexical_block");
  }

  /** A field that is a keyword or a string. */
  word(name: string): string | undefined {
    const field = this.fields[name];
    return field instanceof StringAttr ? field.value : typeof field === "string" ? field : undefined;
  }

  format(show: Show): string {
    const spell = (field: Field): string =>
      typeof field !== "object" ? String(field) : [field].flat().map(show).join(", ");
    const entries = Object.entries(this.fields).flatMap(([name, field]) =>
      field === undefined ? [] : `${name} = ${spell(field)}`,
    );
    return `#llvm.di_${this.kind}<${entries.join(", ")}>`;
  }
}

export const debugFile = (name: string, directory: string): DebugFile => intern(new DebugFile(name, directory));
export const debugNode = (kind: Kind, fields: Fields): DebugNode => intern(new DebugNode(kind, fields));

/** The subprogram that a function's location carries. */
export function subprogramIn(location: Location): DebugNode | undefined {
  const metadata = location.kind === "fused" ? location.metadata : undefined;
  if (metadata instanceof DebugNode && metadata.kind === "subprogram") return metadata;
  return childLocations(location).map(subprogramIn).find(Boolean);
}

function parseField(parser: Parser): Field {
  if (parser.atNumber()) return parser.integer();
  if (parser.at('"')) return stringAttr(parser.string());
  if (parser.at("<")) return parseFile(parser);
  return parser.at("#") || parser.peekKeyword() === "distinct" ? parser.attribute() : parser.keyword("a value");
}

function parseNode(parser: Parser, kind: Kind): DebugNode {
  const entries: [string, Field][] = [];
  parser.list("<", ">", () => {
    const last = entries.at(-1);
    // A list has no brackets: it goes on until the next field's name.
    if (parser.at("#") && typeof last?.[1] === "object") last[1] = [last[1], parser.attribute()].flat();
    else {
      const name = parser.keyword("the name of a field");
      parser.expect("=");
      entries.push([name, parseField(parser)]);
    }
  });
  return debugNode(kind, Object.fromEntries(entries));
}

const parseFile = (parser: Parser): DebugFile =>
  parser.between("<", ">", () => {
    const name = parser.string();
    parser.expect("in");
    return debugFile(name, parser.string());
  });

export const DEBUG_INFO_SYNTAXES: readonly NamedSyntax<Attribute>[] = [
  { name: "llvm.di_file", parse: parseFile },
  ...KINDS.map((kind) => ({ name: `llvm.di_${kind}`, parse: (parser: Parser) => parseNode(parser, kind) })),
];
