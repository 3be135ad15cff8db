import { type Dialect, opsIn } from "../../define/dialect.ts";
import { materializeConstant } from "../arith/constant.ts";
import * as branches from "./branches.ts";
import { canonicalizations } from "./canonicalize.ts";
import * as loops from "./loops.ts";
import * as parallel from "./parallel.ts";

export * from "./branches.ts";
export * from "./loops.ts";
export * from "./parallel.ts";

export const dialect: Dialect = {
  name: "scf",
  summary: "Loops and branches that hold their bodies as regions.",
  ops: opsIn(branches, loops, parallel),
  canonicalizations,
  materializeConstant,
};
