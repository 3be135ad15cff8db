import { childLocations, fileLocation, type Location, UNKNOWN_LOCATION } from "../ir/location.ts";
import { utf8Text } from "../ir/spelling.ts";
import type { Parser } from "./parser.ts";
import { DEEPEST_NESTING } from "./scanner.ts";

/** An op, or the origin of a block's argument. */
interface Located {
  location: Location;
}

/** A `loc(...)` that was read. An alias may be defined at the end of the file. */
export type WrittenLocation = Location | { readonly kind: "alias"; readonly name: string; readonly position: number };

/** Reads locations, and keeps their aliases. */
export class LocationParser {
  private readonly aliases = new Map<string, Location>();
  private readonly depths = new Map<Location, number>();
  private readonly waiting: { target: Located; name: string; position: number }[] = [];

  constructor(private readonly parser: Parser) {}

  /** Reads the `loc(...)` after `#name =`. */
  defineAlias(name: string): void {
    this.parser.expect("loc");
    this.aliases.set(
      name,
      this.parser.between("(", ")", () => this.location()),
    );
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
    return this.aliases.get(name) ?? this.parser.fail(`location alias '#${name}' was never defined`, position);
  }

  /** Aliases can nest locations deeper than their text does. */
  private location(): Location {
    const start = this.parser.position;
    const location = this.anyForm();
    if (location.kind === "file") return location;
    const depth = childLocations(location).reduce((most, child) => Math.max(most, this.depths.get(child) ?? 0), 0) + 1;
    if (depth > DEEPEST_NESTING) this.parser.fail(`nested more than ${DEEPEST_NESTING} levels deep`, start);
    this.depths.set(location, depth);
    return location;
  }

  private anyForm(): Location {
    const { parser } = this;
    const start = parser.position;
    if (parser.at("#")) return this.aliased(parser.nameAfter("#", "an alias"), start);
    if (parser.accept("unknown")) return UNKNOWN_LOCATION;
    if (parser.accept("callsite")) return parser.between("(", ")", () => this.callSite());
    if (parser.accept("fused")) {
      const metadata = parser.at("<") ? parser.between("<", ">", () => parser.attribute()) : undefined;
      const parts = parser.list("[", "]", () => this.location());
      return metadata || parts.length > 1 ? { kind: "fused", parts, metadata } : (parts[0] ?? UNKNOWN_LOCATION);
    }
    const name = parser.at('"') ? utf8Text(parser.string()) : parser.expected("a location");
    if (parser.accept(":")) {
      const line = parser.integer();
      parser.expect(":");
      return fileLocation(name, line, parser.integer());
    }
    const child = parser.at("(") ? parser.between("(", ")", () => this.location()) : UNKNOWN_LOCATION;
    return { kind: "name", name, child };
  }

  private callSite(): Location {
    const callee = this.location();
    this.parser.expect("at");
    return { kind: "callsite", callee, caller: this.location() };
  }
}
