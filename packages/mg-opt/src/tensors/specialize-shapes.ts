import {
  Builder,
  DenseArrayAttr,
  DYNAMIC,
  definedBy,
  definePass,
  denseArrayAttr,
  eraseDeadOps,
  i32,
  index,
  isStaticShape,
  type Operation,
  SEGMENT_SIZES,
  sameElements,
  type Value,
} from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";
import { shapeOf } from "../emit/buffers.ts";
import { type Index, isKnown } from "../emit/index-math.ts";
import { isTooLarge } from "../runtime/allocation-limit.ts";
import { checkSizes } from "./check-sizes.ts";
import { SizeTracker } from "./size-tracker.ts";
import { isAllStatic, isTensor, tensorFunctions } from "./tensor-code.ts";

/** The tensor, in a type that says all that is known of its sizes. */
function refined(value: Value, user: Operation, sizes: SizeTracker): Value {
  if (!isTensor(value)) return value;
  const known = sizes.of(value);
  const type = value.type.with(shapeOf(known));
  let source: Value = value;
  for (
    let cast = definedBy(source, tensor.Cast);
    cast && isTensor(cast.source);
    cast = definedBy(source, tensor.Cast)
  ) {
    source = cast.source;
    if (source.type === type) return source;
  }
  if (value.type === type) return value;
  const cast = Builder.before(user).value(tensor.Cast, { source: value, result: type });
  sizes.set(cast, known);
  return cast;
}

function isSound(op: Operation): boolean {
  const rule = mg.shapeRuleOf(op);
  return rule !== undefined && mg.violation(rule, (op.results[0] as mg.Tensor).type.shape) === undefined;
}

function refineOp(op: Operation, sizes: SizeTracker): void {
  const [result, before] = [op.results[0] as mg.Tensor, op.operands];
  const declared = result.type;
  const ruled = sizes.ruledSizes(op) ?? [];
  const known = declared.shape.map((size, axis): Index => (size === DYNAMIC ? ruled[axis] : size));
  const takesSizes = op.definition.operands.at(-1)?.name === "sizes";
  const others = before.slice(
    0,
    before.length - (takesSizes ? declared.shape.filter((size) => size === DYNAMIC).length : 0),
  );
  const given = takesSizes ? known.flatMap((size) => (isKnown(size) ? [] : [size])) : [];
  const segments = op.attributes[SEGMENT_SIZES];
  op.setOperands([...others.map((operand) => refined(operand, op, sizes)), ...given]);
  if (segments instanceof DenseArrayAttr && takesSizes)
    op.setAttribute(SEGMENT_SIZES, denseArrayAttr(i32, segments.numbers.with(-1, given.length)));
  result.type = declared.with(shapeOf(known));
  if (known.some((size) => isKnown(size) && size < 0) || isTooLarge(result.type.shape) || !isSound(op)) {
    // A check in front of this op will stop the program, and must do so only when it runs.
    op.setOperands(before);
    if (segments) op.setAttribute(SEGMENT_SIZES, segments);
    result.type = declared;
  } else if (!sameElements(result.type.shape, declared.shape)) {
    const cast = Builder.after(op).create(tensor.Cast, { source: result, result: declared });
    result.replaceUsesWith(cast.result, (use) => use.owner !== cast.op);
    sizes.set(cast.result, known);
  }
}

function specialize(op: Operation, sizes: SizeTracker): void {
  const check = mg.CheckEqual.match(op);
  if (check) {
    if (sizes.resolve(check.first, op) === sizes.resolve(check.second, op)) op.erase();
    return;
  }
  if (mg.shapeRuleOf(op) && !isAllStatic(op)) refineOp(op, sizes);
  else if (mg.shapeRuleOf(op) || mg.Print.is(op) || mg.PrintItem.is(op)) {
    for (const use of op.uses) if (definedBy(use.value, tensor.Cast)) use.set(refined(use.value, op, sizes));
  }
}

/** Long programs tend to be static throughout, and then there is nothing to do. */
function mentionsSizes(owner: Operation): boolean {
  let found = false;
  owner.walk((op) => {
    found ||= op.uses.some(
      ({ value }) => value.type === index || (isTensor(value) && !isStaticShape(value.type.shape)),
    );
  });
  return found;
}

/** For a function whose sizes have been checked. */
export function specializeShapes(func: Operation): void {
  new SizeTracker(specialize).run(func);
  eraseDeadOps(func);
}

export const specializeShapesPass = definePass({
  name: "mg-specialize-shapes",
  summary: "Replace each ? that can be known by its size, and drop the checks that cannot fail",
  needsModule: true,
  run(module) {
    checkSizes(module);
    tensorFunctions(module).filter(mentionsSizes).forEach(specializeShapes);
  },
});
