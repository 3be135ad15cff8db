// Hints for LLVM's optimiser, which IR that came from clang is full of. They are kept and printed, and never needed.
import { anyAttribute, optional } from "../../define/attribute-specs.ts";
import type { NamedSyntax } from "../../define/dialect.ts";
import { Attribute, intern, type Show } from "../../ir/interned.ts";
import type { Parser } from "../../text/parser.ts";

/** Text, and the attributes that stand in it. */
type Pieces = readonly (string | Attribute)[];

class MetadataAttr extends Attribute {
  constructor(
    readonly kind: string,
    readonly pieces: Pieces,
  ) {
    super();
  }

  override get aliasPrefix(): string | undefined {
    return this.kind in RECORDS ? this.kind : undefined;
  }

  format(show: Show): string {
    const body = this.pieces.map((piece) => (typeof piece === "string" ? piece : show(piece))).join("");
    return `#llvm.${this.kind}${body && `<${body}>`}`;
  }
}

const followups = (...stages: string[]): string => [...stages, "All"].map((stage) => `followup${stage}`).join(" ");

/** The fields of each kind, in the order in which they are printed. */
const RECORDS: Readonly<Record<string, string>> = {
  loop_annotation: `disableNonforced vectorize interleave unroll unrollAndJam licm distribute pipeline peeled unswitch
    mustProgress isVectorized startLoc endLoc parallelAccesses`,
  loop_vectorize: `disable predicateEnable scalableEnable width ${followups("Vectorized", "Epilogue")}`,
  loop_interleave: "count",
  loop_unroll: `disable count runtimeDisable full ${followups("Unrolled", "Remainder")}`,
  loop_unroll_and_jam: `disable count ${followups("Outer", "Inner", "RemainderOuter", "RemainderInner")}`,
  loop_licm: "disable versioningDisable",
  loop_distribute: `disable ${followups("Coincident", "Sequential", "Fallback")}`,
  loop_pipeline: "disable initiationinterval",
  loop_peeled: "count",
  loop_unswitch: "partialDisable",
  access_group: "id",
  alias_scope_domain: "id description",
  alias_scope: "id domain description",
  tbaa_root: "id",
  tbaa_type_desc: "id members",
  tbaa_tag: "base_type access_type offset constant",
};

const joined = (items: readonly Pieces[]): Pieces => items.flatMap((item, i) => (i > 0 ? [", ", ...item] : item));
const number = (parser: Parser): Pieces => [String(parser.integer())];

const member = (parser: Parser): Pieces =>
  parser.between("<", ">", () => {
    const type = parser.attribute();
    parser.expect(",");
    return ["<", type, ", ", ...number(parser), ">"];
  });

/** The fields that are not one attribute. */
const FIELD_PARSERS: Readonly<Record<string, (parser: Parser) => Pieces>> = {
  offset: number,
  members: (parser) => ["{", ...joined(parser.list("{", "}", () => member(parser))), "}"],
  parallelAccesses: (parser) => joined(parser.separated(() => [parser.attribute()])),
};

/** The kind of a field's record, which may be written with no name before its `<`. */
function kindOfField(field: string): string | undefined {
  if (field.startsWith("followup")) return "loop_annotation";
  const snakeCase = field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return [`loop_${snakeCase}`, `alias_scope_${snakeCase}`].find((kind) => kind in RECORDS);
}

function parseField(parser: Parser, field: string): Pieces {
  const kind = parser.at("<") && kindOfField(field);
  return FIELD_PARSERS[field]?.(parser) ?? [kind ? parseRecord(parser, kind) : parser.attribute()];
}

function parseRecord(parser: Parser, kind: string): Attribute {
  const fields = RECORDS[kind].split(/\s+/);
  const given = new Map<string, Pieces>();
  const parseEntry = (): void => {
    const field = parser.choice(fields);
    parser.expect("=");
    given.set(field, [`${field} = `, ...parseField(parser, field)]);
  };
  if (parser.at("<")) parser.list("<", ">", parseEntry);
  const entries = fields.map((field) => given.get(field)).filter((entry) => entry !== undefined);
  return intern(new MetadataAttr(kind, joined(entries)));
}

/** Kinds that hold one thing, and how it is read. */
const WRAPPERS: Readonly<Record<string, (parser: Parser) => Pieces>> = {
  target_features: (parser) => [parser.attribute()],
  framePointerKind(parser) {
    const kind = parser.choice(["none", "non-leaf", "all", "reserved"]);
    return [kind === "non-leaf" ? `"${kind}"` : kind];
  },
  vscale_range: (parser) =>
    joined(
      parser.separated(() => {
        const bound = parser.choice(["minRange", "maxRange"]);
        parser.expect("=");
        return [`${bound} = `, parser.attribute()];
      }),
    ),
};

export const METADATA_SYNTAXES: readonly NamedSyntax<Attribute>[] = [
  ...Object.keys(RECORDS).map((kind) => ({
    name: `llvm.${kind}`,
    parse: (parser: Parser) => parseRecord(parser, kind),
  })),
  ...Object.entries(WRAPPERS).map(([kind, parseBody]) => ({
    name: `llvm.${kind}`,
    parse: (parser: Parser) =>
      intern(
        new MetadataAttr(
          kind,
          parser.between("<", ">", () => parseBody(parser)),
        ),
      ),
  })),
];

/** `vscale_range(LEAST, MOST)`, of a function. */
export const scaleRange = {
  make: (least: Attribute, most: Attribute): Attribute =>
    intern(new MetadataAttr("vscale_range", ["minRange = ", least, ", maxRange = ", most])),
  boundsOf: (range: Attribute): Attribute[] =>
    range instanceof MetadataAttr ? range.pieces.filter((piece) => piece instanceof Attribute) : [],
};

export const hint = optional(anyAttribute);

/** For an op that touches memory. */
export const aliasHints = { access_groups: hint, alias_scopes: hint, noalias_scopes: hint, tbaa: hint };
