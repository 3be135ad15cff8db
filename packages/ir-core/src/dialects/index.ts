import { Registry } from "../define/dialect.ts";
import * as affine from "./affine/index.ts";
import * as arith from "./arith/index.ts";
import * as builtin from "./builtin/index.ts";
import * as cf from "./cf/index.ts";
import * as func from "./func/index.ts";
import * as gpu from "./gpu/index.ts";
import * as indexOps from "./index-ops/index.ts";
import * as llvm from "./llvm/index.ts";
import * as math from "./math/index.ts";
import * as memref from "./memref/index.ts";
import * as mg from "./mg/index.ts";
import * as nvvm from "./nvvm/index.ts";
import * as scf from "./scf/index.ts";
import * as tensor from "./tensor/index.ts";
import * as ub from "./ub/index.ts";
import * as vector from "./vector/index.ts";

export * from "./common/conversion-pass.ts";
export * from "./common/mixed-list.ts";
export { affine, arith, builtin, cf, func, gpu, indexOps, llvm, math, memref, mg, nvvm, scf, tensor, ub, vector };

const ALL = [builtin, func, mg, arith, math, cf, tensor, scf, memref, vector, affine, gpu, llvm, nvvm, ub, indexOps];

/** A new registry of every dialect here. */
export const standardRegistry = (): Registry => new Registry(ALL.map(({ dialect }) => dialect));
