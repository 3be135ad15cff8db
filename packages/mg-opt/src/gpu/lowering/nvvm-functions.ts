// A gpu.func becomes an llvm.func, and the buffers that it declares become globals and stack.
import {
  type Attributes,
  Builder,
  failOp,
  isStaticShape,
  type MemRefType,
  type OpView,
  unitAttr,
  type Value,
} from "@mountain-goat/ir-core";
import { gpu, llvm, nvvm } from "@mountain-goat/ir-core/dialects";
import { Convention } from "../../conversions/llvm/calling-convention.ts";
import { denseDescriptor, denseLayout } from "../../conversions/llvm/descriptor.ts";
import { Emitter, type Lowerer, type Lowering, lower } from "../../conversions/llvm/emitter.ts";
import { lowerParameters, lowerReturn, parameterAttributes } from "../../conversions/llvm/func.ts";

type Func = OpView<typeof gpu.Func>;

const countOf = ({ shape }: MemRefType): number => shape.reduce<number>((count, size) => count * (size as number), 1);

function sharedBuffer(e: Emitter, { op, sym_name, workgroup_attrib_attrs }: Func, type: MemRefType, i: number): Value {
  const [global_type, result] = [
    llvm.arrayType(countOf(type), e.target.convert(type.elementType)),
    llvm.pointerInto(type),
  ];
  const fields = { sym_name: `__wg_${sym_name}_${i}`, global_type, addr_space: result.addressSpace };
  const global = llvm.Global.make(op.location, { ...fields, linkage: "internal" });
  global.setAttribute("alignment", workgroup_attrib_attrs?.[i]?.["llvm.align"]);
  const global_name = e.symbols.insert(global, op);
  return e.gep(e.builder.value(llvm.AddressOf, { global_name, result }), global_type, 0, 0);
}

const privateBuffer = (e: Emitter, type: MemRefType): Value =>
  e.builder.value(llvm.Alloca, {
    arraySize: e.index(countOf(type)),
    elem_type: e.target.convert(type.elementType),
    result: llvm.pointerInto(type),
  });

function lowerBuffers(e: Lowerer, view: Func): void {
  const { entry } = view.body;
  const start = new Emitter(Builder.atStart(entry, e.builder.location), e.target);
  const buffers = entry.arguments.slice(view.function_type.inputs.length) as Value<MemRefType>[];
  for (const [i, buffer] of buffers.entries()) {
    const { type } = buffer;
    if (!isStaticShape(type.shape)) failOp(view.op, `cannot declare a buffer of the dynamic type '${type}'`);
    const isShared = i < (view.workgroup_attributions ?? 0);
    const first = isShared ? sharedBuffer(start, view, type, i) : privateBuffer(start, type);
    const descriptor = denseDescriptor(start, type, first, first, denseLayout(start, type, []));
    e.builder.replaceUses(buffer, descriptor, start.builder);
  }
  entry.eraseArgument(view.function_type.inputs.length, buffers.length);
}

const TRANSLATED = /^(function_type|(arg|res|workgroup_attrib|private_attrib)_attrs|workgroup_attributions|known_\w+)$/;

function attributesOf({ op: { attributes } }: Func): Attributes {
  const { known_block_size: block, known_grid_size: grid, [gpu.KERNEL]: isKernel } = attributes;
  return {
    ...Object.fromEntries(Object.entries(attributes).filter(([name]) => !TRANSLATED.test(name))),
    ...(block && { "gpu.known_block_size": block }),
    ...(grid && { "gpu.known_grid_size": grid }),
    ...(isKernel && { [nvvm.KERNEL]: unitAttr }),
    ...(isKernel && block && { [nvvm.MAX_THREADS]: block }),
  };
}

export const FUNCTION_LOWERINGS: readonly Lowering[] = [
  lower(gpu.Func, (view, e) => {
    const { op, sym_name, function_type } = view;
    const convention = new Convention(e.target, op);
    if (!convention.accepts([...function_type.inputs, ...function_type.results])) return false;
    lowerBuffers(e, view);
    const lowered = e.builder.create(
      llvm.Func,
      {
        sym_name,
        function_type: convention.signature(function_type, false),
        arg_attrs: parameterAttributes(view, convention),
      },
      attributesOf(view),
    );
    lowered.body.takeBlocks(view.body);
    lowerParameters(e, lowered, convention);
    return [];
  }),
  lower(gpu.Return, lowerReturn),
];
