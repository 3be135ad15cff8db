// The host half of a program: its gpu ops become calls of the runtime, and its gpu.modules give way to their PTX.
import {
  definePass,
  failOp,
  MemRefType,
  type Operation,
  rowMajorStrides,
  StringAttr,
  sameElements,
  stridedLayoutOf,
  stringAttr,
  symbolNameOf,
  utf8Bytes,
  type Value,
} from "@mountain-goat/ir-core";
import { gpu, llvm } from "@mountain-goat/ir-core/dialects";
import { Convention } from "../../conversions/llvm/calling-convention.ts";
import { ALLOCATED, Descriptor, denseDescriptor, denseLayout } from "../../conversions/llvm/descriptor.ts";
import { applyLowerings, type Lowerer, type Lowering, lower } from "../../conversions/llvm/emitter.ts";
import { Target } from "../../conversions/llvm/target.ts";
import { callCuda } from "./cuda-calls.ts";
import { deviceModulesIn, ptxNames } from "./kernel-names.ts";
import { Launchers } from "./launchers.ts";

/** A pass reads no files, so the PTX reaches it as an attribute of the module. */
const PTX_ATTRIBUTE = "mg.ptx";

export function withPtx(module: Operation, ptx: string | undefined): Operation {
  if (ptx !== undefined) module.setAttribute(PTX_ATTRIBUTE, stringAttr(utf8Bytes(ptx)));
  return module;
}

function denseBuffer(e: Lowerer, buffer: Value): Descriptor {
  const { type } = buffer;
  const isDense =
    type instanceof MemRefType && sameElements(stridedLayoutOf(type)?.strides ?? [], rowMajorStrides(type.shape));
  // Two strides that are both unknown need not be equal.
  if (!isDense || (type.layout && type.shape.slice(1).some((size) => typeof size !== "number")))
    failOp(e.source, `can be lowered only for a dense buffer of known rank, not '${type}'`);
  return Descriptor.of(e, buffer as Value<MemRefType>);
}

/** A buffer's `allocated` pointer is the runtime's record of it, which only the host reads. */
const MEMORY_LOWERINGS: readonly Lowering[] = [
  lower(gpu.Alloc, ({ op, dynamicSizes, hostShared, memref: { type } }, e) => {
    if (hostShared || type.layout || type.memorySpace)
      failOp(op, "can be lowered only without host_shared, a layout or a memory space");
    const layout = denseLayout(e, type, e.operands(dynamicSizes));
    const record = callCuda(e, "mg_cuda_alloc", e.sizeOf(e.target.convert(type.elementType), layout.count));
    return denseDescriptor(e, type, record, e.load(record, llvm.ptr), layout);
  }),
  lower(gpu.Dealloc, ({ memref }, e) => {
    callCuda(e, "mg_cuda_free", Descriptor.of(e, memref).field(ALLOCATED));
    return [];
  }),
  lower(gpu.Memcpy, ({ dst, src }, e) => {
    const [to, from] = [dst, src].map((buffer) => denseBuffer(e, buffer));
    const count = from.type.shape.reduce<Value>((product, _, axis) => e.mul(product, from.size(axis)), e.index(1));
    callCuda(e, "mg_cuda_copy", to.address(), from.address(), e.sizeOf(from.element, count));
    return [];
  }),
];

function launchLowering(module: Operation): Lowering {
  const ptx = module.attributes[PTX_ATTRIBUTE];
  const launchers = new Launchers(ptx instanceof StringAttr ? ptx.value : undefined);
  const pathOf = (op: Operation): string => JSON.stringify([op.parentOp as Operation, op].map(symbolNameOf));
  const names = new Map([...ptxNames(module)].map(([op, name]) => [pathOf(op), name]));
  return lower(gpu.LaunchFunc, (view, e) => {
    const { op, kernel, kernelOperands, dynamicSharedMemorySize: sharedBytes } = view;
    if (view.clusterSizeX || view.asyncObject) failOp(op, "can be lowered only without clusters or a stream");
    const name = names.get(JSON.stringify(kernel.path)) ?? failOp(op, `launches '${kernel}', which is no kernel here`);
    const grid = [view.gridSizeX, view.gridSizeY, view.gridSizeZ, view.blockSizeX, view.blockSizeY, view.blockSizeZ];
    const sizes = [...e.operands(grid), sharedBytes ?? e.index(0)].map((size) => e.resized(size));
    const convention = new Convention(e.target, undefined);
    const parameters = kernelOperands.flatMap((value) => convention.passArgument(e, value.type, e.operand(value)));
    launchers.launch(e, name, sizes, parameters);
    return [];
  });
}

const isAsynchronous = ({ operands, results, definition }: Operation): boolean =>
  definition.dialect === "gpu" && [...operands, ...results].some(({ type }) => type === gpu.asyncToken);

export const lowerGpuHostPass = definePass({
  name: "mg-lower-gpu-host",
  summary: "Turn the host's gpu ops into calls of the runtime, and embed the PTX that --ptx names",
  needsModule: true,
  run(module) {
    const launch = launchLowering(module);
    for (const op of deviceModulesIn(module)) op.erase();
    module.walk((op) => isAsynchronous(op) && failOp(op, "can be lowered only in its synchronous form"));
    applyLowerings(module, [...MEMORY_LOWERINGS, launch], new Target({}));
    for (const name of [PTX_ATTRIBUTE, gpu.CONTAINER_MODULE]) module.setAttribute(name, undefined);
  },
});
