// What starts with `!` or `#`: an alias, or a type or attribute of a dialect, known or not.
import type { NamedSyntax } from "../define/dialect.ts";
import { DiagnosticError } from "../ir/diagnostic.ts";
import { type Attribute, intern, type Type } from "../ir/interned.ts";
import { didYouMean } from "../ir/nearest.ts";
import { type AliasUse, aliasUse, OpaqueAttr, type OpaqueText, OpaqueType } from "../ir/opaque.ts";
import { none } from "../ir/types.ts";
import type { Parser } from "./parser.ts";

const CLOSERS: Readonly<Record<string, string>> = { "<": ">", "(": ")", "[": "]", "{": "}" };
const BODY_WORD = /->|[<>]=|[<>()[\]{}"]|[#!][\w$.-]+|\bdistinct\[\d+\]/g;

/** Reads from the `<` at `start` to its `>`. Only brackets, strings, aliases and distinct numbers mean anything. */
function parseBody(parser: Parser, start: number): (string | AliasUse)[] {
  const { text } = parser;
  const pieces: (string | AliasUse)[] = [];
  const closers: string[] = [];
  let [copied, position] = [start, start];
  const replace = (at: number, piece: string | AliasUse): void => {
    pieces.push(text.slice(copied, at), piece);
    copied = position;
  };
  do {
    BODY_WORD.lastIndex = position;
    const { 0: word, index } = BODY_WORD.exec(text) ?? parser.fail("this '<' is never closed", start);
    position = index + word.length;
    if (word === '"') {
      parser.advanceTo(index);
      parser.string();
      position = parser.wordEnd;
    } else if (word.startsWith("distinct")) {
      replace(index, `distinct[${parser.distinctNumber(Number(word.slice("distinct[".length, -1)))}]`);
    } else if (/^[#!]/.test(word)) {
      const target = text[position] === "<" ? undefined : parser.aliases.use(word, { keep: true });
      if (target) replace(index, aliasUse(word, target));
    } else if (word in CLOSERS || (word === "<=" && index === start)) closers.push(CLOSERS[word[0]]);
    else if (word.length === 1 || (word === ">=" && closers.at(-1) === ">")) {
      if (closers.pop() !== word[0]) parser.fail(`unbalanced '${word[0]}' in the text of a dialect`, index);
      position = index + 1;
    }
  } while (closers.length > 0);
  parser.advanceTo(position);
  return [...pieces, text.slice(copied, position)];
}

/** What follows `name`, with it. MLIR spells `#a<b<c>>` as `#a.b<c>`. */
function parseOpaque(parser: Parser, name: string, nameEnd: number): OpaqueText {
  parser.advanceTo(nameEnd);
  if (parser.text[nameEnd] !== "<") return [name];
  const body = parseBody(parser, nameEnd);
  if (name.includes(".") || !/^<[A-Za-z][\w.]*(<.*>)?>$/s.test(body.join(""))) return [name, ...body];
  body[0] = String(body[0]).slice(1);
  return [`${name}.`, ...body.slice(0, -1), String(body.at(-1)).slice(0, -1)];
}

/** Fails unless an unknown type or attribute may stand here. */
function admitUnknown(parser: Parser, name: string, start: number, known: ReadonlyMap<string, unknown>): void {
  if (!name.includes(".") && parser.text[start + name.length] !== "<") {
    parser.fail(`undefined symbol alias id '${name.slice(1)}'${didYouMean(name, parser.aliases.values.keys())}`, start);
  }
  if (/^.\d/.test(name)) parser.fail(`invalid dialect namespace '${name.slice(1)}'`, start);
  if (parser.options.allowUnregistered) return;
  const advice = didYouMean(name.slice(1), known.keys()) || "; --allow-unregistered-dialect lets it through";
  parser.fail(`unknown ${name[0] === "!" ? "type" : "attribute"} '${name}'${advice}`, start);
}

/** A dialect's parser may know only some of the forms that share a name. The others are unknown, where that is let through. */
function parseKnownForm<T>(parser: Parser, syntax: NamedSyntax<T> | undefined): T | undefined {
  const { depth } = parser;
  try {
    return syntax?.parse(parser);
  } catch (error) {
    if (!(error instanceof DiagnosticError && parser.options.allowUnregistered)) throw error;
    parser.depth = depth;
    return undefined;
  }
}

export function parseDialectType(parser: Parser): Type {
  const { position, registry } = parser;
  const name = `!${parser.nameAfter("!", "the name of a type")}`;
  const known = parser.aliases.use(name) ?? parseKnownForm(parser, registry.types.get(name.slice(1)));
  if (known) return known as Type;
  admitUnknown(parser, name, position, registry.types);
  return intern(new OpaqueType(name.slice(1).split(".")[0], parseOpaque(parser, name, position + name.length)));
}

export function parseDialectAttribute(parser: Parser): Attribute {
  const { position, registry } = parser;
  const name = `#${parser.nameAfter("#", "the name of an attribute")}`;
  const isAlias = parser.text[parser.wordEnd] !== "<";
  const syntax = registry.attributes.get(name.slice(1));
  // A bare dialect, as in `#a<b c>`, is the name of many attributes.
  const known =
    (isAlias && parser.aliases.use(name)) ||
    (name.includes(".") ? syntax?.parse(parser) : parseKnownForm(parser, syntax));
  if (known) return known as Attribute;
  admitUnknown(parser, name, position, registry.attributes);
  const pieces = parseOpaque(parser, name, position + name.length);
  const type = parser.accept(":") ? parser.type() : none;
  return intern(new OpaqueAttr(pieces, type === none ? undefined : type));
}
