import { mg } from "@mountain-goat/ir-core/dialects";
import { asTensor, cast, type Datum, shapeOf } from "../emit/datum.ts";
import { call } from "../emit/module.ts";
import { hint, quoted, reject } from "../errors.ts";
import { locationOf } from "../syntax/source.ts";
import type { Extern } from "../syntax/tree.ts";
import type { Callable, CallSite } from "./call-site.ts";
import type { Session } from "./frame.ts";
import { fitArguments, requireDistinct, usageOf } from "./parameters.ts";
import { Dimensions, sizesByName, writtenShape } from "./types.ts";

/** Gives the result the sizes that its type names. */
function fitResult(
  { builder, call }: CallSite,
  { parameters, result }: Extern,
  args: readonly Datum[],
  datum: Datum,
): Datum {
  const known = new Map<string, Datum>();
  for (const [position, { name, type }] of parameters.entries()) {
    if (shapeOf(args[position]).length === 0) known.set(name.text, args[position]);
    const sizes = type ? sizesByName(builder, type, args[position], (text) => known.has(text)) : [];
    for (const [{ text }, size] of sizes) known.set(text, size);
  }
  const refuse = (words: string): never => reject(call, `the result of ${quoted(call.callee)} cannot be ${words}`);
  return new Dimensions(builder, (text) => known.get(text)).fit({ datum, span: call }, result, refuse);
}

export function checkExtern(extern: Extern, { log, emitter, flow }: Session): Callable {
  requireDistinct(extern.parameters, log);
  const shapes = extern.parameters.map(({ name, type }) => {
    const advice = hint("an 'extern' function has one signature for all its calls");
    return type ? writtenShape(type) : reject(name, `parameter ${quoted(name)} needs a type`, advice);
  });
  const { name, result } = extern;
  const callee = emitter.addExtern(
    name.text,
    locationOf(name),
    shapes.map(mg.tensorOf),
    mg.tensorOf(writtenShape(result)),
  );
  flow.add(callee);
  return {
    ...usageOf(extern),
    def: extern,
    apply(site) {
      const { builder } = site;
      const args = fitArguments(site, extern.parameters);
      const inputs = args?.map((datum, position) => cast(builder, asTensor(builder, datum), shapes[position]));
      return args && inputs && fitResult(site, extern, args, call(builder, callee, inputs)[0]);
    },
  };
}
