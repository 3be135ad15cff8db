import { Block } from "../ir/block.ts";
import type { Type } from "../ir/interned.ts";
import { fileLocation } from "../ir/location.ts";
import type { Operation } from "../ir/operation.ts";
import { parseOperation } from "./parse-operation.ts";
import { type ParseOptions, Parser } from "./parser.ts";

const MODULE = "builtin.module";

function parseAlias(parser: Parser): void {
  const start = parser.position;
  const isType = parser.at("!");
  const name = parser.nameAfter(isType ? "!" : "#", "the name of an alias");
  if (name.includes(".")) parser.fail("names with a '.' are reserved for dialects", start);
  if ((isType ? parser.typeAliases : parser.attributeAliases).has(name)) {
    parser.fail(`redefinition of alias '${name}'`, start);
  }
  parser.expect("=");
  if (isType) parser.typeAliases.set(name, parser.type());
  else if (parser.at("loc")) parser.locations.defineAlias(name);
  else parser.attributeAliases.set(name, parser.attribute());
}

/** The text's one module, or a new one around its ops. It has not been verified. */
export function parseModule(text: string, options: ParseOptions): Operation {
  const parser = new Parser(text, options);
  if (text.includes("\0")) parser.fail("this is not UTF-8 text: it is a binary file, or was saved as UTF-16", 0);
  const body = new Block();
  parser.names.inRegion(() => {
    while (!parser.atEnd) {
      if (parser.at("#") || parser.at("!")) parseAlias(parser);
      else body.insert(parseOperation(parser));
    }
  });
  parser.locations.finish();
  const { first } = body;
  if (first?.name === MODULE && !first.next) {
    body.remove(first);
    return first;
  }
  const module = options.registry.ops.get(MODULE)?.make(fileLocation(parser.file, 0, 0), {});
  if (!module) throw new Error("the registry lacks the builtin dialect");
  module.regions[0].insert(body);
  return module;
}

export function parseTypeText(text: string, options: ParseOptions): Type {
  const parser = new Parser(text, options);
  const type = parser.type();
  return parser.atEnd ? type : parser.expected("the end of the type");
}
