import { parseModule, parseStep, printOp, runPasses, verify } from "@mountain-goat/ir-core";
import { standardRegistry } from "@mountain-goat/ir-core/dialects";
import { PASS_GROUPS } from "../../src/passes.ts";

const registry = standardRegistry();
const passesByName = new Map(PASS_GROUPS["Loop passes"].map((pass) => [pass.name, pass]));

export function parse(text) {
  const module = parseModule(text, { registry, file: "test.mlir", allowUnregistered: true });
  verify(module);
  return module;
}

/** Runs passes, each written `name` or `name a=1 b=2`, and gives their remarks. */
export function apply(root, ...passes) {
  const remarks = [];
  const steps = passes
    .map((pass) => pass.split(/ (.*)/))
    .map(([name, options = ""]) => parseStep(passesByName.get(name), options));
  runPasses(root, steps, { registry, report: ({ message }) => remarks.push(message), verifyEach: false });
  return remarks;
}

export function optimise(text, ...passes) {
  const module = parse(text);
  const remarks = apply(module, ...passes);
  return { remarks, text: printOp(module, { localScope: true }) };
}
