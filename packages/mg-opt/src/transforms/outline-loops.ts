import {
  Builder,
  constantOf,
  definePass,
  integerOption,
  type Operation,
  printOp,
  SymbolTable,
  typesOf,
  type Value,
} from "@mountain-goat/ir-core";
import { affine, func } from "@mountain-goat/ir-core/dialects";
import { addOwnFunction, keepOutOfLine } from "../tensors/seal-symbols.ts";
import { blocksOf, capturedBy } from "../tensors/tensor-code.ts";

/** Makes a function of the nest, or finds the one that an equal nest made, and calls it instead. */
function outline(nest: Operation, symbols: SymbolTable, names: Map<string, string>): void {
  const captured = capturedBy(nest);
  const args = captured.filter((value) => !constantOf(value));
  const results = typesOf(nest.results);
  const { op, name, body } = addOwnFunction(symbols, "nest", nest, typesOf(args), results);
  const inner = new Map<Value, Value>(args.map((value, i) => [value, body.arguments[i]]));
  const b = Builder.atEnd(body);
  for (const { definingOp } of captured.filter((value) => !inner.has(value)))
    if (definingOp) b.clone(definingOp, inner);
  b.create(func.Return, { values: b.clone(nest, inner).results });
  keepOutOfLine(op);
  const key = printOp(op, { generic: true, localScope: true }).replace(`"${name}"`, "");
  const callee = names.get(key) ?? name;
  names.set(key, callee);
  if (callee !== name) symbols.erase(op);
  nest.replaceWith(Builder.before(nest).create(func.Call, { callee, args, results }).results);
}

export const outlineLoops = definePass({
  name: "mg-outline-loops",
  summary: "Move the affine nests of long functions into functions, which equal nests share",
  options: { minLoops: integerOption("Leave alone a function that has fewer nests than this", 32) },
  needsModule: true,
  run(module, { minLoops }) {
    const symbols = new SymbolTable(module);
    const names = new Map<string, string>();
    for (const owner of module.regions[0].entry.ops.filter((op) => func.Func.is(op))) {
      const nests = blocksOf(owner).flatMap((block) => block.ops.filter((op) => affine.For.is(op)));
      if (nests.length >= minLoops) for (const nest of nests) outline(nest, symbols, names);
    }
  },
});
