// Each op is finished before the next starts, which is one of the orders that `async` allows.
import { expectTypes, type Operation, type OpView } from "@mountain-goat/ir-core";
import { gpu } from "@mountain-goat/ir-core/dialects";
import { copyElements, type Descriptor, denseStart, elementTypeIn } from "../descriptor.ts";
import { DeviceThread, type Triple, WARP } from "../gpu/device-thread.ts";
import { Kernel, Launch } from "../gpu/launch.ts";
import { Run, type Thread } from "../thread.ts";
import { on, read, type Table, type Translator } from "../translator.ts";
import { Fault, product } from "../values.ts";
import { returning } from "./control.ts";
import { allocate } from "./memref.ts";

function onDevice(thread: Thread, op: Operation): DeviceThread {
  if (!(thread instanceof DeviceThread)) throw new Fault(`'${op.name}' has a meaning only in a kernel`);
  return thread;
}

/** Makes the op a fault in a kernel. */
function onlyOnHost(op: Operation, t: Translator): void {
  t.step((_, thread) => {
    if (thread instanceof DeviceThread) throw new Fault(`'${op.name}' has a meaning only on the host`);
  });
}

const coordinate = (definition: typeof gpu.ThreadId, tripleOf: (thread: DeviceThread) => Triple) =>
  on(definition, ({ op, dimension, result }, t) => {
    const axis = "xyz".indexOf(dimension);
    t.define(result, (_, thread) => tripleOf(onDevice(thread, op))[axis]);
  });

/** The verifier, like MLIR's, leaves a launch inside a loop or a branch unchecked. */
function kernelOf({ op, kernel, kernelOperands }: OpView<typeof gpu.LaunchFunc>, { machine }: Translator): Kernel {
  const callee = gpu.Func.match(machine.symbol(op, kernel.path[0], ...kernel.path.slice(1)));
  if (!callee?.[gpu.KERNEL]) throw new Fault(`'${kernel}' is not a 'gpu.func' that is marked 'kernel'`);
  const mismatch = expectTypes("the kernel's operands", kernelOperands, callee.function_type.inputs);
  if (mismatch) throw new Fault(`'${op.name}' op ${mismatch}`);
  return new Kernel(machine, callee.op);
}

export const GPU: Table = [
  coordinate(gpu.ThreadId, ({ id }) => id),
  coordinate(gpu.BlockId, ({ grid }) => grid.blockId),
  coordinate(gpu.BlockDim, ({ grid }) => grid.blockSize),
  coordinate(gpu.GridDim, ({ grid }) => grid.gridSize),
  [gpu.Return.name, returning],
  on(gpu.Barrier, ({ op }, t) => {
    const next = new Run();
    t.exit((_, thread) => {
      onDevice(thread, op).waitsAt = op;
      return thread.suspend(next);
    }, next);
  }),
  on(gpu.Shuffle, ({ op, mode }, t) => {
    const [value, offset, width, result, valid] = t.slots([...op.operands, ...op.results]);
    const next = new Run();
    t.exit((slots, running) => {
      const thread = onDevice(running, op);
      if (slots[width] < 1 || slots[width] > WARP)
        throw new Fault(`the width of this shuffle is ${slots[width]}, and must be from 1 to ${WARP}`);
      thread.waitsAt = op;
      thread.mode = mode;
      thread.offered = slots[value];
      thread.offset = slots[offset];
      thread.width = slots[width];
      return thread.suspend(next);
    }, next);
    t.step((slots, thread) => {
      slots[result] = (thread as DeviceThread).received;
      slots[valid] = (thread as DeviceThread).isValid;
    });
  }),
  on(gpu.LaunchFunc, (view, t) => {
    const kernel = kernelOf(view, t);
    const grid = t.slots([view.gridSizeX, view.gridSizeY, view.gridSizeZ]);
    const block = t.slots([view.blockSizeX, view.blockSizeY, view.blockSizeZ]);
    const [dynamicBytes, ...operands] = t.slots([view.dynamicSharedMemorySize ?? 0, ...view.kernelOperands]);
    onlyOnHost(view.op, t);
    t.step((slots) => {
      const [gridSize, blockSize] = [grid, block].map((places) => read(slots, places).map(Number));
      kernel.expectWithinLimits(gridSize, blockSize, slots[dynamicBytes]);
      new Launch(t.machine, view.op, kernel, gridSize, blockSize).run(read(slots, operands));
    });
  }),
  on(gpu.Alloc, ({ op, memref, dynamicSizes, hostShared }, t) => {
    onlyOnHost(op, t);
    allocate({ result: memref, dynamicSizes }, t, (bytes) => {
      const pointer = t.machine.memory.allocate(bytes, "device", op);
      if (hostShared) pointer.block.side = "both";
      return pointer;
    });
  }),
  on(gpu.Dealloc, ({ op, memref }, t) => {
    onlyOnHost(op, t);
    t.apply([memref], ([allocated]: Descriptor) => t.machine.memory.free(allocated, op, "device"));
  }),
  on(gpu.Memcpy, ({ op, dst, src }, t) => {
    const { machine } = t;
    const element = machine.layouts.of(elementTypeIn(src));
    onlyOnHost(op, t);
    t.apply([src, dst], (from: Descriptor, to: Descriptor) => {
      if (![from, to].every((each) => product(each[3]) === 0 || denseStart(each, element)))
        throw new Fault("'gpu.memcpy' copies only buffers whose elements lie side by side");
      machine.memory.as("both", () => copyElements(machine, from, to, element, op));
    });
  }),
];
