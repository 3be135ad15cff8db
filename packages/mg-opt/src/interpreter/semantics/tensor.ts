import { DYNAMIC, describeLocation, type Operation, TensorType } from "@mountain-goat/ir-core";
import { mixedList, tensor } from "@mountain-goat/ir-core/dialects";
import type { Machine } from "../machine.ts";
import { newElements, Tensor } from "../tensor.ts";
import { on, type Table } from "../translator.ts";
import { Fault, placeIn } from "../values.ts";
import { sizeOfAxis } from "./memref.ts";

/** Stops the program unless the op's result, whose sizes these are, fits its type. */
export function expectFit({ runtime }: Machine, op: Operation, sizes: readonly number[]): void {
  const { type } = op.results[0];
  if (!(type instanceof TensorType)) return;
  if (type.rank !== sizes.length) throw new Fault(`a tensor of rank ${sizes.length} does not fit '${type}'`);
  for (let axis = 0; axis < sizes.length; axis++) {
    const declared = type.shape[axis];
    if (declared === DYNAMIC || declared === sizes[axis]) continue;
    const subject = tensor.Cast.is(op) ? "a value" : `${op.name}: the result`;
    const message = `${subject} does not fit the type tensor[${type.shape.join("x")}] in dimension ${axis}`;
    runtime.mg_fail_sizes(describeLocation(op.location), message, sizes[axis], declared);
  }
}

export const TENSOR: Table = [
  on(tensor.Empty, ({ dynamicSizes, result: { type } }, t) =>
    t.apply(mixedList(type.shape, dynamicSizes), (...shape) =>
      Tensor.of(shape, newElements(shape.map(Number), type.elementType)),
    ),
  ),
  on(tensor.Cast, ({ op }, t) =>
    t.apply(op.operands, (source: Tensor) => {
      expectFit(t.machine, op, source.shape);
      return source;
    }),
  ),
  on(tensor.Dim, ({ op }, t) => t.apply(op.operands, ({ shape }: Tensor, axis) => sizeOfAxis(shape, axis))),
  on(tensor.Extract, ({ op }, t) =>
    t.apply(op.operands, ({ shape, data }: Tensor, ...indices) => data[placeIn(shape, indices)]),
  ),
  on(tensor.Insert, ({ op }, t) =>
    t.apply(op.operands, (element, target: Tensor, ...indices) => {
      const place = placeIn(target.shape, indices);
      return target.updated([place], (data) => {
        data[place] = element;
      });
    }),
  ),
];
