// A kernel cannot stop the program. So what an op must check of each element becomes a reduction, which the host judges.

import type { Value } from "@mountain-goat/ir-core";
import { Builder, DYNAMIC, definedBy, type Operation, type OpView } from "@mountain-goat/ir-core";
import { mg, scf } from "@mountain-goat/ir-core/dialects";
import { Emitter } from "../../emit/emitter.ts";
import type { Index } from "../../emit/index-math.ts";
import { castTo, reduce, resize, shaped } from "../../tensors/build.ts";
import { hoistVerdict } from "./hoist-checks.ts";

const apply = (b: Builder, definition: typeof mg.Add, lhs: mg.Tensor, rhs: mg.Tensor | number): mg.Tensor =>
  b.create(definition, { lhs, rhs: typeof rhs === "number" ? mg.scalarConstant(b, rhs) : rhs, result: lhs.type })
    .result;

const flatten = (b: Builder, value: mg.Tensor): mg.Tensor =>
  value.type.rank === 1 ? value : resize(b, mg.Reshape, value, [mg.extentsOf(value)]);

const asScalar = (b: Builder, value: mg.Tensor): mg.Tensor => resize(b, mg.Reshape, value, []);

/** Fails as an index on the host does. */
function checkIndex(b: Builder, index: mg.Tensor, size: Value): void {
  const place = b.value(mg.Position, { input: b.value(mg.ToIndex, { input: index, what: "an index" }), size });
  // This always holds. Without a user, the two checks above could be dropped.
  b.create(mg.CheckAtMost, { first: place, second: size, message: "an index is outside its axis" });
}

/** One count says whether all is well. Only if it is not do we look for the first bad index. */
function checkIndices(b: Builder, given: mg.Tensor, size: Value): Value {
  const indices = flatten(b, given);
  const { type } = indices;
  const end = b.create(mg.FromIndex, { input: size }).result as mg.Tensor;
  const start = b.create(mg.Neg, { input: end, result: end.type }).result;
  const faults = [
    apply(b, mg.Ne, b.create(mg.Floor, { input: indices, result: type }).result, indices),
    apply(b, mg.Lt, indices, start),
    apply(b, mg.Ge, indices, end),
  ].reduce((lhs, rhs) => apply(b, mg.Or, lhs, rhs));
  const isFaulty = b.value(mg.IsTrue, { input: asScalar(b, reduce(b, faults, 0, "sum")) });
  scf.buildIf(b, isFaulty, [], (inner) => {
    const places = inner.create(mg.Where, {
      condition: faults,
      lhs: resize(inner, mg.Iota, undefined, mg.extentsOf(indices)),
      rhs: mg.scalarConstant(inner, Number.POSITIVE_INFINITY),
      result: type,
    }).result;
    const first = inner.value(mg.ToIndex, { input: asScalar(inner, reduce(inner, places, 0, "min")), what: "a place" });
    const bad = inner.create(mg.Slice, { input: indices, offsets: [first], sizes: [], result: mg.tensorOf([1]) });
    checkIndex(inner, asScalar(inner, bad.result), size);
    return [];
  });
  return isFaulty;
}

function firstSize(b: Builder, input: mg.Tensor): Value {
  // The size that a reshape was given may be known ahead of a loop in which the reshape stands.
  const given = definedBy(input, mg.Reshape)?.sizes[0];
  if (given && input.type.shape[0] === DYNAMIC) return given;
  const { type, sizes } = shaped(b, mg.extentsOf(input).slice(0, 1));
  return sizes[0] ?? new Emitter(b).index.value(type.shape[0] as Index);
}

const withLeadingOne = (b: Builder, value: mg.Tensor): mg.Tensor =>
  resize(b, mg.Reshape, value, [1, ...mg.extentsOf(value)]);

/** Checks the indices of an `mg.take` or an `mg.add_at`, and makes a lone index a vector, which a kernel can read. */
function guardIndexing(op: Operation): Value | undefined {
  const b = Builder.before(op);
  const [input, indices, values] = op.operands as mg.Tensor[];
  const size = firstSize(b, input);
  if (indices.type.rank > 0) return checkIndices(b, indices, size);
  checkIndex(b, indices, size);
  const list = withLeadingOne(b, indices);
  if (values) {
    op.setOperands([input, list, withLeadingOne(b, values)]);
    return undefined;
  }
  const result = op.results[0] as mg.Tensor;
  const taken = b.value(mg.Take, { input, indices: list, result: mg.tensorOf([1, ...result.type.shape]) });
  const extents = result.type.shape.map((known, axis) => (known === DYNAMIC ? mg.extentsOf(input)[axis + 1] : known));
  op.replaceWith([castTo(b, resize(b, mg.Reshape, taken, extents), result)]);
  return undefined;
}

function assertOnce({ op, input }: OpView<typeof mg.Assert>): Value {
  if (input.type.rank === 0) return input;
  const b = Builder.before(op);
  const zeros = reduce(b, apply(b, mg.Eq, flatten(b, input), 0), 0, "sum");
  op.setOperands([asScalar(b, apply(b, mg.Eq, zeros, 0))]);
  return op.uses[0].value;
}

/** Gives the value by which the host judges, if the op has a check that the device takes part in. */
function reduceCheck(op: Operation): Value | undefined {
  if (mg.Assert.is(op)) return assertOnce(mg.Assert.view(op));
  return mg.Take.is(op) || mg.AddAt.is(op) ? guardIndexing(op) : undefined;
}

export function reduceChecks(owner: Operation): void {
  for (const op of owner.descendants()) {
    const { previous } = op;
    const verdict = reduceCheck(op);
    if (!verdict) continue;
    const added = new Set<Operation>();
    for (let each = op.previous; each && each !== previous; each = each.previous) added.add(each);
    hoistVerdict(verdict, added);
  }
}
