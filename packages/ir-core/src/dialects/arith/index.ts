import { type Dialect, opsIn } from "../../define/dialect.ts";
import { canonicalizations } from "./canonicalize.ts";
import * as casts from "./casts.ts";
import * as compare from "./compare.ts";
import { Constant, materializeConstant } from "./constant.ts";
import { fastMathEnum, overflowEnum } from "./flags.ts";
import * as float from "./float.ts";
import * as integer from "./integer.ts";

export * from "./casts.ts";
export * from "./compare.ts";
export * from "./constant.ts";
export * from "./flags.ts";
export * from "./float.ts";
export * from "./folding.ts";
export * from "./integer.ts";

export const dialect: Dialect = {
  name: "arith",
  summary: "Integer and floating-point arithmetic, on scalars or element by element.",
  ops: [Constant, ...opsIn(integer, float, compare, casts)],
  attributes: [fastMathEnum, overflowEnum],
  canonicalizations,
  materializeConstant,
};
