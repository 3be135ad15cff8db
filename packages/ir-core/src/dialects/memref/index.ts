import { type Dialect, opsIn } from "../../define/dialect.ts";
import { materializeConstant } from "../arith/constant.ts";
import * as access from "./access.ts";
import * as buffers from "./buffers.ts";
import { canonicalizations } from "./canonicalize.ts";
import * as reshapes from "./reshapes.ts";
import * as views from "./views.ts";

export * from "./access.ts";
export * from "./buffers.ts";
export * from "./reshapes.ts";
export * from "./views.ts";

export const dialect: Dialect = {
  name: "memref",
  summary: "Memory with a shape, and views of it.",
  ops: opsIn(access, buffers, reshapes, views),
  canonicalizations,
  materializeConstant,
};
