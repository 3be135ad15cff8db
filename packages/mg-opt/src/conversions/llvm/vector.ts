// The vector ops that compute, and the list of all the dialect's lowerings.
import { FloatType, type OpDefinition, type OpView, type Value } from "@mountain-goat/ir-core";
import { llvm, vector } from "@mountain-goat/ir-core/dialects";
import { hasScalableVector } from "../vector/slices.ts";
import { type Lowerer, type Lowering, lower } from "./emitter.ts";
import { carriedAttributes, oneToOne } from "./rows.ts";
import { MEMORY_LOWERINGS } from "./vector-memory.ts";
import { PRINT_LOWERING } from "./vector-print.ts";
import { SHAPE_LOWERINGS } from "./vector-shapes.ts";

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
  ...MEMORY_LOWERINGS,
  PRINT_LOWERING,
].map(({ root, rewrite }) => lower(root, (view, e) => !hasScalableVector(e.source) && rewrite(view, e)));
