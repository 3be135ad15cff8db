import {
  Builder,
  type DenseElementsAttr,
  DYNAMIC,
  f64,
  MemRefType,
  memrefType,
  type Operation,
  type Type,
  unrankedMemRefType,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, func, memref } from "@mountain-goat/ir-core/dialects";
import { castBuffer } from "../emit/buffers.ts";
import type { RuntimeCalls } from "../runtime/runtime-calls.ts";
import { addOwnFunction, ownName } from "../tensors/seal-symbols.ts";

/** What the lowered functions of a module share: its constants, and a printing function for each rank. */
export class ModuleBuffers {
  private readonly globals = new Map<DenseElementsAttr, string>();
  private readonly printers = new Map<Type, string>();

  constructor(readonly runtime: RuntimeCalls) {}

  constant(builder: Builder, value: DenseElementsAttr): Value {
    if (value.type.rank === 0) return arith.constant(builder, value.element(0));
    const name = this.globals.get(value) ?? this.runtime.addSymbol(constantGlobal(builder, "constant", value));
    this.globals.set(value, name);
    return builder.value(memref.GetGlobal, { name, result: memrefType(value.type.shape, value.elementType) });
  }

  print(builder: Builder, user: Operation, buffer: Value): void {
    const { type } = buffer;
    const general = type instanceof MemRefType ? type.with(type.shape.map(() => DYNAMIC)) : type;
    const callee = this.printers.get(general) ?? this.addPrinter(general, user);
    this.printers.set(general, callee);
    builder.create(func.Call, { callee, args: [castBuffer(builder, buffer, general)], results: [] });
  }

  /** A function of its own, because an unranked memref takes stack that is not given back until a return. */
  private addPrinter(type: Type, user: Operation): string {
    const { name, body } = addOwnFunction(
      this.runtime.symbols,
      `print_${type instanceof MemRefType ? type.rank : 0}d`,
      user,
      [type],
    );
    const b = Builder.atEnd(body);
    let [ranked] = body.arguments;
    if (!(type instanceof MemRefType)) {
      ranked = b.value(memref.Alloca, { result: memrefType([], type) });
      b.create(memref.Store, { value: body.arguments[0], memref: ranked });
    }
    this.runtime.call(b, "mg_print_tensor", [castBuffer(b, ranked, unrankedMemRefType(f64))]);
    this.runtime.call(b, "mg_print_end", []);
    b.create(func.Return, {});
    return name;
  }
}

/** A detached `memref.global`. */
export function constantGlobal(
  { location }: Builder,
  stem: string,
  value: DenseElementsAttr,
  alignment?: number,
): Operation {
  const type = memrefType(value.type.shape, value.elementType);
  return memref.Global.make(location, {
    sym_name: ownName(stem),
    sym_visibility: "private",
    type,
    initial_value: value,
    constant: true,
    alignment,
  });
}
