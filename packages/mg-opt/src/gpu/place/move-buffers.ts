import {
  Builder,
  definePass,
  eraseDeadOps,
  MemRefType,
  type Operation,
  SymbolTable,
  symbolNameOf,
  UnrankedMemRefType,
  unitAttr,
  type Value,
} from "@mountain-goat/ir-core";
import { func, gpu, memref, scf } from "@mountain-goat/ir-core/dialects";
import { contentsOf, eraseUnusedConstants } from "../../memory/constant-pool.ts";
import { hoistBuffers } from "../../memory/hoist-buffers.ts";
import { packBuffers } from "../../memory/pack-buffers.ts";
import { escapingSymbols } from "../../memory/plan-memory.ts";
import { addOwnFunction, isSealed } from "../../tensors/seal-symbols.ts";
import { DEVICE_BUFFERS, FILLS_LAST } from "./host-work.ts";
import { isRenaming, originOf, Staging } from "./staging.ts";
import { type DeviceFunction, shareWorkspace } from "./workspace.ts";

const hasDeviceBuffers = (op: Operation | undefined): boolean => op?.attributes[DEVICE_BUFFERS] !== undefined;

const isBuffer = ({ type }: Value): boolean => type instanceof MemRefType || type instanceof UnrankedMemRefType;

const isAlloc = (op: Operation): boolean => memref.Alloc.is(op) && op.block !== undefined;

/** The ops, besides calls, for which a buffer may stay on the device. */
const BLIND_TO_PLACE = new Set<unknown>([
  gpu.LaunchFunc,
  memref.Copy,
  memref.Dim,
  memref.Dealloc,
  func.Return,
  scf.Yield,
]);

/** Code outside the module passes the host's buffers, so the function becomes the host's, and calls its old body. */
function splitOffBody(owner: Operation, symbols: SymbolTable): void {
  const { inputs, results } = func.Func.view(owner).function_type;
  const inner = addOwnFunction(symbols, `${symbolNameOf(owner)}.device`, owner, inputs, results);
  inner.body.erase();
  inner.op.regions[0].takeBlocks(owner.regions[0]);
  inner.op.setAttribute(DEVICE_BUFFERS, unitAttr);
  owner.setAttribute(DEVICE_BUFFERS, undefined);
  const body = owner.regions[0].addBlock(inputs);
  const b = Builder.atEnd(body, owner.location);
  b.create(func.Return, { values: b.create(func.Call, { callee: inner.name, args: body.arguments, results }).results });
}

class Placement {
  private readonly functions = new Map<Operation | undefined, DeviceFunction>();
  /** The `memref.alloc`s and `memref.dealloc`s that are the device's. */
  private readonly deviceOps: Operation[] = [];
  /** By function, those of the host's buffers that stand in for the device's. */
  private readonly standIns = new Map<Operation, readonly Operation[]>();

  constructor(private readonly symbols: SymbolTable) {}

  run(): void {
    const { module } = this.symbols;
    const escaping = escapingSymbols(module);
    const isOpen = (op: Operation): boolean => !isSealed(op) || escaping.has(symbolNameOf(op) as string);
    for (const op of module.regions[0].entry.ops.filter((each) => hasDeviceBuffers(each) && isOpen(each))) {
      const { inputs, results } = func.Func.view(op).function_type;
      if ([...inputs, ...results].some((type) => type instanceof MemRefType)) splitOffBody(op, this.symbols);
    }
    const owners = module.regions[0].entry.ops.filter((op) => func.Func.is(op));
    for (const op of owners.filter(hasDeviceBuffers))
      this.functions.set(op, { op, isEntry: isOpen(op), calls: [], callees: [], allocs: [], constants: [] });
    for (const op of owners) {
      const own = this.functions.get(op);
      if (own) this.placeDeviceFunction(own);
      else this.placeHostFunction(op);
    }
    shareWorkspace([...this.functions.values()], this.symbols);
    for (const op of this.deviceOps) if (op.block) moveToDevice(op);
    for (const [owner, ops] of this.standIns) {
      packBuffers(owner, ops.filter(isAlloc));
      hoistBuffers(owner, ops.filter(isAlloc));
      eraseDeadOps(owner);
    }
    for (const op of owners) for (const mark of [DEVICE_BUFFERS, FILLS_LAST]) op.setAttribute(mark, undefined);
    eraseUnusedConstants(this.symbols);
  }

