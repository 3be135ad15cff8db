// Ops that neither lowering knows, in terms of those that both do.
import { Builder, type Operation, type OpView, type Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { reduce, resize } from "./build.ts";

/** The first place that holds the best value. If that is NaN it equals nothing, and the first NaN is wanted. */
function placeOfBest(b: Builder, { input, axis, kind, result }: OpView<typeof mg.Reduce>): Value {
  const extents = mg.extentsOf(input);
  const like = (definition: typeof mg.Eq, lhs: Value, rhs: Value): Value =>
    b.value(definition, { lhs, rhs, result: input.type });
  const best = resize(b, mg.Broadcast, reduce(b, input, axis, kind === "argmax" ? "max" : "min"), extents);
  const along = extents.slice(axis).map((extent, i) => (i === 0 ? extent : 1));
  const iota = resize(b, mg.Iota, undefined, [extents[axis]]);
  const places = resize(b, mg.Broadcast, along.length > 1 ? resize(b, mg.Reshape, iota, along) : iota, extents);
  const condition = like(mg.Or, like(mg.Eq, input, best), like(mg.Ne, input, input));
  const candidates = b.value(mg.Where, {
    condition,
    lhs: places,
    rhs: mg.scalarConstant(b, Number.POSITIVE_INFINITY),
    result: input.type,
  });
  return b.value(mg.Reduce, { input: candidates, axis, kind: "min", result: result.type });
}

export function expandOps(owner: Operation): void {
  for (const op of owner.descendants()) {
    const reduction = mg.Reduce.match(op);
    if (reduction?.kind.startsWith("arg")) op.replaceWith([placeOfBest(Builder.before(op), reduction)]);
  }
}

export const holdsGrad = (root: Operation): boolean => root.descendants().some((op) => mg.Grad.is(op));

/** Whether the op is its input, and means something only to a grad. */
export const isMarker = (op: Operation): boolean => mg.Variable.is(op) || mg.StopGrad.is(op);

/** For a module with no grad left. Says if it had any markers. */
export function dropMarkers(module: Operation): boolean {
  const markers = module.descendants().filter(isMarker);
  for (const op of markers) op.replaceWith(op.operands);
  return markers.length > 0;
}
