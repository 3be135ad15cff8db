import {
  Block,
  Builder,
  constantOf,
  denseArrayAttr,
  functionType,
  i32,
  type Operation,
  SymbolTable,
  symbolRefAttr,
  typesOf,
  unitAttr,
  type Value,
} from "@mountain-goat/ir-core";
import { func, gpu, nvvm } from "@mountain-goat/ir-core/dialects";
import type { Emitter } from "../../emit/emitter.ts";
import { type Index, isKnown } from "../../emit/index-math.ts";
import { ownName } from "../../tensors/seal-symbols.ts";
import { capturedBy } from "../../tensors/tensor-code.ts";
import { BLOCK } from "./blocks.ts";
import { DeviceEmitter } from "./device-emitter.ts";

/** CUDA's limit along x. Those along y and z are far lower, so only x is used. */
const MOST_BLOCKS = 2 ** 31 - 1;

export interface Launch {
  /** How many blocks there are along any number of axes. Blocks that are neighbours on the last run together. */
  readonly grid: readonly Index[];
  /** In each block: a multiple of a warp. At most `BLOCK`, if only the run can tell. */
  readonly threads: Index;
}

/** Writes one thread's work, given its block's place in the grid. */
export type ThreadBody = (d: DeviceEmitter, block: readonly Index[]) => void;

/** Makes parameters of the host's values that the function uses, and gives those values. Constants are copied. */
function takeCaptures(owner: Operation): Value[] {
  const { entry } = owner.regions[0];
  const [start, operands] = [Builder.atStart(entry), [] as Value[]];
  const inner = new Map(
    capturedBy(owner).map((value): [Value, Value] => [
      value,
      value.definingOp && constantOf(value)
        ? start.clone(value.definingOp).results[0]
        : entry.addArgument(value.type, undefined, operands.push(value) - 1),
    ]),
  );
  for (const op of owner.descendants()) for (const use of op.uses) use.set(inner.get(use.value) ?? use.value);
  return operands;
}

/** The one `gpu.module`, which is made when the first kernel needs it. */
export class DeviceModule {
  private made: { readonly name: string; readonly symbols: SymbolTable } | undefined;

  constructor(private readonly module: Operation) {}

  /** An empty grid is not launched, and one past the limit is launched in pieces. */
  launch(host: Emitter, stem: string, { grid, threads }: Launch, body: ThreadBody): void {
    host.pieces(host.index.mul(...grid), MOST_BLOCKS, (first, count) => {
      const { location } = host.builder;
      const entry = new Block();
      const d = new DeviceEmitter(entry, location);
      body(d, d.index.unflatten(d.index.add(first, d.value(gpu.BlockId, { dimension: "x" })), grid));
      d.create(gpu.Return, {});
      const op = gpu.Func.make(location, {
        // PTX allows no dot in a name.
        sym_name: stem.replace(/\W/g, "_"),
        function_type: functionType([], []),
        workgroup_attributions: entry.arguments.length,
        known_block_size: isKnown(threads) ? [threads, 1, 1] : undefined,
        [gpu.KERNEL]: true,
      });
      if (!isKnown(threads)) op.setAttribute(nvvm.MAX_THREADS, denseArrayAttr(i32, [BLOCK, 1, 1]));
      op.regions[0].insert(entry);
      const kernelOperands = takeCaptures(op);
      func.setFunctionType(op, functionType(typesOf(kernelOperands), []));
      const { name, symbols } = this.container();
      const [gridSizeX, blockSizeX, one] = [count, threads, 1].map((size) => host.index.value(size));
      host.create(gpu.LaunchFunc, {
        kernel: symbolRefAttr(name, symbols.insert(op, symbols.module.regions[0].entry.terminator)),
        gridSizeX,
        gridSizeY: one,
        gridSizeZ: one,
        blockSizeX,
        blockSizeY: one,
        blockSizeZ: one,
        kernelOperands,
      });
    });
  }

  /** The functions written so far. */
  get functions(): Operation[] {
    return this.made?.symbols.module.regions[0].entry.ops.filter((op) => gpu.Func.is(op)) ?? [];
  }

  private container(): NonNullable<DeviceModule["made"]> {
    if (this.made) return this.made;
    const { module } = this;
    const op = gpu.Module.make(module.location, { sym_name: ownName("kernels") });
    Builder.atEnd(op.regions[0].addBlock()).create(gpu.ModuleEnd, {});
    module.setAttribute(gpu.CONTAINER_MODULE, unitAttr);
    this.made = {
      name: new SymbolTable(module).insert(op, module.regions[0].entry.first),
      symbols: new SymbolTable(op),
    };
    return this.made;
  }
}
