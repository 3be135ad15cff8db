// What the host's ops share: each may wait for tokens, and may give one in place of finishing.
import type { Syntax } from "../../define/op-spec.ts";
import { exactly, optionalValue, variadic } from "../../define/value-specs.ts";
import type { Value } from "../../ir/value.ts";
import { asyncToken } from "./attributes.ts";

export const dependencies = { asyncDependencies: variadic(exactly(asyncToken)) };
export const token = { asyncToken: optionalValue(exactly(asyncToken)) };

export const ASYNC = "custom<Async>($asyncDependencies)";

/** `async [%a, %b]`, either part of which may be left out. */
export const Async: Syntax<{ asyncToken: Value | undefined; asyncDependencies: readonly Value[] }> = {
  parse(parser, state) {
    const isAsync = parser.accept("async");
    if (isAsync && state.resultCount === 0) state.fail(parser, "needs to be named when marked 'async'");
    state.types.asyncToken = isAsync ? [asyncToken] : [];
    state.operands.asyncDependencies = parser.at("[") ? parser.list("[", "]", () => parser.operand()) : [];
  },
  print(printer, view) {
    const awaited = view.asyncDependencies.length > 0 && `[${printer.spell(view.asyncDependencies)}]`;
    printer.write([view.asyncToken && "async", awaited].filter(Boolean).join(" "));
  },
};
