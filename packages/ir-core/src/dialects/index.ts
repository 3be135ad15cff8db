import { Registry } from "../define/dialect.ts";
import * as builtin from "./builtin/index.ts";
import * as func from "./func/index.ts";
import * as mg from "./mg/index.ts";

export { builtin, func, mg };

const ALL = [builtin, func, mg];

/** A new registry of every dialect here. */
export const standardRegistry = (): Registry => new Registry(ALL.map(({ dialect }) => dialect));
