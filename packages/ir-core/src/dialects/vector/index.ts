import { type Dialect, opsIn } from "../../define/dialect.ts";
import { materializeConstant } from "../arith/constant.ts";
import { canonicalizations } from "./canonicalize.ts";
import * as memory from "./memory.ts";
import * as positions from "./positions.ts";
import * as print from "./print.ts";
import * as transfers from "./transfers.ts";
import * as values from "./values.ts";

export * from "./memory.ts";
export * from "./positions.ts";
export * from "./print.ts";
export * from "./transfers.ts";
export * from "./values.ts";

export const dialect: Dialect = {
  name: "vector",
  summary: "Values that a machine's vector registers hold.",
  ops: opsIn(memory, positions, print, transfers, values),
  attributes: [values.combiningKind, print.punctuationKind],
  canonicalizations,
  materializeConstant,
};
