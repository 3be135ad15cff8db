// MLIR's C interface: `_mlir_ciface_NAME` takes each memref by a pointer to its descriptor, and a struct that it would
// return by a pointer in front of them.
import { Builder, type OpView, type Type } from "@mountain-goat/ir-core";
import { type func, llvm } from "@mountain-goat/ir-core/dialects";
import { type Convention, isMemRef } from "./calling-convention.ts";
import { Emitter } from "./emitter.ts";

type Original = OpView<typeof func.Func>;
type Lowered = OpView<typeof llvm.Func>;

/** The struct that goes through a pointer, if there is one. */
const returnedStruct = ({ function_type }: Lowered): Type | undefined =>
  function_type.results.find((type) => type instanceof llvm.StructType);

function declareInterface(e: Emitter, original: Original, lowered: Lowered): Lowered {
  const struct = returnedStruct(lowered);
  const inputs = original.function_type.inputs.map((type) => (isMemRef(type) ? llvm.ptr : e.target.convert(type)));
  const { arg_attrs: _, res_attrs: __, linkage: ___, ...shared } = lowered.op.attributes;
  return e.builder.create(
    llvm.Func,
    {
      sym_name: `_mlir_ciface_${lowered.sym_name}`,
      function_type: struct
        ? llvm.funcType([llvm.ptr, ...inputs], [])
        : llvm.funcType(inputs, lowered.function_type.results),
      arg_attrs: original.arg_attrs && struct ? [{}, ...original.arg_attrs] : original.arg_attrs,
      res_attrs: struct ? undefined : lowered.res_attrs,
    },
    shared,
  );
}

const bodyOf = (e: Emitter, { body, function_type }: Lowered): Emitter =>
  new Emitter(Builder.atEnd(body.addBlock(function_type.inputs), e.builder.location), e.target);

/** For C to call a function that is defined here. */
export function exportToC(outer: Emitter, original: Original, lowered: Lowered, convention: Convention): void {
  const wrapper = declareInterface(outer, original, lowered);
  const e = bodyOf(outer, wrapper);
  const parameters = [...wrapper.body.entry.arguments];
  const addr = returnedStruct(lowered) && parameters.shift();
  const callee_operands = original.function_type.inputs.flatMap((type, i) =>
    convention.passArgument(e, type, isMemRef(type) ? e.load(parameters[i], e.target.convert(type)) : parameters[i]),
  );
  const [result] = lowered.function_type.results;
  const value = e.builder.value(llvm.Call, { callee: lowered.sym_name, callee_operands, result });
  if (addr) e.builder.create(llvm.Store, { value, addr });
  e.builder.create(llvm.Return, { arg: addr ? undefined : value });
}

/** Gives a function that is only declared a body, which calls its definition in C. */
export function importFromC(outer: Emitter, original: Original, lowered: Lowered, convention: Convention): void {
  const { sym_name: callee, function_type } = declareInterface(outer, original, lowered);
  lowered.op.setAttribute("linkage", llvm.linkageAttr("private"));
  const e = bodyOf(outer, lowered);
  const { inputs } = original.function_type;
  const struct = returnedStruct(lowered);
  const slots = struct ? [e.alloca(struct)] : [];
  const values = convention.receiveArguments(e, inputs, lowered.body.entry.arguments);
  const callee_operands = [...slots, ...values.map((value, i) => (isMemRef(inputs[i]) ? e.spill(value) : value))];
  const value = e.builder.value(llvm.Call, { callee, callee_operands, result: function_type.results[0] });
  e.builder.create(llvm.Return, { arg: struct ? e.load(slots[0], struct) : value });
}
