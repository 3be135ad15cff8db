import { Builder, type Operation } from "@mountain-goat/ir-core";
import { arith, mg, scf } from "@mountain-goat/ir-core/dialects";
import type { RuntimeCalls } from "../runtime/runtime-calls.ts";

/** Not `cf.assert`, whose message is lost in a pipe and cannot hold the numbers. */
export function lowerChecks(module: Operation, runtime: RuntimeCalls): void {
  for (const op of module.descendants().filter((each) => mg.CheckEqual.is(each))) {
    const { first, second, message } = mg.CheckEqual.view(op);
    const builder = Builder.before(op);
    scf.buildIf(builder, builder.value(arith.CmpI, { predicate: "ne", lhs: first, rhs: second }), [], (b) => {
      runtime.call(b, "mg_fail_sizes", [runtime.location(b), runtime.string(b, message), first, second]);
      return [];
    });
    op.erase();
  }
}
