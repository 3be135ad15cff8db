// Reading and making the bounds of `affine.for`.
import {
  type AffineExpr,
  affineSub,
  type Block,
  type Builder,
  integerSet,
  type Operation,
  type OpView,
  simplifyAffine,
  substituteAffine,
  type Value,
} from "@mountain-goat/ir-core";
import { affine } from "@mountain-goat/ir-core/dialects";

export type Loop = OpView<typeof affine.For>;

export const counterOf = (loop: Loop): Value => loop.region.entry.arguments[0];

/** Moves all but the terminator. */
export function moveBody(source: Block, target: Block, before: Operation | undefined): void {
  while (source.first && source.first !== source.last) target.insert(source.first, before);
}

/** Expressions over the operands of many maps, from which new maps are made. */
export class Expressions {
  private readonly variables = new affine.Variables();

  dim(value: Value): AffineExpr {
    return this.variables.of("dim", value);
  }

  boundsOf(loop: Loop): [lower: AffineExpr[], upper: AffineExpr[]] {
    const [lower, upper] = affine.boundsOf(loop).map((bound) => {
      const { map, operands } = affine.simplified(bound);
      return map.results.map((result) =>
        substituteAffine(result, (variable) =>
          this.variables.of(variable.kind, affine.operandFor(map, operands, variable)),
        ),
      );
    });
    return [lower, upper];
  }

  apply(results: readonly AffineExpr[]): affine.Application {
    return affine.simplified(this.variables.apply(results));
  }

  /** An `affine.if`, with empty regions, on whether none of the expressions is negative. */
  buildIf(builder: Builder, margins: readonly AffineExpr[], like: readonly Value[] = []): OpView<typeof affine.If> {
    const { map, operands } = this.apply(margins);
    const constraints = map.results.map((expr) => ({ expr, relation: ">=" as const }));
    const condition = integerSet(map.dims, map.symbols, constraints);
    return builder.create(affine.If, { condition, operands, results: like.map(({ type }) => type) });
  }
}

/** Undefined unless it is the same whenever the loop runs. */
export function tripCountOf(loop: Loop): number | undefined {
  const [lower, upper] = new Expressions().boundsOf(loop);
  const spans = lower.flatMap((start) => upper.map((end) => simplifyAffine(affineSub(end, start))));
  if (!spans.every((span): span is number => Number.isSafeInteger(span))) return undefined;
  return Math.max(Math.ceil(spans.reduce((a, b) => Math.min(a, b)) / loop.step), 0);
}
