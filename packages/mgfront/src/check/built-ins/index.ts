import { mg } from "@mountain-goat/ir-core/dialects";
import type { Datum } from "../../emit/datum.ts";
import { type BinaryName, UNARY, type UnaryName, unary, where } from "../../emit/elementwise.ts";
import { stretchWarning } from "../../lint/stretching.ts";
import { builtIn, type Callable, type CallSite } from "../call-site.ts";
import { checkGrad } from "../grad.ts";
import { elementwise, requireStretch } from "../operators.ts";
import { REARRANGING } from "./rearranging.ts";
import { REDUCTIONS } from "./reductions.ts";
import { SIZES } from "./sizes.ts";

const mappings = (Object.keys(UNARY) as UnaryName[])
  .filter((name) => name !== "neg")
  .map((name) => [name, builtIn(["a"], (site) => unary(site.builder, name, site.operand(0).datum))] as const);

/** An elementwise function of several operands. */
const stretching = (parameters: readonly string[], apply: (site: CallSite) => Datum): Callable =>
  builtIn(parameters, (site) => {
    const result = apply(site);
    site.frame.session.log.warn(stretchWarning(site.rest(0), result, site.call));
    return result;
  });

const pairwise = (name: BinaryName, verb: string, parameters: readonly string[] = ["a", "b"]): Callable =>
  stretching(parameters, (site) => elementwise(name, verb)(site.builder, site.operand(0), site.operand(1), site.call));

export const BUILT_INS: ReadonlyMap<string, Callable> = new Map([
  ...mappings,
  ...Object.entries({
    ge: pairwise("ge", "compare"),
    maximum: pairwise("maximum", "compare"),
    minimum: pairwise("minimum", "compare"),
    atan2: pairwise("atan2", "combine", ["y", "x"]),
    where: stretching(["condition", "a", "b"], (site) => {
      const operands = site.rest(0);
      requireStretch("combine", operands, site.call);
      return where(
        site.builder,
        operands.map(({ datum }) => datum),
      );
    }),
    grad: builtIn(["y", "name", "..."], checkGrad),
    stop_grad: builtIn(["a"], (site) => site.builder.create(mg.StopGrad, { input: site.tensor(0) }).result),
    ...REDUCTIONS,
    ...REARRANGING,
    ...SIZES,
  }),
]);
