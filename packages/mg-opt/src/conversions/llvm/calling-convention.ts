// How values cross a call. A memref goes in as the fields of its descriptor, and comes out as the descriptor.
import {
  type FunctionType,
  i8,
  isStatic,
  isStaticShape,
  MemRefType,
  type Operation,
  type StridedLayout,
  stridedLayoutOf,
  type Type,
  typesOf,
  UnrankedMemRefType,
  type Value,
} from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import { ALIGNED, ALLOCATED, fieldPositions, packDescriptor, RANK, RANKED, unpackDescriptor } from "./descriptor.ts";
import type { Emitter } from "./emitter.ts";
import type { Target } from "./target.ts";

export const isMemRef = (type: Type): boolean => type instanceof MemRefType || type instanceof UnrankedMemRefType;

/** The offset, sizes and strides, where the type fixes them all. */
function staticFields(type: Type): readonly number[] | undefined {
  if (!(type instanceof MemRefType)) return undefined;
  const { offset, strides } = stridedLayoutOf(type) as StridedLayout;
  const fields = [...type.shape, ...strides];
  return isStatic(offset) && isStaticShape(fields) ? [offset, ...fields] : undefined;
}

const POINTER_BYTES = 8;

/**
 * The ranked descriptor behind an unranked one is on the stack, and would not outlive its function. So it is returned
 * on the heap, and the caller moves it to its own stack.
 */
function moveRanked(e: Emitter, descriptor: Value, to: "heap" | "stack"): Value {
  const [rank, from] = [RANK, RANKED].map((field) => e.extract(descriptor, [field]));
  const indexBytes = Math.ceil(e.target.indexType.width / 8);
  const bytes = e.add(e.mul(rank, e.index(2 * indexBytes)), e.index(2 * POINTER_BYTES + indexBytes));
  const copy =
    to === "heap"
      ? e.callLibrary("malloc", [bytes], llvm.ptr)
      : e.builder.value(llvm.Alloca, { arraySize: bytes, elem_type: i8, alignment: POINTER_BYTES, result: llvm.ptr });
  e.memcpy(copy, from, bytes);
  if (to === "stack") e.callLibrary("free", [from]);
  return e.pack(descriptor.type, [rank, copy]);
}

export class Convention {
  /** Whether a memref is passed as one pointer, which needs the rest of its descriptor to be static. */
  readonly isBare: boolean;

  /** `callee` is the function, before or after it is lowered, if it is known. */
  constructor(
    private readonly target: Target,
    callee: Operation | undefined,
  ) {
    this.isBare = !!target.settings.useBarePtrMemrefCallConv || !!callee?.attributes["llvm.bareptr"];
  }

  accepts(types: readonly Type[]): boolean {
    return types.every((type) => this.target.lower(type) && (!this.isBare || !isMemRef(type) || staticFields(type)));
  }

  /** The parameters that stand for one of the type. */
  parametersFor(type: Type): Type[] {
    const lowered = this.resultFor(type);
    if (this.isBare || !isMemRef(type)) return [lowered];
    return fieldPositions(lowered).map((position) => llvm.memberType(lowered, position) as Type);
  }

  /** No type, one, or a struct of several. */
  resultsFor(types: readonly Type[]): Type[] {
    const lowered = types.map((type) => this.resultFor(type));
    return lowered.length > 1 ? [llvm.structType(lowered)] : lowered;
  }

  signature({ inputs, results }: FunctionType, isVariadic: boolean): llvm.FuncType {
    return llvm.funcType(
      inputs.flatMap((type) => this.parametersFor(type)),
      this.resultsFor(results),
      isVariadic,
    );
  }

  /** `type` is the one that `value` had before it was lowered, here and below. */
  passArgument(e: Emitter, type: Type, value: Value): Value[] {
    if (!isMemRef(type)) return [value];
    return this.isBare ? [e.extract(value, [ALIGNED])] : unpackDescriptor(e, value);
  }

  receiveArgument(e: Emitter, type: Type, parameters: readonly Value[]): Value {
    if (!isMemRef(type)) return parameters[0];
    const fields = this.isBare ? [parameters[0], parameters[0], ...(staticFields(type) ?? [])] : parameters;
    return packDescriptor(e, this.target.convert(type), fields);
  }

  /** What `llvm.return` takes, if anything. */
  passResults(e: Emitter, types: readonly Type[], values: readonly Value[]): Value | undefined {
    const passed = values.map((value, i) => {
      if (types[i] instanceof UnrankedMemRefType) return moveRanked(e, value, "heap");
      return this.isBare && isMemRef(types[i]) ? e.extract(value, [ALLOCATED]) : value;
    });
    return passed.length > 1 ? e.pack(llvm.structType(typesOf(passed)), passed) : passed[0];
  }

  receiveResults(e: Emitter, types: readonly Type[], returned: Value): Value[] {
    const values = types.map((_, i) => (types.length > 1 ? e.extract(returned, [i]) : returned));
    return values.map((value, i) => {
      if (types[i] instanceof UnrankedMemRefType) return moveRanked(e, value, "stack");
      return this.isBare ? this.receiveArgument(e, types[i], [value]) : value;
    });
  }

  /** The values that the parameters stand for. */
  receiveArguments(e: Emitter, types: readonly Type[], parameters: readonly Value[]): Value[] {
    let end = 0;
    return types.map((type) => {
      const start = end;
      end += this.parametersFor(type).length;
      return this.receiveArgument(e, type, parameters.slice(start, end));
    });
  }

  private resultFor(type: Type): Type {
    return this.isBare && type instanceof MemRefType ? llvm.pointerInto(type) : this.target.convert(type);
  }
}
