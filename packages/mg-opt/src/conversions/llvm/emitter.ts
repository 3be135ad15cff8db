import {
  type Attribute,
  type Attributes,
  type Builder,
  type ConversionRewriter,
  convert,
  denseAttr,
  type IntegerType,
  i8,
  index,
  integerAttr,
  lowering,
  type NumberType,
  numberAttr,
  type OpDefinition,
  type Operation,
  type Rewritten,
  type SymbolTable,
  symbolTable,
  type Type,
  tensorType,
  typesOf,
  type Value,
  VectorType,
} from "@mountain-goat/ir-core";
import { func, llvm } from "@mountain-goat/ir-core/dialects";
import type { Target } from "./target.ts";

/** Makes ops of the llvm dialect, from values of LLVM's types. */
export class Emitter {
  constructor(
    readonly builder: Builder,
    readonly target: Target,
  ) {}

  /** An op of one result, which has the first operand's type unless another is given. */
  op(definition: OpDefinition, operands: readonly Value[], type = operands[0].type, attributes?: Attributes): Value {
    return this.builder.generic(definition, { operands, resultTypes: [type], attributes }).results[0];
  }

  constant(value: Attribute, type: Type): Value {
    return this.op(llvm.Constant, [], type, { value });
  }

  /** A number, or a vector that is full of one. */
  number(value: number, type: Type): Value {
    if (!(type instanceof VectorType)) return this.constant(numberAttr(value, type as NumberType), type);
    return this.constant(denseAttr(type, [numberAttr(value, type.elementType as NumberType)]), type);
  }

  /** A value as it is, or an index constant for a number. */
  index(value: number | Value): Value {
    return typeof value === "number" ? this.constant(integerAttr(value, index), this.target.indexType) : value;
  }

  /** A signed integer, in the width of an index. */
  resized(value: Value): Value {
    const { indexType } = this.target;
    if (value.type === indexType) return value;
    return this.op((value.type as IntegerType).width < indexType.width ? llvm.SExt : llvm.Trunc, [value], indexType);
  }

  undef(type: Type): Value {
    return this.op(llvm.Undef, [], type);
  }

  add(lhs: Value, rhs: Value): Value {
    return this.op(llvm.Add, [lhs, rhs]);
  }

  mul(lhs: Value, rhs: Value): Value {
    return this.op(llvm.Mul, [lhs, rhs]);
  }

  /** The empty position is the container itself. */
  extract(container: Value, position: readonly number[]): Value {
    return position.length === 0 ? container : llvm.extractValue(this.builder, container, position);
  }

  insert(container: Value, position: readonly number[], value: Value): Value {
    return position.length === 0 ? value : llvm.insertValue(this.builder, container, position, value);
  }

  /** A struct of these fields. */
  pack(type: Type, fields: readonly Value[]): Value {
    return fields.reduce((struct, field, i) => this.insert(struct, [i], field), this.undef(type));
  }

  gep(base: Value, element: Type, ...indices: (Value | number)[]): Value {
    return llvm.elementPointer(this.builder, base, element, ...indices);
  }

  load(addr: Value, type: Type): Value {
    return this.op(llvm.Load, [addr], type);
  }

  alloca(type: Type, count: Value = this.index(1)): Value {
    return this.builder.value(llvm.Alloca, { arraySize: count, elem_type: type, result: llvm.ptr });
  }

  /** The address of a copy of the value on the stack. */
  spill(value: Value): Value {
    const addr = this.alloca(value.type);
    this.builder.create(llvm.Store, { value, addr });
    return addr;
  }

  /** The bytes in `count` values of the type. Only LLVM knows a type's size, so this is an address counted from null. */
  sizeOf(type: Type, count: Value | number = 1): Value {
    return this.op(llvm.PtrToInt, [this.gep(this.op(llvm.Zero, [], llvm.ptr), type, count)], this.target.indexType);
  }

  memcpy(dst: Value, src: Value, len: Value): void {
    this.builder.create(llvm.Memcpy, { dst, src, len, isVolatile: false });
  }

  get symbols(): SymbolTable {
    const owner = this.builder.block.parentOp as Operation;
    return owner.has(symbolTable) ? this.target.symbols.of(owner) : this.target.symbols.around(owner);
  }

  /** Puts a function or global at the top of the module, and gives the name that it got. */
  declare(op: Operation): string {
    const { symbols } = this;
    return symbols.insert(op, symbols.module.regions[0].entry.first);
  }

  /** The address of a C string, in a global whose name starts with `stem`. */
  string(stem: string, text: string): Value {
    const bytes = Uint8Array.from(`${text}\0`, (byte) => byte.charCodeAt(0));
    const type = llvm.arrayType(bytes.length, i8);
    const value = denseAttr(tensorType([bytes.length], i8), bytes);
    const fields = { sym_name: stem, global_type: type, value, constant: true, linkage: "private" } as const;
    const global_name = this.declare(llvm.Global.make(this.builder.location, fields));
    return this.gep(this.builder.value(llvm.AddressOf, { global_name, result: llvm.ptr }), type, 0);
  }

  /** Calls a function of libc or of the runtime, which is declared if the module has nothing of that name. */
  callLibrary(callee: string, args: readonly Value[], result?: Type): Value {
    const results = result ? [result] : [];
    const existing = this.symbols.lookup(callee);
    if (func.Func.is(existing)) return this.builder.value(func.Call, { callee, args, results });
    if (!existing) {
      const function_type = llvm.funcType(typesOf(args), results);
      this.declare(llvm.Func.make(this.builder.location, { sym_name: callee, function_type }));
    }
    return this.builder.value(llvm.Call, { callee, callee_operands: args, result });
  }
}

/** An emitter in front of an op that is being lowered. */
export class Lowerer extends Emitter {
  declare readonly builder: ConversionRewriter;

  /** The op that is being lowered. */
  get source(): Operation {
    return this.builder.anchor as Operation;
  }

  /** The value in its LLVM type. */
  operand(value: Value): Value {
    return this.builder.converted(value);
  }

  operands(values: readonly Value[]): Value[] {
    return this.builder.convertedAll(values);
  }

  /** The LLVM type of a value. */
  typeOf(value: Value): Type {
    return this.target.convert(value.type);
  }
}

export interface Lowering {
  readonly root: OpDefinition;
  rewrite(view: unknown, lowerer: Lowerer): Rewritten;
}

export const lower = <View, Named>(
  root: OpDefinition<View, Named>,
  rewrite: (view: View, lowerer: Lowerer) => Rewritten,
): Lowering => ({ root, rewrite });

/** As upstream does, this leaves an op that has a type which LLVM lacks. */
export function applyLowerings(module: Operation, lowerings: readonly Lowering[], target: Target): boolean {
  const canLower = ({ uses, results }: Operation): boolean =>
    uses.every(({ value }) => target.lower(value.type)) && results.every(({ type }) => target.lower(type));
  const patterns = lowerings.map(({ root, rewrite }) =>
    lowering(
      root,
      (view, rewriter) => canLower(rewriter.anchor as Operation) && rewrite(view, new Lowerer(rewriter, target)),
    ),
  );
  return convert(module, { patterns, types: target });
}
