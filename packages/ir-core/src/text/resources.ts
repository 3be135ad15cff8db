// The `{-# ... #-}` section of a file.
import { keywordOrString, quote } from "../ir/spelling.ts";
import type { Scanner } from "./scanner.ts";

/** The text of each value, by its section, its owner and its key. */
export type Resources = Map<string, Map<string, Map<string, string>>>;

const SECTIONS = ["dialect_resources", "external_resources"];
const BLOB_USE = /dense_resource<([\w$.]+|"[^"]*")>/g;

export const parseResourceKey = (scanner: Scanner): string =>
  scanner.at('"') ? scanner.string() : scanner.keyword("the name of a resource");

function parseValue(scanner: Scanner, isBlob: boolean): string {
  const start = scanner.position;
  const text = scanner.at('"') ? quote(scanner.string()) : scanner.choice(["true", "false"]);
  if (isBlob && !(/^"0x[\dA-Fa-f]{8}[\dA-Fa-f]*"$/.test(text) && text.length % 2 === 0)) {
    scanner.fail("expected a hex string blob, with its alignment in the first 4 bytes", start);
  }
  return isBlob ? `"0x${text.slice(3).toUpperCase()}` : text;
}

export function parseResources(scanner: Scanner, resources: Resources): void {
  const group = <T>(parent: Map<string, Map<string, T>>, name: string, entry: (into: Map<string, T>) => void): void => {
    const members = parent.get(name) ?? new Map<string, T>();
    parent.set(name, members);
    scanner.expect(":");
    scanner.list("{", "}", () => entry(members));
  };
  scanner.list("{-#", "#-}", () =>
    group(resources, scanner.choice(SECTIONS), (owners) => {
      const owner = parseResourceKey(scanner);
      group(owners, owner, (entries) => {
        const key = keywordOrString(parseResourceKey(scanner));
        scanner.expect(":");
        entries.set(key, parseValue(scanner, owner === "builtin"));
      });
    }),
  );
}

const formatGroup = (indentation: string, name: string, members: readonly string[]): string[] =>
  members.length > 0 ? [`${indentation}${name}: {\n${members.join(",\n")}\n${indentation}}`] : [];

/** Of the builtin dialect's blobs, it has those that `text` uses, in the order of their uses. */
export function formatResources(resources: Resources, text: string): string {
  const formatOwner = ([owner, entries]: [string, Map<string, string>]): string[] => {
    const keys = owner === "builtin" ? new Set(Array.from(text.matchAll(BLOB_USE), ([, key]) => key)) : entries.keys();
    const lines = [...keys].filter((key) => entries.has(key)).map((key) => `      ${key}: ${entries.get(key)}`);
    return formatGroup("    ", keywordOrString(owner), lines);
  };
  const sections = SECTIONS.flatMap((name) =>
    formatGroup("  ", name, [...(resources.get(name) ?? [])].flatMap(formatOwner)),
  );
  return sections.length > 0 ? `\n{-#\n${sections.join(",\n")}\n#-}\n` : "";
}
