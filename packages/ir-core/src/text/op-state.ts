import { type GroupTypes, inferTypes } from "../define/infer-types.ts";
import { concatenate, gather, type OpDefinition, SEGMENT_SIZES } from "../define/op.ts";
import { noTerminator, singleBlock, terminator } from "../define/traits.ts";
import type { Attributes } from "../ir/attributes.ts";
import { type Block, Region } from "../ir/block.ts";
import type { Attribute } from "../ir/interned.ts";
import type { Location } from "../ir/location.ts";
import { Operation } from "../ir/operation.ts";
import type { Value } from "../ir/value.ts";
import type { OperandRef } from "./name-scopes.ts";
import type { Parser } from "./parser.ts";

/** What has been read of an op's custom form, under the names in its declaration. What is left out is empty. */
export class OpState {
  readonly operands: Record<string, readonly OperandRef[] | undefined> = {};
  /** Of operands and results. Those that follow from others need not be given. */
  readonly types: GroupTypes = {};
  readonly regions: Record<string, readonly Region[] | undefined> = {};
  readonly successors: Record<string, readonly Block[] | undefined> = {};
  attributes: Record<string, Attribute> = {};

  constructor(
    readonly definition: OpDefinition,
    readonly location: Location,
    /** How many results were named before the `=`. */
    readonly resultCount: number,
    private readonly position: number,
  ) {}

  /** Sets a declared attribute from the value that passes see. */
  set(name: string, value: unknown): void {
    const attribute = this.definition.attributes.get(name)?.encode(value);
    if (attribute) this.attributes[name] = attribute;
  }

  addAttributes(attributes: Attributes): void {
    this.attributes = { ...this.attributes, ...attributes };
  }

  finish(parser: Parser): Operation {
    const { definition, types, attributes } = this;
    inferTypes(definition, types, attributes, ({ name, kind, arity }) => {
      if (kind === "operands") return this.operands[name]?.length ?? 0;
      return arity === "one" ? 1 : undefined;
    });
    const operands = definition.operands.map(({ name }) => this.resolveOperands(parser, name));
    if (definition.storesSegmentSizes) attributes[SEGMENT_SIZES] = definition.segmentSizesAttribute(operands);
    const resultTypes = gather(definition.results, ({ name, arity }) => {
      return types[name] ?? (arity === "one" ? this.fail(parser, `cannot work out the type of '${name}'`) : []);
    });
    const regions = gather(definition.regions, ({ name, arity }) => {
      for (const region of this.regions[name] ?? []) completeRegion(parser, definition, region, this.location);
      return this.regions[name] ?? (arity === "one" ? [new Region()] : []);
    });
    return new Operation(definition, this.location, {
      operands: operands.length === 1 ? operands[0] : concatenate(operands),
      resultTypes,
      attributes,
      successors: gather(definition.successors, ({ name }) => this.successors[name] ?? []),
      regions,
    });
  }

  fail(parser: Parser, message: string): never {
    return parser.fail(`custom op '${this.definition.name}' ${message}`, this.position);
  }

  private resolveOperands(parser: Parser, name: string): Value[] {
    const references = this.operands[name] ?? [];
    const types =
      this.types[name] ?? (references.length > 0 ? this.fail(parser, `cannot work out the type of '${name}'`) : []);
    if (references.length !== types.length) {
      this.fail(parser, `has ${references.length} operands for '${name}', but expected ${types.length}`);
    }
    return references.map((reference, i) => parser.names.resolve(reference, types[i]));
  }
}

/** Adds the block and the terminator that an op's text may leave out. */
export function completeRegion(
  parser: Parser,
  { traits, spec }: OpDefinition,
  region: Region,
  location: Location,
): void {
  const implicit = parser.registry.ops.get(spec.implicitTerminator ?? "");
  if (region.isEmpty && (implicit || (traits.includes(singleBlock) && traits.includes(noTerminator))))
    region.addBlock();
  if (implicit && !region.last?.last?.has(terminator)) region.last?.insert(new Operation(implicit, location, {}));
}
