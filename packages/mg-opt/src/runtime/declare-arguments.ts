import { Builder, definePass, type Operation, type Registry, SymbolTable, type Value } from "@mountain-goat/ir-core";
import { arith, func, mg } from "@mountain-goat/ir-core/dialects";
import { isTensorCode } from "../tensors/tensor-code.ts";
import { RuntimeCalls } from "./runtime-calls.ts";

const spell = ({ type }: mg.Tensor): string => (type.rank === 0 ? "scalar" : `tensor[${type.shape.join("x")}]`);

/** A `main` that is already lowered, or that takes C's arguments itself, is left alone. */
export function declareArguments(module: Operation, registry: Registry): void {
  const symbols = new SymbolTable(module);
  const main = func.Func.match(symbols.lookup("main"));
  if (!main?.body.first || main.function_type.inputs.length > 0 || symbols.lookup("mg_parse_arguments")) return;
  if (!module.regions[0].entry.ops.some(isTensorCode)) return;
  const runtime = new RuntimeCalls(symbols, registry);
  const b = Builder.atStart(main.body.first, main.op.location);
  const text = (bytes = ""): Value => runtime.string(b, bytes);
  for (const op of module.descendants()) {
    if (mg.Output.is(op)) runtime.call(b, "mg_declare_output", [text(mg.Output.view(op).name)]);
    if (!mg.Input.is(op)) continue;
    const { name, result, spelling = spell(result), fallback } = mg.Input.view(op);
    runtime.call(b, "mg_declare_input", [
      text(name),
      text(spelling),
      arith.indexConstant(b, result.type.rank),
      text(fallback),
    ]);
  }
  runtime.call(b, "mg_parse_arguments", []);
}

export const declareArgumentsPass = definePass({
  name: "mg-declare-arguments",
  summary: "Make main start by handing the runtime its table of inputs and outputs",
  needsModule: true,
  run: (module, _, { registry }) => declareArguments(module, registry),
});
