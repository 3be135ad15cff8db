import {
  ComplexType,
  FunctionType,
  type IntegerType,
  integerType,
  MemRefType,
  SymbolTables,
  sameElements,
  stridedLayoutOf,
  type Type,
  type TypeConverter,
  UnrankedMemRefType,
} from "@mountain-goat/ir-core";
import { builtin, llvm } from "@mountain-goat/ir-core/dialects";

/** The options of all the passes that lower to the llvm dialect. Each pass offers some. */
export interface Settings {
  readonly indexBitwidth?: number;
  readonly approximateLog1p?: boolean;
  readonly useAlignedAlloc?: boolean;
  readonly useGenericFunctions?: boolean;
  readonly useBarePtrMemrefCallConv?: boolean;
  readonly reassociateFpReductions?: boolean;
  readonly "force-32bitVectorIndices"?: boolean;
}

/** What one run of a pass knows about the code that it makes. */
export class Target implements TypeConverter {
  readonly cast = builtin.UnrealizedConversionCast;
  readonly symbols = new SymbolTables();
  readonly indexType: IntegerType;
  private readonly lowered = new Map<Type, Type | undefined>();

  constructor(readonly settings: Settings) {
    this.indexType = integerType(settings.indexBitwidth || 64);
  }

  /** Undefined for a type that has no counterpart in LLVM, such as a tensor. */
  lower(type: Type): Type | undefined {
    const known = this.lowered.get(type);
    if (known) return known;
    const counterpart = this.counterpart(type);
    const lowered = counterpart && llvm.isValueType(counterpart) ? counterpart : undefined;
    this.lowered.set(type, lowered);
    return lowered;
  }

  convert(type: Type): Type {
    return this.lower(type) ?? type;
  }

  /** A name stands for one list of fields, so a struct whose fields change gets a new name, as in MLIR. */
  private convertFields(type: llvm.StructType): Type {
    const fields = type.fields.map((field) => this.convert(field));
    if (sameElements(fields, type.fields)) return type;
    const { name, isPacked } = type.traits;
    return llvm.structType(fields, { name: name && `_Converted.${name}`, isPacked });
  }

  private counterpart(type: Type): Type | undefined {
    if (type instanceof FunctionType) return llvm.ptr;
    if (type instanceof llvm.ArrayType) return llvm.arrayType(type.length, this.convert(type.elementType));
    if (type instanceof llvm.StructType) return this.convertFields(type);
    if (type instanceof ComplexType)
      return llvm.structType([type.partType, type.partType].map((part) => this.convert(part)));
    if (type instanceof UnrankedMemRefType) {
      return this.lower(type.elementType) && llvm.structType([this.indexType, llvm.ptr]);
    }
    if (!(type instanceof MemRefType)) return llvm.loweredNumberType(type, this.indexType);
    return stridedLayoutOf(type) && this.lower(type.elementType) && llvm.descriptorType(type, this.indexType);
  }
}
