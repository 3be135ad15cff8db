// The built-ins that read sizes, and those that make tensors from them.
import { asScalar, type Length, lengthOf, lengthsOf, product, shapeFrom } from "../../emit/lengths.ts";
import { eye, filled, iota, normal, uniform } from "../../emit/making.ts";
import { builtIn, type Callable, type CallSite } from "../call-site.ts";
import { axis, size, wholeNumber } from "../numbers.ts";
import { requireWithinLimits } from "../operand.ts";

function sizesFrom(site: CallSite, position: number): Length[] {
  const lengths = site.rest(position).map((operand) => size(site.builder, operand));
  requireWithinLimits(shapeFrom(lengths), site.call);
  return lengths;
}

const sizeFromEnd = (fromEnd: number): Callable =>
  builtIn(["a"], (site) => {
    const input = site.tensor(0, 2);
    return asScalar(site.builder, lengthOf(site.builder, input, input.type.rank - fromEnd));
  });

const filledWith = (value: number): Callable =>
  builtIn(["size", "..."], (site) => filled(site.builder, value, sizesFrom(site, 0)));

const random = (make: typeof uniform): Callable =>
  builtIn(["seed", "[size]", "..."], (site) => {
    wholeNumber(site.builder, site.operand(0), "a seed");
    return make(site.builder, site.tensor(0), sizesFrom(site, 1));
  });

export const SIZES = {
  size: builtIn(["a", "[axis]"], (site) => {
    const { builder } = site;
    const [input, [owner, given]] = [site.tensor(0), site.rest(0)];
    const lengths = given ? [lengthOf(builder, input, axis(builder, given, owner))] : lengthsOf(builder, input);
    return asScalar(builder, product(builder, lengths));
  }),
  rows: sizeFromEnd(2),
  cols: sizeFromEnd(1),
  zeros: filledWith(0),
  ones: filledWith(1),
  zeros_like: builtIn(["a"], (site) => filled(site.builder, 0, lengthsOf(site.builder, site.tensor(0)))),
  eye: builtIn(["n"], (site) => eye(site.builder, sizesFrom(site, 0)[0])),
  range: builtIn(["n"], (site) => iota(site.builder, sizesFrom(site, 0)[0])),
  rand: random(uniform),
  randn: random(normal),
};
