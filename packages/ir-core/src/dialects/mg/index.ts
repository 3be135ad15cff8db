import { type Dialect, opsIn } from "../../define/dialect.ts";
import { DenseElementsAttr } from "../../ir/dense.ts";
import * as arith from "../arith/index.ts";
import { canonicalizations } from "./canonicalize.ts";
import * as derivatives from "./derivatives.ts";
import * as elementwise from "./elementwise.ts";
import * as indexing from "./indexing.ts";
import * as memory from "./memory.ts";
import * as program from "./program.ts";
import * as structure from "./structure.ts";

export * from "./derivatives.ts";
export * from "./elementwise.ts";
export * from "./indexing.ts";
export * from "./memory.ts";
export * from "./program.ts";
export * from "./shape-rule.ts";
export * from "./structure.ts";

export const dialect: Dialect = {
  name: "mg",
  summary: "Mountain Goat's operations on whole tensors of f64.",
  ops: opsIn(elementwise, structure, indexing, derivatives, program, memory),
  canonicalizations,
  materializeConstant: (builder, value) =>
    value instanceof DenseElementsAttr ? builder.value(program.Constant, { value }) : arith.constant(builder, value),
};