  private calleeOf(op: Operation): Operation | undefined {
    return func.Call.is(op) ? this.symbols.lookup(func.Call.view(op).callee) : undefined;
  }

  private worksOnDevice(op: Operation): boolean {
    return BLIND_TO_PLACE.has(op.definition) || this.functions.has(this.calleeOf(op));
  }

  private reachesDevice(user: Operation): boolean {
    return isRenaming(user) ? user.results[0].users.some((next) => this.reachesDevice(next)) : this.worksOnDevice(user);
  }

  private placeHostFunction(owner: Operation): void {
    const staging = new Staging();
    for (const call of owner.descendants()) {
      const callee = this.functions.get(this.calleeOf(call));
      if (!callee) continue;
      callee.isEntry = true;
      for (const use of call.uses) if (isBuffer(use.value)) staging.lend(use, "device");
      for (const result of call.results.filter(isBuffer)) staging.adopt(result, "host");
    }
    for (const op of staging.device) this.deviceOps.push(op);
  }

  /** Gives the device's users of each constant a `memref.get_global` of their own, and leaves the host its copy. */
  private claimConstants(own: DeviceFunction): void {
    for (const op of own.op.descendants()) {
      if (!memref.GetGlobal.is(op) || !contentsOf(this.symbols.lookup(memref.GetGlobal.view(op).name))) continue;
      const uses = op.results[0].uses.filter(({ owner }) => this.reachesDevice(owner));
      for (const use of uses) {
        const twin = Builder.before(use.owner).clone(op);
        use.set(twin.results[0]);
        own.constants.push(twin);
      }
    }
  }

  private placeDeviceFunction(own: DeviceFunction): void {
    this.claimConstants(own);
    const [staging, claimed] = [new Staging(), new Set(own.constants)];
    const isOnDevice = (value: Value): boolean => {
      const origin = originOf(value).definingOp;
      return (
        isBuffer(value) &&
        !memref.Alloca.is(origin) &&
        (!memref.GetGlobal.is(origin) || claimed.has(origin as Operation))
      );
    };
    for (const op of own.op.descendants()) {
      const callee = this.calleeOf(op);
      const inner = this.functions.get(callee);
      if (inner) {
        own.calls.push(op);
        own.callees.push(inner);
      } else if (memref.Alloc.is(op) || memref.Dealloc.is(op)) staging.device.push(op);
      else if (memref.Copy.is(op)) {
        Builder.before(op).create(gpu.Memcpy, { dst: op.uses[1].value, src: op.uses[0].value });
        op.erase();
      } else if (!isRenaming(op) && !this.worksOnDevice(op)) {
        const fills = callee && (callee.attributes[FILLS_LAST] || symbolNameOf(callee) === "mg_read_input");
        for (const use of op.uses)
          if (isOnDevice(use.value)) staging.lend(use, "host", !!fills && use === op.uses.at(-1));
        if (callee) for (const result of op.results.filter(isBuffer)) staging.adopt(result, "device");
      }
    }
    this.standIns.set(own.op, staging.host);
    own.allocs = staging.device.filter(isAlloc);
    for (const op of staging.device) this.deviceOps.push(op);
  }
}

function moveToDevice(op: Operation): void {
  const [b, [buffer]] = [Builder.before(op), op.results];
  if (buffer) op.replaceWith([b.create(gpu.Alloc, { dynamicSizes: op.operands, memref: buffer.type }).memref]);
  else {
    b.create(gpu.Dealloc, { memref: op.uses[0].value });
    op.erase();
  }
}

export const moveBuffersToDevicePass = definePass({
  name: "mg-move-buffers-to-device",
  summary:
    "Put the buffers that were planned for a GPU in its memory, with copies around what the host reads and writes",
  needsModule: true,
  run(module) {
    if (module.regions[0].entry.ops.some(hasDeviceBuffers)) new Placement(new SymbolTable(module)).run();
  },
});
