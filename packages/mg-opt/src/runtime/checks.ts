// Run-time checks. None is a `cf.assert`, whose message is lost in a pipe and cannot hold the numbers.
import { Builder, i64, index, type Operation, type Value } from "@mountain-goat/ir-core";
import { arith, math, mg } from "@mountain-goat/ir-core/dialects";
import type { RuntimeFunctionName } from "@mountain-goat/runtime/abi";
import { Emitter } from "../emit/emitter.ts";
import type { Index } from "../emit/index-math.ts";
import type { RuntimeCalls } from "./runtime-calls.ts";

/** Whole numbers below this fit an `index`. */
const INDEX_LIMIT = 2 ** 63;

export class Checks {
  constructor(
    private readonly e: Emitter,
    private readonly runtime: RuntimeCalls,
  ) {}

  /** The callee gets the location first. A string among the rest is passed as text. */
  failIf(condition: Value, callee: RuntimeFunctionName, ...details: (Value | string)[]): void {
    const { e, runtime } = this;
    e.when(condition, () => {
      const location = runtime.location(e.builder);
      runtime.call(e.builder, callee, [
        location,
        ...details.map((detail) => (typeof detail === "string" ? runtime.string(e.builder, detail) : detail)),
      ]);
    });
  }

  wholeNumber(number: Value, what: string): Value {
    const { e } = this;
    const isBroken = e.float.compare(e.float.apply(math.Trunc, number), "une", number);
    const isHuge = e.float.compare(e.float.apply(math.AbsF, number), "oge", INDEX_LIMIT);
    this.failIf(
      e.value(arith.OrI, { lhs: isBroken, rhs: isHuge }),
      "mg_fail_number",
      `${what} must be a whole number`,
      number,
    );
    return e.value(arith.IndexCast, { in: e.value(arith.FPToSI, { in: number, result: i64 }), result: index });
  }

  /** The place that `given` names, counting from the end if it is negative. A bound may be the end itself. */
  position(given: Value, size: Index, isBound = false): Value {
    const { e } = this;
    const [end, zero] = [e.index.value(size), e.index.value(0)];
    const condition = e.value(arith.CmpI, { predicate: "slt", lhs: given, rhs: zero });
    const place = e.value(arith.Select, {
      condition,
      true_value: e.index.value(e.index.add(given, size)),
      false_value: given,
    });
    this.failIf(
      e.value(arith.CmpI, { predicate: isBound ? "ugt" : "uge", lhs: place, rhs: end }),
      "mg_fail_index",
      given,
      end,
    );
    return place;
  }
}

const FAILS_WHEN = new Map([
  [mg.CheckEqual, "ne"],
  [mg.CheckAtMost, "sgt"],
] as const);

/** Lowers the checks that are about `index` values alone. */
export function lowerChecks(module: Operation, runtime: RuntimeCalls): void {
  for (const op of module.descendants()) {
    const predicate = FAILS_WHEN.get(op.definition as typeof mg.CheckEqual);
    if (!predicate && !mg.Position.is(op)) continue;
    const e = new Emitter(Builder.before(op));
    const [lhs, rhs] = op.operands;
    const checks = new Checks(e, runtime);
    if (predicate)
      checks.failIf(
        e.value(arith.CmpI, { predicate, lhs, rhs }),
        "mg_fail_sizes",
        mg.CheckEqual.view(op).message,
        lhs,
        rhs,
      );
    op.replaceWith(predicate ? [] : [checks.position(lhs, rhs, mg.Position.view(op).bound)]);
  }
}
