import {
  type Block,
  Builder,
  functionType,
  i32,
  type Location,
  type Operation,
  stringAttr,
  type Type,
  typesOf,
  utf8Bytes,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, builtin, func, mg } from "@mountain-goat/ir-core/dialects";

/** A function that can be called. */
export interface Callee {
  readonly symbol: string;
  readonly op: Operation;
  readonly results: readonly mg.Tensor["type"][];
}

/** Gathers a program's functions into a module. */
export class ModuleEmitter {
  readonly module: Operation;
  /** How many functions have had each name. */
  private readonly uses = new Map([["main", 1]]);

  constructor(location: Location) {
    this.module = builtin.emptyModule(location);
  }

  addFunction(name: string, location: Location, body: Block, values: readonly mg.Tensor[]): Callee {
    const callee = this.declare(
      name,
      location,
      typesOf(body.arguments),
      values.map(({ type }) => type),
    );
    finish(callee.op, body, values);
    return callee;
  }

  addExtern(name: string, location: Location, inputs: readonly Type[], result: mg.Tensor["type"]): Callee {
    const callee = this.declare(name, location, inputs, [result]);
    callee.op.setAttribute(mg.EXTERN_ATTRIBUTE, stringAttr(name));
    return callee;
  }

  addMain(body: Block): void {
    const builder = Builder.atEnd(this.module.regions[0].entry, this.module.location);
    const { op } = builder.create(func.Func, { sym_name: "main", function_type: functionType([], [i32]) });
    finish(op, body, [arith.numberConstant(builder.at(body), 0, i32)]);
  }

  /** A name that is taken gets a suffix, after a `.`, which no name in the source has. */
  private declare(name: string, location: Location, inputs: readonly Type[], results: Callee["results"]): Callee {
    const earlier = this.uses.get(name) ?? 0;
    this.uses.set(name, earlier + 1);
    const symbol = earlier === 0 ? name : `${name}.${earlier}`;
    const { op } = Builder.atEnd(this.module.regions[0].entry, location).create(func.Func, {
      sym_name: symbol,
      sym_visibility: "private",
      function_type: functionType(inputs, results),
    });
    return { symbol, op, results };
  }
}

function finish(op: Operation, body: Block, values: readonly Value[]): void {
  Builder.atEnd(body, op.location).create(func.Return, { values });
  op.regions[0].insert(body);
}

export function markExported({ op }: Callee, name: string): void {
  op.setAttribute(mg.EXPORT_ATTRIBUTE, stringAttr(name));
}

export const call = (builder: Builder, { symbol, results }: Callee, args: readonly Value[]): readonly mg.Tensor[] =>
  builder.create(func.Call, { callee: symbol, args, results }).results as readonly mg.Tensor[];

export function print(builder: Builder, items: readonly (mg.Tensor | string)[]): void {
  const [first] = items;
  if (items.length === 1 && typeof first !== "string") {
    builder.create(mg.Print, { input: first });
    return;
  }
  for (const item of items) {
    if (typeof item === "string") builder.create(mg.PrintText, { text: utf8Bytes(item) });
    else builder.create(mg.PrintItem, { input: item });
  }
  builder.create(mg.PrintEnd, {});
}
