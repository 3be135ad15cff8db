import { mg } from "@mountain-goat/ir-core/dialects";
import { shapeOf } from "../../emit/datum.ts";
import { dropAxes, flattened, reduce } from "../../emit/structure.ts";
import { excerpt, quoted, reject } from "../../errors.ts";
import { builtIn, type Callable, type CallSite } from "../call-site.ts";
import { axis } from "../numbers.ts";
import { described, originNotes } from "../operand.ts";

function checkedReduce(site: CallSite, input: mg.Tensor, kind: mg.Reduction, along: number): mg.Tensor {
  if (input.type.shape[along] === 0 && kind !== "sum" && kind !== "mean") {
    const operand = site.operand(0);
    const message = `${quoted(site.call.callee)} needs at least one element, but got ${described(operand)}`;
    reject(site.call, message, ...originNotes(operand));
  }
  return reduce(site.builder, input, kind, along);
}

/** `max(a, b)` is a habit from other languages. */
function adviceForAxis(site: CallSite, kind: mg.Reduction): string | undefined {
  const [a, b] = site.rest(0);
  const looksPairwise = shapeOf(a.datum).length === 0 || typeof b.datum !== "number" || !Number.isInteger(b.datum);
  if (!looksPairwise || (kind !== "max" && kind !== "min")) return undefined;
  return `'${kind}' reduces along an axis; to compare two values, write '${kind}imum(${excerpt(a.span)}, ${excerpt(b.span)})'`;
}

const dropping = (kind: mg.Reduction): Callable =>
  builtIn(["a", "[axis]"], (site) => {
    const { builder } = site;
    const [owner, given] = site.rest(0);
    const along = given ? axis(builder, given, owner, adviceForAxis(site, kind)) : 0;
    const input = given ? site.tensor(0) : flattened(builder, site.tensor(0));
    return dropAxes(builder, checkedReduce(site, input, kind, along), [along]);
  });

/** Along the last axis for a `fromEnd` of 1, and the one before it for 2. */
const keeping = (kind: mg.Reduction, fromEnd: number): Callable =>
  builtIn(["a"], (site) => {
    const input = site.tensor(0, fromEnd);
    return checkedReduce(site, input, kind, input.type.rank - fromEnd);
  });

export const REDUCTIONS: Record<string, Callable> = {
  ...Object.fromEntries(mg.REDUCTIONS.map((kind) => [kind, dropping(kind)])),
  row_sum: keeping("sum", 1),
  row_max: keeping("max", 1),
  row_mean: keeping("mean", 1),
  col_sum: keeping("sum", 2),
  col_max: keeping("max", 2),
  col_mean: keeping("mean", 2),
  cumsum: builtIn(["a", "axis"], (site) => {
    const [input, along] = [site.tensor(0), axis(site.builder, site.operand(1), site.operand(0))];
    return site.builder.create(mg.Cumsum, { input, axis: along, reverse: false, result: input.type }).result;
  }),
  argsort: builtIn(["a"], (site) => {
    const input = site.tensor(0, 1);
    return site.builder.create(mg.Argsort, { input, result: input.type }).result;
  }),
};
