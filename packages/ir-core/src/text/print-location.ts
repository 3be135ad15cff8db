import { childLocations, formatLocation, type Location } from "../ir/location.ts";
import type { Operation } from "../ir/operation.ts";
import type { AliasDefinition, AttributeAliases } from "./attribute-aliases.ts";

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
    private readonly attributes: AttributeAliases,
    taken: ReadonlySet<string>,
  ) {
    this.visitOp(root);
    this.ordered = [...this.bySpelling.values()].sort((a, b) => a.depth - b.depth);
    let number = 0;
    for (const alias of this.ordered) {
      do alias.name = `#loc${number++ || ""}`;
      while (taken.has(alias.name));
    }
  }

  readonly nameOf = (location: Location): string => this.aliasOf(location).name;

  definitions(place: "early" | "late"): AliasDefinition[] {
    return this.ordered
      .filter(({ isEarly }) => isEarly === (place === "early"))
      .map(({ name, location, depth }) => ({
        name,
        depth,
        text: `loc(${formatLocation(location, this.attributes.show, this.nameOf)})`,
      }));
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
    const metadata = location.kind === "fused" ? location.metadata : undefined;
    let depth = 1 + (metadata ? this.attributes.depthOf(metadata) : 0);
    const spelling = formatLocation(
      location,
      ({ id }) => `${id}`,
      (child) => {
        const inner = this.aliasOf(child);
        depth = Math.max(depth, inner.depth + 1);
        return `#${inner.id}`;
      },
    );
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
