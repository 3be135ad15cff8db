import { type Dialect, opsIn } from "../../define/dialect.ts";
import { materializeConstant } from "../arith/constant.ts";
import { canonicalizations } from "./canonicalize.ts";
import * as control from "./control.ts";
import * as memory from "./memory.ts";
import * as parallel from "./parallel.ts";
import * as values from "./values.ts";

export { type Application, operandFor, Variables } from "./application.ts";
export * from "./control.ts";
export * from "./memory.ts";
export * from "./parallel.ts";
export { simplified, simplifiedBound } from "./simplify.ts";
export { Validity } from "./validity.ts";
export * from "./values.ts";

export const dialect: Dialect = {
  name: "affine",
  summary: "Loops and accesses whose bounds and subscripts are affine, so that they can be analysed.",
  ops: opsIn(control, memory, parallel, values),
  canonicalizations,
  materializeConstant,
};
