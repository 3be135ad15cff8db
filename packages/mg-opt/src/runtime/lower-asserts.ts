import { Builder, definePass, i1, type Operation, SymbolTable } from "@mountain-goat/ir-core";
import { cf, func, llvm } from "@mountain-goat/ir-core/dialects";
import { addOwnFunction } from "../tensors/seal-symbols.ts";
import { RuntimeCalls } from "./runtime-calls.ts";

/** A function of its own, so that its branch suits structured and unstructured callers alike. */
function addAssertFunction(runtime: RuntimeCalls, user: Operation): string {
  const { op, name, body } = addOwnFunction(runtime.symbols, "assert", user, [i1, llvm.ptr, llvm.ptr]);
  const [condition, location, message] = body.arguments;
  const [falseDest, trueDest] = [op.regions[0].addBlock(), op.regions[0].addBlock()];
  Builder.atEnd(body).create(cf.CondBranch, { condition, trueDest, falseDest });
  runtime.call(Builder.atEnd(falseDest), "mg_fail", [location, message]);
  for (const block of [falseDest, trueDest]) Builder.atEnd(block).create(func.Return, {});
  return name;
}

export const lowerAssertToStderr = definePass({
  name: "mg-lower-assert-to-stderr",
  summary: "Make each cf.assert report on standard error, with its location, after all earlier output",
  needsModule: true,
  run(module, _, { registry }) {
    const runtime = new RuntimeCalls(new SymbolTable(module), registry);
    let callee: string | undefined;
    for (const { op, arg, msg } of module.descendants().flatMap((each) => cf.Assert.match(each) ?? [])) {
      callee ??= addAssertFunction(runtime, op);
      const b = Builder.before(op);
      b.create(func.Call, { callee, args: [arg, runtime.location(b), runtime.string(b, msg)], results: [] });
      op.erase();
    }
  },
});
