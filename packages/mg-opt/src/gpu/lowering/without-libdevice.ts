// Kernels are linked with no library, so each op in one must be something that clang's NVPTX back end has itself.
import { Builder, fail, i1, note, type OpDefinition, type Operation, typesOf } from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";

/** The functions of libdevice that are exact, and so mean just what an intrinsic does. */
const EXACT = new Map<string, OpDefinition>(
  Object.entries<OpDefinition>({
    ceil: llvm.FCeil,
    copysign: llvm.CopySign,
    fabs: llvm.FAbs,
    floor: llvm.FFloor,
    fma: llvm.FMA,
    fmax: llvm.MaxNum,
    fmin: llvm.MinNum,
    rint: llvm.RoundEven,
    round: llvm.Round,
    sqrt: llvm.Sqrt,
    trunc: llvm.FTrunc,
  }).flatMap(([stem, intrinsic]) => ["", "f"].map((suffix) => [`__nv_${stem}${suffix}`, intrinsic] as const)),
);

/** On a CPU these become calls of libm. */
const UNCOMPILABLE = new Set<OpDefinition>([
  ...[llvm.Exp, llvm.Exp2, llvm.Log, llvm.Log2, llvm.Log10, llvm.Pow, llvm.PowI],
  ...[llvm.Sin, llvm.Cos, llvm.Tan, llvm.Tanh, llvm.Atan2],
]);

const IGNORING_NAN = new Map<OpDefinition, OpDefinition>([
  [llvm.Maximum, llvm.MaxNum],
  [llvm.Minimum, llvm.MinNum],
]);

function refuse(op: Operation, missing: string): never {
  const advice = note(undefined, "no library is linked with kernels; --mg-expand-gpu-math writes math functions out");
  return fail(op.location, `a kernel uses '${missing}', which the device does not have`, advice);
}

/** Another op, in front of this one and on its operands. */
const twin = (op: Operation, definition: OpDefinition): Operation =>
  Builder.before(op).generic(definition, { operands: op.operands, resultTypes: typesOf(op.results) });

/** LLVM 18 writes `max.NaN.f64`, which PTX does not have. Its plain `max` does put -0 below +0. */
function spellOutExtreme(op: Operation, ignoringNaN: OpDefinition): void {
  const [b, [lhs, rhs]] = [Builder.before(op), op.operands];
  const hasNaN = b.value(llvm.FCmp, { predicate: "uno", lhs, rhs, result: i1 });
  const operands = [hasNaN, ...twin(op, llvm.FAdd).results, ...twin(op, ignoringNaN).results];
  op.replaceWith(b.generic(llvm.Select, { operands, resultTypes: [lhs.type] }).results);
}

/** `undefinedNames` are the functions that the module only declares. */
export function makeCompilable(op: Operation, undefinedNames: ReadonlySet<string | undefined>): void {
  if (UNCOMPILABLE.has(op.definition)) refuse(op, op.name);
  const callee = llvm.Call.match(op)?.callee;
  if (callee && undefinedNames.has(callee)) op.replaceWith(twin(op, EXACT.get(callee) ?? refuse(op, callee)).results);
  const ignoringNaN = IGNORING_NAN.get(op.definition);
  if (ignoringNaN && !llvm.lanesOf(op.results[0].type)) spellOutExtreme(op, ignoringNaN);
}
