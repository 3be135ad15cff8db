import { type Dialect, opsIn } from "../../define/dialect.ts";
import { materializeConstant } from "../arith/constant.ts";
import { canonicalizations } from "./canonicalize.ts";
import * as ops from "./ops.ts";

export * from "./ops.ts";

export const dialect: Dialect = {
  name: "tensor",
  summary: "The shapes and single elements of tensors.",
  ops: opsIn(ops),
  canonicalizations,
  materializeConstant,
};
