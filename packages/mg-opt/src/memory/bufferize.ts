// Turns a function's tensors into buffers. A function only borrows its arguments, and its caller owns its results.
import { type Block, Builder, failOp, type MemRefType, type Operation, Value } from "@mountain-goat/ir-core";
import { func, memref, mg, scf, tensor } from "@mountain-goat/ir-core/dialects";
import { computeElement, isElementwise } from "../emit/arithmetic.ts";
import { castBuffer, countAsFloat, reshapeBuffer } from "../emit/buffers.ts";
import { Emitter } from "../emit/emitter.ts";
import type { Index } from "../emit/index-math.ts";
import { entry } from "../op-table.ts";
import { NestWriter } from "../plain/nest-writer.ts";
import { changesItsInput, nestFor, writePart } from "../plain/nests.ts";
import { Checks } from "../runtime/checks.ts";
import { IO_LOWERINGS } from "../runtime/lower-io.ts";
import { blocksOf, isTensor, rankOf, touchesTensors } from "../tensors/tensor-code.ts";
import { BlockBuffers, FunctionBuffers } from "./block-buffers.ts";
import { type CallSize, convertSignature, type Destination } from "./conventions.ts";
import { isAlias } from "./lifetimes.ts";
import { CONTROL_FLOW_LOWERINGS } from "./lower-control-flow.ts";
import type { BlockEnd, BufferizeOptions, Lowering, LoweringContext } from "./lowering.ts";
import type { ModuleBuffers } from "./module-buffers.ts";

function resultSizes(op: Operation, { e, buffers }: LoweringContext): Index[] {
  const sizeOf = (extent: mg.Extent): Index => {
    if (typeof extent === "number" || extent instanceof Value) return extent;
    return "tensor" in extent
      ? e.index.sizesOf(buffers.of(extent.tensor))[extent.axis]
      : e.index.mul(...extent.map(sizeOf));
  };
  return (mg.shapeRuleOf(op) as mg.ShapeRule).result.map(sizeOf);
}

const lowerComputation: Lowering = (op, context) => {
  const { e, buffers, shared, matmulOrder = "ijk" } = context;
  const [[result], inputs] = [op.results, op.operands.map((operand) => buffers.of(operand))];
  const [w, checks] = [new NestWriter(e), new Checks(e, shared.runtime)];
  if (rankOf(result) > 0) {
    const output = changesItsInput(op)
      ? buffers.takeOver(e, result, op.uses[0].value)
      : buffers.provide(e, result, () => resultSizes(op, context));
    nestFor(op)?.(op, { w, checks, inputs, output, matmulOrder });
  } else if (isElementwise(op)) buffers.borrow(result, computeElement(e.float, op, inputs));
  else {
    const place = (size: Index): Index =>
      mg.Take.is(op) ? checks.position(checks.wholeNumber(inputs[1], "an index"), size) : 0;
    buffers.borrow(result, w.load(inputs[0], w.sizesOf(inputs[0]).map(place)));
  }
};

const lowerAlias: Lowering = (op, context) => {
  const { e, buffers } = context;
  const [source, [result]] = [buffers.of(op.uses[0].value), op.results];
  const type = mg.bufferTypeOf(result.type) as MemRefType;
  buffers.borrow(
    result,
    mg.Reshape.is(op) ? reshapeBuffer(e, source, resultSizes(op, context), type) : castBuffer(e.builder, source, type),
  );
};

