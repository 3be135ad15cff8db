import type { NamedSyntax } from "../define/dialect.ts";
import { didYouMean } from "../ir/nearest.ts";
import type { Parser } from "./parser.ts";

/** What starts with `!` or `#`: an alias, or a dialect's own type or attribute. */
export function parseDialectSymbol<T>(
  parser: Parser,
  sigil: "!" | "#",
  aliases: ReadonlyMap<string, T>,
  syntaxes: ReadonlyMap<string, NamedSyntax<T>>,
): T {
  const what = sigil === "!" ? "type" : "attribute";
  const start = parser.position;
  const name = parser.nameAfter(sigil, `the name of a ${what}`);
  const known = aliases.get(name) ?? syntaxes.get(name)?.parse(parser);
  if (known) return known;
  if (!name.includes(".")) parser.fail(`undefined symbol alias id '${name}'${didYouMean(name, aliases.keys())}`, start);
  return parser.fail(`unknown ${what} '${sigil}${name}'${didYouMean(name, syntaxes.keys())}`, start);
}
