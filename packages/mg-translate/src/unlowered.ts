import { fail, note, type Operation } from "@mountain-goat/ir-core";
import { builtin, llvm, nvvm } from "@mountain-goat/ir-core/dialects";

/** The first pattern that matches an op's name gives the flag of mg-opt that lowers it. */
const LOWERING_FLAGS: readonly (readonly [RegExp, string])[] = [
  [/^(mg|tensor)\./, "--convert-mg-to-affine"],
  [/^gpu\.(module|alloc|dealloc|memcpy|launch_func)$/, "--mg-lower-gpu-host --ptx FILE"],
  [/^gpu\./, "--convert-gpu-to-nvvm"],
  [/^affine\./, "--lower-affine"],
  [/^scf\./, "--convert-scf-to-cf"],
  [/^math\.(tan|tanh|atan2|erf)$/, "--convert-math-to-libm"],
  [/^math\./, "--convert-math-to-llvm"],
  [/^vector\.(transfer_|print)/, "--convert-vector-to-scf --convert-vector-to-llvm"],
  [/^vector\./, "--convert-vector-to-llvm"],
  [/^memref\.(subview|expand_shape|collapse_shape)$/, "--expand-strided-metadata"],
  [/^memref\./, "--finalize-memref-to-llvm"],
  [/^arith\./, "--convert-arith-to-llvm"],
  [/^func\./, "--convert-func-to-llvm"],
  [/^cf\./, "--convert-cf-to-llvm"],
  [/^index\./, "--convert-index-to-llvm"],
  [/^ub\./, "--convert-ub-to-llvm"],
  [/^builtin\.unrealized_conversion_cast$/, "--reconcile-unrealized-casts"],
];

const LLVM_OPS = new Set([...llvm.dialect.ops, ...nvvm.dialect.ops]);

/** Fails on an op of another dialect. A cast is blamed last, since any other such op keeps casts around it. */
export function expectLowered(roots: readonly Operation[]): void {
  const left: Operation[] = [];
  for (const root of roots) root.walk((op) => LLVM_OPS.has(op.definition) || left.push(op));
  const op = left.find((each) => !builtin.UnrealizedConversionCast.is(each)) ?? left[0];
  if (!op) return;
  const flag = LOWERING_FLAGS.find(([pattern]) => pattern.test(op.name))?.[1];
  const advice = flag ? `'mg-opt ${flag}' lowers it` : "mg-opt has no pass that lowers it";
  fail(op.location, `cannot translate '${op.name}', which is not in the llvm dialect`, note(undefined, advice));
}
