import { type Dialect, opsIn } from "../../define/dialect.ts";
import { named } from "../../rewrite/pattern.ts";
import * as ops from "./ops.ts";

export * from "./ops.ts";
export * from "./signature.ts";

export const dialect: Dialect = {
  name: "func",
  summary: "Functions and calls.",
  ops: opsIn(ops),
  canonicalizations: named({ callKnownFunctionDirectly: ops.callKnownFunctionDirectly }),
};
