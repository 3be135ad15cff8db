import { type Block, isStaticShape, type Operation, TensorType, type Type, type Value } from "@mountain-goat/ir-core";
import { func, type mg, scf } from "@mountain-goat/ir-core/dialects";

export const isTensor = (value: Value): value is mg.Tensor => value.type instanceof TensorType;

export const rankOf = (value: Value): number => (value.type instanceof TensorType ? value.type.rank : 0);

const isTensorType = (type: Type): boolean => type instanceof TensorType;

export const touchesTensors = (op: Operation): boolean =>
  op.results.some(isTensor) || op.uses.some(({ value }) => isTensor(value));

/** Whether stage 2 has work to do in a function. Code that is already lowered is left alone. */
export function isTensorCode(op: Operation): boolean {
  const type = func.Func.match(op)?.function_type;
  if (!type) return false;
  if (type.inputs.some(isTensorType) || type.results.some(isTensorType)) return true;
  return op.holds((inner) => inner.definition.dialect === "mg" || touchesTensors(inner));
}

/** The functions in a module that hold tensor code, declarations included. */
export const tensorFunctions = (module: Operation): Operation[] => module.regions[0].entry.ops.filter(isTensorCode);

/** The blocks directly inside an op. */
export const blocksOf = (op: Operation): Block[] => op.regions.flatMap((region) => region.blocks);

export const tensorOperands = (op: Operation): mg.Tensor[] => op.operands.filter(isTensor);

/** The values from outside that the ops inside this one use, after its own operands. */
export function capturedBy(op: Operation): Value[] {
  const used = new Set([op, ...op.descendants()].flatMap((inner) => inner.operands));
  return [...used].filter((value) => !op.regions.some((region) => region.defines(value)));
}

/** What a loop starts out carrying. Nothing, for any other op. */
export const carriedBy = (op: Operation): readonly Value[] =>
  scf.While.is(op) ? op.operands : (scf.For.match(op)?.initArgs ?? []);

/** What a block of a loop or a branch ends by passing on. */
export const passedOnBy = ({ terminator }: Block): Value[] =>
  terminator.operands.slice(scf.Condition.is(terminator) ? 1 : 0);

const isStaticTensor = (value: Value): boolean => isTensor(value) && isStaticShape(value.type.shape);

/** Whether the op has nothing but tensors of static shape. */
export const isAllStatic = (op: Operation): boolean =>
  op.results.every(isStaticTensor) && op.uses.every(({ value }) => isStaticTensor(value));
