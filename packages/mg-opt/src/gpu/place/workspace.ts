// A call from the host takes one block of the device's memory: the constants, and above them a frame for each function
// that it reaches, with the buffers of static size. So no function that a loop calls allocates those, or copies a constant.
import {
  type Block,
  Builder,
  constantIntegerOf,
  type DenseElementsAttr,
  DYNAMIC,
  denseAttrFromBytes,
  functionType,
  i8,
  memrefType,
  type Operation,
  type SymbolTable,
  tensorType,
  typesOf,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, func, gpu, memref } from "@mountain-goat/ir-core/dialects";
import { CACHE_LINE_BYTES, castBuffer } from "../../emit/buffers.ts";
import { contentsOf } from "../../memory/constant-pool.ts";
import { constantGlobal } from "../../memory/module-buffers.ts";
import { layOut, temporariesOf } from "../../memory/pack-buffers.ts";
import { visitCalleesFirst } from "../../transforms/inline.ts";

const WORKSPACE = memrefType([DYNAMIC], i8);

/** A function whose buffers are on the device. */
export interface DeviceFunction {
  readonly op: Operation;
  /** Whether anything calls it but such functions. */
  isEntry: boolean;
  /** Its calls of such functions, and for each the callee. */
  readonly calls: Operation[];
  readonly callees: DeviceFunction[];
  /** Its `memref.alloc`s that are the device's. */
  allocs: readonly Operation[];
  /** Its `memref.get_global`s that the device reads. */
  readonly constants: Operation[];
}

/** What a function needs of the workspace that it is passed, its callees included. */
interface Needs {
  readonly bytes: number;
  readonly readsConstants: boolean;
}

/** All the constants that the device reads, as one global of the host. */
class Constants {
  size = 0;
  private readonly offsets = new Map<DenseElementsAttr, number>();
  private name: string | undefined;

  constructor(
    reads: readonly Operation[],
    private readonly symbols: SymbolTable,
  ) {
    for (const contents of new Set(reads.map((read) => this.contentsOf(read)))) {
      this.offsets.set(contents, this.size);
      this.size += Math.ceil(contents.allBytes().length / CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
    }
  }

  offsetOf(read: Operation): number {
    return this.offsets.get(this.contentsOf(read)) as number;
  }

  upload(b: Builder, workspace: Value): void {
    const result = memrefType([this.size], i8);
    this.name ??= this.addGlobal(b);
    const dst = b.value(memref.View, { source: workspace, byte_shift: arith.indexConstant(b, 0), result });
    b.create(gpu.Memcpy, { dst, src: b.value(memref.GetGlobal, { name: this.name, result }) });
  }

  private addGlobal(b: Builder): string {
    const bytes = new Uint8Array(this.size);
    for (const [contents, offset] of this.offsets) bytes.set(contents.allBytes(), offset);
    const global = constantGlobal(b, "device_constants", denseAttrFromBytes(tensorType([this.size], i8), bytes));
    return this.symbols.insert(global, this.symbols.module.regions[0].entry.first);
  }

  private contentsOf(read: Operation): DenseElementsAttr {
    return contentsOf(this.symbols.lookup(memref.GetGlobal.view(read).name)) as DenseElementsAttr;
  }
}

const PARSING = new Set<string | undefined>(["mg_declare_input", "mg_declare_output", "mg_parse_arguments"]);

/** Puts the parsing of the command line first, so that a wrong one is told as such even where there is no GPU. */
function afterParsing(entry: Block): Builder {
  const calls = entry.ops.filter((op) => PARSING.has(func.Call.match(op)?.callee));
  const first = [
    ...new Set(calls.flatMap((call) => [...call.operands.flatMap((each) => each.definingOp ?? []), call])),
  ];
  for (const op of first.toReversed()) if (op !== entry.first) entry.insert(op, entry.first);
  return first.length > 0 ? Builder.after(first[first.length - 1]) : Builder.atStart(entry);
}

function allocateWorkspace(owner: Operation, { bytes, readsConstants }: Needs, constants: Constants): Value {
  const [region] = owner.regions;
  const b = afterParsing(region.entry).located(owner.location);
  const block = b.create(gpu.Alloc, { memref: memrefType([bytes], i8) }).memref;
  if (readsConstants) constants.upload(b, block);
  for (const { last } of region.blocks)
    if (last && func.Return.is(last)) Builder.before(last).create(gpu.Dealloc, { memref: block });
  return castBuffer(b, block, WORKSPACE);
}

function addParameter(owner: Operation): Value {
  const { body, function_type } = func.Func.view(owner);
  const workspace = body.entry.addArgument(WORKSPACE);
  func.setFunctionType(owner, functionType(typesOf(body.entry.arguments), function_type.results));
  return workspace;
}

/** Replaces an op that gives a buffer by a part of the workspace. A part of that part is one of the workspace too. */
function replaceByView(op: Operation, source: Value, offset: number): void {
  const [buffer] = op.results;
  const viewAt = (place: Operation, shift: (b: Builder) => Value): void => {
    const b = Builder.before(place);
    place.replaceWith([b.value(memref.View, { source, byte_shift: shift(b), result: place.results[0].type })]);
  };
  for (const { op: view, byte_shift: rhs } of buffer.users.flatMap((user) => memref.View.match(user) ?? [])) {
    const known = constantIntegerOf(rhs);
    viewAt(view, (b) =>
      known === undefined
        ? b.value(arith.AddI, { lhs: arith.indexConstant(b, offset), rhs })
        : arith.indexConstant(b, offset + known),
    );
  }
  if (buffer.isUsed) viewAt(op, (b) => arith.indexConstant(b, offset));
  else op.erase();
}

export function shareWorkspace(functions: readonly DeviceFunction[], symbols: SymbolTable): void {
  const constants = new Constants(
    functions.flatMap((each) => each.constants),
    symbols,
  );
  const borrowers = new Map<DeviceFunction, Needs>();
  visitCalleesFirst(functions, (current, closesCycle) => {
    const { op: owner, calls, callees } = current;
    const below = callees.flatMap((callee) => borrowers.get(callee) ?? []);
    const temporaries = temporariesOf(current.allocs);
    if (below.length + temporaries.length + current.constants.length === 0) return;
    const { offsets, size } = layOut(owner, temporaries);
    const base = below.reduce((most, { bytes }) => Math.max(most, bytes), constants.size);
    const readsConstants = current.constants.length > 0 || below.some((needs) => needs.readsConstants);
    const needs = { bytes: base + size, readsConstants };
    const isOwner = current.isEntry || closesCycle;
    const workspace = isOwner ? allocateWorkspace(owner, needs, constants) : addParameter(owner);
    if (!isOwner) borrowers.set(current, needs);
    for (const [i, call] of calls.entries())
      if (borrowers.has(callees[i])) call.setOperands([...call.operands, workspace]);
    for (const read of current.constants) replaceByView(read, workspace, constants.offsetOf(read));
    for (const [{ alloc, dealloc }, offset] of offsets) {
      dealloc.erase();
      replaceByView(alloc, workspace, base + offset);
    }
  });
}
