import { Builder, definePass, isStaticShape, type Operation, unitAttr } from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";
import { Emitter } from "../emit/emitter.ts";
import type { Index } from "../emit/index-math.ts";
import { SizeTracker } from "./size-tracker.ts";
import { isTensor, tensorFunctions } from "./tensor-code.ts";

/** On a module: every size that an op needs has been checked, so passes may reshape the code freely. */
export const SIZES_CHECKED = "mg.sizes_checked";

const isStatic = (op: Operation): boolean =>
  [...op.operands, ...op.results].every((value) => isTensor(value) && isStaticShape(value.type.shape));

function insertChecks(op: Operation, sizes: SizeTracker): void {
  if (isStatic(op)) return;
  const check = (first: Index, second: Index, message: string): void => {
    if (first === second) return;
    const e = new Emitter(Builder.before(op));
    e.create(mg.CheckEqual, { first: e.index.value(first), second: e.index.value(second), message });
    sizes.equate(first, second);
  };
  const rule = mg.shapeRuleOf(op);
  for (const { first, second, what, where } of typeof rule === "object" ? (rule.requires ?? []) : []) {
    check(
      sizes.resolve(first, op),
      sizes.resolve(second, op),
      `${op.name}: ${what} differ at runtime${where ? ` ${where}` : ""}`,
    );
  }
  for (const [axis, actual] of sizes.ruledSizes(op)?.entries() ?? []) {
    const { shape } = (op.results[0] as mg.Tensor).type;
    const subject = tensor.Cast.is(op) ? "a value" : `${op.name}: the result`;
    const declared = shape[axis];
    if (declared !== "?")
      check(actual, declared, `${subject} does not fit the type tensor[${shape.join("x")}] in dimension ${axis}`);
  }
}

export function checkSizes(module: Operation): void {
  if (module.attributes[SIZES_CHECKED]) return;
  for (const func of tensorFunctions(module)) new SizeTracker(insertChecks).run(func);
  module.setAttribute(SIZES_CHECKED, unitAttr);
}

export const checkSizesPass = definePass({
  name: "mg-check-sizes",
  summary: "Write out, as mg.check_equal, what each op needs of its run-time sizes",
  needsModule: true,
  run: checkSizes,
});
