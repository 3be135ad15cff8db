import { describe, expect, test } from "vitest";
import { output } from "../../../e2e/support/tools.ts";
import { printOp, terminator } from "../src/index.ts";
import { read, registry, samples } from "./support.ts";

const OURS_ALONE = ["mg"];
/** These are in newer-text.test.ts. */
const NEWER_THAN_19 = ["llvm.intr.tan", "llvm.intr.tanh", "llvm.intr.atan2"];

/** A terminator may be left out of the text, and its location with it. */
const locationsIn = (module) => module.descendants().flatMap((op) => (op.has(terminator) ? [] : op.location));

test.for([...registry.dialects.keys()])("every op of %s has a sample", (dialect) => {
  const missing = new Set(registry.dialects.get(dialect).ops.map(({ name }) => name));
  read(samples.find(({ name }) => name === dialect)?.text ?? "").walk((op) => missing.delete(op.name));
  expect([...missing].filter((name) => !NEWER_THAN_19.includes(name))).toEqual([]);
});

describe.for([
  { form: "custom", flags: [], options: {} },
  { form: "generic", flags: ["--mlir-print-op-generic"], options: { generic: true } },
])("the $form form", ({ flags, options }) => {
  test.for(samples.filter(({ name }) => !OURS_ALONE.includes(name)))("of $name is MLIR's", ({ text }) => {
    expect(`${printOp(read(text), options)}\n`).toBe(output("mlir-opt-19", flags, { stdin: text }));
  });

  test.for(samples)("of $name reads back as the same IR", ({ text }) => {
    const module = read(text);
    const again = read(printOp(module, { ...options, debugInfo: true }));
    expect(printOp(again)).toBe(printOp(module));
    expect(locationsIn(again)).toEqual(locationsIn(module));
  });
});
