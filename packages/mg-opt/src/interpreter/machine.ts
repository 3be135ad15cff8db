// One run of a program: its memory, its functions and globals, and the runtime.
import { ElementsAttr, f64, type Operation, SymbolTables, symbolNameOf, type Type } from "@mountain-goat/ir-core";
import { gpu, llvm, memref } from "@mountain-goat/ir-core/dialects";
import { type Host, PortableRuntime } from "@mountain-goat/runtime/portable";
import { datumOf, elementsOf } from "./constants.ts";
import { denseDescriptor, writeElements } from "./descriptor.ts";
import { externalFunction } from "./externals.ts";
import { RaceDetector } from "./gpu/races.ts";
import { Layouts } from "./layout.ts";
import { type Allocation, Memory, type Pointer } from "./memory.ts";
import { type Callee, type Code, Thread } from "./thread.ts";
import { type Semantics, Translator } from "./translator.ts";
import { type Datum, Fault, product } from "./values.ts";

export class Machine {
  readonly memory = new Memory();
  readonly layouts = new Layouts(this.memory);
  readonly races = new RaceDetector();
  readonly runtime: PortableRuntime;
  private steps = 0;
  private readonly decoder = new TextDecoder();
  private readonly symbols = new SymbolTables();
  private readonly addresses = new Map<Operation, Pointer>();
  private readonly functions = new Map<Allocation, Callee>();
  /** An initialiser may name other globals, in a chain of any length. They wait here for their turn. */
  private readonly uninitialised: (() => void)[] = [];

  constructor(
    readonly host: Host,
    readonly semanticsOf: (op: Operation) => Semantics,
    private readonly maxSteps: number,
  ) {
    this.runtime = new PortableRuntime(host);
  }

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > this.maxSteps) throw new Fault(`the program is still running after ${this.maxSteps} steps`);
  }

  /** A character of several bytes is written when it is complete. */
  putByte(byte: number): void {
    this.host.stdout(this.decoder.decode(Uint8Array.of(byte), { stream: true }));
  }

  /** Each further name is looked up inside the symbol before it. */
  symbol(user: Operation, name: string, ...nested: string[]): Operation {
    const symbol = nested.reduce(
      (table, each) => table && this.symbols.of(table).lookup(each),
      this.symbols.lookup(user, name),
    );
    if (!symbol) throw new Fault(`there is no symbol '${[name, ...nested].join("::")}'`);
    return symbol;
  }

  /** Of a function or a global. */
  addressOf(symbol: Operation): Pointer {
    const known = this.addresses.get(symbol);
    if (known) return known;
    const pointer = this.memory.allocate(this.sizeOf(symbol), "global", symbol);
    // Either side may be the first to ask for it, and it is initialised then.
    pointer.block.side = "both";
    this.addresses.set(symbol, pointer);
    if (!memref.Global.is(symbol) && !llvm.Global.is(symbol)) this.functions.set(pointer.block, this.define(symbol));
    else if (this.uninitialised.push(() => this.initialise(symbol, pointer)) === 1) {
      for (const initialise of this.uninitialised) initialise();
      this.uninitialised.length = 0;
    }
    return pointer;
  }

  functionAt({ block, offset }: Pointer): Callee {
    const callee = this.functions.get(block);
    if (!callee || offset !== 0) throw new Fault("call through a pointer that is not to a function");
    return callee;
  }

  /** Runs a function, or a global's initialiser, to its end on a thread of its own. */
  evaluate(owner: Operation, args: Datum[]): Datum[] {
    const thread = new Thread(this);
    this.define(owner)(thread, args, owner);
    thread.run();
    return thread.results;
  }

  private define(owner: Operation): Callee {
    const [body] = owner.regions;
    if (!body?.first) return externalFunction(this, symbolNameOf(owner) ?? "");
    let code: Code | undefined;
    return (thread, args) => {
      code ??= new Translator(this, owner).translate(body);
      thread.enter(code, args);
    };
  }

  private sizeOf(symbol: Operation): number {
    const buffer = memref.Global.match(symbol)?.type;
    if (buffer) return product(buffer.shape as number[]) * this.layouts.of(buffer.elementType).size;
    return llvm.Global.is(symbol) ? this.layouts.of(llvm.Global.view(symbol).global_type).size : 0;
  }

  private initialise(op: Operation, pointer: Pointer): void {
    const { block } = pointer;
    // As in C, a global starts as zeros.
    const bytes = this.memory.overwrite(pointer, block.size, op);
    const setDoubles = (value: ElementsAttr): void => bytes.set(new Uint8Array(elementsOf(value).buffer));
    const store = (type: Type, datum: Datum): void => this.layouts.of(type).write(block, 0, datum);
    const global = llvm.Global.match(op);
    const value = global ? global.value : memref.Global.view(op).initial_value;
    if (value instanceof ElementsAttr && value.type.elementType === f64) setDoubles(value);
    else if (global?.initializer.first) store(global.global_type, this.evaluate(op, [])[0]);
    else if (global && value) store(global.global_type, datumOf(value, global.global_type));
    else if (value instanceof ElementsAttr)
      writeElements(this, denseDescriptor(pointer, [value.length]), value.type.elementType, elementsOf(value), op);
    else if (!value && (!global || global.linkage === "external"))
      throw new Fault(`the global '${symbolNameOf(op)}' is defined elsewhere, and the interpreter links nothing`);
    block.side = gpu.Module.is(op.parentOp) ? "device" : "host";
    block.isConstant = (global ?? memref.Global.view(op)).constant;
  }
}
