import {
  Builder,
  type DenseElementsAttr,
  DYNAMIC,
  f64,
  MemRefType,
  memrefType,
  type Operation,
  type Type,
  typesOf,
  unrankedMemRefType,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, func, memref } from "@mountain-goat/ir-core/dialects";
import { castBuffer } from "../emit/buffers.ts";
import type { RuntimeCalls } from "../runtime/runtime-calls.ts";
import { addOwnFunction, ownName } from "../tensors/seal-symbols.ts";

type UnrankedUse = (builder: Builder, args: readonly Value[]) => void;

/** What the lowered functions of a module share: its constants, and the functions that hand buffers to the runtime. */
export class ModuleBuffers {
  private readonly globals = new Map<DenseElementsAttr, string>();
  private readonly adapters = new Map<string, string>();

  constructor(readonly runtime: RuntimeCalls) {}

  constant(builder: Builder, value: DenseElementsAttr): Value {
    if (value.type.rank === 0) return arith.constant(builder, value.element(0));
    const name = this.globals.get(value) ?? this.runtime.addSymbol(constantGlobal(builder, "constant", value));
    this.globals.set(value, name);
    return builder.value(memref.GetGlobal, { name, result: memrefType(value.type.shape, value.elementType) });
  }

  /** Hands a buffer, or a number, to `use` as an unranked memref, along with `others`. Equal stems have equal uses. */
  unranked(
    builder: Builder,
    user: Operation,
    stem: string,
    [buffer, ...others]: readonly Value[],
    use: UnrankedUse,
  ): void {
    const { type } = buffer;
    const general = type instanceof MemRefType ? type.with(type.shape.map(() => DYNAMIC)) : type;
    const args = [castBuffer(builder, buffer, general), ...others];
    const key = `${stem}_${type instanceof MemRefType ? type.rank : 0}d`;
    const callee = this.adapters.get(key) ?? this.addAdapter(key, user, typesOf(args), use);
    this.adapters.set(key, callee);
    builder.create(func.Call, { callee, args, results: [] });
  }

  /** A function of its own, because an unranked memref takes stack that is not given back until a return. */
  private addAdapter(stem: string, user: Operation, inputs: readonly Type[], use: UnrankedUse): string {
    const { name, body } = addOwnFunction(this.runtime.symbols, stem, user, inputs);
    const b = Builder.atEnd(body);
    const [value, ...others] = body.arguments;
    const ranked =
      value.type instanceof MemRefType ? value : b.value(memref.Alloca, { result: memrefType([], value.type) });
    if (ranked !== value) b.create(memref.Store, { value, memref: ranked });
    use(b, [castBuffer(b, ranked, unrankedMemRefType(f64)), ...others]);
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
