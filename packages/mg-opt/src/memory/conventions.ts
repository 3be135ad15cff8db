// How a planned function gives its results: into buffers that its caller provides, where the caller can size them.
import { Builder, DYNAMIC, functionType, type Operation, typesOf, Value } from "@mountain-goat/ir-core";
import { func, mg } from "@mountain-goat/ir-core/dialects";
import { isElementwise } from "../emit/arithmetic.ts";
import { isKernel, isView } from "../fusion/kernel-ops.ts";
import { isTensor } from "../tensors/tensor-code.ts";

/** A size, in terms of the places of a call's arguments: an `index`, or an axis of a tensor. */
export type CallSize = number | { readonly argument: number; readonly axis?: number };

export interface Convention {
  /** For each result that goes to a buffer, its sizes. Such buffers follow the arguments. */
  readonly destinations: readonly (readonly CallSize[] | undefined)[];
  /** The places of the arguments whose buffers may also be the one destination. */
  readonly overwritable: readonly number[];
}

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

function destinationOf(result: Value, owner: Operation): CallSize[] | undefined {
  if (!isTensor(result) || result.type.rank === 0) return undefined;
  return isKernel(owner) || !result.type.shape.includes(DYNAMIC) ? mg.extentsOf(result).map(kernelSize) : undefined;
}

/** The arguments of the result's shape that are read only at the element being written, or earlier in its row. */
function overwritableBy(result: Value): number[] {
  const sameShape = new Set([result]);
  for (const { definingOp } of sameShape) {
    if (definingOp && isElementwise(definingOp)) for (const operand of definingOp.operands) sameShape.add(operand);
  }
  const isReadInPlace = (value: Value): boolean => value.users.every((user) => !isView(user) && !mg.Matmul.is(user));
  return [...sameShape]
    .filter((value) => value.argument && value.type === result.type && isReadInPlace(value))
    .map(({ position }) => position);
}

/** Rewrites a function of one block to write to its destinations. Its calls must follow. */
export function passDestinations(owner: Operation): Convention {
  const { entry } = owner.regions[0];
  const results = entry.terminator.operands;
  const destinations = results.map((result) => destinationOf(result, owner));
  const overwritable = isKernel(owner) && results.length === 1 ? overwritableBy(results[0]) : [];
  const builder = Builder.before(entry.terminator);
  for (const input of results.filter((_, i) => destinations[i])) {
    builder.create(mg.Write, { input, buffer: entry.addArgument(mg.bufferTypeOf(input.type)) });
  }
  entry.terminator.setOperands(results.filter((_, i) => !destinations[i]));
  func.setFunctionType(owner, functionType(typesOf(entry.arguments), typesOf(entry.terminator.operands)));
  return { destinations, overwritable };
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
