import { type OpDefinition, UNDECLARED_PROPERTIES } from "../define/op.ts";
import { ArrayAttr, type Attributes, DictionaryAttr, dictionaryAttr, TypeAttr } from "../ir/attributes.ts";
import type { Attribute, Type } from "../ir/interned.ts";
import { didYouMean } from "../ir/nearest.ts";
import { OpaqueAttr, OpaqueType } from "../ir/opaque.ts";
import { Operation } from "../ir/operation.ts";
import { FunctionType } from "../ir/types.ts";
import { syntaxOf } from "./assembly-format.ts";
import { completeRegion, OpState } from "./op-state.ts";
import type { Parser } from "./parser.ts";

/** `%name:count`. */
interface ResultGroup {
  readonly name: string;
  readonly count: number;
  readonly position: number;
}

function parseResultGroup(parser: Parser): ResultGroup {
  const { position } = parser;
  const name = parser.nameAfter("%", "the name of a result");
  const count = parser.accept(":") ? parser.integer() : 1;
  if (count < 1) parser.fail("expected named operation to have at least 1 result", position);
  return { name, count, position };
}

function genericDefinition(parser: Parser): OpDefinition {
  const { registry, options, position } = parser;
  const name = parser.string();
  const known = registry.ops.get(name);
  if (known) return known;
  if (name === "") parser.fail("empty operation name is invalid", position);
  if (options.allowUnregistered) return registry.unregistered(name);
  const advice = didYouMean(name, registry.ops.keys()) || "; --allow-unregistered-dialect lets it through";
  return parser.fail(`unregistered operation '${name}'${advice}`, position);
}

/** An op's properties as attributes. Those that it does not declare are marked, so that they stay properties. */
function propertyAttributes(
  parser: Parser,
  definition: OpDefinition,
  properties: Attribute,
  start: number,
): Attributes {
  if (!definition.isRegistered) return { [UNDECLARED_PROPERTIES]: properties };
  if (!(properties instanceof DictionaryAttr)) parser.fail("expected a dictionary of properties", start);
  const entries = definition.spec.fromNewer?.(properties.entries) ?? properties.entries;
  if (!parser.options.allowUnregistered) return entries;
  const extra = Object.entries(entries).filter(
    ([name]) => !definition.isProperty(name) && !definition.attributes.has(name),
  );
  return extra.length > 0
    ? { ...entries, [UNDECLARED_PROPERTIES]: dictionaryAttr(Object.fromEntries(extra)) }
    : entries;
}

const holdsOpaque = (attribute: Attribute): boolean =>
  attribute instanceof OpaqueAttr || (attribute instanceof ArrayAttr && attribute.elements.some(holdsOpaque));

/** Whether a known op uses a part of its dialect that is not known. Nothing can then be assumed about the op. */
function isBeyond(definition: OpDefinition, properties: Attribute | undefined, type: FunctionType): boolean {
  const isOwnOpaque = (each: Type): boolean => each instanceof OpaqueType && each.dialect === definition.dialect;
  const isUnfit = ([name, value]: [string, Attribute]): boolean =>
    value instanceof TypeAttr
      ? isOwnOpaque(value.value)
      : holdsOpaque(value) && definition.attributes.get(name)?.accepts(value) === false;
  return (
    type.inputs.some(isOwnOpaque) ||
    type.results.some(isOwnOpaque) ||
    (properties instanceof DictionaryAttr && Object.entries(properties.entries).some(isUnfit))
  );
}

function parseGeneric(parser: Parser): Operation {
  const location = parser.locate();
  const named = genericDefinition(parser);
  const references = parser.between("(", ")", () => parser.operands());
  const successors = parser.at("[") ? parser.list("[", "]", () => parser.successor()) : [];
  const propertiesStart = parser.position;
  const properties = parser.at("<") ? parser.between("<", ">", () => parser.attribute()) : undefined;
  const regions = parser.at("(") ? parser.list("(", ")", () => parser.region()) : [];
  const discardable = parser.dictionary();
  parser.expect(":");
  const start = parser.position;
  const type = parser.type();
  if (!(type instanceof FunctionType)) parser.fail("expected function type", start);
  if (type.inputs.length !== references.length) {
    parser.fail(`expected ${references.length} operand types but had ${type.inputs.length}`, start);
  }
  const isUnknown = parser.options.allowUnregistered && isBeyond(named, properties, type);
  const definition = isUnknown ? parser.registry.unregistered(named.name) : named;
  const inherent = properties && propertyAttributes(parser, definition, properties, propertiesStart);
  const attributes = inherent && discardable ? { ...inherent, ...discardable } : (inherent ?? discardable);
  const operands = references.map((reference, i) => parser.names.resolve(reference, type.inputs[i]));
  if (definition.spec.newerHasNoTerminator)
    for (const region of regions) completeRegion(parser, definition, region, location);
  return new Operation(definition, location, { operands, resultTypes: type.results, attributes, successors, regions });
}

function parseCustom(parser: Parser, resultCount: number): Operation {
  const { registry, position, defaultDialect } = parser;
  const name = parser.keyword("an operation");
  const definition =
    registry.ops.get(name) ??
    registry.ops.get(`${defaultDialect}.${name}`) ??
    parser.fail(`custom op '${name}' is unknown${didYouMean(name, registry.ops.keys())}`, position);
  const syntax = syntaxOf(definition) ?? parser.fail(`'${name}' has no custom assembly form`, position);
  const state = new OpState(definition, parser.locate(position), resultCount, position);
  parser.defaultDialect = definition.spec.defaultDialect;
  syntax.parse(parser, state);
  parser.defaultDialect = defaultDialect;
  return state.finish(parser);
}

/** A detached op, in either form. */
export function parseOperation(parser: Parser): Operation {
  const groups = parser.at("%") ? parser.separated(() => parseResultGroup(parser)) : [];
  if (groups.length > 0) parser.expect("=");
  const named = groups.reduce((sum, { count }) => sum + count, 0);
  const op = parser.at('"') ? parseGeneric(parser) : parseCustom(parser, named);
  parser.locations.apply(parser.locations.trailing(), op);
  if (groups.length > 0 && named !== op.results.length) {
    parser.fail(`operation defines ${op.results.length} results but was provided ${named} to bind`, groups[0].position);
  }
  let next = 0;
  for (const { name, count, position } of groups) {
    parser.names.define(name, groups.length === 1 ? op.results : op.results.slice(next, next + count), position);
    next += count;
  }
  return op;
}
