import { Builder, blockOf, definePass, type Operation, type OpView, unitAttr } from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";
import { Emitter } from "../emit/emitter.ts";
import { type Index, isKnown } from "../emit/index-math.ts";
import { refuseHugeResults } from "../runtime/allocation-limit.ts";
import { dropMarkers, expandOps, holdsGrad } from "./expand.ts";
import { SizeTracker } from "./size-tracker.ts";
import { carriedBy, isAllStatic, isTensor, passedOnBy, tensorFunctions } from "./tensor-code.ts";

/** On a module: every size that an op needs has been checked, so passes may reshape the code freely. */
export const SIZES_CHECKED = "mg.sizes_checked";

/** A maximum, a minimum or the place of one needs something to choose from. */
function checkNotEmpty({ op, input, axis, kind }: OpView<typeof mg.Reduce>, sizes: SizeTracker): void {
  const size = sizes.of(input)[axis];
  if (kind === "sum" || kind === "mean" || (isKnown(size) && size > 0)) return;
  const e = new Emitter(Builder.before(op));
  e.create(mg.CheckAtMost, {
    first: e.index.value(1),
    second: e.index.value(size),
    message: `${kind} needs at least one element`,
  });
}

function insertChecks(op: Operation, sizes: SizeTracker): void {
  refuseHugeResults(op);
  if (mg.Reduce.is(op)) checkNotEmpty(mg.Reduce.view(op), sizes);
  if (isAllStatic(op)) return;
  const check = (first: Index, second: Index, message: string): void => {
    if (first === second) return;
    const e = new Emitter(Builder.before(op));
    e.create(mg.CheckEqual, { first: e.index.value(first), second: e.index.value(second), message });
    sizes.equate(first, second);
  };
  const initial = op.block?.last === op && op.parentOp ? carriedBy(op.parentOp) : [];
  for (const [i, value] of initial.length > 0 ? passedOnBy(blockOf(op)).entries() : []) {
    const before = initial[i];
    if (!isTensor(value) || before?.type !== value.type) continue;
    for (const [axis, size] of sizes.of(value).entries()) {
      check(
        size,
        sizes.of(before as mg.Tensor)[axis],
        `a tensor that a loop carries changes its size in dimension ${axis}`,
      );
    }
  }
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
  if (!holdsGrad(module)) dropMarkers(module);
  for (const func of tensorFunctions(module)) {
    new SizeTracker(insertChecks).run(func);
    expandOps(func);
  }
  module.setAttribute(SIZES_CHECKED, unitAttr);
}

export const checkSizesPass = definePass({
  name: "mg-check-sizes",
  summary: "Write out, as mg.check_equal, what each op needs of its run-time sizes, and expand argmax and argmin",
  needsModule: true,
  run: checkSizes,
});
