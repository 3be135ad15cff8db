import type { Attribute, Show } from "./interned.ts";
import { quote, utf8Bytes } from "./spelling.ts";

/** Lines and columns count from 1. */
export interface FileLocation {
  readonly kind: "file";
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export type Location =
  | FileLocation
  | { readonly kind: "unknown" }
  | { readonly kind: "name"; readonly name: string; readonly child: Location }
  | { readonly kind: "callsite"; readonly callee: Location; readonly caller: Location }
  | { readonly kind: "fused"; readonly parts: readonly Location[]; readonly metadata?: Attribute };

export const UNKNOWN_LOCATION: Location = { kind: "unknown" };

export const fileLocation = (file: string, line: number, column: number): FileLocation => ({
  kind: "file",
  file,
  line,
  column,
});

export function childLocations(location: Location): readonly Location[] {
  switch (location.kind) {
    case "name":
      return location.child.kind === "unknown" ? [] : [location.child];
    case "callsite":
      return [location.callee, location.caller];
    case "fused":
      return location.parts;
    default:
      return [];
  }
}

/** The place in a file that a message should name: for inlined code, the one in the callee. */
export function sourcePosition(location: Location): FileLocation | undefined {
  if (location.kind === "file") return location;
  for (const child of childLocations(location)) {
    const position = sourcePosition(child);
    if (position) return position;
  }
  return undefined;
}

/** `FILE:LINE:COL`, as a message starts. */
export function describeLocation(location: Location): string {
  const position = sourcePosition(location);
  return position ? `${position.file}:${position.line}:${position.column}` : "<unknown>:0";
}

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
