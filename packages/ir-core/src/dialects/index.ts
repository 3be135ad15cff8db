import { Registry } from "../define/dialect.ts";
import * as arith from "./arith/index.ts";
import * as builtin from "./builtin/index.ts";
import * as cf from "./cf/index.ts";
import * as func from "./func/index.ts";
import * as math from "./math/index.ts";
import * as mg from "./mg/index.ts";
import * as tensor from "./tensor/index.ts";

export { arith, builtin, cf, func, math, mg, tensor };

const ALL = [builtin, func, mg, arith, math, cf, tensor];

/** A new registry of every dialect here. */
export const standardRegistry = (): Registry => new Registry(ALL.map(({ dialect }) => dialect));
