// --convert-gpu-to-nvvm: everything inside each gpu.module becomes the llvm and nvvm dialects.
import {
  booleanOption,
  definePass,
  FunctionType,
  f32,
  f64,
  functionType,
  i32,
  integerAttr,
  MemRefType,
  memrefType,
  type OpDefinition,
  type Operation,
  type Type,
  TypeAttr,
  tryDecode,
  typeAttr,
} from "@mountain-goat/ir-core";
import { arith, gpu, math, nvvm } from "@mountain-goat/ir-core/dialects";
import { applyLowerings, type Lowering, lower } from "../../conversions/llvm/emitter.ts";
import { BY_DIALECT, indexBitwidth } from "../../conversions/llvm/passes.ts";
import { Target } from "../../conversions/llvm/target.ts";
import { FUNCTION_LOWERINGS } from "./nvvm-functions.ts";
import { lowerShuffle } from "./nvvm-shuffle.ts";

/** Private memory is the stack, which LLVM keeps in the generic space. */
const ADDRESS_SPACES = { global: 1, workgroup: nvvm.SHARED_MEMORY, private: 0 };

function withNumberedSpace(type: Type): Type {
  if (type instanceof FunctionType)
    return functionType(type.inputs.map(withNumberedSpace), type.results.map(withNumberedSpace));
  if (!(type instanceof MemRefType)) return type;
  const space = tryDecode(gpu.addressSpace, type.memorySpace);
  if (!space) return type;
  const number = ADDRESS_SPACES[space];
  return memrefType(type.shape, type.elementType, type.layout, number ? integerAttr(number) : undefined);
}

function numberAddressSpaces(op: Operation): void {
  const parameters = op.regions.flatMap(({ blocks }) => blocks.flatMap((block) => block.arguments));
  for (const value of [...op.results, ...parameters]) value.type = withNumberedSpace(value.type);
  for (const [name, attribute] of Object.entries(op.attributes))
    if (attribute instanceof TypeAttr) op.setAttribute(name, typeAttr(withNumberedSpace(attribute.value)));
}

const coordinate = (from: typeof gpu.ThreadId, register: nvvm.Register): Lowering =>
  lower(from, ({ dimension }, e) => e.resized(e.op(nvvm.ReadRegister[register][dimension], [], i32)));

/** As upstream, these become calls of libdevice. To do without it, lower them first. */
const LIBDEVICE: readonly (readonly [OpDefinition, string])[] = [
  [arith.RemF, "fmod"],
  [math.AbsF, "fabs"],
  [math.PowF, "pow"],
  ...[math.Atan2, math.Ceil, math.Cos, math.Erf, math.Exp, math.Floor, math.Log, math.Log2]
    .concat([math.Rsqrt, math.Sin, math.Sqrt, math.Tan, math.Tanh])
    .map((op): [OpDefinition, string] => [op, op.name.slice("math.".length)]),
];

const callOfLibdevice = ([from, stem]: readonly [OpDefinition, string]): Lowering =>
  lower(from, (_, e) => {
    const [{ type }] = e.source.results;
    if (type !== f64 && type !== f32) return false;
    return e.callLibrary(`__nv_${stem}${type === f32 ? "f" : ""}`, e.source.operands, type);
  });

const LOWERINGS: readonly Lowering[] = [
  ...FUNCTION_LOWERINGS,
  coordinate(gpu.ThreadId, "tid"),
  coordinate(gpu.BlockDim, "ntid"),
  coordinate(gpu.BlockId, "ctaid"),
  coordinate(gpu.GridDim, "nctaid"),
  lower(gpu.Barrier, (_, e) => e.builder.create(nvvm.Barrier, {}).op.results),
  lowerShuffle,
  ...LIBDEVICE.map(callOfLibdevice),
  ...["arith", "cf", "func", "memref", "vector"].flatMap((dialect) => BY_DIALECT[dialect]),
];

export const convertGpuToNvvm = definePass({
  name: "convert-gpu-to-nvvm",
  summary: "Lowers the code inside each gpu.module to nvvm and llvm",
  options: {
    indexBitwidth,
    hasRedux: booleanOption("Changes nothing, since there is no gpu.subgroup_reduce here"),
    useBarePtrMemrefCallConv: booleanOption("Passes each memref, which must be static, as one pointer"),
  },
  run(root, settings) {
    for (const module of [root, ...root.descendants()].filter((op) => gpu.Module.is(op))) {
      module.walk(numberAddressSpaces);
      applyLowerings(module, LOWERINGS, new Target(settings));
    }
  },
});
