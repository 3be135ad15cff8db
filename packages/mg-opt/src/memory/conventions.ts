// How a planned function gives its results: into buffers that its caller provides, where the caller can size them.
import {
  type Block,
  Builder,
  DYNAMIC,
  definedBy,
  functionType,
  type Operation,
  typesOf,
  Value,
} from "@mountain-goat/ir-core";
import { func, mg, tensor } from "@mountain-goat/ir-core/dialects";
import { isElementwise } from "../emit/arithmetic.ts";
import { isKernel, isProduct, isView, spansRows } from "../fusion/kernel-ops.ts";
import { isTensor } from "../tensors/tensor-code.ts";

/** A size, in terms of the places of a call's arguments: an `index`, or an axis of a tensor. */
export type CallSize = number | { readonly argument: number; readonly axis?: number };

/** A buffer that a caller provides for a result. */
export interface Destination {
  readonly sizes: readonly CallSize[];
  /** The places of the arguments whose buffers it may be. */
  readonly overwritable: readonly number[];
  /** The place of the argument that it must hold at the start, of which the function changes only a part. */
  readonly initial?: number;
}

/** For each result, its destination if it has one. Those buffers follow the arguments. */
export type Convention = readonly (Destination | undefined)[];

/** Only for a kernel, in which every size follows from the arguments, in a few steps. */
function kernelSize(extent: mg.Extent): CallSize {
  if (typeof extent === "number") return extent;
  if (extent instanceof Value) return { argument: extent.position };
  if (!("tensor" in extent)) throw new Error("no op in a kernel has a product for a size");
  const { definingOp, position } = extent.tensor;
  if (!definingOp) return { argument: position, axis: extent.axis };
  const rule = mg.shapeRuleOf(definingOp);
  return kernelSize(
    (typeof rule === "object" ? rule.result : mg.extentsOf(definingOp.uses[0].value as mg.Tensor))[extent.axis],
  );
}

/** All that a value is computed from through ops that pass the test, itself included. */
function sourcesOf(result: Value, passes: (op: Operation) => boolean): Set<Value> {
  const sources = new Set([result]);
  for (const { definingOp } of sources)
    if (definingOp && passes(definingOp)) for (const operand of definingOp.operands) sources.add(operand);
  return sources;
}

/** The arguments of the result's shape that are read only on the way to the element being written, or its row. */
function overwritableBy(result: Value, kernel: Block): number[] {
  // After a reduction along a row, a later pass may read an argument again for another result.
  if (kernel.terminator.uses.length > 1 && kernel.ops.some((op) => mg.Reduce.is(op) && !spansRows(op))) return [];
  const ancestors = sourcesOf(result, () => true);
  const readsInTime = (user: Operation): boolean => !isView(user) && !isProduct(user) && ancestors.has(user.results[0]);
  return [...sourcesOf(result, isElementwise)]
    .filter((value) => value.argument && value.type === result.type && value.users.every(readsInTime))
    .map(({ position }) => position);
}

function destinationOf(result: Value, owner: Operation): Destination | undefined {
  if (!isTensor(result) || result.type.rank === 0 || (!isKernel(owner) && result.type.shape.includes(DYNAMIC)))
    return undefined;
  const sizes = mg.extentsOf(result).map(kernelSize);
  if (!isKernel(owner)) return { sizes, overwritable: [] };
  return {
    sizes,
    overwritable: overwritableBy(result, owner.regions[0].entry),
    initial: (definedBy(result, mg.Update) ?? definedBy(result, mg.AddAt))?.input.position,
  };
}

/** Rewrites a function of one block to write to its destinations. Its calls must follow. */
export function passDestinations(owner: Operation): Convention {
  const { entry } = owner.regions[0];
  const results = entry.terminator.operands;
  const destinations = results.map((result) => destinationOf(result, owner));
  const builder = Builder.before(entry.terminator);
  entry.terminator.setOperands(results.filter((_, i) => !destinations[i]));
  for (const [i, input] of results.entries()) {
    if (!destinations[i]) continue;
    const buffer = entry.addArgument(mg.bufferTypeOf(input.type));
    const update = destinations[i].initial === undefined ? undefined : definedBy(input, mg.Update);
    if (!update) builder.create(mg.Write, { input, buffer });
    else {
      // The cast keeps the part apart from the same tensor as a result of its own.
      const part = builder.value(tensor.Cast, { source: update.part, result: update.part.type });
      builder.create(mg.WritePart, { input: part, buffer, offsets: update.offsets });
      update.op.erase();
    }
  }
  func.setFunctionType(owner, functionType(typesOf(entry.arguments), typesOf(entry.terminator.operands)));
  return destinations;
}

/** Gives the function buffers for parameters and results. Its body reads the parameters back as tensors. */
export function convertSignature(owner: Operation): void {
  const { body, function_type } = func.Func.view(owner);
  func.setFunctionType(
    owner,
    functionType(function_type.inputs.map(mg.bufferTypeOf), function_type.results.map(mg.bufferTypeOf)),
  );
  if (!body.first) return;
  const builder = Builder.atStart(body.first);
  for (const buffer of body.first.arguments.filter(isTensor) as Value[]) {
    const { type } = buffer;
    buffer.type = mg.bufferTypeOf(type);
    const read = builder.create(mg.Read, { buffer, result: type });
    buffer.replaceUsesWith(read.result, (use) => use.owner !== read.op);
  }
}
