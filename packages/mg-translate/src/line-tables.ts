// Debug scopes and locations as LLVM's metadata. Types and variables are left out.
import { fail, type Location, type Operation, quote } from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import type { MetadataTable } from "./metadata.ts";

interface Place {
  readonly line: number;
  readonly column: number;
  readonly scope: llvm.DebugNode;
  readonly inlinedAt: Place | undefined;
}

/** LLVM holds a column in 16 bits, and has 0 for none. */
const LAST_COLUMN = 0xffff;

const keyOf = (place: Place | undefined): string =>
  place ? `${place.line}:${place.column} in ${place.scope.id} at ${keyOf(place.inlinedAt)}` : "";

/** What two places have in common. */
function merge(a: Place | undefined, b: Place | undefined): Place | undefined {
  if (!a || !b) return undefined;
  const line = a.scope === b.scope && a.line === b.line ? a.line : 0;
  return { ...a, line, column: line > 0 && a.column === b.column ? a.column : 0 };
}

function placeOf(location: Location, scope: llvm.DebugNode | undefined, inlinedAt?: Place): Place | undefined {
  switch (location.kind) {
    case "file":
      return (
        scope && { line: location.line, column: location.column > LAST_COLUMN ? 0 : location.column, scope, inlinedAt }
      );
    case "name":
      return placeOf(location.child, scope, inlinedAt);
    case "callsite": {
      // A callee that brings no scope of its own is told as its call.
      const caller = placeOf(location.caller, scope, inlinedAt) ?? inlinedAt;
      return caller && (placeOf(location.callee, undefined, caller) ?? caller);
    }
    case "fused": {
      const { metadata, parts } = location;
      const own = metadata instanceof llvm.DebugNode && metadata.isLocalScope ? metadata : scope;
      return parts.length > 0 ? parts.map((part) => placeOf(part, own, inlinedAt)).reduce(merge) : undefined;
    }
    default:
      return undefined;
  }
}

function record(name: string, fields: Readonly<Record<string, string | number | undefined>>): string {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `!${name}(${entries.map(([key, value]) => `${key}: ${value}`).join(", ")})`;
}

const quoted = (text: string | undefined): string | undefined => (text === undefined ? undefined : quote(text));

/** A field that is written bare, as a number or as one of LLVM's names. */
function bare(node: llvm.DebugNode, name: string): string | undefined {
  const field = node.fields[name];
  const text = typeof field === "number" ? String(field) : node.word(name);
  if (text !== undefined && !/^\w+(\|\w+)*$/.test(text)) fail(undefined, `invalid '${name}' in ${node}`);
  return text;
}

export class LineTables {
  /** The module's named metadata, without which LLVM drops the rest. Empty if no function has a scope. */
  readonly roots: string = "";

  constructor(
    functions: readonly Operation[],
    private readonly table: MetadataTable,
  ) {
    const subprograms = functions.flatMap(({ location }) => llvm.subprogramIn(location) ?? []);
    if (subprograms.length === 0) return;
    const version = table.tuple('i32 2, !"Debug Info Version", i32 3');
    const units = new Set(subprograms.flatMap(({ fields }) => this.nameOf(fields.compileUnit) ?? []));
    this.roots = `!llvm.module.flags = !{${version}}\n!llvm.dbg.cu = !{${[...units].join(", ")}}`;
  }

  /** The attachment of a function that has a scope, and what gives that of each instruction in it. */
  forFunction(func: Operation): { attachment: string; ofInstruction(op: Operation): string } | undefined {
    const scope = llvm.subprogramIn(func.location);
    if (!scope) return undefined;
    const nowhere: Place = { line: 0, column: 0, scope, inlinedAt: undefined };
    return {
      attachment: `!dbg ${this.nameOf(scope)}`,
      ofInstruction: (op) => {
        // LLVM rejects a call that it could inline and that has no location.
        const place = placeOf(op.location, scope) ?? (llvm.Call.is(op) ? nowhere : undefined);
        return place ? `, !dbg ${this.nameOfPlace(place)}` : "";
      },
    };
  }

  private nameOfPlace(place: Place): string {
    const { line, column, scope, inlinedAt } = place;
    return this.table.node(keyOf(place), () =>
      record("DILocation", {
        line,
        column: column || undefined,
        scope: this.nameOf(scope),
        inlinedAt: inlinedAt && this.nameOfPlace(inlinedAt),
      }),
    );
  }

  private nameOf(field: unknown): string | undefined {
    if (field instanceof llvm.DebugNode) return this.table.node(field, () => this.spell(field));
    if (!(field instanceof llvm.DebugFile)) return undefined;
    return this.table.node(field, () =>
      record("DIFile", { filename: quote(field.name), directory: quote(field.directory) }),
    );
  }

  private spell(node: llvm.DebugNode): string {
    const { scope, file, type, compileUnit } = node.fields;
    switch (node.kind) {
      case "compile_unit":
        return `distinct ${record("DICompileUnit", {
          language: bare(node, "sourceLanguage"),
          file: this.nameOf(file),
          producer: quoted(node.word("producer")),
          isOptimized: bare(node, "isOptimized"),
          runtimeVersion: 0,
          emissionKind:
            { Full: "FullDebug", None: "NoDebug" }[node.word("emissionKind") ?? ""] ?? bare(node, "emissionKind"),
        })}`;
      case "subprogram": {
        const flags = bare(node, "subprogramFlags")?.split("|") ?? [];
        const text = record("DISubprogram", {
          name: quoted(node.word("name")),
          linkageName: quoted(node.word("linkageName")),
          scope: this.nameOf(scope) ?? this.nameOf(file),
          file: this.nameOf(file),
          line: bare(node, "line"),
          type: this.nameOf(type),
          scopeLine: bare(node, "scopeLine"),
          spFlags: flags.map((flag) => `DISPFlag${flag}`).join(" | ") || 0,
          unit: this.nameOf(compileUnit),
        });
        return flags.includes("Definition") ? `distinct ${text}` : text;
      }
      case "subroutine_type":
        return record("DISubroutineType", { cc: bare(node, "callingConvention"), types: this.table.tuple("") });
      case "lexical_block":
        return `distinct ${record("DILexicalBlock", {
          scope: this.nameOf(scope),
          file: this.nameOf(file),
          line: bare(node, "line"),
          column: bare(node, "column"),
        })}`;
      case "lexical_block_file":
        return `distinct ${record("DILexicalBlockFile", {
          scope: this.nameOf(scope),
          file: this.nameOf(file),
          discriminator: bare(node, "discriminator") ?? 0,
        })}`;
    }
  }
}
