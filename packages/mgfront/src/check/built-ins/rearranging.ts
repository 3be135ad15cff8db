import { elementCount, isStatic, sizesCompatible } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { constantOf, shapeOf } from "../../emit/datum.ts";
import { checkAtMost, type Length, lengthsOf, over, product, shapeFrom } from "../../emit/lengths.ts";
import { concat } from "../../emit/parts.ts";
import { contract, type Factor, permute, reshape, transpose } from "../../emit/structure.ts";
import { counted, hint, quoted, reject } from "../../errors.ts";
import { spanning } from "../../syntax/source.ts";
import { builtIn, type CallSite } from "../call-site.ts";
import { staticPositions } from "../indexing.ts";
import { axis, size } from "../numbers.ts";
import { described, type Operand, originNotes, requireWithinLimits, shapeText } from "../operand.ts";

/** Different axes of `owner`. */
function axes({ builder }: CallSite, operands: readonly Operand[], owner: Operand): number[] {
  const chosen: number[] = [];
  for (const operand of operands) {
    const next = axis(builder, operand, owner);
    if (chosen.includes(next)) reject(operand.span, `axis ${next} of ${quoted(owner.span)} is named twice`);
    chosen.push(next);
  }
  return chosen;
}

/** What a size of -1 stands for, beside `others`. */
function remainingLength(site: CallSite, input: mg.Tensor, others: readonly Length[]): Length {
  const { builder } = site;
  const [count, divisor] = [product(builder, lengthsOf(builder, input)), product(builder, others)];
  const besideZero = "a size of -1 cannot stand beside a size of 0";
  if (divisor === 0) reject(site.call, besideZero);
  checkAtMost(builder, 1, divisor, besideZero);
  if (typeof count === "number" && typeof divisor === "number" && count % divisor !== 0) {
    const operand = site.operand(0);
    const reason = `it has ${counted(count, "element")}, which is not a multiple of ${divisor}`;
    reject(site.call, `cannot reshape ${described(operand)}: ${reason}`, ...originNotes(operand));
  }
  return over(builder, count, divisor);
}

function checkReshape(site: CallSite): mg.Tensor {
  const [operand, input, given] = [site.operand(0), site.tensor(0), site.rest(1)];
  const [open, second] = given.filter(({ datum }) => constantOf(datum) === -1);
  if (second) reject(second.span, "only one size may be -1");
  const lengths = given.filter((each) => each !== open).map((each) => size(site.builder, each));
  requireWithinLimits(shapeFrom(lengths), site.call);
  if (open) lengths.splice(given.indexOf(open), 0, remainingLength(site, input, lengths));
  const shape = shapeFrom(lengths);
  const [before, after] = [elementCount(input.type.shape), elementCount(shape)];
  if (isStatic(before) && !sizesCompatible(before, after)) {
    const counts = `it has ${counted(before, "element")}, not ${after}`;
    reject(
      site.call,
      `cannot reshape ${described(operand)} to ${shapeText(shape)}: ${counts}`,
      ...originNotes(operand),
    );
  }
  return reshape(site.builder, input, lengths);
}

function checkPermute(site: CallSite): mg.Tensor {
  const input = site.operand(0);
  const order = axes(site, site.rest(1), input);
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
    paired: axes(site, site.list(at + 1), site.operand(at)),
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

function checkConcat(site: CallSite): mg.Tensor {
  const parts = site.rest(0).slice(0, -1);
  const tensors = parts.map((_, position) => site.tensor(position, 1));
  const last = site.operand(parts.length);
  const along = axis(
    site.builder,
    last,
    parts[0],
    shapeOf(last.datum).length > 0 ? "the axis comes last: 'concat(a, b, 0)'" : undefined,
  );
  const refuse = (a: Operand, b: Operand, reason: string): never =>
    reject(
      site.call,
      `cannot join ${described(a)} and ${described(b)}: ${reason}`,
      ...originNotes(a, b),
      hint(`they may differ only in the size of axis ${along}`),
    );
  const { rank } = tensors[0].type;
  const odd = parts.find(({ datum }) => shapeOf(datum).length !== rank);
  if (odd) refuse(parts[0], odd, "their ranks differ");
  for (let other = 0; other < rank; other++) {
    const sizeIn = ({ datum }: Operand): unknown => shapeOf(datum)[other];
    const fixed = other === along ? [] : parts.filter(({ datum }) => isStatic(shapeOf(datum)[other]));
    const misfit = fixed.find((part) => sizeIn(part) !== sizeIn(fixed[0]));
    if (misfit)
      refuse(fixed[0], misfit, `sizes differ in dimension ${other} (${sizeIn(fixed[0])} vs ${sizeIn(misfit)})`);
  }
  return concat(site.builder, tensors, along);
}

function checkTake(site: CallSite): mg.Tensor {
  const [input, indices] = [site.tensor(0, 1), site.tensor(1)];
  staticPositions(site.builder, site.operand(1), site.operand(0));
  const result = mg.tensorOf([...indices.type.shape, ...input.type.shape.slice(1)]);
  return site.builder.create(mg.Take, { input, indices, result }).result;
}

export const REARRANGING = {
  transpose: builtIn(["a"], (site) => transpose(site.builder, site.tensor(0, 2))),
  reshape: builtIn(["a", "size", "..."], checkReshape),
  permute: builtIn(["a", "axis", "..."], checkPermute),
  contract: builtIn(["a", "(axis, ...)", "b", "(axis, ...)"], checkContract),
  concat: builtIn(["a", "...", "axis"], checkConcat),
  take: builtIn(["a", "indices"], checkTake),
};