const LOWERINGS = new Map<unknown, Lowering>([
  ...CONTROL_FLOW_LOWERINGS,
  ...IO_LOWERINGS,
  entry(mg.Constant, ({ value, result }, { e, buffers, shared }) =>
    buffers.borrow(result, shared.constant(e.builder, value)),
  ),
  entry(mg.Read, ({ buffer, result }, { buffers }) => buffers.borrow(result, buffer)),
  entry(mg.Write, ({ input, buffer }, { e, buffers }) => {
    if (buffers.of(input) !== buffer) e.create(memref.Copy, { source: buffers.of(input), target: buffer });
  }),
  entry(mg.WritePart, ({ input, buffer, offsets }, { e, buffers }) =>
    writePart(new NestWriter(e), buffers.of(input), buffer, offsets),
  ),
  entry(mg.FromIndex, ({ input, result }, { e, buffers }) => buffers.borrow(result, countAsFloat(e, input))),
  entry(mg.IsTrue, ({ input, result }, { e, buffers }) =>
    buffers.borrow(result, e.float.compare(buffers.of(input), "une", 0)),
  ),
  entry(mg.ToIndex, ({ input, what, result }, { e, buffers, shared }) =>
    buffers.borrow(result, new Checks(e, shared.runtime).wholeNumber(buffers.of(input), what)),
  ),
  entry(mg.Assert, ({ input, message }, { e, buffers, shared }) => {
    const [w, buffer] = [new NestWriter(e), buffers.of(input)];
    w.forEach(w.sizesOf(buffer), (indices) =>
      new Checks(e, shared.runtime).failIf(e.float.compare(w.load(buffer, indices), "oeq", 0), "mg_fail", message),
    );
  }),
  entry(mg.Grad, ({ op }) => failOp(op, "must be replaced first, by --mg-autodiff")),
  entry(tensor.Cast, ({ source, result }, { buffers }) => buffers.borrow(result, buffers.of(source))),
  entry(tensor.Dim, ({ source, index, result }, { e, buffers }) =>
    buffers.borrow(result, e.value(memref.Dim, { source: buffers.of(source), index })),
  ),
  entry(tensor.Extract, ({ op, indices, result }, { e, buffers }) =>
    buffers.borrow(result, new NestWriter(e).load(buffers.of(op.uses[0].value), indices)),
  ),
  entry(func.Return, ({ values }, { e, buffers }) => {
    e.create(func.Return, { values: values.map((value) => buffers.handOver(e, value)) });
  }),
  entry(func.Call, ({ callee, args, results }, { e, buffers, conventions }) => {
    const destinations = conventions?.get(callee) ?? [];
    const inputs = args.map((argument) => buffers.of(argument));
    const sizeOf = (size: CallSize): Index => {
      if (typeof size === "number") return size;
      return size.axis === undefined ? inputs[size.argument] : e.index.sizesOf(inputs[size.argument])[size.axis];
    };
    const bufferFor = (result: Value, { sizes, overwritable, initial }: Destination): Value => {
      if (initial !== undefined) return buffers.takeOver(e, result, args[initial]);
      const donors = overwritable.map((position) => args[position]);
      return buffers.provide(e, result, () => sizes.map(sizeOf), donors);
    };
    const outputs = destinations.flatMap((destination, i) => (destination ? [bufferFor(results[i], destination)] : []));
    const returned = results.filter((_, i) => !destinations[i]);
    const call = e.create(func.Call, {
      callee,
      args: [...inputs, ...outputs],
      results: returned.map(({ type }) => mg.bufferTypeOf(type)),
    });
    for (const [i, result] of returned.entries()) buffers.own(result, call.results[i]);
  }),
]);

function loweringFor(op: Operation): Lowering {
  if (isAlias(op)) return lowerAlias;
  return (
    LOWERINGS.get(op.definition) ??
    (nestFor(op) && lowerComputation) ??
    failOp(op, "works on tensors, and stage 2 has no lowering for it")
  );
}

/** Ends a block of a loop or a branch. It goes in front of the old terminator, which is then erased. */
function endBlock(old: Operation, { homeless }: BlockEnd, { e, buffers }: LoweringContext): void {
  const controls = scf.Condition.is(old) ? old.operands.slice(0, 1) : [];
  const values = homeless(old.operands.slice(controls.length)).map((value) => buffers.handOver(e, value));
  buffers.settle(e);
  buffers.release(old, e.builder);
  e.builder.generic(old.definition, { operands: [...controls, ...values] });
}

function lowerBlock(
  block: Block,
  outer: FunctionBuffers,
  shared: ModuleBuffers,
  options: BufferizeOptions,
  end?: BlockEnd,
): void {
  const { matmulOrder, conventions } = options;
  const buffers = new BlockBuffers(block, outer, end?.homes);
  const lowerNested = (inner: Block, innerEnd?: BlockEnd): void => lowerBlock(inner, outer, shared, options, innerEnd);
  const replaced = block.ops.filter((op) => {
    const context = (): LoweringContext => ({
      e: new Emitter(Builder.before(op)),
      buffers,
      shared,
      lowerNested,
      matmulOrder,
      conventions,
    });
    if (end && op === block.last) {
      endBlock(op, end, context());
      return true;
    }
    const [isReplaced, after] = [touchesTensors(op) || IO_LOWERINGS.has(op.definition), Builder.after(op)];
    if (isReplaced) (options.overrides?.get(op.definition) ?? loweringFor(op))(op, context());
    else for (const inner of blocksOf(op)) lowerNested(inner);
    buffers.release(op, after);
    return isReplaced;
  });
  for (const op of replaced.reverse()) op.erase();
}

export function bufferize(owner: Operation, shared: ModuleBuffers, options: BufferizeOptions): void {
  convertSignature(owner);
  const outer = new FunctionBuffers();
  for (const block of blocksOf(owner)) {
    const crossing = block.ops.find((op) =>
      op.results.some((result) => isTensor(result) && result.users.some((user) => !user.ancestorIn(block))),
    );
    if (crossing)
      failOp(crossing, "gives a tensor that is used in another block; stage 2 needs scf, not cf, around tensors");
    lowerBlock(block, outer, shared, options);
  }
}
