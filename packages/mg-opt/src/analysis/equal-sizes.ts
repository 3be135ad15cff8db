// The plain lowering checks that sizes agree. After such a check, two symbols are one.
import {
  type AffineExpr,
  affineSub,
  definedBy,
  formatAffine,
  isAffineVariable,
  type Operation,
  pure,
  simplifyAffine,
  substituteAffine,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, func, scf } from "@mountain-goat/ir-core/dialects";
import type { Dependences } from "./dependence.ts";
import { isKnown } from "./iteration-space.ts";

/** The two sizes, if the op does nothing but end the program when they differ. */
export function sizesCheckedBy(op: Operation): [Value, Value] | undefined {
  const branch = scf.If.match(op);
  const test = branch && definedBy(branch.condition, arith.CmpI);
  if (!branch?.elseRegion.isEmpty || test?.predicate !== "ne") return undefined;
  const first = branch.thenRegion.entry.ops.find((each) => !each.has(pure));
  return func.Call.match(first)?.callee === "mg_fail_sizes" ? [test.lhs, test.rhs] : undefined;
}

/** A union-find whose links know from which place in the function they hold. */
export class EqualSizes {
  private readonly links = new Map<string, { readonly to: AffineExpr; readonly from: number }>();
  private readonly weights = new Map<string, number>();

  constructor(owner: Operation, { space, buffers }: Dependences) {
    for (const op of owner.regions[0].entry.ops) {
      const sizes = sizesCheckedBy(op)?.map((size) => space.expressionOf(size));
      if (sizes?.every(isKnown)) this.join(sizes, buffers.positionOf(op));
    }
  }

  areEqual(a: AffineExpr, b: AffineExpr, position: number): boolean {
    return simplifyAffine(substituteAffine(affineSub(a, b), (variable) => this.find(variable, position))) === 0;
  }

  private find(size: AffineExpr, position: number): AffineExpr {
    const link = this.links.get(formatAffine(size));
    return link && link.from < position ? this.find(link.to, position) : size;
  }

  private join(sizes: readonly AffineExpr[], from: number): void {
    const weigh = (size: AffineExpr): number =>
      isAffineVariable(size) ? (this.weights.get(formatAffine(size)) ?? 1) : Number.MAX_SAFE_INTEGER;
    const [light, heavy] = sizes.map((size) => this.find(size, from)).sort((a, b) => weigh(a) - weigh(b));
    if (!isAffineVariable(light) || formatAffine(light) === formatAffine(heavy)) return;
    this.links.set(formatAffine(light), { to: heavy, from });
    this.weights.set(formatAffine(heavy), weigh(light) + weigh(heavy));
  }
}
