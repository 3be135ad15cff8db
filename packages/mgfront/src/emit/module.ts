import {
  type Block,
  Builder,
  functionType,
  i32,
  type Location,
  type Operation,
  stringAttr,
  typesOf,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, builtin, func, mg } from "@mountain-goat/ir-core/dialects";

/** A function that can be called. */
export interface Callee {
  readonly symbol: string;
  readonly op: Operation;
  readonly result: mg.Tensor["type"];
}

/** Gathers a program's functions into a module. */
export class ModuleEmitter {
  readonly module: Operation;
  /** How many functions have had each name. */
  private readonly uses = new Map([["main", 1]]);

  constructor(location: Location) {
    this.module = builtin.emptyModule(location);
  }

  /** A name that is taken gets a suffix, after a `.`, which no name in the source has. */
  addFunction(name: string, location: Location, body: Block, result: mg.Tensor): Callee {
    const earlier = this.uses.get(name) ?? 0;
    this.uses.set(name, earlier + 1);
    const symbol = earlier === 0 ? name : `${name}.${earlier}`;
    return { symbol, op: this.finish(symbol, "private", location, body, result), result: result.type };
  }

  addMain(body: Block): void {
    const { location } = this.module;
    this.finish("main", undefined, location, body, arith.numberConstant(Builder.atEnd(body, location), 0, i32));
  }

  private finish(
    symbol: string,
    visibility: "private" | undefined,
    at: Location,
    body: Block,
    result: Value,
  ): Operation {
    Builder.atEnd(body, at).create(func.Return, { values: [result] });
    const made = Builder.atEnd(this.module.regions[0].entry, at).create(func.Func, {
      sym_name: symbol,
      sym_visibility: visibility,
      function_type: functionType(typesOf(body.arguments), [result.type]),
    });
    made.body.insert(body);
    return made.op;
  }
}

export function markExported({ op }: Callee, name: string): void {
  op.setAttribute(mg.EXPORT_ATTRIBUTE, stringAttr(name));
}

export const call = (builder: Builder, { symbol, result }: Callee, args: readonly Value[]): mg.Tensor =>
  builder.value(func.Call, { callee: symbol, args, results: [result] }) as mg.Tensor;

export function print(builder: Builder, input: mg.Tensor): void {
  builder.create(mg.Print, { input });
}
