import { type Dialect, opsIn } from "../../define/dialect.ts";
import { materializeConstant } from "../arith/constant.ts";
import * as ops from "./ops.ts";

export * from "./ops.ts";

export const dialect: Dialect = {
  name: "math",
  summary: "The functions of a mathematics library, on scalars or element by element.",
  ops: opsIn(ops),
  materializeConstant,
};
