import {
  type Builder,
  describeLocation,
  type FunctionType,
  fail,
  functionType,
  i8,
  type Operation,
  parseTypeText,
  type Registry,
  type SymbolTable,
  stringAttr,
  utf8Bytes,
  type Value,
} from "@mountain-goat/ir-core";
import { func, llvm } from "@mountain-goat/ir-core/dialects";
import { type RuntimeFunctionName, runtimeFunctions } from "@mountain-goat/runtime/abi";
import { ownName } from "../tensors/seal-symbols.ts";

/** Writes calls to the runtime, and adds to the module the declarations and the strings that they need. */
export class RuntimeCalls {
  private readonly strings = new Map<string, string>();

  constructor(
    readonly symbols: SymbolTable,
    private readonly registry: Registry,
  ) {}

  call(builder: Builder, callee: RuntimeFunctionName, args: readonly Value[]): void {
    if (!this.declared.has(callee)) this.declare(callee, this.typeOf(callee));
    builder.create(func.Call, { callee, args, results: [] });
  }

  /** A pointer to the bytes, with a NUL after them. */
  string(builder: Builder, bytes: string): Value {
    const name = this.strings.get(bytes) ?? this.addString(builder, `${bytes}\0`);
    this.strings.set(bytes, name);
    return builder.value(llvm.AddressOf, { global_name: name, result: llvm.ptr });
  }

  /** The builder's location as a string, the way that a message starts. */
  location(builder: Builder): Value {
    return this.string(builder, utf8Bytes(describeLocation(builder.location)));
  }

  /** Puts a declaration or a global at the top of the module, and gives its name. */
  addSymbol(op: Operation): string {
    return this.symbols.insert(op, this.symbols.module.regions[0].entry.first);
  }

  private readonly declared = new Set<string>();

  private typeOf(name: RuntimeFunctionName): FunctionType {
    const parameters = Object.values<string>(runtimeFunctions[name].parameters);
    return functionType(
      parameters.map((text) => parseTypeText(text, { registry: this.registry })),
      [],
    );
  }

  /** `call` does this itself. It is for a function that only native code has, and so the ABI's table lacks. */
  declare(name: string, type: FunctionType): void {
    const existing = this.symbols.lookup(name);
    if (existing && func.Func.match(existing)?.function_type !== type)
      fail(existing.location, `'${name}' is the runtime's, and has type '${type}'`);
    if (!existing)
      this.addSymbol(
        func.Func.make(this.symbols.module.location, {
          sym_name: name,
          function_type: type,
          sym_visibility: "private",
        }),
      );
    this.declared.add(name);
  }

  private addString({ location }: Builder, bytes: string): string {
    const fields = {
      sym_name: ownName("text"),
      global_type: llvm.arrayType(bytes.length, i8),
      constant: true,
      linkage: "private",
      value: stringAttr(bytes),
    } as const;
    return this.addSymbol(llvm.Global.make(location, fields));
  }
}
