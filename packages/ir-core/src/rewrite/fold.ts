import type { Registry } from "../define/dialect.ts";
import { constantLike } from "../define/traits.ts";
import { IntegerAttr } from "../ir/attributes.ts";
import type { Builder } from "../ir/builder.ts";
import type { Attribute } from "../ir/interned.ts";
import type { Operation } from "../ir/operation.ts";
import { Value } from "../ir/value.ts";

export function constantOf({ definingOp }: Value): Attribute | undefined {
  return definingOp?.has(constantLike) ? definingOp.attributes.value : undefined;
}

/** For sizes and positions, which a number holds exactly. */
export function constantIntegerOf(value: Value): number | undefined {
  const constant = constantOf(value);
  return constant instanceof IntegerAttr ? Number(constant.value) : undefined;
}

/** The values that the op's results fold to, with any constants among them made by `builder`. */
export function foldOp(op: Operation, builder: Builder, registry: Registry): Value[] | undefined {
  const { definition } = op;
  const folded = definition.spec.fold?.(definition.view(op));
  if (!folded) return undefined;
  const dialect = registry.dialects.get(definition.dialect);
  const values = (Array.isArray(folded) ? folded : [folded]).map((each: Value | Attribute, i) =>
    each instanceof Value ? each : dialect?.materializeConstant?.(builder, each, op.results[i].type),
  );
  const isReplacement = (value: Value | undefined, i: number): value is Value =>
    value?.type === op.results[i].type && value.definingOp !== op;
  return values.every(isReplacement) ? values : undefined;
}
