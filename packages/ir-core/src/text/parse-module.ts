import { Block } from "../ir/block.ts";
import type { Type } from "../ir/interned.ts";
import { fileLocation } from "../ir/location.ts";
import type { Operation } from "../ir/operation.ts";
import { setExtras } from "./file-extras.ts";
import { parseOperation } from "./parse-operation.ts";
import { type ParseOptions, Parser } from "./parser.ts";
import { parseResources, type Resources } from "./resources.ts";

const MODULE = "builtin.module";
/** `ML\xEFR`, decoded as UTF-8. */
const BYTECODE_MAGIC = /^ML\uFFFDR/;

function parseAlias(parser: Parser): void {
  const start = parser.position;
  const isType = parser.at("!");
  const name = parser.nameAfter(isType ? "!" : "#", "the name of an alias");
  if (name.includes(".")) parser.fail("names with a '.' are reserved for dialects", start);
  parser.expect("=");
  parser.aliases.define((isType ? "!" : "#") + name, start, () => (isType ? parser.type() : parser.attribute()));
}

function refuseBinary(parser: Parser): void {
  const { text, file } = parser;
  if (BYTECODE_MAGIC.test(text)) {
    const command = `mlir-opt --allow-unregistered-dialect ${file === "<stdin>" ? "FILE" : file} -o text.mlir`;
    parser.fail(`this is MLIR bytecode, and only text is read; convert it with: ${command}`, 0);
  }
  if (text.includes("\0")) parser.fail("this is not UTF-8 text: it is a binary file, or was saved as UTF-16", 0);
}

function moduleOf(parser: Parser, body: Block): Operation {
  const { first } = body;
  if (first?.name === MODULE && !first.next) {
    body.remove(first);
    return first;
  }
  const module = parser.registry.ops.get(MODULE)?.make(fileLocation(parser.file, 0, 0), {});
  if (!module) throw new Error("the registry lacks the builtin dialect");
  module.regions[0].insert(body);
  return module;
}

/** The text's one module, or a new one around its ops. It has not been verified. */
export function parseModule(text: string, options: ParseOptions): Operation {
  const parser = new Parser(text, options);
  refuseBinary(parser);
  const resources: Resources = new Map();
  const body = new Block();
  parser.names.inRegion(() => {
    while (!parser.atEnd) {
      if (parser.at("#") || parser.at("!")) parseAlias(parser);
      else if (parser.at("{-#")) parseResources(parser, resources);
      else body.insert(parseOperation(parser));
    }
  });
  parser.locations.finish();
  const module = moduleOf(parser, body);
  setExtras(module, { aliases: parser.aliases.values, keptAliases: parser.aliases.kept, resources });
  return module;
}

export function parseTypeText(text: string, options: ParseOptions): Type {
  const parser = new Parser(text, options);
  const type = parser.type();
  return parser.atEnd ? type : parser.expected("the end of the type");
}
