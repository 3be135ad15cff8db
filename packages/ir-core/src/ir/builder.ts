import type { OpDefinition } from "../define/op.ts";
import type { Attributes } from "./attributes.ts";
import type { Block } from "./block.ts";
import { type Location, UNKNOWN_LOCATION } from "./location.ts";
import { Operation, type OpParts } from "./operation.ts";
import type { Value } from "./value.ts";

/** Makes ops at one place in a block, all with one location. */
export class Builder {
  constructor(
    readonly block: Block,
    /** New ops go in front of this one, or else at the block's end. */
    readonly anchor: Operation | undefined,
    readonly location: Location,
    protected readonly onInsert?: (op: Operation) => void,
  ) {}

  static before(op: Operation, location: Location = op.location): Builder {
    return new Builder(blockOf(op), op, location);
  }

  static after(op: Operation, location: Location = op.location): Builder {
    return new Builder(blockOf(op), op.next, location);
  }

  static atStart(block: Block, location: Location = block.parentOp?.location ?? UNKNOWN_LOCATION): Builder {
    return new Builder(block, block.first, location);
  }

  static atEnd(block: Block, location: Location = block.parentOp?.location ?? UNKNOWN_LOCATION): Builder {
    return new Builder(block, undefined, location);
  }

  /** A builder for another place. A rewrite's driver hears of its ops too. */
  at(block: Block, anchor?: Operation): Builder {
    return new Builder(block, anchor, this.location, this.onInsert);
  }

  located(location: Location): Builder {
    return new Builder(this.block, this.anchor, location, this.onInsert);
  }

  insert(op: Operation): Operation {
    this.block.insert(op, this.anchor);
    this.onInsert?.(op);
    return op;
  }

  /** Operands, attributes, successors and result types go by name. Regions start empty. */
  create<View, Fields>(definition: OpDefinition<View, Fields>, fields: Fields, discardable?: Attributes): View {
    return definition.view(this.insert(definition.make(this.location, fields, discardable)));
  }

  /** `create`, for the op's one result. */
  value<View, Fields>(definition: OpDefinition<View, Fields>, fields: Fields, discardable?: Attributes): Value {
    return this.insert(definition.make(this.location, fields, discardable)).results[0];
  }

  /** For code that treats many kinds of op alike. */
  generic(definition: OpDefinition, parts: OpParts): Operation {
    return this.insert(new Operation(definition, this.location, parts));
  }

  clone(op: Operation, mapping?: Map<Value, Value>): Operation {
    return this.insert(op.clone(mapping));
  }

  /** Moves all but the terminator of `source` here, its arguments replaced, and gives what the terminator passed on. */
  inline(source: Block, values: readonly Value[]): Value[] {
    for (const argument of source.arguments) argument.replaceUsesWith(values[argument.position]);
    while (source.first && source.first !== source.last) this.insert(source.first);
    return source.terminator.operands;
  }
}

export function blockOf(op: Operation): Block {
  if (!op.block) throw new Error(`'${op.name}' is in no block`);
  return op.block;
}
