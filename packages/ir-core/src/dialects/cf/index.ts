import { type Dialect, opsIn } from "../../define/dialect.ts";
import { canonicalizations } from "./canonicalize.ts";
import * as ops from "./ops.ts";

export * from "./ops.ts";

export const dialect: Dialect = {
  name: "cf",
  summary: "Branches between blocks.",
  ops: opsIn(ops),
  canonicalizations,
};
