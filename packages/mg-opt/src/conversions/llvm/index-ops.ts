// These lead to arith, whose own lowerings finish the job.
import { index, type Value } from "@mountain-goat/ir-core";
import { arith, indexOps } from "@mountain-goat/ir-core/dialects";
import { type Lowerer, type Lowering, lower } from "./emitter.ts";

/** arith takes no signed or unsigned integers. */
const signless = (e: Lowerer, value: Value): Value => (value.type === index ? value : e.operand(value));

export const INDEX_LOWERINGS: readonly Lowering[] = [
  ...indexOps.LIKE_ARITH.map(([from, to]) =>
    lower(from, (_, e) => {
      const [result] = e.source.results;
      const operands = e.source.operands.map((operand) => signless(e, operand));
      return e.op(to, operands, result.type === index ? index : e.typeOf(result));
    }),
  ),
  lower(indexOps.Cmp, ({ pred, lhs, rhs }, e) => e.builder.value(arith.CmpI, { predicate: pred, lhs, rhs })),
  lower(indexOps.SizeOf, (_, e) => e.number(e.target.indexType.width, e.target.indexType)),
  ...[indexOps.Constant, indexOps.BoolConstant].map((from) =>
    lower<unknown, unknown>(from, (_, e) => e.constant(e.source.attributes.value, e.typeOf(e.source.results[0]))),
  ),
];
