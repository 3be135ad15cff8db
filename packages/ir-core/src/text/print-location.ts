import type { Show } from "../ir/interned.ts";
import { childLocations, type Location } from "../ir/location.ts";
import type { Operation } from "../ir/operation.ts";
import { quote, utf8Bytes } from "../ir/spelling.ts";

/** What stands inside `loc(...)`, with the locations in it spelled by `child`. */
export function formatLocation(
  location: Location,
  show: Show,
  child: (inner: Location) => string = (inner) => formatLocation(inner, show),
): string {
  switch (location.kind) {
    case "file":
      return `${quote(utf8Bytes(location.file))}:${location.line}:${location.column}`;
    case "name":
      return quote(utf8Bytes(location.name)) + (location.child.kind === "unknown" ? "" : `(${child(location.child)})`);
    case "callsite":
      return `callsite(${child(location.callee)} at ${child(location.caller)})`;
    case "fused":
      return `fused${location.metadata ? `<${show(location.metadata)}>` : ""}[${location.parts.map((part) => child(part)).join(", ")}]`;
    default:
      return "unknown";
  }
}

interface Alias {
  readonly location: Location;
  readonly id: number;
  readonly depth: number;
  name: string;
  /** One that a block's argument needs is defined above the module, and the others below it. */
  isEarly: boolean;
}

/** The `#loc` names of all the locations in an op, numbered as MLIR numbers them: the flattest first. */
export class LocationAliases {
  private readonly byObject = new Map<Location, Alias>();
  private readonly bySpelling = new Map<string, Alias>();
  private readonly ordered: Alias[];

  constructor(
    root: Operation,
    private readonly show: Show,
  ) {
    this.visitOp(root);
    this.ordered = [...this.bySpelling.values()].sort((a, b) => a.depth - b.depth);
    for (const [number, alias] of this.ordered.entries()) alias.name = `#loc${number || ""}`;
  }

  readonly nameOf = (location: Location): string => this.aliasOf(location).name;

  definitions(place: "early" | "late"): string {
    return this.ordered
      .filter(({ isEarly }) => isEarly === (place === "early"))
      .map(({ name, location }) => `${name} = loc(${formatLocation(location, this.show, this.nameOf)})\n`)
      .join("");
  }

  private visitOp(op: Operation): void {
    this.aliasOf(op.location);
    for (const region of op.regions) {
      for (let block = region.first; block; block = block.next) {
        for (const argument of block.arguments) this.markEarly(argument.location);
        for (let inner = block.first; inner; inner = inner.next) this.visitOp(inner);
      }
    }
  }

  private markEarly(location: Location): void {
    const alias = this.aliasOf(location);
    if (alias.isEarly) return;
    alias.isEarly = true;
    for (const child of childLocations(location)) this.markEarly(child);
  }

  private aliasOf(location: Location): Alias {
    const known = this.byObject.get(location);
    if (known) return known;
    let depth = 0;
    const spelling = formatLocation(location, String, (child) => {
      const inner = this.aliasOf(child);
      depth = Math.max(depth, inner.depth + 1);
      return `#${inner.id}`;
    });
    const alias = this.bySpelling.get(spelling) ?? {
      location,
      id: this.bySpelling.size,
      depth,
      name: "",
      isEarly: false,
    };
    this.bySpelling.set(spelling, alias);
    this.byObject.set(location, alias);
    return alias;
  }
}
