import type { Attribute } from "../ir/interned.ts";
import { fileLocation, type Location, UNKNOWN_LOCATION } from "../ir/location.ts";
import { LocationAttr, locationAttr } from "../ir/rare-attributes.ts";
import { utf8Text } from "../ir/spelling.ts";
import type { Parser } from "./parser.ts";

/** An op, or the origin of a block's argument. */
interface Located {
  location: Location;
}

/** A `loc(...)` that was read. An alias may be defined at the end of the file. */
export type WrittenLocation = Location | { readonly kind: "alias"; readonly name: string; readonly position: number };

/** As MLIR fuses: nested lists of the same metadata become one, with nothing unknown and nothing twice. */
function fuse(written: readonly Location[], metadata: Attribute | undefined): Location {
  const flat = written.flatMap((part) => (part.kind === "fused" && part.metadata === metadata ? part.parts : part));
  const parts = [...new Set(flat.filter(({ kind }) => kind !== "unknown").map(locationAttr))].map(
    (each) => each.location,
  );
  if (!metadata && parts.length <= 1) return parts[0] ?? UNKNOWN_LOCATION;
  return { kind: "fused", parts: parts.length > 0 ? parts : [UNKNOWN_LOCATION], metadata };
}

/** Reads locations, and applies those whose aliases come later. */
export class LocationParser {
  private readonly waiting: { target: Located; name: string; position: number }[] = [];

  constructor(private readonly parser: Parser) {}

  /** What follows `loc`. */
  inParentheses(): Location {
    return this.parser.between("(", ")", () => this.location());
  }

  /** The `loc(...)` that may end an op or an argument. */
  trailing(): WrittenLocation | undefined {
    const { parser } = this;
    if (!parser.accept("loc")) return undefined;
    return parser.between("(", ")", () => {
      const { position } = parser;
      return parser.at("#") ? { kind: "alias", name: parser.nameAfter("#", "an alias"), position } : this.location();
    });
  }

  apply(written: WrittenLocation | undefined, target: Located): void {
    if (written?.kind === "alias") this.waiting.push({ target, name: written.name, position: written.position });
    else if (written) target.location = written;
  }

  /** Once every alias has been read. */
  finish(): void {
    for (const { target, name, position } of this.waiting) target.location = this.aliased(name, position);
  }

  private aliased(name: string, position: number): Location {
    const value = this.parser.aliases.use(`#${name}`);
    if (value instanceof LocationAttr) return value.location;
    const problem = value ? `expected location, but found '${value}'` : `location alias '#${name}' was never defined`;
    return this.parser.fail(problem, position);
  }

  private location(): Location {
    const { parser } = this;
    const start = parser.position;
    if (parser.at("#")) return this.aliased(parser.nameAfter("#", "an alias"), start);
    if (parser.accept("unknown")) return UNKNOWN_LOCATION;
    if (parser.accept("callsite")) return parser.between("(", ")", () => this.callSite());
    if (parser.accept("fused")) {
      const metadata = parser.at("<") ? parser.between("<", ">", () => parser.attribute()) : undefined;
      return fuse(
        parser.list("[", "]", () => this.location()),
        metadata,
      );
    }
    const name = parser.at('"') ? utf8Text(parser.string()) : parser.expected("a location");
    if (parser.accept(":")) return this.inFile(name);
    const child = parser.at("(") ? parser.between("(", ")", () => this.location()) : UNKNOWN_LOCATION;
    return { kind: "name", name, child };
  }

  /** `1`, `1:2`, `1:2 to :4` or `1:2 to 3:4`. MLIR 19 has no ranges, so only the start is kept. */
  private inFile(file: string): Location {
    const { parser } = this;
    const start = fileLocation(file, parser.integer(), parser.accept(":") ? parser.integer() : 0);
    if (parser.accept("to")) {
      if (!parser.at(":")) parser.integer();
      parser.expect(":");
      parser.integer();
    }
    return start;
  }

  private callSite(): Location {
    const callee = this.location();
    this.parser.expect("at");
    return { kind: "callsite", callee, caller: this.location() };
  }
}
