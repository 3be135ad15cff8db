import { type Dialect, opsIn } from "../../define/dialect.ts";
import { canonicalizations } from "./canonicalize.ts";
import * as elementwise from "./elementwise.ts";
import * as memory from "./memory.ts";
import * as program from "./program.ts";
import * as structure from "./structure.ts";

export * from "./elementwise.ts";
export * from "./memory.ts";
export * from "./program.ts";
export * from "./shape-rule.ts";
export * from "./structure.ts";

export const dialect: Dialect = {
  name: "mg",
  summary: "Mountain Goat's operations on whole tensors of f64.",
  ops: opsIn(elementwise, structure, program, memory),
  canonicalizations,
};
