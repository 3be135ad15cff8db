// The vector ops that compute, or that touch memory.
import {
  FloatType,
  type MemRefType,
  type OpDefinition,
  type Operation,
  type OpView,
  stridedLayoutOf,
  type Value,
  VectorType,
} from "@mountain-goat/ir-core";
import { llvm, vector } from "@mountain-goat/ir-core/dialects";
import { elementAddress } from "./descriptor.ts";
import { type Lowerer, type Lowering, lower } from "./emitter.ts";
import { naturalAlignment } from "./memref-buffers.ts";
import { carriedAttributes, oneToOne } from "./rows.ts";
import { SHAPE_LOWERINGS } from "./vector-shapes.ts";

interface Place {
  readonly base: Value<MemRefType>;
  readonly indices: readonly Value[];
}

/** Undefined unless the vector's elements lie side by side. Only a memref's elements are known to be aligned. */
function locate(
  e: Lowerer,
  { base, indices }: Place,
  moved: Value<VectorType>,
): { addr: Value; alignment: number } | undefined {
  const { elementType } = base.type;
  const isOneRow = moved.type.rank <= 1 && (stridedLayoutOf(base.type)?.strides.at(-1) ?? 1) === 1;
  if (!isOneRow && !(elementType instanceof VectorType)) return undefined;
  return { addr: elementAddress(e, base, indices), alignment: naturalAlignment(e.target.convert(elementType)) };
}

/** For each kind: the intrinsic that reduces a vector, and the op that adds the accumulator to that. */
const REDUCTIONS: Readonly<Record<vector.CombiningKind, readonly [OpDefinition, OpDefinition]>> = {
  add: [llvm.VectorReduceAdd, llvm.Add],
  mul: [llvm.VectorReduceMul, llvm.Mul],
  and: [llvm.VectorReduceAnd, llvm.And],
  or: [llvm.VectorReduceOr, llvm.Or],
  xor: [llvm.VectorReduceXor, llvm.XOr],
  minsi: [llvm.VectorReduceSMin, llvm.SMin],
  maxsi: [llvm.VectorReduceSMax, llvm.SMax],
  minui: [llvm.VectorReduceUMin, llvm.UMin],
  maxui: [llvm.VectorReduceUMax, llvm.UMax],
  minnumf: [llvm.VectorReduceFMin, llvm.MinNum],
  maxnumf: [llvm.VectorReduceFMax, llvm.MaxNum],
  minimumf: [llvm.VectorReduceFMinimum, llvm.Minimum],
  maximumf: [llvm.VectorReduceFMaximum, llvm.Maximum],
};

function lowerReduction(
  { op, kind, vector: source, acc, fastmath, result }: OpView<typeof vector.Reduction>,
  e: Lowerer,
): Value {
  const [type, input, start] = [e.typeOf(result), e.operand(source), acc && e.operand(acc)];
  if (type instanceof FloatType && (kind === "add" || kind === "mul")) {
    return e.builder.value(kind === "add" ? llvm.VectorReduceFAdd : llvm.VectorReduceFMul, {
      start_value: start ?? e.number(kind === "add" ? 0 : 1, type),
      input,
      fastmathFlags: e.target.settings.reassociateFpReductions ? [...fastmath, "reassoc"] : fastmath,
    });
  }
  const [reduce, combine] = REDUCTIONS[kind];

  const reduced = e.op(reduce, [input], type, carriedAttributes(op, reduce));
  return start ? e.op(combine, [reduced, start]) : reduced;
}

export const VECTOR_LOWERINGS: readonly Lowering[] = [
  ...SHAPE_LOWERINGS,
  ...oneToOne([[vector.FMA, llvm.FMulAdd]]),
  lower(vector.Reduction, lowerReduction),
  lower(vector.Load, (view, e) => {
    const place = locate(e, view, view.result);
    return (
      place && e.builder.value(llvm.Load, { ...place, nontemporal: view.nontemporal, result: e.typeOf(view.result) })
    );
  }),
  lower(vector.Store, (view, e) => {
    const place = locate(e, view, view.valueToStore);
    const { nontemporal, valueToStore } = view;
    return place && e.builder.create(llvm.Store, { ...place, nontemporal, value: e.operand(valueToStore) }).op.results;
  }),
  lower(vector.MaskedLoad, (view, e) => {
    const place = locate(e, view, view.result);
    if (!place) return false;
    const [mask, ...pass_thru] = e.operands([view.mask, view.pass_thru]);
    const { addr: data, alignment } = place;
    return e.builder.value(llvm.MaskedLoad, { data, alignment, mask, pass_thru, result: e.typeOf(view.result) });
  }),
  lower(vector.MaskedStore, (view, e) => {
    const place = locate(e, view, view.valueToStore);
    if (!place) return false;
    const [mask, value] = e.operands([view.mask, view.valueToStore]);
    e.builder.create(llvm.MaskedStore, { data: place.addr, alignment: place.alignment, mask, value });
    return [];
  }),
].map(({ root, rewrite }) =>
  // A scalable vector's length is known only at run time.
  lower(root, (view, e) => !hasScalableVector(e.source) && rewrite(view, e)),
);

const hasScalableVector = ({ operands, results }: Operation): boolean =>
  [...operands, ...results].some(({ type }) => type instanceof VectorType && type.scalableAxes.length > 0);
