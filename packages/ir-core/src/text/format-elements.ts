// The parts of an assembly format that stand for parts of the op.
import type { AttributeSpec } from "../define/attribute-specs.ts";
import { type Group, gather, type OpDefinition, type ValueGroup } from "../define/op.ts";
import type { Region } from "../ir/block.ts";
import type { Type } from "../ir/interned.ts";
import type { Operation } from "../ir/operation.ts";
import { formatSignature } from "../ir/types.ts";
import { typesOf, type Value } from "../ir/value.ts";
import type { OpState } from "./op-state.ts";
import type { Parser } from "./parser.ts";
import type { Printer } from "./printer.ts";

export interface Element {
  parse(parser: Parser, state: OpState): void;
  print(printer: Printer, op: Operation): void;
  /** Whether its text comes next. Needed by the first element of an optional group. */
  isNext?(parser: Parser): boolean;
  /** Whether the op has it. Needed by an anchor. */
  isPresent?(op: Operation): boolean;
}

function parseMembers<T>(parser: Parser, { arity }: Group, isNext: boolean, item: () => T): T[] {
  if (arity !== "one" && !isNext) return [];
  return arity === "variadic" ? parser.separated(item) : [item()];
}

/** Gives the items to the groups in order, and shares any to spare among those whose size can vary. */
function distribute<T>(
  items: readonly T[],
  groups: readonly Group[],
  slots: Record<string, readonly T[] | undefined>,
): boolean {
  if (groups.length === 1) {
    slots[groups[0].name] = items;
    return groups[0].arity !== "one" || items.length === 1;
  }
  const single = groups.filter(({ arity }) => arity === "one").length;
  const share = Math.floor((items.length - single) / (groups.length - single));
  let next = 0;
  for (const { name, arity } of groups) {
    const count = arity === "one" ? 1 : Math.max(share, 0);
    slots[name] = items.slice(next, next + count);
    next += count;
  }
  return next === items.length;
}

/** The operands or results that `$name`, `operands` or `results` stands for. */
export class ValueGroups {
  constructor(
    private readonly definition: OpDefinition,
    readonly groups: readonly ValueGroup[],
  ) {}

  valuesIn(op: Operation): readonly Value[] {
    const { definition, groups } = this;
    return groups.length === 1
      ? definition.valuesOf(op, groups[0])
      : gather(groups, (group) => definition.valuesOf(op, group));
  }

  parse<T>(parser: Parser, isNext: boolean, item: () => T): T[] {
    if (this.groups.length === 1) return parseMembers(parser, this.groups[0], isNext, item);
    return isNext ? parser.separated(item) : [];
  }

  setTypes(parser: Parser, state: OpState, types: readonly Type[]): void {
    const fitsOperands = this.groups.length > 1 && this.groups.every(({ name }) => state.operands[name]);
    const isSet = fitsOperands ? this.followOperands(state, types) : distribute(types, this.groups, state.types);
    if (!isSet)
      state.fail(parser, `has the wrong number of types for ${this.groups.map(({ name }) => `'${name}'`).join(", ")}`);
  }

  private followOperands(state: OpState, types: readonly Type[]): boolean {
    let next = 0;
    for (const { name } of this.groups) {
      const count = state.operands[name]?.length ?? 0;
      state.types[name] = types.slice(next, next + count);
      next += count;
    }
    return next === types.length;
  }
}

/** An op that ends in an optional operand, such as a bare `vector.print`, must not take these for it. */
const RESULTS_OF_NEXT_OP = /%[\w$.-]+(:\d+)?(, *%[\w$.-]+(:\d+)?)* *= *["A-Za-z_]/y;

export const operandsElement = (values: ValueGroups): Element => ({
  parse(parser, state) {
    const references = values.parse(parser, parser.at("%"), () => parser.operand());
    if (!distribute(references, values.groups, state.operands)) state.fail(parser, "has the wrong number of operands");
  },
  print: (printer, op) => printer.write(printer.spell(values.valuesIn(op))),
  isNext: (parser) => parser.at("%") && !parser.peek(RESULTS_OF_NEXT_OP),
  isPresent: (op) => values.valuesIn(op).length > 0,
});

export function typesElement(values: ValueGroups): Element {
  const isSingle = values.groups.length === 1 && values.groups[0].arity === "one";
  return {
    parse(parser, state) {
      const types = values.parse(parser, isSingle || parser.atType(), () => parser.type());
      values.setTypes(parser, state, types);
    },
    print: (printer, op) => printer.write(printer.spell(typesOf(values.valuesIn(op)))),
    isNext: (parser) => parser.atType(),
    isPresent: (op) => values.valuesIn(op).length > 0,
  };
}

export const functionalTypeElement = (inputs: ValueGroups, results: ValueGroups): Element => ({
  parse(parser, state) {
    inputs.setTypes(parser, state, parser.typeList());
    parser.expect("->");
    results.setTypes(parser, state, parser.resultTypes());
  },
  print(printer, op) {
    printer.write(formatSignature(typesOf(inputs.valuesIn(op)), typesOf(results.valuesIn(op)), printer.show));
  },
});

export const attributeElement = (name: string, { syntax, required, usual }: AttributeSpec): Element => ({
  parse(parser, state) {
    if (!required && syntax?.isNext?.(parser) === false) return;
    state.attributes[name] = syntax ? syntax.parse(parser) : parser.attribute();
  },
  print(printer, op) {
    const attribute = op.attributes[name] ?? usual;
    if (attribute) printer.write(syntax ? syntax.print(attribute, printer.show) : printer.show(attribute));
  },
  isNext: syntax?.isNext,
  isPresent: ({ attributes }) => attributes[name] !== undefined && attributes[name] !== usual,
});

export function regionsElement(definition: OpDefinition, group: Group): Element {
  const regionsIn = (op: Operation): readonly Region[] => definition.members(op, { ...group, kind: "regions" });
  return {
    parse(parser, state) {
      state.regions[group.name] = parseMembers(parser, group, parser.at("{"), () => parser.region());
    },
    print(printer, op) {
      for (const [i, region] of regionsIn(op).entries()) {
        if (i > 0) printer.write(", ");
        printer.region(region);
      }
    },
    isNext: (parser) => parser.at("{"),
    isPresent: (op) => regionsIn(op).some((region) => !region.isEmpty),
  };
}

export const successorsElement = (definition: OpDefinition, group: Group): Element => ({
  parse(parser, state) {
    state.successors[group.name] = parseMembers(parser, group, parser.at("^"), () => parser.successor());
  },
  print: (printer, op) => printer.write(printer.spell(definition.members(op, { ...group, kind: "successors" }))),
  isNext: (parser) => parser.at("^"),
});
