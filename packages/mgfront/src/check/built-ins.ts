import { elementCount, isStatic, sizesCompatible } from "@mountain-goat/ir-core";
import type { mg } from "@mountain-goat/ir-core/dialects";
import { shapeOf } from "../emit/datum.ts";
import { type UnaryName, unary } from "../emit/elementwise.ts";
import { contract, type Factor, permute, reduce, reshape, transpose } from "../emit/structure.ts";
import { counted, hint, quoted, reject } from "../errors.ts";
import { spanning } from "../syntax/source.ts";
import type { Callable, CallSite } from "./call-site.ts";
import { described, type Operand, originNotes, requireWithinLimits, shapeText } from "./operand.ts";
import { elementwise } from "./operators.ts";

/** A last parameter of `...` stands for any number more. */
function builtIn(parameters: readonly string[], apply: Callable["apply"]): Callable {
  const { length } = parameters;
  return {
    arity: parameters.at(-1) === "..." ? [length - 1, Number.POSITIVE_INFINITY] : [length, length],
    usage: (name) => hint(`call it as '${name}(${parameters.join(", ")})'`),
    apply,
  };
}

function wholeNumber(operand: Operand, what: string): number {
  const { datum, span } = operand;
  if (typeof datum !== "number") {
    reject(span, `${what} must be a number, but got ${described(operand)}`, ...originNotes(operand));
  }
  // Adding 0 turns -0 into 0.
  return Number.isInteger(datum) ? datum + 0 : reject(span, `${what} must be a whole number, but got ${datum}`);
}

function size(operand: Operand): number {
  const value = wholeNumber(operand, "a size");
  return value >= 1 ? value : reject(operand.span, `a size must be at least 1, but got ${value}`);
}

/** Different axes of `owner`. */
function axes(operands: readonly Operand[], owner: Operand): number[] {
  const rank = shapeOf(owner.datum).length;
  const chosen: number[] = [];
  for (const operand of operands) {
    const axis = wholeNumber(operand, "an axis");
    if (axis < 0 || axis >= rank) {
      const advice = rank > 0 && `its axes are numbered from 0 to ${rank - 1}`;
      reject(operand.span, `${described(owner)} has no axis ${axis}`, ...originNotes(owner), hint(advice));
    }
    if (chosen.includes(axis)) reject(operand.span, `axis ${axis} of ${quoted(owner.span)} is named twice`);
    chosen.push(axis);
  }
  return chosen;
}

function checkReshape(site: CallSite): mg.Tensor {
  const input = site.operand(0);
  const shape = site.rest(1).map(size);
  requireWithinLimits(shape, site.call);
  const [before, after] = [elementCount(shapeOf(input.datum)), elementCount(shape)];
  if (isStatic(before) && before !== after) {
    const counts = `it has ${counted(before, "element")}, not ${after}`;
    reject(site.call, `cannot reshape ${described(input)} to ${shapeText(shape)}: ${counts}`, ...originNotes(input));
  }
  return reshape(site.builder, site.tensor(0), shape);
}

function checkPermute(site: CallSite): mg.Tensor {
  const input = site.operand(0);
  const order = axes(site.rest(1), input);
  const rank = shapeOf(input.datum).length;
  if (order.length !== rank) {
    const message = `'permute' needs all ${rank} axes of ${described(input)}, but got ${order.length}`;
    reject(site.call, message, ...originNotes(input));
  }
  return permute(site.builder, site.tensor(0), order);
}

function checkContract(site: CallSite): mg.Tensor {
  const factor = (at: number): Factor => ({
    tensor: site.tensor(at),
    paired: axes(site.list(at + 1), site.operand(at)),
  });
  const [a, b, lhs, rhs] = [factor(0), factor(2), site.operand(0), site.operand(2)];
  if (a.paired.length !== b.paired.length) {
    const [left, right] = [counted(a.paired.length, "axis", "axes"), b.paired.length];
    const lists = spanning(site.call.args[1], site.call.args[3]);
    reject(lists, `cannot pair ${left} of ${quoted(lhs.span)} with ${right} of ${quoted(rhs.span)}`);
  }
  for (const [pair, i] of a.paired.entries()) {
    const k = b.paired[pair];
    const [first, second] = [a.tensor.type.shape[i], b.tensor.type.shape[k]];
    if (sizesCompatible(first, second)) continue;
    reject(
      site.call,
      `cannot pair axis ${i} of ${described(lhs)} with axis ${k} of ${described(rhs)}: sizes differ (${first} vs ${second})`,
      ...originNotes(lhs, rhs),
    );
  }
  return contract(site.builder, a, b);
}

const mapping = (name: UnaryName): Callable =>
  builtIn(["a"], (site) => unary(site.builder, name, site.operand(0).datum));

/** Along the last axis for a `fromEnd` of 1, and the one before it for 2. */
const reduction = (kind: mg.Reduction, fromEnd: number): Callable =>
  builtIn(["a"], (site) => {
    const input = site.tensor(0, fromEnd);
    return reduce(site.builder, input, kind, input.type.rank - fromEnd);
  });

export const BUILT_INS: ReadonlyMap<string, Callable> = new Map(
  Object.entries({
    relu: mapping("relu"),
    exp: mapping("exp"),
    sqrt: mapping("sqrt"),
    log: mapping("log"),
    ge: builtIn(["a", "b"], (site) => elementwise("ge")(site.builder, site.operand(0), site.operand(1), site.call)),
    row_sum: reduction("sum", 1),
    row_max: reduction("max", 1),
    row_mean: reduction("mean", 1),
    col_sum: reduction("sum", 2),
    col_max: reduction("max", 2),
    col_mean: reduction("mean", 2),
    transpose: builtIn(["a"], (site) => transpose(site.builder, site.tensor(0, 2))),
    reshape: builtIn(["a", "size", "..."], checkReshape),
    permute: builtIn(["a", "axis", "..."], checkPermute),
    contract: builtIn(["a", "(axis, ...)", "b", "(axis, ...)"], checkContract),
  }),
);
